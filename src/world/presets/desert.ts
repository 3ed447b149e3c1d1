import {
  awayFromOrigin,
  boulders,
  bumps,
  inRegions,
  mottles,
  notSteep,
  patches,
  steep,
  tufts,
  type Landscape,
} from "./parts.js";

export function desert(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 3600,
        border: 0.9,
        origin: "pan",
        kinds: [
          { name: "erg", weight: 4, height: [10, 40], groups: [0, 14], support: [20, 60] },
          { name: "pan", weight: 2, groups: [0, 6], support: [-25, -10] },
          { name: "rise", weight: 2, height: [45, 70], groups: [0, 25], support: [20, 50] },
        ],
      },
      {
        op: "noise",
        stage: "forms",
        name: "dunes",
        style: "ridged",
        wavelength: 260,
        amplitude: 30,
        octaves: 2,
        gain: 0.22,
        lacunarity: 3.1,
        warp: { wavelength: 130, amplitude: 60 },
        where: [
          inRegions("erg"),
          { ...patches("drifts", 420, 0.05, 0.5), octaves: 2, blend: "add" },
          awayFromOrigin(30, 160),
        ],
      },
      bumps(0.12),
      {
        op: "stamps",
        name: "barchans",
        spacing: 240,
        attempts: 1,
        where: [inRegions("pan"), awayFromOrigin(120)],
        choices: [{ shape: "dune", radius: [45, 90], height: [5, 11], rotation: [0.7, 1] }],
      },
      {
        op: "stamps",
        name: "mesas",
        spacing: 1300,
        chance: 0.8,
        where: [inRegions("rise", "pan"), awayFromOrigin(1000, 1001)],
        warp: { wavelength: 150, amplitude: 60, octaves: 5 },
        choices: [
          {
            shape: "mesa",
            radius: [190, 330],
            height: [85, 140],
            narrowing: [0.55, 0.9],
            children: {
              count: [1, 4],
              distance: [1.1, 2],
              choices: [{ shape: "mesa", radius: [70, 130], height: [50, 100], narrowing: [0.7, 1] }],
            },
          },
        ],
      },
    ],
    climate: { temperature: 29, moisture: 0.08, moistureSpread: 0.12 },
    materials: [
      { name: "sand", color: "#c49c66" },
      {
        name: "pavement",
        texture: "gravel",
        color: "#9f7d58",
        where: [inRegions("pan", "rise"), mottles("drifts", 420, 0.15, -0.25)],
      },
      { name: "scree", texture: "gravel", color: "#916243", where: [inRegions("pan", "rise"), steep(0.42)] },
      {
        name: "rock",
        color: "#96603f",
        strata: 0.9,
        hardness: 3,
        where: [{ ...inRegions("erg"), from: 1, to: 0.9 }, steep(0.76)],
      },
      { name: "scorch", color: "#5c4632" },
    ],
    underground: [{ material: "rock", depth: 4 }],
    assets: [
      { name: "rock", color: "#a06c48", accent: "#b58a5c" },
      { name: "bush", height: 1, color: "#77774a" },
      { name: "dead", height: 5, accent: "#8d7c68" },
      { name: "grass", color: "#b3a064", accent: "#d2c08a", groundTint: 0.4 },
    ],
    scatter: [
      {
        name: "trees",
        asset: { palm: 9, dead: 1 },
        spacing: 9,
        where: [
          awayFromOrigin(),
          { by: "height", from: 5, to: -5 },
          patches("oases", 230, 0.36, 0.5),
          notSteep(),
        ],
        scale: [0.6, 1.2],
        tilt: 0.12,
      },
      boulders(0.003, inRegions("pan", "rise"), patches("drifts", 420, 0.05, -0.2)),
      {
        name: "bushes",
        asset: "bush",
        spacing: 5,
        density: 0.012,
        materials: ["pavement"],
        scale: [0.5, 1.3],
      },
      tufts(0.25, ["pavement", "sand"], inRegions("pan"), patches("tufts", 30, 0.1, 0.5)),
    ],
  };
}

import {
  awayFromOrigin,
  boulders,
  bumps,
  inRegions,
  patches,
  steep,
  tufts,
  type Landscape,
} from "./parts.js";

export function plains(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 2400,
        border: 0.9,
        origin: "flats",
        kinds: [
          { name: "flats", weight: 3, height: [0, 8], support: [-14, -4] },
          { name: "downs", weight: 2, height: [12, 26], groups: [0, 10], support: [5, 20] },
        ],
      },
      { op: "noise", stage: "forms", name: "swells", wavelength: 420, amplitude: 7, octaves: 3, gain: 0.35 },
      bumps(0.18),
      {
        op: "stamps",
        name: "knolls",
        spacing: 620,
        prefer: ["top", "shoulder"],
        where: [
          {
            ...inRegions("downs"),
            curve: [
              [0, 0.5],
              [1, 1],
            ],
          },
          awayFromOrigin(300, 301),
        ],
        warp: { wavelength: 130, amplitude: 30, octaves: 3 },
        choices: [
          {
            radius: [110, 170],
            height: [20, 38],
            narrowing: [0.65, 0.95],
            children: {
              count: [3, 7],
              distance: [0.8, 1.7],
              choices: [{ radius: [50, 110], height: [7, 22], narrowing: [0.7, 1] }],
            },
          },
        ],
      },
    ],
    climate: { temperature: 15, moisture: 0.34, moistureSpread: 0.14 },
    materials: [
      { name: "grass", color: "#918a4c" },
      { name: "straw", texture: "grass", color: "#a99759", where: [patches("dry", 170, -0.1, 0.45)] },
      {
        name: "sward",
        texture: "grass",
        color: "#6f7d3e",
        where: [{ by: "height", from: 2, to: -8, jitter: { wavelength: 120, amplitude: 7, octaves: 4 } }],
      },
      { name: "soil", color: "#8a714a", where: [steep(0.42)] },
      { name: "rock", color: "#a39c88", hardness: 3 },
      { name: "scorch", color: "#463b30" },
    ],
    underground: [
      { material: "soil", depth: 0.15 },
      { material: "rock", depth: 6 },
    ],
    assets: [
      { name: "grass", height: 0.7, accent: "#d8c382" },
      { name: "broadleaf", height: 12, color: "#5d7030" },
      { name: "rock", color: "#a39c88", accent: "#97905a" },
      { name: "poppy", recipe: "flower", height: 0.7, accent: "#c8402a" },
    ],
    scatter: [
      {
        name: "trees",
        asset: "broadleaf",
        spacing: 9,
        where: [
          awayFromOrigin(),
          {
            ...patches("copses", 260, 0.3, 0.62),
            curve: [
              [0, 0.002],
              [0.5, 0.02],
              [0.7, 1],
            ],
          },
        ],
        scale: [0.7, 1.3],
        brightness: [0.9, 1.25],
      },
      boulders(0.001, patches("stones", 90, 0.1, 0.4)),
      {
        name: "poppies",
        asset: "poppy",
        density: 0.5,
        where: [patches("poppies", 40, 0.15, 0.5)],
        scale: [0.8, 1.25],
        tilt: 0.2,
      },
      tufts(4, ["grass", "straw", "sward"]),
    ],
  };
}

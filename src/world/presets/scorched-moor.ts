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

export function scorchedMoor(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 1500,
        subregions: 4,
        border: 0.3,
        warp: 0.6,
        origin: "floor",
        kinds: [
          { name: "floor", weight: 3, height: [0, 10], support: [-25, -5] },
          { name: "uplift", weight: 3, height: [45, 75], groups: [0, 0, 35, 70], support: [10, 50] },
        ],
      },
      {
        op: "gullies",
        stage: "forms",
        wavelength: 90,
        amplitude: 10,
        octaves: 4,
        gain: 0.5,
        slope: 0.3,
        where: [awayFromOrigin(20, 100)],
      },
      { op: "noise", name: "swells", wavelength: 190, amplitude: 8, octaves: 3, gain: 0.4 },
      {
        op: "terrace",
        step: 17,
        tread: 0.3,
        where: [inRegions("uplift"), { ...patches("ledges", 200, -0.4, 0.3), octaves: 2 }],
      },
      bumps(0.3),
      {
        op: "stamps",
        name: "scars",
        spacing: 380,
        chance: 0.6,
        prefer: ["lowland"],
        where: [awayFromOrigin(160)],
        warp: { wavelength: 30, amplitude: 7, octaves: 3 },
        choices: [{ shape: "crater", radius: [30, 85], height: [4, 12] }],
      },
    ],
    climate: { temperature: 18, moisture: 0.19, moistureSpread: 0.2, wavelength: 700 },
    materials: [
      { name: "char", texture: "soil", color: "#332e2b" },
      { name: "ash", texture: "gravel", color: "#4c4946", where: [mottles("ash", 380, -0.1, 0.7)] },
      { name: "heather", texture: "grass", color: "#40352a", where: [mottles("unburnt", 260, -0.15, 0.35)] },
      { name: "cinder", texture: "gravel", color: "#452f26", where: [steep(0.36)] },
      { name: "rock", color: "#353232", roughness: 0.8, strata: 0.7, hardness: 5, where: [steep(0.6)] },
      { name: "scorch", color: "#1e1b19" },
    ],
    underground: [
      { material: "cinder", depth: 0.3 },
      { material: "rock", depth: 2 },
    ],
    assets: [
      { name: "dead", accent: "#2b2724", variants: 3 },
      { name: "rock", color: "#38373a", accent: "#4c4946" },
      { name: "grass", height: 0.35, accent: "#8a6a3a" },
    ],
    scatter: [
      {
        name: "trees",
        asset: "dead",
        spacing: 8,
        where: [awayFromOrigin(), patches("burnt woods", 240, 0, 0.5), notSteep()],
        scale: [0.55, 1.25],
        tilt: 0.18,
      },
      boulders(0.008, patches("stones", 70, -0.2, 0.4)),
      tufts(3, ["heather"]),
    ],
  };
}

import {
  awayFromOrigin,
  boulders,
  bumps,
  inBiomes,
  inRegions,
  mottles,
  notSteep,
  patches,
  steep,
  tufts,
  type Landscape,
} from "./parts.js";

export function crimson(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 1500,
        border: 0.55,
        warp: 0.7,
        origin: "upland",
        kinds: [
          { name: "sound", weight: 3, height: [-30, -18], groups: [0, 8] },
          { name: "isles", weight: 2, height: [-12, -6], groups: [0, 0, 24, 40] },
          { name: "upland", weight: 3, height: [30, 45], groups: [0, 0, 30, 60], support: [15, 60] },
        ],
      },
      { op: "noise", stage: "forms", name: "swells", wavelength: 300, amplitude: 16, octaves: 3, gain: 0.42 },
      {
        op: "terrace",
        step: 26,
        tread: 0.55,
        offset: 9,
        where: [{ by: "height", from: 4, to: 16 }, awayFromOrigin(30, 160)],
      },
      bumps(0.3),
      {
        op: "stamps",
        name: "spires",
        spacing: 520,
        chance: 0.85,
        attempts: 1,
        where: [awayFromOrigin(330, 331)],
        warp: { wavelength: 44, amplitude: 11, octaves: 3 },
        choices: [
          {
            shape: "peak",
            radius: [70, 120],
            height: [100, 210],
            narrowing: [0.65, 1],
            children: {
              count: [2, 5],
              distance: [0.7, 1.7],
              choices: [{ shape: "peak", radius: [32, 65], height: [40, 110], narrowing: [0.7, 1] }],
            },
          },
          { shape: "mesa", weight: 0.7, radius: [100, 190], height: [40, 70], narrowing: [0.6, 1] },
        ],
      },
    ],
    water: { seaLevel: 0, color: "#073c48", shallowColor: "#1fa596", clarity: 4 },
    climate: { temperature: 27, moisture: 0.42, moistureSpread: 0.4, wavelength: 520 },
    materials: [
      { name: "turf", texture: "grass", color: "#6e2a2c" },
      { name: "ember", texture: "grass", color: "#87432f", where: [mottles("ember", 260, -0.1, 0.6)] },
      {
        name: "thicket",
        texture: "litter",
        color: "#42222e",
        farColor: "#451b33",
        where: [inBiomes("forest", "rainforest"), awayFromOrigin(40)],
      },
      { name: "strand", texture: "sand", color: "#a88a80", where: [inBiomes("beach", "ocean")] },
      { name: "rust", texture: "gravel", color: "#5c2e28", where: [steep(0.45)] },
      { name: "rock", color: "#553234", strata: 0.9, hardness: 4, where: [steep(0.66)] },
      { name: "scorch", color: "#2a1518" },
    ],
    underground: [
      { material: "rust", depth: 0.2 },
      { material: "rock", depth: 2 },
    ],
    assets: [
      { name: "plume", recipe: "palm", height: 13, color: "#862f58", accent: "#b5a39e" },
      { name: "broadleaf", height: 11, color: "#602546", accent: "#a89794" },
      { name: "fern", height: 1.3, color: "#2f7670", accent: "#6a3c8c" },
      { name: "rock", color: "#4c2a33", accent: "#87432f" },
      { name: "grass", height: 0.5, accent: "#c08562" },
    ],
    scatter: [
      {
        name: "trees",
        asset: { plume: 2, broadleaf: 1 },
        spacing: 7,
        materials: ["thicket"],
        scale: [0.6, 1.35],
        tilt: 0.12,
        brightness: [0.85, 1.3],
      },
      boulders(0.003, inRegions("upland", "isles"), patches("stones", 70, -0.1, 0.4)),
      {
        name: "ferns",
        asset: "fern",
        density: 0.06,
        materials: ["thicket", "turf"],
        where: [patches("ferns", 34, 0.05, 0.45), notSteep()],
        scale: [0.6, 1.5],
        align: 0.5,
      },
      tufts(3.5, ["turf", "ember"]),
    ],
  };
}

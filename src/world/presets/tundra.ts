import {
  awayFromOrigin,
  boulders,
  bumps,
  inRegions,
  mottles,
  patches,
  steep,
  tufts,
  type Landscape,
} from "./parts.js";

export function tundra(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 2200,
        border: 0.8,
        origin: "open",
        kinds: [
          { name: "open", weight: 3, height: [0, 20], groups: [0, 12], support: [-20, 10] },
          { name: "broken", weight: 2, height: [35, 70], groups: [0, 25, 50], support: [50, 130] },
        ],
      },
      { op: "noise", stage: "forms", name: "swells", wavelength: 520, amplitude: 22, octaves: 2, gain: 0.35 },
      {
        op: "noise",
        name: "ribs",
        style: "ridged",
        wavelength: 260,
        amplitude: 38,
        octaves: 5,
        warp: { wavelength: 160, amplitude: 60 },
        where: [
          inRegions("broken"),
          { ...patches("crags", 650, -0.3, 0.3), octaves: 2 },
          awayFromOrigin(100),
        ],
      },
      bumps(0.3),
      {
        op: "noise",
        name: "hummocks",
        style: "billow",
        wavelength: 9,
        amplitude: 0.45,
        octaves: 2,
        where: [{ ...patches("bog", 330, -0.1, 0.3), octaves: 2 }, awayFromOrigin(4, 12)],
      },
      {
        op: "stamps",
        name: "pingos",
        spacing: 520,
        chance: 0.6,
        prefer: ["lowland"],
        where: [inRegions("open"), awayFromOrigin(150)],
        warp: { wavelength: 40, amplitude: 8 },
        choices: [
          { radius: [45, 80], height: [9, 19] },
          { shape: "crater", radius: [50, 100], height: [3, 6] },
        ],
      },
    ],
    materials: [
      { name: "moss", texture: "grass", color: "#62633f" },
      { name: "heath", texture: "grass", color: "#5c4933", where: [mottles("heath", 420, -0.3, 0.45)] },
      { name: "sedge", texture: "grass", color: "#7d7345", where: [mottles("bog", 330, -0.05, 0.6)] },
      {
        name: "fell",
        texture: "gravel",
        color: "#6f6e66",
        where: [{ by: "height", from: 110, to: 230, jitter: { wavelength: 70, amplitude: 70, octaves: 4 } }],
      },
      { name: "rock", color: "#5f605d", hardness: 4, where: [steep(0.45)] },
      {
        name: "snow",
        color: "#c5cdd8",
        where: [
          { by: "height", from: 130, to: 190 },
          { by: "aspect", direction: 0, from: 0.85, to: 0.7, jitter: { wavelength: 50, amplitude: 0.7 } },
          { by: "slope", from: 0.16, to: 0.22 },
        ],
      },
      { name: "peat", texture: "soil", color: "#3f3226" },
      { name: "scorch", color: "#2e2822" },
    ],
    underground: [
      { material: "peat", depth: 0.15 },
      { material: "rock", depth: 1.5 },
    ],
    assets: [
      { name: "grass", height: 0.28 },
      { name: "conifer", height: 7, color: "#36472f" },
      { name: "bush", height: 0.7, color: "#7f4a28" },
      { name: "rock", color: "#82837c", accent: "#9a9c62" },
      { name: "cotton", recipe: "flower", height: 0.35, color: "#8f8548" },
    ],
    scatter: [
      {
        name: "trees",
        asset: "conifer",
        spacing: 8,
        where: [awayFromOrigin(), { by: "height", from: 60, to: 10 }, patches("spruces", 300, 0.12, 0.7)],
        scale: [0.45, 1.2],
        tilt: 0.14,
      },
      boulders(0.008, patches("stones", 70, -0.2, 0.4)),
      {
        name: "bushes",
        asset: "bush",
        spacing: 2,
        density: 0.05,
        materials: ["heath"],
        scale: [0.6, 1.4],
        brightness: [0.8, 1.25],
      },
      {
        name: "cotton grass",
        asset: "cotton",
        density: 0.4,
        materials: ["sedge"],
        where: [patches("cotton", 22, 0, 0.4)],
        tilt: 0.2,
      },
      tufts(3, ["moss", "sedge", "heath"]),
    ],
  };
}

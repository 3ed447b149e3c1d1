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

export function arctic(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 4800,
        border: 0.9,
        origin: "shelf",
        kinds: [
          { name: "sheet", weight: 3, height: [60, 110], groups: [0, 30], support: [100, 220] },
          { name: "shelf", weight: 2, groups: [0, 0, 12] },
        ],
      },
      { op: "noise", stage: "forms", name: "swells", wavelength: 600, amplitude: 16, octaves: 3, gain: 0.35 },
      bumps(0.1),
      {
        op: "noise",
        name: "pressure ridges",
        style: "ridged",
        wavelength: 70,
        amplitude: 2.2,
        gain: 0.55,
        where: [
          inRegions("shelf"),
          { ...patches("bare ice", 380, 0, 0.4), octaves: 2 },
          awayFromOrigin(10, 60),
        ],
      },
      {
        op: "stamps",
        name: "outcrops",
        spacing: 1400,
        chance: 0.7,
        prefer: ["shoulder", "top"],
        where: [awayFromOrigin(1000, 1001)],
        warp: { wavelength: 170, amplitude: 75, octaves: 6 },
        choices: [
          {
            shape: "peak",
            radius: [190, 380],
            height: [90, 230],
            narrowing: [0.5, 0.75],
            children: {
              count: [1, 3],
              distance: [0.5, 1.3],
              choices: [{ shape: "peak", radius: [90, 190], height: [40, 110], narrowing: [0.5, 0.9] }],
            },
          },
        ],
      },
    ],
    climate: { temperature: -22, moisture: 0.3 },
    materials: [
      { name: "snow", color: "#bcc4cf", roughness: 0.75, friction: 0.6 },
      {
        name: "ice",
        texture: "snow",
        color: "#83a5bb",
        roughness: 0.3,
        hardness: 2,
        friction: 0.15,
        where: [patches("bare ice", 380, 0.05, 0.4)],
      },
      {
        name: "moraine",
        texture: "gravel",
        color: "#66645f",
        where: [inRegions("shelf"), mottles("moraines", 260, 0.48, 0.62)],
      },
      { name: "rock", color: "#4c4d52", hardness: 4, where: [steep(0.55)] },
      { name: "scorch", color: "#585a5e" },
    ],
    underground: [
      { material: "ice", depth: 0.6 },
      { material: "rock", depth: 14 },
    ],
    assets: [
      { name: "rock", color: "#5a5b60", accent: "#bcc4cf" },
      { name: "conifer", height: 3.5, color: "#394a3c", variants: 1 },
      { name: "grass", height: 0.25, color: "#857a52", groundTint: 0 },
    ],
    scatter: [
      {
        name: "trees",
        asset: "conifer",
        spacing: 14,
        materials: ["moraine"],
        where: [awayFromOrigin()],
        scale: [0.5, 1.2],
        tilt: 0.15,
      },
      boulders(0.006, patches("moraines", 260, 0.25, 0.55)),
      tufts(0.4, ["moraine"]),
    ],
  };
}

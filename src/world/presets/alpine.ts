import type { Landscape } from "./parts.js";

/** The peaks fade in with distance from the origin, so every seed starts on a valley floor. */
export function alpine(): Landscape {
  return {
    terrain: [
      { op: "noise", name: "valleys", wavelength: 3000, amplitude: 90, octaves: 3, gain: 0.45 },
      {
        op: "noise",
        name: "peaks",
        style: "ridged",
        wavelength: 3600,
        amplitude: 680,
        octaves: 9,
        gain: 0.45,
        lacunarity: 2.05,
        warp: { wavelength: 1500, amplitude: 380 },
        where: [{ by: "distance", from: 20, to: 2200 }],
      },
      {
        op: "noise",
        name: "moraines",
        wavelength: 190,
        amplitude: 9,
        octaves: 3,
        gain: 0.4,
        lacunarity: 2.2,
      },
      { op: "noise", name: "rubble", wavelength: 12, amplitude: 0.3, octaves: 3, gain: 0.4, lacunarity: 2.3 },
    ],
    materials: [
      { name: "grass", color: "#556e3a" },
      {
        name: "pasture",
        color: "#7b8446",
        where: [{ by: "height", from: 40, to: 360, jitter: { wavelength: 160, amplitude: 220, octaves: 5 } }],
      },
      {
        name: "forest",
        color: "#52452e",
        farColor: "#283c24",
        where: [
          { by: "noise", wavelength: 520, octaves: 6, from: -0.12, to: -0.04 },
          { by: "distance", from: 52, to: 76, jitter: { wavelength: 40, amplitude: 12 } },
          { by: "height", from: 330, to: 290, jitter: { wavelength: 140, amplitude: 70, octaves: 4 } },
        ],
      },
      {
        name: "scree",
        color: "#8c8577",
        where: [
          { by: "height", from: 340, to: 460, jitter: { wavelength: 220, amplitude: 140, octaves: 4 } },
        ],
      },
      {
        name: "rock",
        color: "#716e6a",
        roughness: 0.85,
        hardness: 4,
        where: [
          { by: "slope", from: 0.62, to: 0.76, jitter: { wavelength: 12, amplitude: 0.1, octaves: 3 } },
        ],
      },
      {
        name: "snow",
        color: "#e2e7ee",
        roughness: 0.7,
        where: [
          { by: "height", from: 560, to: 620, jitter: { wavelength: 260, amplitude: 150, octaves: 4 } },
          { by: "slope", from: 0.88, to: 0.72 },
        ],
      },
      { name: "scorch", color: "#463b30" },
    ],
    underground: [
      { material: "scree", depth: 0.15 },
      { material: "rock", depth: 1.5 },
    ],
  };
}

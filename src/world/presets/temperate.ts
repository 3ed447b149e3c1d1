import type { Landscape } from "./parts.js";

/** Everything steep fades in with distance from the origin, so every seed starts on a meadow. */
export function temperate(): Landscape {
  return {
    terrain: [
      { op: "noise", name: "lowlands", wavelength: 2200, amplitude: 70, octaves: 3, gain: 0.45 },
      {
        op: "noise",
        name: "hills",
        style: "ridged",
        wavelength: 1700,
        amplitude: 190,
        octaves: 6,
        gain: 0.44,
        lacunarity: 2.1,
        warp: { wavelength: 900, amplitude: 260 },
        where: [
          { by: "distance", from: 40, to: 1100 },
          { by: "noise", wavelength: 3200, from: -0.55, to: 0.35 },
        ],
      },
      {
        op: "noise",
        name: "knolls",
        wavelength: 240,
        amplitude: 15,
        octaves: 3,
        gain: 0.38,
        lacunarity: 2.2,
      },
      {
        op: "noise",
        name: "crags",
        style: "ridged",
        wavelength: 90,
        amplitude: 13,
        octaves: 5,
        gain: 0.45,
        lacunarity: 2.2,
        warp: { wavelength: 70, amplitude: 22 },
        where: [
          { by: "distance", from: 15, to: 90 },
          { by: "noise", wavelength: 340, from: -0.1, to: 0.45 },
        ],
      },
      {
        op: "noise",
        name: "tussocks",
        wavelength: 14,
        amplitude: 0.3,
        octaves: 3,
        gain: 0.4,
        lacunarity: 2.3,
      },
    ],
    materials: [
      { name: "grass", color: "#5b7437" },
      {
        name: "meadow",
        color: "#8c924c",
        where: [{ by: "noise", wavelength: 130, octaves: 7, from: -0.3, to: 0.55 }],
      },
      {
        name: "heath",
        color: "#6a6a3c",
        where: [{ by: "height", from: 110, to: 230, jitter: { wavelength: 150, amplitude: 70, octaves: 4 } }],
      },
      {
        name: "forest",
        color: "#504a2d",
        farColor: "#2f4422",
        where: [
          { by: "noise", wavelength: 480, octaves: 6, from: -0.02, to: 0.06 },
          { by: "distance", from: 52, to: 76, jitter: { wavelength: 40, amplitude: 12 } },
          { by: "height", from: 250, to: 220, jitter: { wavelength: 120, amplitude: 50, octaves: 3 } },
        ],
      },
      {
        name: "soil",
        color: "#6a5d42",
        where: [
          { by: "slope", from: 0.5, to: 0.66, jitter: { wavelength: 18, amplitude: 0.12, octaves: 3 } },
        ],
      },
      {
        name: "rock",
        color: "#7a776f",
        roughness: 0.85,
        hardness: 4,
        where: [{ by: "slope", from: 0.6, to: 0.7, jitter: { wavelength: 9, amplitude: 0.1, octaves: 3 } }],
      },
      { name: "scorch", color: "#463b30" },
    ],
    underground: [
      { material: "soil", depth: 0.15 },
      { material: "rock", depth: 3 },
    ],
  };
}

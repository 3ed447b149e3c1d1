import { awayFromOrigin, bumps, byWater, inBiomes, inRegions, patches, type Landscape } from "./parts.js";

export function temperate(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 1700,
        border: 0.9,
        origin: "vale",
        kinds: [
          { name: "vale", weight: 3, height: [0, 25], groups: [0, 0, 18], support: [-45, -20] },
          { name: "hills", weight: 4, height: [45, 80], groups: [0, 25, 50], support: [70, 190] },
        ],
      },
      {
        op: "noise",
        stage: "forms",
        name: "ridges",
        wavelength: 720,
        amplitude: 95,
        octaves: 2,
        gain: 0.3,
        // The vales keep two fifths of them.
        where: [{ ...inRegions("hills"), from: -0.8 }],
      },
      {
        op: "gullies",
        wavelength: 330,
        amplitude: 13,
        octaves: 3,
        gain: 0.38,
        slope: 0.16,
        where: [awayFromOrigin(10, 120)],
      },
      {
        op: "noise",
        stage: "residual",
        name: "knolls",
        wavelength: 130,
        amplitude: 4.5,
        octaves: 2,
        gain: 0.38,
      },
      {
        op: "noise",
        name: "crags",
        style: "ridged",
        wavelength: 85,
        amplitude: 15,
        octaves: 5,
        gain: 0.45,
        lacunarity: 2.2,
        where: [
          { by: "height", from: 80, to: 200 },
          { ...patches("crags", 340, 0.05, 0.45), octaves: 2 },
        ],
      },
      bumps(0.28),
      {
        op: "stamps",
        name: "drumlins",
        spacing: 460,
        chance: 0.7,
        attempts: 1,
        where: [inRegions("vale"), awayFromOrigin(170, 171)],
        choices: [{ radius: [90, 170], height: [7, 20], narrowing: [0.5, 0.7], rotation: [0.5, 0.9] }],
      },
      {
        op: "lakes",
        spacing: 960,
        radius: [300, 480],
        depth: [7, 13],
        where: [{ by: "height", from: 130, to: 70 }, awayFromOrigin(480, 481)],
      },
    ],
    climate: {
      temperature: 12,
      temperatureSpread: 3,
      moisture: 0.51,
      moistureSpread: 0.26,
      wavelength: 620,
      lapse: 0.028,
    },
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
        where: [{ by: "height", from: 170, to: 290, jitter: { wavelength: 150, amplitude: 70, octaves: 4 } }],
      },
      {
        name: "forest",
        color: "#504a2d",
        farColor: "#2f4422",
        where: [
          inBiomes("forest", "taiga"),
          { ...awayFromOrigin(52, 76), jitter: { wavelength: 40, amplitude: 12 } },
        ],
      },
      { name: "shingle", color: "#857a5e", where: [byWater(0.3)] },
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

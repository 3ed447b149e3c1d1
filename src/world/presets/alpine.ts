import { awayFromOrigin, bumps, byWater, inBiomes, inRegions, steep, type Landscape } from "./parts.js";

export function alpine(): Landscape {
  return {
    terrain: [
      {
        op: "regions",
        size: 2100,
        subregions: 1,
        border: 0.9,
        warp: 0.3,
        origin: "valley",
        kinds: [
          { name: "valley", weight: 2, height: [30, 110], support: [-50, -20] },
          { name: "range", weight: 4, height: [190, 330], support: [130, 330] },
        ],
      },
      {
        op: "noise",
        stage: "forms",
        name: "peaks",
        style: "ridged",
        wavelength: 3000,
        amplitude: 540,
        octaves: 3,
        gain: 0.42,
        lacunarity: 2.1,
        warp: { wavelength: 1500, amplitude: 330 },
        where: [inRegions("range"), awayFromOrigin(50, 900)],
      },
      {
        op: "gullies",
        wavelength: 520,
        amplitude: 58,
        octaves: 5,
        gain: 0.45,
        slope: 0.32,
        where: [awayFromOrigin(10, 260)],
      },
      {
        op: "noise",
        stage: "residual",
        name: "moraines",
        wavelength: 170,
        amplitude: 7,
        octaves: 3,
        gain: 0.4,
        lacunarity: 2.2,
      },
      {
        op: "noise",
        name: "crags",
        style: "ridged",
        wavelength: 70,
        amplitude: 5,
        octaves: 4,
        where: [{ by: "height", from: 380, to: 800 }],
      },
      bumps(0.3),
      {
        op: "lakes",
        spacing: 1100,
        radius: [220, 420],
        depth: [7, 14],
        where: [{ by: "height", from: 520, to: 440 }, awayFromOrigin(420, 421)],
      },
    ],
    water: { color: "#0c4450", shallowColor: "#3d8a84", clarity: 3.5 },
    climate: {
      temperature: 6.5,
      temperatureSpread: 1.6,
      moisture: 0.52,
      moistureSpread: 0.24,
      wavelength: 700,
      lapse: 0.0145,
    },
    materials: [
      { name: "grass", color: "#556e3a" },
      {
        name: "pasture",
        color: "#7b8446",
        where: [
          { by: "height", from: 120, to: 480, jitter: { wavelength: 160, amplitude: 220, octaves: 5 } },
        ],
      },
      {
        name: "forest",
        color: "#52452e",
        farColor: "#283c24",
        where: [
          inBiomes("taiga", "forest"),
          { ...awayFromOrigin(52, 76), jitter: { wavelength: 40, amplitude: 12 } },
        ],
      },
      {
        name: "scree",
        color: "#8c8577",
        where: [
          { by: "temperature", from: -0.5, to: -2.5, jitter: { wavelength: 90, amplitude: 1.2, octaves: 4 } },
          { ...byWater(0.4), blend: "max" },
        ],
      },
      { name: "rock", color: "#716e6a", roughness: 0.85, hardness: 4, where: [steep(0.72)] },
      {
        name: "snow",
        color: "#e2e7ee",
        roughness: 0.7,
        where: [
          {
            by: "temperature",
            from: -4.6,
            to: -5.4,
            jitter: { wavelength: 130, amplitude: 1.5, octaves: 4 },
          },
          { by: "slope", from: 0.98, to: 0.8 },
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

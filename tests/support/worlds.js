/** Definitions and maps that several tests share. */
import { readFileSync } from "node:fs";

/** Every stage, and a cave system. */
export const HIGHLANDS = JSON.parse(
  readFileSync(new URL("../../assets/highlands.json", import.meta.url), "utf8"),
);

/** Lopsided at every scale, so a mirror or a wrong diagonal shows. */
export const ROUGH = {
  seed: 11,
  terrain: [
    { op: "noise", wavelength: 170, amplitude: 30, octaves: 3 },
    { op: "noise", wavelength: 3, amplitude: 0.6, octaves: 2 },
  ],
};

export const FLAT = { seed: 1, terrain: [] };

/** Sheer walls and knife edges: the worst case for the borders between levels of detail. */
export const CLIFFS = {
  seed: 5,
  terrain: [
    { op: "noise", wavelength: 260, amplitude: 40, octaves: 2 },
    {
      op: "noise",
      wavelength: 5000,
      amplitude: 90,
      style: "ridged",
      octaves: 1,
      where: [{ by: "height", from: 0, to: 1 }],
    },
    { op: "noise", wavelength: 45, amplitude: 22, style: "ridged", warp: { wavelength: 30, amplitude: 9 } },
  ],
  materials: [
    { name: "grass", color: "#508030" },
    { name: "rock", color: "#808078", where: [{ by: "slope", from: 0.6, to: 0.8 }] },
  ],
};

export const at = (x, y, z) => ({ x, y, z });

/** Flat ground over layers: half a metre of grass, soil down to 3 m, rock, and bedrock from 12 m. */
export const LAYERED = {
  seed: 3,
  cellSize: 0.25,
  terrain: [],
  materials: [
    { name: "grass", color: "#00ff00" },
    { name: "soil", color: "#ff0000" },
    { name: "rock", color: "#0000ff", hardness: 4 },
    { name: "bedrock", color: "#202020", unbreakable: true },
    { name: "sand", color: "#ffff00" },
    { name: "scorch", color: "#000000" },
  ],
  underground: [
    { material: "soil", depth: 0.5 },
    { material: "rock", depth: 3 },
    { material: "bedrock", below: -12 },
  ],
};

/** Rough hills with every kind of volume around the origin, where four chunks and four tiles meet. */
export const CAVERNOUS = {
  ...ROUGH,
  materials: LAYERED.materials,
  underground: LAYERED.underground.slice(0, 2),
  volumes: [
    { op: "tunnel", points: [at(-14, 4, -9), at(-2, -4, 1), at(13, -5, 6)], radius: 2 },
    { op: "chamber", center: at(6, -8, -7), size: at(11, 5, 8), yaw: 0.5 },
    { op: "rock", center: at(-7, 5, 9), size: at(7, 5, 4), yaw: 1 },
    { op: "arch", from: at(3, 0, 10), to: at(14, 0, 12), height: 9, radius: 1 },
  ],
};

export function mapOf(width, height, valueAt) {
  const data = Float32Array.from({ length: width * height }, (_, index) =>
    valueAt(index % width, Math.floor(index / width)),
  );
  return { width, height, data, unit: "metres" };
}

/** The arguments of `World.create` for the plane `y = alongX * x + alongZ * z`, within 4 km of the origin. */
export function tiltedPlane(alongX, alongZ, rest = {}) {
  const area = { minX: -4096, minZ: -4096, maxX: 4096, maxZ: 4096 };
  const plane = mapOf(2, 2, (column, row) => 4096 * (alongX * (2 * column - 1) + alongZ * (1 - 2 * row)));
  return [
    { seed: 1, terrain: [{ op: "heightmap", source: "plane", area }], ...rest },
    { heightmaps: { plane } },
  ];
}

/** Mulberry32 (Tommy Ettinger): a seeded stream of numbers from 0 to 1. */
export function seededRandom(seed) {
  return () => {
    let bits = (seed = (seed + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A bake with every kind of erosion, between other layers, and a material and plants that go by its flow. */
export const ERODED = {
  seed: 3,
  terrain: [
    { op: "noise", wavelength: 500, amplitude: 160, octaves: 5 },
    {
      op: "bake",
      area: { minX: -2000, minZ: 800, maxX: -1040, maxZ: 1600 },
      spacing: 20,
      falloff: 100,
      effects: [
        { op: "rivers" },
        { op: "resample", spacing: 10 },
        { op: "hydraulic", where: [{ by: "slope", from: 0.1, to: 0.3, grow: 20, soften: 30 }] },
        { op: "thermal", angle: 0.5 },
      ],
    },
    { op: "power", from: -80, to: 120, exponent: 1.3 },
    { op: "terrace", step: 6, where: [{ by: "flow", from: 2000, to: 0 }] },
  ],
  materials: [
    { name: "grass" },
    { name: "gravel", where: [{ by: "flow", from: 1000, to: 4000 }] },
    { name: "snow", where: [{ by: "aspect", direction: 1, from: 1, to: 0.5 }] },
  ],
  scatter: [{ name: "reeds", density: 0.1, where: [{ by: "flow", from: 0, to: 400 }] }],
};

const VALE = { minX: -600, minZ: -600, maxX: 600, maxZ: 600 };

/** Hills that fall toward a sea in the west, with rivers and their lakes. */
export const RIVERS = {
  seed: 3,
  terrain: [
    { op: "noise", wavelength: 330, amplitude: 26, octaves: 4, gain: 0.4 },
    {
      op: "arithmetic",
      operation: "add",
      value: 70,
      where: [{ by: "distance", x: -2000, from: 1200, to: 2900 }],
    },
    { op: "rivers", area: VALE, spacing: 4, minFlow: 15_000 },
  ],
  water: { seaLevel: 14 },
};

export const LAKES = {
  seed: 2,
  terrain: [
    { op: "noise", wavelength: 400, amplitude: 18, octaves: 5 },
    { op: "lakes", spacing: 260, radius: [70, 130] },
  ],
};

/** A straight coast along z. The ground rises by about a tenth toward +x, and passes the sea's level near x = 0. */
export const COAST = {
  seed: 1,
  terrain: [
    {
      op: "arithmetic",
      operation: "add",
      value: 200,
      where: [
        {
          by: "distance",
          x: -1e6,
          from: 1e6 - 1000,
          to: 1e6 + 1000,
          curve: [
            [0, 0],
            [1, 1],
          ],
        },
      ],
    },
  ],
  water: { seaLevel: 100 },
};

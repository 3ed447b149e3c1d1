/** Definitions and maps that several tests share. */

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

/** Lights a baked material with its normal, roughness, metallic and occlusion maps, as a lamp at the upper left would. */
const LINEAR = Array.from({ length: 256 }, (_, byte) => (byte / 255) ** 2.2);
const BACKDROP = 0.62;

/** The picture is upright, `side` pixels wide, and shows the material `repeats` times each way. */
export function lightMaterial({ size, albedo, normal, roughness, metallic, occlusion }, side, repeats = 1) {
  const full = size * repeats;
  const sums = new Float32Array(3 * side * side);
  const counts = new Float32Array(side * side);
  for (let y = 0; y < full; y++) {
    for (let x = 0; x < full; x++) {
      const at = 4 * ((size - 1 - (y % size)) * size + (x % size));
      // x points right, and y down the picture.
      const [nx, ny, nz] = [normal[at] / 127.5 - 1, normal[at + 1] / 127.5 - 1, normal[at + 2] / 127.5 - 1];
      const facing = Math.max(0, -0.42 * nx - 0.52 * ny + 0.74 * nz);
      const [hx, hy] = [-0.1 - (0.2 * x) / full, -0.14 - (0.2 * y) / full];
      const mirrored = Math.max(0, (hx * nx + hy * ny + nz) / Math.sqrt(hx * hx + hy * hy + 1));
      const spread = Math.max(0.2, roughness[at] / 255) ** 4;
      const gleam = Math.min(14, spread / (4 * (mirrored * mirrored * (spread - 1) + 1) ** 2)) * facing;
      const [metal, open, alpha] = [metallic[at] / 255, occlusion[at] / 255, albedo[at + 3] / 255];
      const diffuse = (0.38 + 0.85 * facing * (0.4 + 0.6 * open)) * (0.35 + 0.65 * open);
      const sky = (0.55 - 0.45 * ny - 0.2 * nx) * open;
      const cell = Math.floor((y * side) / full) * side + Math.floor((x * side) / full);
      for (let part = 0; part < 3; part++) {
        const base = LINEAR[albedo[at + part]];
        const lit = (1 - metal) * (base * diffuse + 0.025 * gleam) + metal * base * (sky + 0.5 * gleam);
        sums[3 * cell + part] += alpha * Math.min(1, lit) + (1 - alpha) * BACKDROP;
      }
      counts[cell]++;
    }
  }
  const texels = new Uint8Array(4 * side * side).fill(255);
  for (let at = 0; at < sums.length; at++)
    texels[Math.floor(at / 3) * 4 + (at % 3)] = 255 * (sums[at] / counts[Math.floor(at / 3)]) ** (1 / 2.2);
  return texels;
}

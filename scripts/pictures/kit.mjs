/** Every piece of the blockout kit, under a grid of metres and quarters that shows its texture coordinates. */
import { kitPiece } from "../../src/generators/kit/kit-piece.ts";
import { KIT_PIECES } from "../../src/generators/kit/pieces.ts";
import { writeContactSheet } from "./contact-sheet.mjs";
import { renderMesh } from "./render.mjs";

const size = 64;
const albedo = Uint8Array.from({ length: 4 * size * size }, (_, at) => {
  const [x, y] = [(at >> 2) % size, Math.floor(at / 4 / size)];
  return at % 4 === 3 ? 255 : ((x >> 4) + (y >> 4)) % 2 ? 255 : 236;
});
const materials = { body: { size, albedo, color: "#e9e2d4" }, moving: { size, albedo, color: "#f08a2c" } };

const cells = KIT_PIECES.map((label) => ({
  label,
  ...renderMesh(
    { ...kitPiece(label), materials },
    { size: Number(process.env.CELL ?? 128), yaw: -0.5, pitch: 0.45 },
  ),
}));
await writeContactSheet(process.env.SHEET ?? "docs/kit.jpg", cells, 10);

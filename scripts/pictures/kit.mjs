/** Every piece of the blockout kit, under a checkerboard of quarter metres that shows its texture coordinates. */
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

/** These show their bend best from the left. */
const FROM_LEFT = ["cornerWall", "roundCorner", "chamferCorner", "curvedRailing"];

const cells = KIT_PIECES.map((label) => {
  const view = { size: 128, yaw: FROM_LEFT.includes(label) ? 0.3 : -0.5, pitch: 0.45 };
  return { label, ...renderMesh({ ...kitPiece(label), materials }, view) };
});
await writeContactSheet("docs/kit.jpg", cells, 10);

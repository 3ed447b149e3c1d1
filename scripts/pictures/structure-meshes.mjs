/** Each type of structure as a plain mesh, and the strands from close by. */
import { structureMesh } from "../../src/generators/structures/structure-mesh.ts";
import { writeContactSheet } from "./contact-sheet.mjs";
import { renderMesh } from "./render.mjs";

const hung = { units: 1, unitLength: 1.6, posts: true };
const close = { units: 2, unitLength: 0.25, twists: 1, depth: 0.07 };
const CELLS = [
  ["rampart", { units: 3 }],
  ["barricade", { units: 2 }],
  ["cable", hung],
  ["twistedRope", hung],
  ["cable", { ...close, depth: 0.05 }, ", from close by"],
  ["twistedRope", close, ", from close by"],
  ["fence", { units: 2 }],
  ["wall", { units: 2 }],
  ["hedge", { units: 2 }],
  ["bridge", { units: 3 }],
  ["rope", hung],
  ["chain", hung],
];

const size = 240;
const cells = CELLS.map(([type, options, note = ""]) => ({
  label: type + note,
  ...renderMesh(structureMesh({ type, ...options }), { size }),
}));
await writeContactSheet("docs/structure-meshes.jpg", cells, 4);

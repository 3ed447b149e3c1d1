/** The shader code that puts a root on the ground as it is drawn. `chunk-tree.ts` describes what it reads. */
import { CHUNK_CELLS, CHUNK_SIDE } from "../../src/features/surface/chunk-layout.js";
import { ROOT_LEVEL } from "./chunk-tree.js";
import { ATLAS_WIDTH, SLOT_FLOATS } from "./float-atlas.js";

export const SEAT_UNIFORMS = ["plantBlock", "plantNodes"];
export const SEAT_SAMPLER = "plantGround";

export const SEAT_CODE = `
// The mesh's origin from the corner of the nodes under it, with its height in the world, and a node's side.
uniform plantBlock: vec4f;
// Those nodes' entries.
uniform plantNodes: vec4f;
var plantGround: texture_2d<f32>;

fn plantFloat(index: i32) -> f32 {
  return textureLoad(plantGround, vec2i(index % ${ATLAS_WIDTH}, index / ${ATLAS_WIDTH}), 0).r;
}

// With a stride of 2, the height is that of the parent's triangles.
fn plantGroundAt(slot: i32, within: vec2f, stride: i32) -> f32 {
  let cells: f32 = f32(${CHUNK_CELLS} / stride);
  let cell: vec2f = clamp(floor(within * cells), vec2f(0.0), vec2f(cells - 1.0));
  let part: vec2f = within * cells - cell;
  let first: i32 = slot * ${SLOT_FLOATS} + stride * (i32(cell.y) * ${CHUNK_SIDE} + i32(cell.x));
  // Both triangles have the diagonal from (1, 0) to (0, 1), and one more corner.
  let beyond: f32 = step(1.0, part.x + part.y);
  let corner: f32 = plantFloat(first + i32(beyond) * stride * ${CHUNK_SIDE + 1});
  let shares: vec2f = mix(part, 1.0 - part.yx, beyond);
  return corner + dot(shares, vec2f(plantFloat(first + stride), plantFloat(first + stride * ${CHUNK_SIDE})) - corner);
}

// For a root in the mesh's own space: how far it must be lifted, and 1 if any ground is drawn there.
fn plantSeatOf(root: vec3f) -> vec2f {
  var within: vec2f = (root.xz + uniforms.plantBlock.xz) / uniforms.plantBlock.w;
  var quarter: vec2f = step(vec2f(1.0), within);
  var entry: f32 = uniforms.plantNodes[i32(quarter.x + 2.0 * quarter.y)];
  for (var depth: i32 = 0; depth < ${ROOT_LEVEL} && entry > 0.0; depth++) {
    within = 2.0 * (within - quarter);
    quarter = step(vec2f(1.0), within);
    entry = plantFloat(i32(entry) - 1 + i32(quarter.x + 2.0 * quarter.y));
  }
  if (entry >= 0.0) { return vec2f(0.0); }
  let code: i32 = i32(-entry) - 1;
  let share: f32 = 2.0 * fract(-entry);
  let y: f32 = root.y + uniforms.plantBlock.y;
  var lift: f32 = 0.0;
  if (code % 2 == 0) { lift = plantGroundAt(code / 2, within - quarter, 1) - y; }
  if (share > 0.0) { lift = mix(lift, plantGroundAt(code / 2, within - quarter, 2) - y, share); }
  return vec2f(lift, 1.0);
}`;

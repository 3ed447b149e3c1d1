/** The vertices and instances of plants, as the shaders read them. */
import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { RANK_STEPS } from "../../src/features/scatter/foliage/foliage-cell.js";
import { ROLES, type Band } from "./fades.js";
import type { Model, Part } from "./model.js";

/** Vertices in one buffer, because WebGPU promises only eight to a draw. */
export interface Vertices {
  readonly data: Float32Array;
  /** Each attribute's kind and its number of floats. */
  readonly layout: readonly (readonly [string, number])[];
  readonly indices: Uint16Array | Uint32Array;
}

/** The attributes of an instance, each of four floats, with where in it they start. */
export interface InstanceLayout {
  readonly floats: number;
  readonly attributes: Readonly<Record<string, number>>;
}

/** A matrix, which every shader of Babylon's can draw, and then the tint and the rank. */
export const MATRIX_LAYOUT: InstanceLayout = {
  floats: 20,
  attributes: { world0: 0, world1: 4, world2: 8, world3: 12, plantTint: 16 },
};

/** A cell's instances as they come, under the names that Babylon declares. Only the impostors' shader can read them. */
export const CELL_LAYOUT: InstanceLayout = {
  floats: 12,
  attributes: { world0: 0, world1: 4, world2: 8, world3: 8 },
};

/** What is the same for a whole mesh goes into its vertices too, so that a draw needs no uniforms of its own. */
export function interleave(part: Part, { asset, height }: Model, band: Band): Vertices {
  const count = part.positions.length / 3;
  const columns: [string, ArrayLike<number>][] = [
    [VertexBuffer.PositionKind, part.positions],
    [VertexBuffer.NormalKind, part.normals],
    [VertexBuffer.UVKind, part.uvs],
    [VertexBuffer.ColorKind, part.colors],
    ...Object.entries(part.extras ?? {}),
    ["plantSway", part.sway.map((share, at) => (at % 2 === 0 ? share * asset.bend : share))],
  ];
  const layout = columns.map(([kind, values]): [string, number] => [kind, values.length / count]);
  const varying = layout.reduce((sum, [, size]) => sum + size, 0);
  const constants = [height, asset.groundTint, band.inner, band.outer, ROLES[asset.kind]];
  const stride = varying + constants.length;
  const data = new Float32Array(count * stride);
  let offset = 0;
  for (const [, values] of columns) {
    const size = values.length / count;
    for (let part = 0; part < size; part++, offset++) {
      for (let vertex = 0; vertex < count; vertex++)
        data[vertex * stride + offset] = values[vertex * size + part];
    }
  }
  for (const value of constants) {
    for (let at = offset++; at < data.length; at += stride) data[at] = value;
  }
  return {
    data,
    layout: [...layout.slice(0, -1), ["plantSway", 4], ["plantBand", 3]],
    indices: part.indices,
  };
}

/** Its corners are in its colours. Its positions are all zero, so a shader that knows nothing of impostors draws nothing. */
export function impostorQuad(): Vertices {
  const corners = [-1, 1].flatMap((y) => [-1, 1].flatMap((x) => [0, 0, 0, 0, 1, 0, x, y, 0, 1]));
  return {
    data: new Float32Array(corners),
    layout: [
      [VertexBuffer.PositionKind, 3],
      [VertexBuffer.NormalKind, 3],
      [VertexBuffer.ColorKind, 4],
    ],
    indices: new Uint16Array([0, 1, 2, 2, 1, 3]),
  };
}

export function setVertices(mesh: Mesh, { data, layout, indices }: Vertices): void {
  const engine = mesh.getEngine();
  const stride = layout.reduce((sum, [, size]) => sum + size, 0);
  const buffer = new Buffer(engine, data, false, stride);
  let offset = 0;
  for (const [kind, size] of layout) {
    mesh.setVerticesBuffer(
      new VertexBuffer(engine, buffer, kind, { stride, offset, size, takeBufferOwnership: true }),
    );
    offset += size;
  }
  mesh.setIndices(indices, data.length / stride);
}

export function dress(
  mesh: Mesh,
  {
    material,
    sideOrientation,
    hasVertexAlpha = false,
  }: Pick<Part, "material" | "sideOrientation" | "hasVertexAlpha">,
): void {
  mesh.material = material;
  mesh.sideOrientation = sideOrientation ?? mesh.sideOrientation;
  mesh.hasVertexAlpha = hasVertexAlpha;
  mesh.receiveShadows = true;
  mesh.doNotSerialize = true;
}

/** The greater of the scales of an instance's height and width. */
export function largestScaleAt(instances: Float32Array, at: number): number {
  let width = 0;
  for (let part = at + 4; part < at + 8; part++) width += instances[part] * instances[part];
  return instances[at + 3] * (width > 1 ? width : 1);
}

const OWN_HEIGHT_MARK = 1e-20;

/** Turns the instance of a cell at `from` into one of `MATRIX_LAYOUT` at `to`. */
export function writeMatrix(instances: Float32Array, from: number, target: Float32Array, to: number): void {
  const scale = instances[from + 3];
  const x = instances[from + 4];
  const y = instances[from + 5];
  const z = instances[from + 6];
  const w = instances[from + 7];
  const width = x * x + y * y + z * z + w * w;
  const twice = 2 * scale;
  target[to] = scale * width - twice * (y * y + z * z);
  target[to + 1] = twice * (x * y + z * w);
  target[to + 2] = twice * (x * z - y * w);
  // Shadow shaders read only the matrix, so the mark goes where a matrix has a zero. It is too small to move a vertex.
  target[to + 3] = (instances[from + 11] * RANK_STEPS) % 1 === 0 ? OWN_HEIGHT_MARK : 0;
  const twiceUp = twice / width;
  target[to + 4] = twiceUp * (x * y - z * w);
  target[to + 5] = scale - twiceUp * (x * x + z * z);
  target[to + 6] = twiceUp * (y * z + x * w);
  target[to + 8] = twice * (x * z + y * w);
  target[to + 9] = twice * (y * z - x * w);
  target[to + 10] = scale * width - twice * (x * x + y * y);
  target[to + 12] = instances[from];
  target[to + 13] = instances[from + 1];
  target[to + 14] = instances[from + 2];
  target[to + 15] = 1;
  target[to + 16] = instances[from + 8];
  target[to + 17] = instances[from + 9];
  target[to + 18] = instances[from + 10];
  target[to + 19] = instances[from + 11] - Math.floor(instances[from + 11]);
}

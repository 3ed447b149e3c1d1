/** A plant as it is drawn, whether a recipe or the game made it. */
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { PlantMesh } from "../../src/generators/plants/shape.js";
import type { ScatterAsset } from "../../src/features/scatter/assets.js";

/** The triangles of one level of detail that share a material. */
export interface Part extends Omit<PlantMesh, "indices"> {
  readonly material: Material;
  readonly indices: Uint16Array | Uint32Array;
  /** Further vertex data of the game's, by Babylon's name for its kind. */
  readonly extras?: Readonly<Record<string, Float32Array>>;
  readonly sideOrientation?: number;
  readonly hasVertexAlpha?: boolean;
}

export interface Model {
  readonly asset: ScatterAsset;
  /** The finest first. */
  readonly lods: readonly (readonly Part[])[];
  /** Of its top above its root. */
  readonly height: number;
  /** No vertex is further from the root. */
  readonly radius: number;
}

export function createModel(asset: ScatterAsset, lods: Model["lods"]): Model {
  let [height, squared] = [0.01, 0];
  for (const { positions } of lods.flat()) {
    for (let at = 0; at < positions.length; at += 3) {
      height = Math.max(height, positions[at + 1]);
      squared = Math.max(squared, positions[at] ** 2 + positions[at + 1] ** 2 + positions[at + 2] ** 2);
    }
  }
  return { asset, lods, height, radius: Math.sqrt(squared) };
}

function join(first: Float32Array, second: Float32Array): Float32Array {
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** Two parts with the same material and kinds of data as one. The second's indices come after the first's. */
export function joinParts(first: Part, second: Part): Part {
  const shift = first.positions.length / 3;
  const isSmall = shift + second.positions.length / 3 < 0xffff;
  const indices = new (isSmall ? Uint16Array : Uint32Array)(first.indices.length + second.indices.length);
  indices.set(first.indices);
  second.indices.forEach((index, at) => (indices[first.indices.length + at] = index + shift));
  const extras = Object.entries(second.extras ?? {}).map(
    ([kind, values]) => [kind, join(first.extras?.[kind] ?? values, values)] as const,
  );
  return {
    ...first,
    indices,
    positions: join(first.positions, second.positions),
    normals: join(first.normals, second.normals),
    uvs: join(first.uvs, second.uvs),
    colors: join(first.colors, second.colors),
    sway: join(first.sway, second.sway),
    extras: Object.fromEntries(extras),
  };
}

import type { Vec3 } from "./geometry.js";
import type { Json } from "./plain-json.js";

/** A named run of a mesh's triangles. */
export interface MeshGroup {
  /** Unique in its mesh. It chooses the material. */
  readonly name: string;
  /** Its first place in `indices`, so three times its first triangle. */
  readonly start: number;
  /** How many of `indices` it has. */
  readonly count: number;
}

/** How a group looks, on any engine. Each map is square RGBA bytes, with its first row at v = 0. */
export interface MeshMaterial {
  /** sRGB, such as "#a08060". It multiplies `albedo`. Default: white. */
  readonly color?: string;
  /** The side of the maps, in pixels. */
  readonly size?: number;
  /** sRGB. */
  readonly albedo?: Uint8Array;
  /** As in glTF: red points toward greater u, and green toward the first row. */
  readonly normal?: Uint8Array;
  /** A grey map, or one number from 0 to 1. Default 0.8. */
  readonly roughness?: Uint8Array | number;
  /** A grey map, or one number from 0 to 1. Default 0. */
  readonly metallic?: Uint8Array | number;
  /** A grey map. */
  readonly occlusion?: Uint8Array;
  /** Texels whose alpha is under one half are holes. */
  readonly isCutOut?: boolean;
  /** Its back is drawn too, with the same normals. */
  readonly isTwoSided?: boolean;
}

/** A mesh as plain arrays, wound as Babylon's default left-handed scene wants. */
export interface MeshGeometry {
  /** `positions` count from here, so that they stay exact far from the world's origin. */
  readonly origin: Vec3;
  /** Three numbers for each vertex. */
  readonly positions: Float32Array;
  /** Three numbers for each vertex. */
  readonly normals: Float32Array;
  /** Two numbers for each vertex. */
  readonly uvs: Float32Array;
  /** Three vertices for each triangle. */
  readonly indices: Uint32Array;
  /** Linear red, green, blue and alpha for each vertex. */
  readonly colors?: Float32Array;
  /** They follow each other, and together hold every triangle. Without any, the mesh is one group named "default". */
  readonly groups?: readonly MeshGroup[];
  /** By the name of a group. */
  readonly materials?: Readonly<Record<string, MeshMaterial>>;
  /** The generator's notes, or your own. Operations keep it. */
  readonly metadata?: Json;
}

export const DEFAULT_GROUP = "default";

export function groupsOf({
  groups,
  indices,
}: Pick<MeshGeometry, "groups" | "indices">): readonly MeshGroup[] {
  return groups?.length ? groups : [{ name: DEFAULT_GROUP, start: 0, count: indices.length }];
}

/** What the writers of mesh files take. */
import type { MeshGeometry, MeshMaterial } from "../../base/mesh-geometry.js";

export interface FileMaterial extends MeshMaterial {
  /** Of maps that are not square. `size` is then their width. */
  readonly rows?: number;
  /** Occlusion, roughness and metallic as red, green and blue, in place of those three maps. */
  readonly surface?: Uint8Array;
  /** Linear red, green and blue up to 1. It multiplies `color`. */
  readonly tint?: readonly number[];
  /** Its maps do not repeat. */
  readonly isClamped?: boolean;
  /** It is seen through, by the alpha of its vertices. */
  readonly isBlended?: boolean;
}

/** In the world's own axes, and wound as a `MeshGeometry` is. */
export interface FileMesh extends Omit<MeshGeometry, "uvs" | "colors" | "materials"> {
  readonly uvs?: Float32Array;
  /** Linear red, green, blue and alpha. Whole numbers go up to 65535. */
  readonly colors?: Float32Array | Uint16Array;
  readonly materials?: Readonly<Record<string, FileMaterial>>;
}

export interface ColoredMesh extends FileMesh {
  readonly colors: Uint16Array;
}

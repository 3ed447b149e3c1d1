import type { MeshGeometry } from "../../../base/mesh-geometry.js";
import type { FileMaterial, FileMesh } from "../../formats/mesh.js";
import { createSrgbEncoder, createSrgbTable } from "../../formats/srgb.js";
import { withMaterial } from "../mesh-parts.js";

/** Colours up to this are cut off at 1, which hardly shows. */
const NEARLY_WHITE = 1.15;

/** A grey texture that vertex colours tint. Those may be brighter than glTF allows, as a white petal's are. */
export class GreyTexture {
  readonly #name: string;
  readonly #material: FileMaterial & { albedo: Uint8Array };
  #doubled: FileMaterial | undefined;

  constructor(name: string, material: FileMaterial & { albedo: Uint8Array }) {
    this.#name = name;
    this.#material = material;
  }

  /** Multiplies the mesh's colours by `gain`. If they are too bright then, it halves them, and takes a texture twice as bright. */
  apply(mesh: MeshGeometry, gain: readonly number[]): FileMesh {
    const own = mesh.colors ?? new Float32Array((4 * mesh.positions.length) / 3).fill(1);
    const colors = own.map((part, at) => (at % 4 < 3 ? part * gain[at % 4] : 1));
    if (colors.every((part) => part <= NEARLY_WHITE))
      return withMaterial({ ...mesh, colors }, this.#name, this.#material);
    const halved = colors.map((part, at) => (at % 4 < 3 ? part / 2 : 1));
    return withMaterial(
      { ...mesh, colors: halved },
      `${this.#name} bright`,
      (this.#doubled ??= this.#double()),
    );
  }

  #double(): FileMaterial {
    const toSrgb = createSrgbEncoder();
    const bytes = createSrgbTable().map((linear) => toSrgb(2 * linear));
    return {
      ...this.#material,
      albedo: this.#material.albedo.map((byte, at) => (at % 4 < 3 ? bytes[byte] : byte)),
    };
  }
}

/** Adds a back to each triangle, with the same normals. glTF would turn those around, and so darken half of a crown's leaves. */
export function withBacks(mesh: MeshGeometry): MeshGeometry {
  const indices = new Uint32Array(2 * mesh.indices.length);
  indices.set(mesh.indices.slice().reverse(), mesh.indices.length);
  indices.set(mesh.indices);
  return { ...mesh, indices };
}

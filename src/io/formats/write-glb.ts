/** Binary glTF 2.0. Everything is given in the world's own axes. */
import { clamp, type Vec3 } from "../../base/geometry.js";
import { groupsOf } from "../../base/mesh-geometry.js";
import type { Json } from "../../base/plain-json.js";
import { asPart, type Progress } from "../../base/steps.js";
import { inFileAxes } from "./file-axes.js";
import { GlbBuffer } from "./glb-buffer.js";
import { GlbMaterials, type TextureSettings } from "./glb-materials.js";
import type { FileMesh } from "./mesh.js";
import { computeTangents } from "./tangents.js";

export interface GlbNode {
  readonly name: string;
  /** From `addMesh`. */
  readonly mesh?: number;
  readonly position?: Vec3;
  /** The x, y, z and w of a quaternion of unit length. */
  readonly rotation?: readonly number[];
  readonly scale?: readonly [x: number, y: number, z: number];
  /** From `addNode`. */
  readonly children?: readonly number[];
  readonly metadata?: Json;
}

function boundsOf(positions: Float32Array): { min: number[]; max: number[] } {
  const [min, max] = [[...positions.subarray(0, 3)], [...positions.subarray(0, 3)]];
  for (let at = 0; at < positions.length; at++) {
    min[at % 3] = Math.min(min[at % 3], positions[at]);
    max[at % 3] = Math.max(max[at % 3], positions[at]);
  }
  return { min, max };
}

/** Many importers take only an object. */
function extrasOf(metadata?: Json): Json | undefined {
  const isObject = typeof metadata === "object" && metadata !== null && !Array.isArray(metadata);
  return isObject || metadata === undefined ? metadata : { value: metadata };
}

export interface GlbSettings extends TextureSettings {
  readonly rightHanded?: boolean;
}

/** The accessors of each group. */
type Geometry = readonly { readonly name: string; readonly attributes: object; readonly indices: number }[];

export class GlbWriter {
  readonly #buffer = new GlbBuffer();
  readonly #materials: GlbMaterials;
  readonly #geometries = new WeakMap<FileMesh, Geometry>();
  readonly #meshes: object[] = [];
  readonly #nodes: object[] = [];
  readonly #roots = new Set<number>();
  readonly #rightHanded: boolean;

  constructor({ rightHanded = false, ...settings }: GlbSettings = {}) {
    this.#materials = new GlbMaterials(this.#buffer, settings);
    this.#rightHanded = rightHanded;
  }

  /**
   * Returns the mesh's number, or undefined if it has no triangles. Its origin and metadata are for a node to carry. A mesh that is added
   * again, with other materials, shares its vertices.
   */
  *addMesh(name: string, mesh: FileMesh, materials = mesh.materials): Progress<number | undefined> {
    if (mesh.indices.length === 0) return undefined;
    const geometry = this.#geometries.get(mesh) ?? this.#addGeometry(mesh);
    this.#geometries.set(mesh, geometry);
    const byName = new Map(Object.entries(materials ?? {}));
    const primitives = [];
    for (const [index, { name, ...accessors }] of geometry.entries()) {
      // Without a material, glTF draws a metal.
      const material = yield* asPart(
        this.#materials.add(name, byName.get(name) ?? {}),
        index,
        geometry.length,
      );
      primitives.push({ ...accessors, material });
    }
    return this.#meshes.push({ name, primitives }) - 1;
  }

  /** Returns the node's number. A node that is no other's child is a root of the scene. */
  addNode({ name, mesh, position, rotation, scale, children = [], metadata }: GlbNode): number {
    const sign = this.#rightHanded ? 1 : -1;
    for (const child of children) this.#roots.delete(child);
    this.#roots.add(this.#nodes.length);
    const node = {
      name,
      mesh,
      translation: position && [sign * position.x, position.y, position.z],
      rotation: rotation && [rotation[0], sign * rotation[1], sign * rotation[2], rotation[3]],
      scale,
      children: children.length > 0 ? children : undefined,
      extras: extrasOf(metadata),
    };
    return this.#nodes.push(node) - 1;
  }

  /** A mesh that is used once, with a node at its origin. Returns the node's number. */
  *addObject(name: string, mesh: FileMesh): Progress<number> {
    const { origin: position, metadata } = mesh;
    return this.addNode({ name, mesh: yield* this.addMesh(name, mesh), position, metadata });
  }

  /** `extras` is kept in the file's `asset`. */
  finish(extras?: object): Uint8Array<ArrayBuffer> {
    return this.#buffer.finish({
      asset: { version: "2.0", generator: "babylon-worldstream", extras },
      scene: 0,
      scenes: [this.#roots.size > 0 ? { nodes: [...this.#roots] } : {}],
      nodes: this.#nodes,
      meshes: this.#meshes,
      ...this.#materials.lists,
    });
  }

  #addGeometry(given: FileMesh): Geometry {
    const mesh = inFileAxes(given, this.#rightHanded);
    const attributes = this.#addAttributes(
      mesh,
      Object.values(mesh.materials ?? {}).some(({ normal }) => normal),
    );
    return groupsOf(mesh)
      .filter(({ count }) => count > 0)
      .map(({ name, start, count }) => ({
        name,
        attributes,
        indices: this.#buffer.addIndices(mesh.indices.subarray(start, start + count)),
      }));
  }

  #addAttributes({ positions, normals, uvs, colors, indices }: FileMesh, hasNormalMap: boolean): object {
    const buffer = this.#buffer;
    const inRange = colors instanceof Float32Array ? colors.map((part) => clamp(part, 0, 1)) : colors;
    const tangents = hasNormalMap && uvs ? computeTangents(positions, normals, uvs, indices) : undefined;
    return {
      POSITION: buffer.addAttribute(positions, 3, boundsOf(positions)),
      NORMAL: buffer.addAttribute(normals, 3),
      COLOR_0: inRange && buffer.addAttribute(inRange, 4),
      TEXCOORD_0: uvs && buffer.addAttribute(uvs, 2),
      TANGENT: tangents && buffer.addAttribute(tangents, 4),
    };
  }
}

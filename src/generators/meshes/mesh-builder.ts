import { checkVector } from "../../base/arguments.js";
import type { Vec3 } from "../../base/geometry.js";
import { groupsOf, DEFAULT_GROUP, type MeshGeometry, type MeshMaterial } from "../../base/mesh-geometry.js";
import type { Json } from "../../base/plain-json.js";
import { finish } from "../../base/steps.js";
import { GeometryBuilder } from "../geometry-builder.js";
import { ORIGIN } from "../vector.js";
import { sortIntoGroups } from "./groups.js";
import { IDENTITY, normalAxesOf, readMatrix, type MatrixInput } from "./matrix.js";
import { readMesh, type MeshInput } from "./read-mesh.js";

/** Collects vertices, triangles and whole meshes into one `MeshGeometry` with named groups. */
export class MeshBuilder extends GeometryBuilder {
  /** Where each run of one group starts in the indices. */
  readonly #runs: { name: string; start: number }[] = [{ name: DEFAULT_GROUP, start: 0 }];
  readonly #materials = new Map<string, MeshMaterial>();

  /** Give an `origin` near the mesh if that lies far from the world's. Points are in world space either way. */
  constructor(origin: Vec3 = ORIGIN) {
    super(checkVector("origin", origin));
  }

  /** The triangles that follow belong to this group. A group may be taken up again later. */
  group(name: string, material?: MeshMaterial): this {
    this.#runs.push({ name, start: this.indexCount });
    if (material) this.#materials.set(name, material);
    return this;
  }

  /** Adds a mesh, moved by the matrix. Its groups join those of the same names. A mesh without groups joins the present one. */
  append(mesh: MeshInput, matrix: MatrixInput = IDENTITY): this {
    const part = readMesh(mesh);
    const m = readMatrix("matrix", matrix);
    const { origin, positions, normals, uvs, colors, indices } = part;
    const {
      axes: [right, up, ahead],
      isMirrored,
    } = normalAxesOf(m);
    const first = this.vertexCount;
    const [point, normal, color] = [0, 1, 2].map(() => ({ ...ORIGIN }));
    for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
      const x = positions[at] + origin.x;
      const y = positions[at + 1] + origin.y;
      const z = positions[at + 2] + origin.z;
      point.x = x * m[0] + y * m[4] + z * m[8] + m[12];
      point.y = x * m[1] + y * m[5] + z * m[9] + m[13];
      point.z = x * m[2] + y * m[6] + z * m[10] + m[14];
      normal.x = normals[at] * right.x + normals[at + 1] * up.x + normals[at + 2] * ahead.x;
      normal.y = normals[at] * right.y + normals[at + 1] * up.y + normals[at + 2] * ahead.y;
      normal.z = normals[at] * right.z + normals[at + 1] * up.z + normals[at + 2] * ahead.z;
      if (colors) {
        color.x = colors[4 * vertex];
        color.y = colors[4 * vertex + 1];
        color.z = colors[4 * vertex + 2];
      }
      this.vertex(
        point,
        normal,
        uvs[2 * vertex],
        uvs[2 * vertex + 1],
        colors && color,
        colors?.[4 * vertex + 3],
      );
    }
    const present = this.#runs[this.#runs.length - 1].name;
    const [second, third] = isMirrored ? [2, 1] : [1, 2];
    const materials = new Map(Object.entries(part.materials ?? {}));
    for (const { name, start, count } of groupsOf(part)) {
      const joined = part.groups ? name : present;
      this.group(joined, this.#materials.get(joined) ?? materials.get(name));
      for (let at = start; at < start + count; at += 3)
        this.triangle(first + indices[at], first + indices[at + second], first + indices[at + third]);
    }
    return this.group(present);
  }

  /** The mesh so far, with its groups in the order of their first use. It throws for a number that is not finite, or an index without a vertex. */
  build(metadata?: Json): MeshGeometry {
    const mesh = readMesh(finish(this.finish()));
    const ids = new Map<string, number>();
    const owners = new Uint32Array(mesh.indices.length / 3);
    this.#runs.forEach(({ name, start }, index) => {
      const end = this.#runs[index + 1]?.start ?? mesh.indices.length;
      if (end === start) return;
      ids.set(name, ids.get(name) ?? ids.size);
      owners.fill(ids.get(name) as number, start / 3, end / 3);
    });
    return {
      ...mesh,
      ...([...ids.keys()].some((name) => name !== DEFAULT_GROUP) &&
        sortIntoGroups(mesh.indices, owners, [...ids.keys()])),
      ...(this.#materials.size > 0 && { materials: Object.fromEntries(this.#materials) }),
      ...(metadata !== undefined && { metadata }),
    };
  }
}

/** The game's own meshes as plants. They are read once, and never changed. */
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { ScatterAsset } from "../../src/features/scatter/assets.js";
import { emptyError, meshesOf } from "../own-assets.js";
import { createModel, joinParts, type Model, type Part } from "./model.js";

const MAX_LEVELS = 3;

const sourceOf = (node: AbstractMesh): Mesh =>
  node instanceof Mesh ? node : (node as InstancedMesh).sourceMesh;

/** Even a level without a mesh counts: a game can say by it that it wants none made. */
export function hasLevels(own: Mesh | AssetContainer): boolean {
  return meshesOf(own).some((node) => sourceOf(node).hasLODLevels);
}

/** Its root is the origin of a container, and the position of a mesh. */
export function* readOwnModel(asset: ScatterAsset, own: Mesh | AssetContainer): Generator<undefined, Model> {
  const root = own instanceof AbstractMesh ? own.computeWorldMatrix(true).getTranslation() : Vector3.Zero();
  const nodes = meshesOf(own).map((node) => {
    const source = sourceOf(node);
    const coarser = source.getLODLevels().flatMap(({ mesh }) => (mesh?.getTotalVertices() ? [mesh] : []));
    coarser.sort((a, b) => b.getTotalIndices() - a.getTotalIndices());
    const matrix = node.computeWorldMatrix(true).clone();
    return {
      levels: [source, ...coarser],
      matrix: matrix.setTranslation(matrix.getTranslation().subtract(root)),
    };
  });
  const count = Math.min(
    Math.max(...nodes.map(({ levels }) => levels.length)),
    asset.kind === "cover" ? 1 : MAX_LEVELS,
  );
  const lods: Part[][] = [];
  for (let level = 0; level < count; level++) {
    const parts: Part[] = [];
    for (const { levels, matrix } of nodes) {
      const mesh = levels[Math.round((level / Math.max(count - 1, 1)) * (levels.length - 1))];
      for (const part of partsOf(mesh, matrix)) {
        const like = parts.findIndex((other) => canJoin(other, part));
        if (like < 0) parts.push(part);
        else parts[like] = joinParts(parts[like], part);
        yield;
      }
    }
    lods.push(parts);
  }
  if (!lods[0]?.length) throw emptyError(asset.name);
  return addSway(createModel(asset, lods));
}

function canJoin(a: Part, b: Part): boolean {
  const kinds = ({ extras = {} }: Part): string => Object.keys(extras).join();
  return (
    a.material === b.material &&
    a.sideOrientation === b.sideOrientation &&
    a.hasVertexAlpha === b.hasVertexAlpha &&
    kinds(a) === kinds(b)
  );
}

/** Whether the material cuts leaves out of its cards, or blends them. */
export function isLeafy(material: Material): boolean {
  // A standard material may answer with null.
  return Boolean(material.needAlphaTesting() || material.needAlphaBlending());
}

/** Which way the corners of a triangle run on its front, as `Surface` counts it. */
export function frontOf(sideOrientation: number | undefined, scene: Scene): number {
  return (sideOrientation === Constants.MATERIAL_ClockWiseSideOrientation) === scene.useRightHandedSystem
    ? -1
    : 1;
}

/** A model without leaves may be a rock or a hut, and stands still. */
function addSway(model: Model): Model {
  const isCover = model.asset.kind === "cover";
  if (!isCover && !model.lods[0].some(({ material }) => isLeafy(material))) return model;
  for (const { material, positions, sway } of model.lods.flat()) {
    const leaf = Number(isCover || isLeafy(material));
    for (let vertex = 0; 2 * vertex < sway.length; vertex++) {
      sway[2 * vertex] = Math.max(positions[3 * vertex + 1] / model.height, 0) ** 2;
      sway[2 * vertex + 1] = leaf;
    }
  }
  return model;
}

function* partsOf(mesh: Mesh, matrix: Matrix): Generator<Part> {
  const total = mesh.getTotalVertices();
  const allIndices =
    mesh.isUnIndexed || !mesh.getTotalIndices()
      ? Array.from({ length: total }, (_, index) => index)
      : (mesh.getIndices() ?? []);
  const positions = mesh.getVerticesData(VertexBuffer.PositionKind) ?? [];
  const normals = mesh.getVerticesData(VertexBuffer.NormalKind) ?? [];
  if (normals.length === 0) {
    VertexData.ComputeNormals(positions, allIndices, normals, {
      useRightHandedSystem: frontOf(mesh.sideOrientation, mesh.getScene()) > 0,
    });
  }
  const isMirrored = matrix.determinant() < 0;
  const normalMatrix = Matrix.Transpose(Matrix.Invert(matrix));

  for (const subMesh of mesh.subMeshes) {
    const material = subMesh.getMaterial();
    const length = subMesh.indexCount || subMesh.verticesCount;
    if (!material || length < 3) continue;
    const used = new Map<number, number>();
    const indices = Uint32Array.from({ length: length - (length % 3) }, (_, at) => {
      // A mirror turns triangles inside out, so their corners are taken backward.
      const index = allIndices[subMesh.indexStart + (isMirrored ? at + 2 - 2 * (at % 3) : at)];
      if (!used.has(index)) used.set(index, used.size);
      return used.get(index) as number;
    });
    const pick = (values: ArrayLike<number> | null, size: number, fallback = 0): Float32Array => {
      const picked = new Float32Array(used.size * size).fill(fallback);
      const given = values ? Math.floor(values.length / total) : 0;
      for (const [from, to] of used) {
        for (let part = 0; values && part < Math.min(size, given); part++)
          picked[to * size + part] = values[from * given + part];
      }
      return picked;
    };

    const extras: Record<string, Float32Array> = {};
    if (mesh.isVerticesDataPresent(VertexBuffer.TangentKind)) {
      const tangents = transform(pick(mesh.getVerticesData(VertexBuffer.TangentKind), 4), 4, matrix);
      extras[VertexBuffer.TangentKind] = tangents.map((value, at) =>
        isMirrored && at % 4 === 3 ? -value : value,
      );
    }
    if (mesh.isVerticesDataPresent(VertexBuffer.UV2Kind))
      extras[VertexBuffer.UV2Kind] = pick(mesh.getVerticesData(VertexBuffer.UV2Kind), 2);
    yield {
      material,
      indices,
      extras,
      positions: transform(pick(positions, 3), 3, matrix, true),
      normals: transform(pick(normals, 3), 3, normalMatrix),
      uvs: pick(mesh.getVerticesData(VertexBuffer.UVKind), 2),
      colors: pick(mesh.useVertexColors ? mesh.getVerticesData(VertexBuffer.ColorKind) : null, 4, 1),
      sway: pick(null, 2),
      sideOrientation: mesh.sideOrientation,
      hasVertexAlpha: mesh.hasVertexAlpha,
    };
  }
}

/** In place. Directions come out with a length of 1. */
function transform(values: Float32Array, stride: number, matrix: Matrix, arePoints = false): Float32Array {
  const vector = new Vector3();
  for (let at = 0; at < values.length; at += stride) {
    vector.fromArray(values, at);
    if (arePoints) Vector3.TransformCoordinatesToRef(vector, matrix, vector);
    else Vector3.TransformNormalToRef(vector, matrix, vector).normalize();
    vector.toArray(values, at);
  }
  return values;
}

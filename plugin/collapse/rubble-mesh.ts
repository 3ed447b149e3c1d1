import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { extractMinAndMax } from "@babylonjs/core/Maths/math.functions.js";
import { Quaternion } from "@babylonjs/core/Maths/math.vector.pure.js";
import { along, type Vec3 } from "../../src/base/geometry.js";
import type { StoneMesh } from "../../src/features/collapse/stone-mesh.js";
import type { Chunk } from "../../src/features/surface/chunk.js";
import { PALETTE_SIZE, SPLAT_SIDE } from "../../src/features/surface/chunk-layout.js";
import { ChunkMesh } from "../surface/chunk-mesh.js";
import type { TerrainMaterial } from "../surface/terrain-material.js";

const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };

/** A stone as a chunk that is all cut faces, so that its splat map is never seen. Of more than eight materials, the rarest are drawn as the commonest. */
export function chunkOf({ center, positions, normals, materials, indices }: StoneMesh): Chunk {
  const counts: number[] = [];
  for (const material of materials) counts[material] = (counts[material] ?? 0) + 1;
  const palette = counts
    .flatMap((_, material) => material)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, PALETTE_SIZE);
  const weights = new Uint8Array(PALETTE_SIZE * materials.length);
  for (let vertex = 0; vertex < materials.length; vertex++)
    weights[PALETTE_SIZE * vertex + Math.max(palette.indexOf(materials[vertex]), 0)] = 255;
  return {
    ...{ kind: "chunk", key: "rubble", level: 0, x: 0, z: 0, size: 1, minY: 0, maxY: 0, error: 0 },
    origin: center,
    positions,
    normals,
    splat: new Uint8Array(4 * SPLAT_SIDE).fill(255),
    palette,
    volume: { indices, skirtStart: indices.length, uvs: new Float32Array(0), weights },
  };
}

/** A stone in the ground's own material and shader. Its textures stay where they were on it, however it moves. */
export class RubbleMesh extends ChunkMesh {
  readonly #home: Vec3;
  readonly #hasSecondGroup: boolean;

  /** `hasSecondGroup` is that of the world's chunks, or it would need a shader of its own. */
  constructor(chunk: Chunk, look: TerrainMaterial, hasSecondGroup: boolean) {
    super(chunk, look);
    this.#home = chunk.origin;
    this.#hasSecondGroup = hasSecondGroup;
    // A chunk tells the prepass that it stands still.
    this.onBeforeDrawObservable.clear();
  }

  override get hasSecondGroup(): boolean {
    return this.#hasSecondGroup;
  }

  override get home(): Vec3 {
    return this.#home;
  }

  override get turn(): Vec3 {
    const turn = this.rotationQuaternion;
    return turn ? along(ORIGIN, turn, turn.w < 0 ? -1 : 1) : ORIGIN;
  }

  override *load(chunk: Chunk): Generator<void> {
    yield* super.load(chunk);
    const { minimum, maximum } = extractMinAndMax(chunk.positions, 0, chunk.positions.length / 3);
    this.metadata = null;
    this.rotationQuaternion = Quaternion.Identity();
    this.unfreezeWorldMatrix();
    this.setBoundingInfo(new BoundingInfo(minimum, maximum, this.getWorldMatrix()));
  }
}

import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { along, type Vec3 } from "../../src/base/geometry.js";
import type { StoneMesh } from "../../src/features/collapse/stone-mesh.js";
import type { Chunk } from "../../src/features/surface/chunk.js";
import { PALETTE_SIZE, SPLAT_SIDE } from "../../src/features/surface/chunk-layout.js";
import { ChunkMesh } from "../surface/chunk-mesh.js";
import type { TerrainMaterial } from "../surface/terrain-material.js";

const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };

/** A stone as a chunk that is all cut faces, so that its splat map is never seen. Of more than eight materials, the rarest are drawn as the commonest. */
export function chunkOf({ center, positions, normals, materials, indices }: StoneMesh): Chunk {
  const counts = new Map<number, number>();
  for (const material of materials) counts.set(material, (counts.get(material) ?? 0) + 1);
  const palette = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([material]) => material)
    .slice(0, PALETTE_SIZE);
  const weights = new Uint8Array(PALETTE_SIZE * materials.length);
  materials.forEach((material, vertex) => {
    weights[PALETTE_SIZE * vertex + Math.max(palette.indexOf(material), 0)] = 255;
  });
  const Indices = materials.length > 0xffff ? Uint32Array : Uint16Array;
  return {
    ...{ kind: "chunk", key: "rubble", level: 0, x: 0, z: 0, size: 1, minY: 0, maxY: 0, error: 0 },
    origin: center,
    positions,
    normals,
    splat: new Uint8Array(4 * SPLAT_SIDE).fill(255),
    palette,
    volume: { indices: Indices.from(indices), skirtStart: indices.length, uvs: new Float32Array(0), weights },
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
    const [min, max] = [Vector3.Zero(), Vector3.Zero()];
    for (let at = 0; at < chunk.positions.length; at += 3) {
      const [x, y, z] = [chunk.positions[at], chunk.positions[at + 1], chunk.positions[at + 2]];
      min.minimizeInPlaceFromFloats(x, y, z);
      max.maximizeInPlaceFromFloats(x, y, z);
    }
    this.metadata = null;
    this.rotationQuaternion = Quaternion.Identity();
    this.unfreezeWorldMatrix();
    this.setBoundingInfo(new BoundingInfo(min, max, this.getWorldMatrix()));
  }
}

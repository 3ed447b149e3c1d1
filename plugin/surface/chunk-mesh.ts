import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { DataBuffer } from "@babylonjs/core/Buffers/dataBuffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { copyInto } from "../../src/base/bytes.js";
import type { Vec3 } from "../../src/base/geometry.js";
import type { Chunk } from "../../src/features/surface/chunk.js";
import {
  CHUNK_VERTICES,
  chunkTopology,
  GRID_INDICES,
  SPLAT_SIDE,
} from "../../src/features/surface/chunk-layout.js";
import type { ChunkVolume } from "../../src/features/surface/volume-mesh.js";
import { forgetWireframe } from "../babylon-internals.js";
import { holdStill } from "../still-meshes.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";
import type { WaterMesh } from "../water/water-mesh.js";
import type { DrawnChunk } from "./drawn-chunk.js";
import { ChunkMorphTarget } from "./morph-target.js";

/** The vertex attribute that reads all four bytes of `Chunk.normals`, for the last. */
export const SPLAT_SHELTER = "splatShelter";
/** The two that hold `ChunkVolume.weights`. Every chunk has them, so that the first dig needs no new shader. */
export const SPLAT_WEIGHTS = ["splatLow", "splatHigh"];

/** A dug chunk grows with each dig, so its buffers have room for this many times its vertices. */
const VOLUME_HEADROOM = 1.5;

let noWeights: Uint8Array | undefined;

type Layout = Pick<ChunkVolume, "indices" | "weights">;

/** The array itself if it has that length, or else a longer copy. */
function padded<Values extends Float32Array | Int8Array | Uint8Array>(
  values: Values,
  length: number,
): Values {
  if (values.length === length) return values;
  const longer = new (values.constructor as new (length: number) => Values)(length);
  longer.set(values);
  return longer;
}

/**
 * An ordinary Babylon mesh that shows one chunk after another. Its arrays always hold what was uploaded last, and are
 * uploaded whole, so Babylon can restore them after a lost context.
 */
export class ChunkMesh extends Mesh {
  splatMap: RawTexture | undefined;
  /** The mesh of its water, which the pool lends it. */
  water: WaterMesh | undefined;
  palette: readonly number[] = [];
  /** The chunk that it was last given. */
  drawn: DrawnChunk;
  /** While it morphs: the mesh of its parent, whose splat map it fades to or from. */
  morphParent: ChunkMesh | undefined;
  /** The textures of its material. */
  readonly textures: { readonly isComplete: boolean };
  /** Once it has shown a chunk with a volume, it shows no others. */
  hasVolume = false;
  #positions: Float32Array = new Float32Array(0);
  #normals: Int8Array = new Int8Array(0);
  readonly #splat: Uint8Array;
  readonly #morphTarget = new ChunkMorphTarget(this);
  /** Holds its copy of a volume. */
  #room: ArrayBuffer | undefined;
  #ownError = 0;
  /** The buffer of positions that it made, and for how many vertices. One that Babylon has restored may be smaller. */
  #allocated: { buffer: DataBuffer | null | undefined; vertices: number } | undefined;

  /** It starts out disabled and empty, with room for chunks like `model`. */
  constructor(model: Chunk, { material, textures }: { material: Material; textures: ChunkMesh["textures"] }) {
    super(model.key, material.getScene());
    this.textures = textures;
    this.#splat = new Uint8Array(model.splat.length);
    this.drawn = this.#describe(model);
    this.setEnabled(false);
    this.material = material;
    this.receiveShadows = true;
    this.checkCollisions = true;
    prepareStreamedMesh(this, { isPickable: true });
    holdStill(this);
    // The default, a bounding sphere, is a poor fit for something so flat.
    this.cullingStrategy = Constants.MESHES_CULLINGSTRATEGY_STANDARD;
    this.onDisposeObservable.add(() => this.splatMap?.dispose());
  }

  /** The vertices that it can take without new buffers. */
  get capacity(): number {
    return this.#allocated?.vertices ?? 0;
  }

  /** Whether its splat map has the weights of more than four materials. */
  get hasSecondGroup(): boolean {
    return this.#splat.length > 2 * 4 * SPLAT_SIDE * SPLAT_SIDE;
  }

  /** Where its textures have its origin. */
  get home(): Vec3 {
    return this.position;
  }

  /** How it has turned since its textures were laid on: the x, y and z of a quaternion whose w is not negative. */
  get turn(): Vec3 {
    return Vector3.ZeroReadOnly;
  }

  /** A chunk of another definition may have a splat map of another size. */
  fits({ splat }: Chunk): boolean {
    return splat.length === this.#splat.length;
  }

  /** Copies a chunk at once. The mesh holds it when the steps that this returns have been run to their end. */
  load(chunk: Chunk): Generator<void> {
    const { positions, normals, splat, volume } = chunk;
    this.#splat.set(splat);
    this.palette = chunk.palette;
    if (!volume && this.getTotalIndices() > 0) {
      this.#positions.set(positions);
      this.#normals.set(normals);
      this.drawn = this.#describe(chunk);
      return this.#upload(chunk);
    }
    // The buffer of weights that it had without a volume cannot be updated.
    if (volume && !this.hasVolume) [this.hasVolume, this.#allocated] = [true, undefined];
    const layout = volume ? this.#copyVolume(chunk, volume) : this.#copyGrid(chunk);
    this.drawn = this.#describe(chunk);
    return this.#upload(chunk, layout);
  }

  /** Uploads its parent's shape, which `startMorph` would otherwise do. */
  prepareMorph(): void {
    this.#morphTarget.load(this.drawn);
  }

  startMorph(parent: ChunkMesh): void {
    this.prepareMorph();
    this.morphParent = parent;
    this.#ownError = this.drawn.error;
    this.drawn.error += parent.drawn.error;
  }

  /** From 0 for its own shape to 1 for its parent's. */
  setMorphShare(share: number): void {
    this.drawn.morphShare = this.#morphTarget.influences[0] = share;
  }

  endMorph(): void {
    this.setMorphShare(0);
    this.morphParent = undefined;
    this.drawn.error = this.#ownError;
  }

  #copyGrid({ positions, normals }: Chunk): Layout {
    [this.#positions, this.#normals] = [positions.slice(), normals.slice()];
    return { ...chunkTopology(), weights: (noWeights ??= new Uint8Array(8 * CHUNK_VERTICES)) };
  }

  #copyVolume({ positions, normals }: Chunk, { weights, indices }: ChunkVolume): Layout {
    // WebGPU uploads whole words, and the indices come last.
    const bytes = positions.byteLength + normals.byteLength + weights.byteLength + indices.byteLength + 2;
    if (!this.#room || this.#room.byteLength < bytes)
      this.#room = new ArrayBuffer(Math.ceil(VOLUME_HEADROOM * bytes));
    const room = this.#room;
    this.#positions = copyInto(room, 0, positions);
    this.#normals = copyInto(room, positions.byteLength, normals);
    const weightsAt = positions.byteLength + normals.byteLength;
    return {
      weights: copyInto(room, weightsAt, weights),
      indices: copyInto(room, weightsAt + weights.byteLength, indices),
    };
  }

  /** For a new mesh, all of this in one go would take most of a frame's budget. */
  *#upload(chunk: Chunk, layout?: Layout): Generator<void> {
    if (!layout) {
      this.#refillVertices();
      // This also drops the triangles that Babylon's own collisions have cached.
      this.subMeshes[0].refreshBoundingInfo();
    } else {
      if (this.#hasRoom) {
        this.#refillVertices();
        this.getVertexBuffer(SPLAT_WEIGHTS[0])?.update(layout.weights);
      } else {
        yield* this.#createVertices(layout.weights);
      }
      this.#morphTarget.reset();
      yield;
      this.#keepingSubMesh(() => this.setIndices(layout.indices, this.#positions.length / 3));
    }
    this.#place(chunk);
    yield;
    if (this.splatMap) this.splatMap.update(this.#splat);
    else this.splatMap = this.#createSplatMap();
    if (!this.water || !chunk.water) return;
    yield;
    yield* this.water.load(chunk, chunk.water);
  }

  get #hasRoom(): boolean {
    const { buffer, vertices = 0 } = this.#allocated ?? {};
    return (
      this.#positions.length <= 3 * vertices &&
      buffer === this.getVertexBuffer(VertexBuffer.PositionKind)?.getBuffer()
    );
  }

  #refillVertices(): void {
    this.geometry?.updateVerticesData(VertexBuffer.PositionKind, this.#positions);
    this.getVertexBuffer(VertexBuffer.NormalKind)?.update(this.#normals);
  }

  *#createVertices(weights: Uint8Array): Generator<void> {
    const vertices = Math.ceil((this.#positions.length / 3) * (this.hasVolume ? VOLUME_HEADROOM : 1));
    const positions = padded(this.#positions, 3 * vertices);
    this.#allocated = undefined;
    this.#keepingSubMesh(() => this.setVerticesData(VertexBuffer.PositionKind, positions, true));
    const allocated = { buffer: this.getVertexBuffer(VertexBuffer.PositionKind)?.getBuffer(), vertices };
    yield;
    const layout = {
      updatable: true,
      stride: 4,
      useBytes: true,
      type: VertexBuffer.BYTE,
      normalized: true,
    };
    const normals = new Buffer(
      this.getEngine(),
      padded(this.#normals, 4 * vertices),
      true,
      4,
      false,
      false,
      true,
    );
    for (const [kind, size] of [
      [VertexBuffer.NormalKind, 3],
      [SPLAT_SHELTER, 4],
    ] as const) {
      this.setVerticesBuffer(
        new VertexBuffer(this.getEngine(), normals, kind, { ...layout, size, takeBufferOwnership: true }),
      );
    }
    yield;
    const buffer = new Buffer(
      this.getEngine(),
      padded(weights, 8 * vertices),
      this.hasVolume,
      8,
      false,
      false,
      true,
    );
    SPLAT_WEIGHTS.forEach((kind, half) => {
      const part = {
        ...layout,
        size: 4,
        stride: 8,
        offset: 4 * half,
        type: VertexBuffer.UNSIGNED_BYTE,
      };
      this.setVerticesBuffer(
        new VertexBuffer(this.getEngine(), buffer, kind, { ...part, takeBufferOwnership: true }),
      );
    });
    // Not before, since an aborted transaction leaves these steps unfinished.
    this.#allocated = allocated;
  }

  /** Babylon answers a new size with a new submesh, whose shader must be chosen again for every pass. That costs more than the upload. */
  #keepingSubMesh(resize: () => void): void {
    const kept = this.subMeshes?.at(0);
    // Outside that mode, WebGPU records a submesh's buffers in a bundle.
    if (!kept || !this.getEngine().compatibilityMode) return resize();
    this.subMeshes = [];
    resize();
    this.releaseSubMeshes();
    this.subMeshes = [kept];
    kept.verticesCount = this.getTotalVertices();
    kept.indexCount = this.getTotalIndices();
    // These drop the triangles that collisions have cached, and the lines that wireframes have.
    kept.refreshBoundingInfo();
    forgetWireframe(kept);
  }

  #describe({ level, x, z, size, origin, error }: Chunk): DrawnChunk {
    return { level, x, z, size, originY: origin.y, positions: this.#positions, error, morphShare: 0 };
  }

  #createSplatMap(): RawTexture {
    const rows = this.#splat.length / 4 / SPLAT_SIDE;
    const sampling = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
    const texture = RawTexture.CreateRGBATexture(
      this.#splat,
      SPLAT_SIDE,
      rows,
      this.getScene(),
      false,
      false,
      sampling,
    );
    texture.name = "terrain splat map";
    texture.anisotropicFilteringLevel = 1;
    return texture;
  }

  #place({ key, level, origin, size, minY, maxY, volume }: Chunk): void {
    this.name = key;
    this.metadata = { level, size, skirtStart: volume?.skirtStart ?? GRID_INDICES };
    this.position.set(origin.x, origin.y, origin.z);
    this.freezeWorldMatrix();
    this.getBoundingInfo().reConstruct(
      new Vector3(0, minY, 0),
      new Vector3(size, maxY, size),
      this.getWorldMatrix(),
    );
  }
}

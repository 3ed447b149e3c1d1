import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Chunk } from "../src/meshing/chunk.js";
import { SPLAT_SIDE, type ChunkTopology } from "../src/meshing/chunk-layout.js";

/** The vertex attribute that holds `ChunkTopology.uvs`. */
export const SPLAT_UV = "splatUv";

/**
 * An ordinary Babylon mesh that shows one chunk after another. Its arrays always hold what was uploaded last, and are
 * uploaded whole, so Babylon can restore them after a lost context.
 */
export class ChunkMesh extends Mesh {
  splatMap: RawTexture | undefined;
  readonly #topology: ChunkTopology;
  readonly #positions: Float32Array;
  readonly #normals: Int8Array;
  readonly #splat: Uint8Array;

  /** It starts out disabled and empty, with room for chunks like `model`. */
  constructor(model: Chunk, topology: ChunkTopology, material: Material) {
    super(model.key, material.getScene());
    this.#topology = topology;
    this.#positions = new Float32Array(model.positions.length);
    this.#normals = new Int8Array(model.normals.length);
    this.#splat = new Uint8Array(model.splat.length);
    this.setEnabled(false);
    this.material = material;
    this.receiveShadows = true;
    this.checkCollisions = true;
    this.doNotSerialize = true;
    // A scene's performance priority may have turned these around.
    this.isPickable = true;
    this.alwaysSelectAsActiveMesh = false;
    // The default, a bounding sphere, is a poor fit for something so flat.
    this.cullingStrategy = Constants.MESHES_CULLINGSTRATEGY_STANDARD;
    this.onDisposeObservable.add(() => this.splatMap?.dispose());
  }

  /** Copies a chunk at once. The mesh holds it when the steps that this returns have been run to their end. */
  load(chunk: Chunk): Generator<void> {
    this.#positions.set(chunk.positions);
    this.#normals.set(chunk.normals);
    this.#splat.set(chunk.splat);
    return this.#upload(chunk);
  }

  /** A pick with a predicate of its own would otherwise hit pooled meshes, which hold ground that is gone. */
  override intersects(...query: Parameters<Mesh["intersects"]>): PickingInfo {
    return this.isEnabled() ? super.intersects(...query) : new PickingInfo();
  }

  /** For a new mesh, all of this in one go would take most of a frame's budget. */
  *#upload(chunk: Chunk): Generator<void> {
    if (this.getTotalIndices() > 0) {
      this.geometry?.updateVerticesData(VertexBuffer.PositionKind, this.#positions);
      this.getVertexBuffer(VertexBuffer.NormalKind)?.update(this.#normals);
      // This also drops the triangles that Babylon's own collisions have cached.
      this.subMeshes[0].refreshBoundingInfo();
    } else {
      yield* this.#createGeometry();
    }
    this.#place(chunk);
    yield;
    if (this.splatMap) this.splatMap.update(this.#splat);
    else this.splatMap = this.#createSplatMap();
  }

  *#createGeometry(): Generator<void> {
    this.setVerticesData(VertexBuffer.PositionKind, this.#positions, true);
    yield;
    const layout = {
      updatable: true,
      size: 3,
      stride: 4,
      useBytes: true,
      type: VertexBuffer.BYTE,
      normalized: true,
    };
    this.setVerticesBuffer(
      new VertexBuffer(this.getEngine(), this.#normals, VertexBuffer.NormalKind, layout),
    );
    this.setVerticesData(SPLAT_UV, this.#topology.uvs, false, 2);
    yield;
    this.setIndices(this.#topology.indices);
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

  #place({ key, level, origin, size, minY, maxY }: Chunk): void {
    this.name = key;
    this.metadata = { level, size };
    this.position.set(origin.x, origin.y, origin.z);
    this.freezeWorldMatrix();
    this.getBoundingInfo().reConstruct(
      new Vector3(0, minY, 0),
      new Vector3(size, maxY, size),
      this.getWorldMatrix(),
    );
  }
}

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
  readonly splatMap: RawTexture;
  readonly #positions: Float32Array;
  readonly #normals: Int8Array;
  readonly #splat: Uint8Array;

  /** It starts out disabled. */
  constructor(chunk: Chunk, topology: ChunkTopology, material: Material) {
    super(chunk.key, material.getScene());
    this.#positions = chunk.positions.slice();
    this.#normals = chunk.normals.slice();
    this.#splat = chunk.splat.slice();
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

    this.setVerticesData(VertexBuffer.PositionKind, this.#positions, true);
    this.setVerticesBuffer(
      new VertexBuffer(this.getEngine(), this.#normals, VertexBuffer.NormalKind, {
        updatable: true,
        size: 3,
        stride: 4,
        useBytes: true,
        type: VertexBuffer.BYTE,
        normalized: true,
      }),
    );
    this.setVerticesData(SPLAT_UV, topology.uvs, false, 2);
    this.setIndices(topology.indices);

    const rows = chunk.splat.length / 4 / SPLAT_SIDE;
    const sampling = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
    this.splatMap = RawTexture.CreateRGBATexture(
      this.#splat,
      SPLAT_SIDE,
      rows,
      this.getScene(),
      false,
      false,
      sampling,
    );
    this.splatMap.name = "terrain splat map";
    this.splatMap.anisotropicFilteringLevel = 1;
    this.onDisposeObservable.add(() => this.splatMap.dispose());
    this.#place(chunk);
  }

  refill(chunk: Chunk): void {
    this.#positions.set(chunk.positions);
    this.#normals.set(chunk.normals);
    this.#splat.set(chunk.splat);
    this.geometry?.updateVerticesData(VertexBuffer.PositionKind, this.#positions);
    this.getVertexBuffer(VertexBuffer.NormalKind)?.update(this.#normals);
    this.splatMap.update(this.#splat);
    // This also drops the triangles that Babylon's own collisions have cached.
    this.subMeshes[0].refreshBoundingInfo();
    this.#place(chunk);
  }

  /** A pick with a predicate of its own would otherwise hit pooled meshes, which hold ground that is gone. */
  override intersects(...query: Parameters<Mesh["intersects"]>): PickingInfo {
    return this.isEnabled() ? super.intersects(...query) : new PickingInfo();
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

import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Chunk } from "../../src/features/surface/chunk.js";
import { GRID_INDICES, GRID_VERTICES } from "../../src/features/surface/chunk-layout.js";
import type { ChunkWater } from "../../src/features/surface/chunk-water.js";
import { holdStill } from "../still-meshes.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";

/** The vertex attribute that holds `ChunkWater.states`. */
export const WATER_STATE = "waterState";

let upward: Float32Array | undefined;

/** An ordinary Babylon mesh that shows the water of one chunk after another. Its buffers never change their size. */
export class WaterMesh extends Mesh {
  /** All triangles of the water that it holds, whether it shows them or not. */
  triangles: Uint16Array = new Uint16Array();
  readonly #indices = new Uint16Array(GRID_INDICES);

  /** It starts out disabled and empty. */
  constructor(material: Material) {
    super("water", material.getScene());
    this.setEnabled(false);
    this.material = material;
    this.receiveShadows = true;
    // A click or a shot goes on to the bed.
    prepareStreamedMesh(this, { isPickable: false });
    holdStill(this);
    this.cullingStrategy = Constants.MESHES_CULLINGSTRATEGY_STANDARD;
    // Before the game's own transparent things, which are mostly above it.
    this.alphaIndex = 1;
    this.setVerticesData("position", new Float32Array(3 * GRID_VERTICES), true);
    this.setVerticesData(WATER_STATE, new Float32Array(4 * GRID_VERTICES), true, 4);
    // The shader makes its own, but Babylon warns of a lit mesh without.
    this.setVerticesData(
      "normal",
      (upward ??= new Float32Array(3 * GRID_VERTICES).map((_, at) => Number(at % 3 === 1))),
    );
    this.setIndices(this.#indices, GRID_VERTICES, true);
  }

  /** The mesh holds the water when these steps have been run to their end. */
  *load(
    { key, origin, size }: Pick<Chunk, "key" | "origin" | "size">,
    { positions, states, indices, minY, maxY }: ChunkWater,
  ): Generator<void> {
    this.geometry?.updateVerticesData("position", positions);
    this.geometry?.updateVerticesData(WATER_STATE, states);
    yield;
    this.showOnly((this.triangles = indices));
    this.name = `water of ${key}`;
    this.position.set(origin.x, origin.y, origin.z);
    this.freezeWorldMatrix();
    const bounds = this.getBoundingInfo();
    bounds.reConstruct(new Vector3(0, minY, 0), new Vector3(size, maxY, size), this.getWorldMatrix());
    this.subMeshes[0].setBoundingInfo(bounds);
  }

  showOnly(indices: Uint16Array): void {
    this.#indices.fill(0, indices.length).set(indices);
    this.updateIndices(this.#indices);
    // WebGPU warns of a draw without triangles. This one has no area.
    this.subMeshes[0].indexCount = indices.length || 3;
    // Outside that mode, WebGPU records the number of indices in a bundle.
    if (!this.getEngine().compatibilityMode) this.resetDrawCache();
  }
}

import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { Vec3 } from "../../src/math/geometry.js";
import type { FoliageModel, FoliageRanges } from "../../src/streaming/foliage-cell.js";
import type { Task } from "../../src/streaming/frame-budget.js";
import { MemorySink } from "../../src/streaming/memory-sink.js";
import type { LookParts } from "../look.js";

export type OwnAssets = Record<string, Mesh | AssetContainer>;

export interface FoliageParts extends LookParts {
  readonly models: readonly FoliageModel[];
  readonly assets: OwnAssets;
  ranges(): FoliageRanges;
  /** Where the sources that want a picture stand, for a scene without a camera. */
  viewpoints(): readonly Vec3[];
  onMeshAdded(mesh: AbstractMesh): void;
  onMeshRemoved(mesh: AbstractMesh): void;
}

export class FoliageSink extends MemorySink implements Task {
  readonly hasStep: boolean = false;
  readonly casters: readonly AbstractMesh[] = [];

  constructor(readonly parts: FoliageParts) {
    super();
  }

  step(): void {}

  onFrame(): void {}
}

import { Buffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Vec3 } from "../../src/base/geometry.js";
import { holdStill } from "../still-meshes.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";
import { dress, setVertices, type InstanceLayout, type Vertices } from "./geometry.js";
import type { Impostors } from "./impostors.js";
import { outlooks, type Outlook } from "./outlook.js";

/** All that it takes to make a mesh. */
export interface Mould {
  readonly name: string;
  readonly tier: "near" | "far" | "cover";
  readonly vertices: Vertices;
  readonly instances: InstanceLayout;
  readonly surface: Parameters<typeof dress>[1];
  readonly impostors?: Impostors;
  /** Whether its material has the plant plugin. */
  readonly fades: boolean;
  /** Of a near mesh: how far off its plants stand on average, as a share of the near range. */
  readonly middle?: number;
  readonly outlook: Outlook;
}

/** Room is made for this many more instances than are needed, so that it seldom has to be made again. */
const HEADROOM = 1.3;
const LEAST_CAPACITY = 16;

/** Thin instances in a buffer of its own. `data` always holds what was uploaded, so Babylon can restore it. */
export class FoliageMesh extends Mesh {
  readonly mould: Mould;
  data = new Float32Array(0);
  /** This many instances, from the first, cast shadows. The others do so in another level of detail. */
  casterCount = 0;
  /** The render pass of the shadow map that it was last chosen for. */
  shadowPass = -1;
  /** None of its casters is nearer to the eye than this, or taller than that. */
  nearest = 0;
  tallest = 0;
  #count = 0;
  #buffer: Buffer | undefined;

  /** It starts out disabled and empty. */
  constructor(mould: Mould) {
    super(`foliage ${mould.name}`, mould.surface.material.getScene());
    this.mould = mould;
    this.metadata = { tier: mould.tier };
    outlooks.set(this, mould.outlook);
    this.setEnabled(false);
    this.isVisible = false;
    prepareStreamedMesh(this, { isPickable: false });
    holdStill(this);
    this.cullingStrategy = Constants.MESHES_CULLINGSTRATEGY_STANDARD;
    dress(this, mould.surface);
    setVertices(this, mould.vertices);
    this.reserve(1);
    this.onDisposeObservable.add(() => this.#buffer?.dispose());
  }

  /** Never 0: Babylon would then choose another shader. An empty mesh is invisible instead. */
  override get forcedInstanceCount(): number {
    // Babylon's constructor may ask before this class has its fields.
    if (!(#count in this)) return 1;
    const isCasting = this.getEngine().currentRenderPassId === this.shadowPass;
    return Math.max(isCasting ? this.casterCount : this.#count, 1);
  }

  override set forcedInstanceCount(count: number) {
    this.#count = count;
    this.isVisible = count > 0;
  }

  /** Makes `data` large enough. It may lose its content. */
  reserve(count: number): void {
    const { floats, attributes } = this.mould.instances;
    if (count * floats <= this.data.length) return;
    this.data = new Float32Array(Math.max(Math.ceil(count * HEADROOM), LEAST_CAPACITY) * floats);
    this.#buffer?.dispose();
    const buffer = (this.#buffer = new Buffer(this.getEngine(), this.data, true, floats, false, true));
    for (const [kind, offset] of Object.entries(attributes)) {
      this.setVerticesBuffer(buffer.createVertexBuffer(kind, offset, 4));
    }
  }

  upload(count: number): void {
    // `Buffer`'s own ways to upload a part would make it forget the array that it restores from.
    const buffer = this.#buffer?.getBuffer();
    const bytes = 4 * count * this.mould.instances.floats;
    if (buffer && count > 0) this.getEngine().updateDynamicVertexBuffer(buffer, this.data, 0, bytes);
  }

  /** The bounds are relative to the origin. */
  place({ x, y, z }: Vec3, minimum: Vector3, maximum: Vector3): void {
    if (!this.isWorldMatrixFrozen || !this.position.equalsToFloats(x, y, z)) {
      this.position.set(x, y, z);
      this.freezeWorldMatrix();
    }
    this.getBoundingInfo().reConstruct(minimum, maximum, this.getWorldMatrix());
  }

  /** A pick would hit the model, where no plant stands. */
  override intersects(): PickingInfo {
    return new PickingInfo();
  }
}

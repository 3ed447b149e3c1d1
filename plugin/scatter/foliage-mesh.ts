import { Buffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Vec3 } from "../../src/base/geometry.js";
import type { PlantCaster } from "../shadows.js";
import { holdStill } from "../still-meshes.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";
import { castsInCascade } from "./cascades.js";
import type { ChunkTree } from "./chunk-tree.js";
import { dress, setVertices, type InstanceLayout, type Vertices } from "./geometry.js";
import type { Impostors } from "./impostors.js";
import { viewsByMesh, type FoliageView } from "./foliage-view.js";
import type { pickPlants } from "./plant-pick.js";
import { Seat } from "./seat.js";

/** All that it takes to make a mesh. */
export interface MeshTemplate {
  readonly name: string;
  readonly tier: "near" | "far" | "cover";
  readonly vertices: Vertices;
  readonly instances: InstanceLayout;
  readonly surface: Parameters<typeof dress>[1];
  readonly impostors?: Impostors;
  /** Whether its material has the plant plugin. Without that, its plants are seated on the CPU. */
  readonly fades: boolean;
  /** Of a near mesh: how far off its plants stand on average, as a share of the near range. */
  readonly middle?: number;
  /** Without it, picks pass through. */
  readonly pick?: typeof pickPlants | undefined;
  readonly view: FoliageView;
  readonly ground: ChunkTree;
}

/** Room is made for this many more instances than are needed, so that it seldom has to be made again. */
const HEADROOM = 1.3;
const LEAST_CAPACITY = 16;

const low = /* @__PURE__ */ new Vector3();
const high = /* @__PURE__ */ new Vector3();

/** Thin instances in a buffer of its own. An array always holds what was uploaded, so Babylon can restore it. */
export class FoliageMesh extends Mesh implements PlantCaster {
  readonly template: MeshTemplate;
  readonly seat: Seat;
  /** Its instances, with their roots on the full-resolution ground. */
  data = new Float32Array(0);
  /** This many instances, from the first, cast shadows. The others do so in another level of detail. */
  casterCount = 0;
  shadowPass = -1;
  /** None of its casters is nearer to the eye than this, or taller than that. */
  nearest = 0;
  tallest = 0;
  #count = 0;
  #buffer: Buffer | undefined;
  /** The same array as `data`, unless its plants are seated on the CPU. */
  #uploaded = this.data;
  #uploadedCount = 0;
  /** Its bounds, were all roots where `data` has them. */
  readonly #minimum = new Vector3();
  readonly #maximum = new Vector3();

  /** It starts out disabled and empty. */
  constructor(template: MeshTemplate) {
    super(`foliage ${template.name}`, template.surface.material.getScene());
    this.template = template;
    this.seat = new Seat(template.ground);
    this.metadata = { tier: template.tier };
    viewsByMesh.set(this, template.view);
    this.setEnabled(false);
    this.isVisible = false;
    prepareStreamedMesh(this, { isPickable: false });
    this.isPickable = template.pick !== undefined;
    holdStill(this);
    this.cullingStrategy = Constants.MESHES_CULLINGSTRATEGY_STANDARD;
    dress(this, template.surface);
    setVertices(this, template.vertices);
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
    const { floats, attributes } = this.template.instances;
    if (count * floats <= this.data.length) return;
    this.data = new Float32Array(Math.max(Math.ceil(count * HEADROOM), LEAST_CAPACITY) * floats);
    this.#uploaded = this.template.fades ? this.data : new Float32Array(this.data.length);
    this.#buffer?.dispose();
    const buffer = (this.#buffer = new Buffer(this.getEngine(), this.#uploaded, true, floats, false, true));
    for (const [kind, offset] of Object.entries(attributes)) {
      this.setVerticesBuffer(buffer.createVertexBuffer(kind, offset, 4));
    }
  }

  /** Takes that many instances from `data`. Call `place` next. */
  upload(count: number): void {
    this.#uploadedCount = count;
    if (this.template.fades) this.#send();
  }

  /** The bounds are relative to the origin. */
  place({ x, y, z }: Vec3, minimum: Vector3, maximum: Vector3): void {
    if (!this.isWorldMatrixFrozen || !this.position.equalsToFloats(x, y, z)) {
      this.position.set(x, y, z);
      this.freezeWorldMatrix();
    }
    this.#minimum.copyFrom(minimum);
    this.#maximum.copyFrom(maximum);
    const { area } = this.seat;
    area.minX = x + minimum.x;
    area.minZ = z + minimum.z;
    area.maxX = x + maximum.x;
    area.maxZ = z + maximum.z;
    this.seat.refresh();
    this.#fitBounds();
    if (!this.template.fades) this.#seatOnCpu();
  }

  /** Call when the drawn ground has changed in the area of its seat. */
  followGround(): void {
    const { maxLift } = this.seat;
    this.seat.refresh();
    if (this.seat.maxLift !== maxLift) this.#fitBounds();
    if (!this.template.fades) this.#seatOnCpu();
  }

  /** A level of detail casts as a whole. Impostors' cells are so large that they would stretch a single map. */
  castsWithin(distance: number, isCascaded: boolean): boolean {
    const { tier, middle = 0, view } = this.template;
    if (tier === "cover") return false;
    return tier === "far" ? distance === Infinity && isCascaded : middle * view.ranges.near < distance;
  }

  castsInCascade(generator: CascadedShadowGenerator, cascade: number): boolean {
    return castsInCascade(this, generator, cascade);
  }

  /** Babylon's own test would hit the model, where no plant stands. A plant is picked in the level that casts its shadow. */
  override intersects(ray: Ray): PickingInfo {
    const { pick: meet, vertices, instances } = this.template;
    if (!meet) return new PickingInfo();
    const plants = { vertices, instances: this.data, floats: instances.floats, count: this.casterCount };
    const pick = meet({ ...plants, origin: this.position }, ray);
    if (pick.hit) pick.pickedMesh = this;
    return pick;
  }

  #fitBounds(): void {
    low.copyFrom(this.#minimum).y -= this.seat.maxLift;
    high.copyFrom(this.#maximum).y += this.seat.maxLift;
    this.getBoundingInfo().reConstruct(low, high, this.getWorldMatrix());
  }

  /** Only instances that are matrices come here. One without ground shrinks to a point. */
  #seatOnCpu(): void {
    const { data, position, seat } = this;
    const { floats } = this.template.instances;
    const seated = this.#uploaded;
    seated.set(data.subarray(0, this.#uploadedCount * floats));
    for (let at = 0; at < this.#uploadedCount * floats; at += floats) {
      const lift = seat.liftAt(
        position.x + data[at + 12],
        position.y + data[at + 13],
        position.z + data[at + 14],
      );
      if (Number.isNaN(lift)) seated.fill(0, at, at + 12);
      else if (data[at + 3] === 0) seated[at + 13] += lift;
    }
    this.#send();
  }

  #send(): void {
    // `Buffer`'s own ways to upload a part would make it forget the array that it restores from.
    const buffer = this.#buffer?.getBuffer();
    const bytes = 4 * this.#uploadedCount * this.template.instances.floats;
    if (buffer && bytes > 0) this.getEngine().updateDynamicVertexBuffer(buffer, this.#uploaded, 0, bytes);
  }
}

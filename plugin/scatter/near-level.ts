import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { LEAST_PROP_SHARE, SLACK, swayOf, type Band } from "./fades.js";
import type { FoliageMesh } from "./foliage-mesh.js";
import { largestScaleAt, MATRIX_LAYOUT, writeMatrix } from "./geometry.js";
import type { Model } from "./model.js";
import type { Centre } from "./foliage-view.js";

const { floats: FLOATS } = MATRIX_LAYOUT;

class InstanceList {
  data = new Float32Array(16 * FLOATS);
  count = 0;

  push(instances: Float32Array, from: number, shift: Vector3): number {
    const to = this.count++ * FLOATS;
    if (to === this.data.length) {
      const larger = new Float32Array(2 * to);
      larger.set(this.data);
      this.data = larger;
    }
    writeMatrix(instances, from, this.data, to);
    this.data[to + 12] += shift.x;
    this.data[to + 13] += shift.y;
    this.data[to + 14] += shift.z;
    return to;
  }

  copyTo(target: Float32Array, first: number): void {
    if (this.count > 0) target.set(this.data.subarray(0, this.count * FLOATS), first * FLOATS);
  }
}

/** One model at one level of detail. It collects instances unseen, and then shows them all at once. */
export class NearLevel {
  readonly band: Band;
  readonly #model: Model;
  readonly #meshes: readonly FoliageMesh[];
  /** Each plant is at home in one level, where it casts its shadow, and is a guest in those that it may fade to. */
  readonly #residents = new InstanceList();
  readonly #guests = new InstanceList();
  readonly #minimum = new Vector3();
  readonly #maximum = new Vector3();
  #largest = 0;

  constructor(model: Model, band: Band, meshes: readonly FoliageMesh[]) {
    this.band = band;
    this.#model = model;
    this.#meshes = meshes;
  }

  clear(): void {
    this.#residents.count = this.#guests.count = this.#largest = 0;
    this.#minimum.setAll(Infinity);
    this.#maximum.setAll(-Infinity);
  }

  /** `shift` leads from the meshes' origin to that of the instance's cell. */
  add(instances: Float32Array, at: number, shift: Vector3, isResident: boolean): void {
    const list = isResident ? this.#residents : this.#guests;
    const to = list.push(instances, at, shift);
    const { data } = list;
    this.#minimum.minimizeInPlaceFromFloats(data[to + 12], data[to + 13], data[to + 14]);
    this.#maximum.maximizeInPlaceFromFloats(data[to + 12], data[to + 13], data[to + 14]);
    this.#largest = Math.max(this.#largest, largestScaleAt(instances, at));
  }

  show(origin: Vector3, centres: readonly Centre[]): void {
    const { asset, height, radius } = this.#model;
    const residents = this.#residents.count;
    if (residents + this.#guests.count === 0) {
      // Shadow maps are fitted round the bounds of invisible casters too.
      const { x, y, z } = centres.at(0) ?? origin;
      this.#maximum.copyFrom(this.#minimum.set(x, y, z).subtractInPlace(origin));
    }
    const reach = radius * this.#largest + asset.bend * swayOf(height * this.#largest);
    this.#minimum.addInPlaceFromFloats(-reach, -reach, -reach);
    this.#maximum.addInPlaceFromFloats(reach, reach, reach);
    const range = (centres.at(0)?.range ?? 0) * (asset.kind === "tree" ? 1 : LEAST_PROP_SHARE);

    for (const mesh of this.#meshes) {
      // A material that cannot fade would draw its guests a second time.
      const hasGuests = mesh.template.fades;
      const count = residents + (hasGuests ? this.#guests.count : 0);
      mesh.reserve(count);
      this.#residents.copyTo(mesh.data, 0);
      if (hasGuests) this.#guests.copyTo(mesh.data, residents);
      mesh.upload(count);
      mesh.forcedInstanceCount = count;
      mesh.casterCount = residents;
      mesh.nearest = Math.max(this.band.inner * range - SLACK, 0);
      mesh.tallest = height * this.#largest;
      mesh.place(origin, this.#minimum, this.#maximum);
    }
  }
}

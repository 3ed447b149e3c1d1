import { MAX_SAMPLES, type Plane } from "../../kernels/types.js";

/** One material, and its share, over what the rules give each sample of a grid. */
export class Paint {
  readonly materials = new Uint8Array(MAX_SAMPLES);
  readonly shares = new Float32Array(MAX_SAMPLES);
  /** What the rules of later materials have left of each sample. */
  readonly #unruled = new Float32Array(MAX_SAMPLES);
  #count = 0;
  isBlank = true;

  begin(count: number): void {
    this.#count = count;
    this.isBlank = true;
  }

  add(at: number, material: number, share: number): void {
    if (this.isBlank) {
      this.shares.fill(0, 0, this.#count);
      this.#unruled.fill(1, 0, this.#count);
      this.isBlank = false;
    }
    if (share <= this.shares[at]) return;
    this.shares[at] = share;
    this.materials[at] = material;
  }

  /** Changes how much a material covers of what later ones have left. It takes each in turn, from the last. */
  mixInto(covers: Plane, material: number): void {
    const { shares, materials } = this;
    const unruled = this.#unruled;
    for (let at = 0; at < this.#count; at++) {
      const share = shares[at];
      if (share === 0) continue;
      const ruled = (1 - share) * unruled[at];
      const left = ruled + (materials[at] <= material ? share : 0);
      const own = ruled * covers[at] + (materials[at] === material ? share : 0);
      unruled[at] *= 1 - covers[at];
      covers[at] = left > 0 ? own / left : 0;
    }
  }
}

/** What the sculpting tools share. */
import { checkObject, invalidArgument } from "../../base/arguments.js";
import type { Dents } from "../deform/dents.js";
import type { Deformer } from "../deform/deformer.js";
import { gather } from "../deform/mesh-arrays.js";
import type { Step, Workbench } from "../deform/workbench.js";

/** A `DeformSession` or a `Deformer`. A tool shares its limit, its undo steps and its saved dents. */
export interface Deformable {
  /** As in its options. */
  readonly maxDisplacement: number;
  /** Its lasting dents. */
  getDents(): Dents;
}

export type Target = Pick<Deformer, "work">;

export function readTarget(target: Deformable): Target {
  const expected = "a DeformSession or a Deformer";
  const given = checkObject("target", target, expected) as Deformable & Target;
  if (typeof given.work !== "function") throw invalidArgument("target", expected, target);
  return given;
}

/** For what changes no vertex. */
export function inspect<Result>(target: Target, read: (bench: Workbench) => Result): Result {
  let result: Result | undefined;
  target.work((bench) => ((result = read(bench)), null));
  return result as Result;
}

/** 1 in the middle and 0 at the rim, of the squared share of the radius. */
export function fade(shareSquared: number, falloff: number): number {
  return shareSquared < 1 ? (1 - shareSquared) ** falloff : 0;
}

/** Many changes in a row that are one undo step. Another change between them starts a new one. */
export class Gesture {
  readonly #bench: Workbench;
  readonly #rewinds: number;
  readonly #points = new Set<number>();
  #step: Step | undefined;

  constructor(bench: Workbench) {
    this.#bench = bench;
    this.#rewinds = bench.rewinds;
  }

  /** Whether an undo, a redo, a restore, a bake or a load has come since it began. */
  get isBroken(): boolean {
    return this.#bench.rewinds !== this.#rewinds;
  }

  /** Whether the last change was its own. */
  get isLatest(): boolean {
    return this.#step !== undefined && this.#step === this.#bench.latest;
  }

  /** Call it before these points change. */
  remember(points: readonly number[]): void {
    if (!this.#step || !this.isLatest) {
      this.#points.clear();
      this.#step = this.#bench.remember([]);
    }
    const step = this.#step;
    const added = points.filter((point) => !this.#points.has(point));
    if (added.length === 0) return;
    for (const point of added) this.#points.add(point);
    const offsets = new Float32Array(3 * this.#points.size);
    offsets.set(step.offsets);
    offsets.set(gather(this.#bench.lasting, 3, added), step.offsets.length);
    step.offsets = offsets;
    step.points = step.points.concat(added);
  }

  /** Drops its undo step, once its changes have been taken back. */
  forget(): void {
    const bench = this.#bench;
    if (!this.isLatest) return;
    bench.done.pop();
    bench.latest = undefined;
  }
}

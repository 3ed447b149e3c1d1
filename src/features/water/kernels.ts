/** The kernels that move water. Both give the same bits, so the fast ones are downloaded only once water flows. */
import { flowTwin, UNITS, type FlowKernels, type Planes, type Scales } from "../../kernels/flow.js";

export const STEPS_PER_SECOND = 30;
const GRAVITY = 9.81;
/** The bed's coefficient of drag. */
const DRAG = 0.02;
/** Water counts as running above this many metres a second. */
export const RUNNING = 0.1;

export const kernels: { now: FlowKernels; loading?: Promise<unknown> } = { now: flowTwin };

/** Without WebAssembly, or offline, the twins stay. */
export function loadKernels(): Promise<unknown> {
  return (kernels.loading ??= Promise.allSettled([
    import("../../kernels/flow-simd.js").then(
      async ({ createFlowKernels }) => (kernels.now = await createFlowKernels()),
    ),
  ]));
}

export function scalesFor(cellSize: number): Scales {
  const speed = cellSize * STEPS_PER_SECOND;
  const [pull, drag, running] = Float32Array.of(
    GRAVITY / (UNITS * speed * speed),
    DRAG * cellSize * UNITS,
    RUNNING / speed,
  );
  return { pull, drag, running };
}

export class PlaneSet implements Planes {
  address = 0;
  words: Int32Array;
  readonly stride: number;
  readonly #names: readonly string[];
  readonly #count: number;

  /** It gets a view of `count` words by each name. */
  constructor(names: readonly string[], count: number) {
    [this.#names, this.#count, this.stride] = [names, count, (count + 3) & ~3];
    this.moveTo((this.words = new Int32Array(names.length * this.stride)));
  }

  moveTo(words: Int32Array): void {
    this.words = words;
    this.#names.forEach((name, at) =>
      Reflect.set(this, name, words.subarray(at * this.stride, at * this.stride + this.#count)),
    );
  }
}

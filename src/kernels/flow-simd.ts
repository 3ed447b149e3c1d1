/**
 * Runs `flow.as.ts`. Planes move into its memory when it first works on them, and stay there. When that is full, all move out again,
 * so nothing has to be freed, and the memory never grows under a view.
 */
import { decodeBinary } from "./binary.js";
import { FLOW_TEXT } from "./flow.generated.js";
import { flowTwin, type FlowKernels, type Planes } from "./flow.js";

type Exports = Record<"pushGrid" | "pushBorder" | "pushList" | "settle", (...values: number[]) => number> & {
  memory: WebAssembly.Memory;
};

/** Room for the sums, the constants and the terms. */
const MARGIN_WORDS = 4096;

export async function createFlowKernels(): Promise<FlowKernels> {
  const wasm = (await WebAssembly.instantiate(decodeBinary(FLOW_TEXT))).instance.exports as Exports;
  const memory = new Int32Array(wasm.memory.buffer);
  const sums = memory.subarray(0, 3);
  let residents: WeakRef<Planes>[] = [];
  let free = MARGIN_WORDS;

  function moveAllOut(): void {
    for (const resident of residents) {
      const planes = resident.deref();
      if (!planes) continue;
      planes.moveTo(planes.words.slice());
      planes.address = 0;
    }
    [residents, free] = [[], MARGIN_WORDS];
  }

  /** False if they are too large. */
  function moveIn(...all: Planes[]): boolean {
    const needed = all.reduce((sum, { words }) => sum + words.length, 0);
    if (MARGIN_WORDS + needed > memory.length) return false;
    if (free + needed > memory.length) moveAllOut();
    for (const planes of all) {
      if (planes.address) continue;
      memory.set(planes.words, free);
      planes.address = 4 * free;
      planes.moveTo(memory.subarray(free, (free += planes.words.length)));
      residents.push(new WeakRef(planes));
    }
    return true;
  }

  return {
    push(links, from, to, scales) {
      if (!(links.address && from.address && to.address) && !moveIn(links, from, to))
        return flowTwin.push(links, from, to, scales);
      const { pull, drag } = scales;
      const hasNature = from.hasNature || to.hasNature ? 1 : 0;
      const { address, stride, side, isGrid } = links;
      if (isGrid && side === 2) return wasm.pushGrid(address, from.address, pull, drag, hasNature) !== 0;
      if (isGrid)
        return wasm.pushBorder(address, from.address, to.address, side, pull, drag, hasNature) !== 0;
      return (
        wasm.pushList(
          address,
          4 * stride,
          from.address,
          4 * from.stride,
          to.address,
          4 * to.stride,
          pull,
          drag,
          hasNature,
        ) !== 0
      );
    },
    settle(nodes, isRim, scales) {
      if (!nodes.address && !moveIn(nodes)) return flowTwin.settle(nodes, isRim, scales);
      wasm.settle(
        nodes.address,
        4 * nodes.stride,
        isRim ? -1 : 0,
        scales.running,
        nodes.hasNature ? 1 : 0,
        nodes.hasRoof ? 1 : 0,
      );
      return sums;
    },
  };
}

/** Megabytes in use after a collection: on this thread, in the stream's workers and in Havok. */
import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MessageChannel, Worker } from "node:worker_threads";
import { WORKER_SOURCE } from "./worker-source.js";

setFlagsFromString("--expose-gc");
export const collectGarbage = runInNewContext("gc");

const PROBE_BYTES = 256;
/** What the allocator adds to a block. */
const HEADER_BYTES = 8;

/** The heap, buffers and WebAssembly memories of the thread that it runs on. Workers are given its source. */
async function threadMb(collect) {
  // Buffers are freed on another thread, after the collection that finds them.
  for (let round = 0; round < 3; round++) await new Promise((resume) => setTimeout(resume, 1)).then(collect);
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

/** Havok's memory never shrinks, and so hides leaks. This takes every free block in it, and counts the rest as used. */
export function havokMb(havok) {
  const ceiling = havok.HEAPU8.length - 2 * PROBE_BYTES;
  const blocks = [];
  do blocks.push(havok._malloc(PROBE_BYTES - HEADER_BYTES));
  while (blocks.at(-1) < ceiling);
  for (const block of blocks) havok._free(block);
  return (blocks.at(-1) - (blocks.length - 1) * PROBE_BYTES) / 1e6;
}

/** Pass its `createWorker` to each stream. That starts the embedded worker, with a port on which it tells its memory. */
export function createMemoryGauge(havok) {
  const ports = new Set();
  const source = `{
    const port = require("node:worker_threads").workerData;
    port.on("message", () => (${threadMb})(gc).then((size) => port.postMessage(size)));
  }\n${WORKER_SOURCE}`;
  return {
    get workers() {
      return ports.size;
    },
    createWorker() {
      const { port1, port2 } = new MessageChannel();
      ports.add(port1);
      const worker = new Worker(source, {
        eval: true,
        execArgv: [],
        workerData: port2,
        transferList: [port2],
      });
      return worker.on("exit", () => ports.delete(port1));
    },
    async read() {
      let workersMb = 0;
      for (const port of ports) {
        port.postMessage("measure");
        workersMb += (await once(port, "message"))[0];
      }
      // Havok's whole memory is one of this thread's.
      const mainMb = (await threadMb(collectGarbage)) - havok.HEAPU8.length / 1e6;
      return { mainMb, workersMb, havokMb: havokMb(havok) };
    },
  };
}

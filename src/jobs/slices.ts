/** Long work on the main thread, outside any stream's budget. */

const SLICE_MS = 2;

/** Unlike a timer, a message is neither delayed by 4 ms nor slowed in a hidden tab, where saving matters most. */
export function nextTask(): Promise<void> {
  return new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resume();
    };
    port2.postMessage(0);
  });
}

/** Runs steps to their end, and lets other tasks and frames in between slices of them. `onPause` may throw to stop them, or hold them up with a promise. */
export async function finishInSlices<Result, Pause>(
  steps: Generator<Pause, Result>,
  onPause?: (value: Pause) => unknown,
): Promise<Result> {
  for (let deadline = performance.now() + SLICE_MS; ;) {
    const progress = steps.next();
    if (progress.done) return progress.value;
    if (performance.now() < deadline) continue;
    await nextTask();
    await onPause?.(progress.value);
    deadline = performance.now() + SLICE_MS;
  }
}

/** Returns the function that gives the milliseconds since it was last called, or since now. */
export function startStopwatch(): () => number {
  let last = performance.now();
  return () => -last + (last = performance.now());
}

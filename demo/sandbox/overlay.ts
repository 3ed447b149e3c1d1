import type { WorldStream } from "babylon-worldstream";
import { element } from "../page.js";

const FRAMES = 120;
const REDRAW_MS = 200;

/** Budget use, frame by frame, and the stream's queues. */
export class Overlay {
  readonly #history: number[] = [];
  readonly #graph = element("budget", HTMLCanvasElement);
  readonly #figures = element("figures", HTMLElement);
  #drawnAt = -Infinity;

  update(stream: WorldStream, isInView: (mesh: WorldStream["terrainMeshes"][number]) => boolean): void {
    const { stats, frameBudgetMs } = stream;
    if (this.#history.push(stats.frameMs) > FRAMES) this.#history.shift();
    if (performance.now() - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = performance.now();

    this.#drawGraph(frameBudgetMs);
    const figures = {
      "Worst frame": `${Math.max(...this.#history).toFixed(1)} of ${frameBudgetMs.toFixed(1)} ms`,
      Overruns: stats.overruns,
      Chunks: `${stream.terrainMeshes.filter(isInView).length} drawn of ${stats.chunks}`,
      Plants: stats.instances.toLocaleString("en"),
      Queue: `${stats.pendingJobs} waiting, ${stats.runningJobs} building`,
      Colliders: `${stats.colliders} (${stats.urgentColliders} rushed)`,
      Kernels: `${stats.simd ? "SIMD" : "JavaScript"}, workers: ${stats.workers}`,
    };
    const cell = (tag: string, text: string | number): HTMLElement =>
      Object.assign(document.createElement(tag), { textContent: String(text) });
    this.#figures.replaceChildren(
      ...Object.entries(figures).flatMap(([name, value]) => [cell("dt", name), cell("dd", value)]),
    );
  }

  /** The line across the graph is the budget. */
  #drawGraph(budgetMs: number): void {
    const paint = this.#graph.getContext("2d");
    if (!paint) return;
    const { width, height } = this.#graph;
    const pixelsPerMs = (height * 0.7) / budgetMs;
    paint.clearRect(0, 0, width, height);
    this.#history.forEach((ms, frame) => {
      paint.fillStyle = ms > budgetMs ? "#f0705a" : "#9cc25b";
      paint.fillRect((frame * width) / FRAMES, height, width / FRAMES, -Math.max(ms * pixelsPerMs, 1));
    });
    paint.fillStyle = "#ffffff80";
    paint.fillRect(0, height * 0.3, width, 1);
  }
}

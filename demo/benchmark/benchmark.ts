/** A world on a stage, and the loop that plays the route in it and times each frame. */
import { AbstractEngine, type Engine } from "@babylonjs/core";
import { WorldStream, type Checkpoint } from "babylon-worldstream";
import { version } from "../../package.json";
import type { Landscape } from "../landscapes.js";
import type { Stage } from "../stage.js";
import { reportOf, type Frame, type Recording, type Report, type Setup } from "./report.js";
import { Route, type Phase } from "./route.js";
import type { Settings } from "./settings.js";

const FRAME_BUDGET_MS = 2;
const LOADING_BUDGET_MS = 12;

/** A hidden tab gets no frames, so the signal has to end the wait. */
function nextFrame(signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener("abort", abort);
    requestAnimationFrame(() => {
      signal.removeEventListener("abort", abort);
      resolve();
    });
  });
}

export class Benchmark {
  readonly stream: WorldStream;
  readonly #stage: Stage;
  readonly #engine: AbstractEngine;
  readonly #settings: Settings;
  readonly #route: Route;
  readonly #untouched: Checkpoint;
  #timed: Pick<Frame, "gpuMs"> | undefined;

  constructor(stage: Stage, landscape: Landscape, settings: Settings) {
    const { viewDistance, quality, shadows, plants } = settings;
    this.#stage = stage;
    this.#engine = stage.scene.getEngine();
    this.#settings = settings;
    this.#route = new Route(landscape, stage.camera);
    this.#untouched = landscape.world.checkpoint();
    this.stream = new WorldStream(stage.scene, landscape.world, { viewDistance, quality });
    if (plants === "off") this.stream.foliageDensity = 0;
    if (shadows === "on") this.stream.addShadowGenerator(stage.shadows);
    else stage.scene.shadowsEnabled = false;
    stage.setViewDistance(viewDistance);
    if (this.#engine.getCaps().timerQuery) this.#engine.captureGPUFrameTime(true);
  }

  /** Takes back the edits, returns to the start and waits for a finished picture. */
  async reset(): Promise<void> {
    this.#untouched.restore();
    this.#route.stand();
    this.stream.frameBudgetMs = LOADING_BUDGET_MS;
    await this.stream.whenIdle();
    this.stream.frameBudgetMs = FRAME_BUDGET_MS;
  }

  /** The GPU times one frame at a time, and its answer is written there some frames later. */
  draw(frame: Pick<Frame, "gpuMs"> = {}): void {
    const engine = this.#engine;
    const timer = engine.getCaps().timerQuery ? engine.getGPUFrameTimeCounter() : undefined;
    const answers = timer?.count;
    this.#timed ??= frame;
    engine.beginFrame();
    this.#stage.adjustEyes(this.stream.world, engine.getDeltaTime() / 1000);
    this.#stage.scene.render();
    engine.endFrame();
    if (!timer || timer.count === answers) return;
    this.#timed.gpuMs = timer.current / 1e6;
    this.#timed = undefined;
  }

  /** Rejects with the signal's reason. */
  async run(signal: AbortSignal, announce: (step: string) => void): Promise<Report> {
    const { phases, standing } = this.#route;
    const { warmUpSeconds, phaseSeconds } = this.#settings;
    const play = async (
      list: readonly Phase[],
      seconds: number,
      isMeasured: boolean,
    ): Promise<Recording[]> => {
      const recordings: Recording[] = [];
      await nextFrame(signal);
      for (const [index, phase] of seconds > 0 ? list.entries() : []) {
        if (isMeasured) announce(`${index + 1} of ${list.length}: ${phase.name}`);
        recordings.push(await this.#record(phase, seconds, signal));
      }
      return recordings;
    };

    // A short lap compiles what the phases need. Standing comes last, so that measuring starts on a busy GPU.
    announce("Warming up");
    await this.reset();
    await play(phases.slice(1), warmUpSeconds / phases.length, false);
    await this.reset();
    await play([standing], warmUpSeconds / phases.length, false);
    const recordings = await play(phases, phaseSeconds, true);
    return reportOf(this.#setup(), recordings);
  }

  /** It starts and ends at the start of a frame, so no time is lost between phases. */
  async #record(phase: Phase, seconds: number, signal: AbortSignal): Promise<Recording> {
    const advance = phase.begin();
    const { overruns } = this.stream.stats;
    const frames: Frame[] = [];
    const beganMs = performance.now();
    for (let startMs = beganMs, time = 0; time < seconds;) {
      time = Math.min((startMs - beganMs) / 1000, seconds);
      advance(time);
      const frame: Frame = { frameMs: 0, cpuMs: 0, editMs: performance.now() - startMs, streamMs: 0 };
      this.draw(frame);
      frame.cpuMs = performance.now() - startMs;
      frame.streamMs = this.stream.stats.frameMs;

      await nextFrame(signal);
      frame.frameMs = performance.now() - startMs;
      startMs += frame.frameMs;
      frames.push(frame);
    }
    return { name: phase.name, frames, overruns: this.stream.stats.overruns - overruns };
  }

  /** The size and the seed are read back, since a browser may cap the one and a landscape may have its own of the other. */
  #setup(): Setup {
    const { stats, world, frameBudgetMs } = this.stream;
    const engine = this.#engine;
    const { vendor, renderer, version: model } = (engine as Engine).getInfo();
    return {
      gpu: engine.isWebGPU
        ? [vendor, renderer, model].filter((name) => !name.startsWith("unknown")).join(" ")
        : renderer,
      ...this.#settings,
      size: `${engine.getRenderWidth(true)}x${engine.getRenderHeight(true)}`,
      seed: world.definition.seed,
      frameBudgetMs,
      cores: navigator.hardwareConcurrency,
      workers: stats.workers,
      simd: stats.simd,
      checksum: world.checksum(),
      version,
      babylon: AbstractEngine.Version,
      browser: navigator.userAgent,
      date: new Date().toISOString(),
    };
  }
}

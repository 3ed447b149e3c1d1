/** The benchmark's entry. */
import { createLandscape } from "../landscapes.js";
import { element, loadedShare, showError, showProgress } from "../page.js";
import { createStage } from "../stage.js";
import { Benchmark } from "./benchmark.js";
import type { Report } from "./report.js";
import { showReport } from "./results.js";
import { fillMenus, readSettings, sidesOf } from "./settings.js";

/** The engine draws as many pixels as the canvas is laid out with, so the window only scales the picture. */
function fixSize(canvas: HTMLCanvasElement, size: string): void {
  const [width, height] = sidesOf(size);
  const fit = (): void => {
    const scale = Math.min(innerWidth / width, innerHeight / height);
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px`, scale: String(scale) });
  };
  addEventListener("resize", fit);
  fit();
}

function showRunning(isRunning: boolean): void {
  element("card", HTMLElement).hidden = isRunning;
  element("running", HTMLElement).hidden = !isRunning;
}

/** Whatever would spoil the figures ends the run, and leaves a reason in their place. */
async function measure(benchmark: Benchmark): Promise<Report> {
  const run = new AbortController();
  const { signal } = run;
  const stop = (reason: string): void => run.abort(new Error(`The run has no result, because ${reason}`));
  const checkTab = (): void => {
    if (document.hidden)
      stop("this tab was hidden, and a hidden tab gets no frames. Start again, and keep it in front.");
  };
  const { stream } = benchmark;
  const observers = [
    stream.onErrorObservable.add(({ message }) => stop(`streaming failed: ${message}`)),
    stream.scene
      .getEngine()
      .onContextLostObservable.add(() => stop("the browser lost the GPU. Load the page again.")),
  ];
  document.addEventListener("visibilitychange", checkTab, { signal });
  element("stop", HTMLElement).addEventListener("click", () => stop("it was stopped."), { signal });
  checkTab();
  showRunning(true);
  try {
    return await benchmark.run(signal, (step) => (element("phase", HTMLElement).textContent = step));
  } finally {
    run.abort();
    for (const observer of observers) observer.remove();
    showRunning(false);
  }
}

async function start(): Promise<void> {
  const settings = readSettings(new URLSearchParams(location.search));
  fillMenus(element("settings", HTMLFormElement), settings);
  const canvas = element("view", HTMLCanvasElement);
  fixSize(canvas, settings.size);
  const [stage, landscape] = await Promise.all([
    createStage(canvas, settings.api === "webgpu"),
    createLandscape(settings.landscape, settings.seed, {}),
  ]);
  if (settings.api === "webgpu" && !stage.scene.getEngine().isWebGPU)
    throw new Error("This browser has no WebGPU. Choose webgl.");

  const benchmark = new Benchmark(stage, landscape, settings);
  const progress = setInterval(() => showProgress(loadedShare(benchmark.stream)), 100);
  await benchmark.reset().finally(() => clearInterval(progress));
  showProgress(undefined);
  benchmark.draw();

  const button = element("start", HTMLButtonElement);
  button.disabled = false;
  button.onclick = () => {
    showError();
    showReport();
    measure(benchmark).then(showReport, showError);
  };
}

start().catch((error) => {
  showProgress(undefined);
  showError(error);
});

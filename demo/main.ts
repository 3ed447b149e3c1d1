/** The demo's entry. The address may say `?landscape=alpine&seed=3`, and `&webgpu`. */
import { Input } from "./input.js";
import { DEFINITIONS, type LandscapeName } from "./landscapes.js";
import { element, onFileDropped, showError } from "./page.js";
import { Panel } from "./panel.js";
import { Sandbox } from "./sandbox.js";
import { createStage } from "./stage.js";

async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const name = query.get("landscape") ?? "";
  const seed = Number(query.get("seed") ?? NaN);

  const canvas = element("view", HTMLCanvasElement);
  const input = new Input();
  const sandbox = new Sandbox(await createStage(canvas, query.has("webgpu")), input);
  const panel = new Panel(sandbox, {
    name: Object.hasOwn(DEFINITIONS, name) ? (name as LandscapeName) : "temperate",
    seed: Number.isFinite(seed) ? seed : 7,
  });
  // For the browser's console, and for tests.
  Object.assign(globalThis, { sandbox });

  input.listen(canvas, {
    look: (dxPx, dyPx) => sandbox.player.look(dxPx, dyPx),
    click: () => sandbox.crates.throwOne(),
    keys: {
      KeyE: () => sandbox.crates.throwOne(),
      KeyF: () => {
        sandbox.player.isFlying = !sandbox.player.isFlying;
        panel.refresh();
      },
      KeyL: () => {
        sandbox.view.showLodColors = !sandbox.view.showLodColors;
        sandbox.applyView();
        panel.refresh();
      },
    },
  });
  onFileDropped((file) => void panel.showFile(file));
  sandbox.stage.scene.getEngine().runRenderLoop(() => sandbox.frame());
  await panel.showChoice();
}

start().catch(showError);

/** The sandbox's entry. The address may say `?landscape=alpine&seed=3&viewDistance=1000`, and `&webgpu`, or hold a definition from the lab. */
import { Input } from "../input.js";
import { element, onFilesDropped, showError } from "../page.js";
import { recallChoice } from "./choice.js";
import { shareKeys } from "./focus.js";
import { Panel } from "./panel.js";
import { Sandbox } from "./sandbox.js";
import { createStage } from "../stage.js";
import { TOOLS } from "./tools.js";
import { openFiles, showChoice } from "./worlds.js";

async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const canvas = element("view", HTMLCanvasElement);
  const input = new Input();
  const viewDistance = Number(query.get("viewDistance")) || undefined;
  const sandbox = new Sandbox(await createStage(canvas, query.has("webgpu")), input, viewDistance);
  const panel = new Panel(sandbox);
  sandbox.onChange = () => panel.refresh();
  // For the browser's console, and for tests.
  Object.assign(globalThis, { sandbox });

  const { tools } = sandbox;
  input.listen(canvas, {
    look: (dxPx, dyPx) => sandbox.player.look(dxPx, dyPx),
    press: () => tools.press(),
    release: () => tools.release(),
    cancel: () => tools.cancel(),
    scroll: (notches) => {
      tools.resize(1.15 ** notches);
      panel.refresh();
    },
    keys: {
      ...Object.fromEntries(TOOLS.map((tool, index) => [`Digit${index + 1}`, () => tools.choose(tool)])),
      KeyZ: () => sandbox.undo(),
      KeyY: () => tools.redo(),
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
  shareKeys(canvas, input);
  onFilesDropped((files) => void openFiles(sandbox, files).catch(showError));
  // A browser does not load the page again for a link that differs only in its definition.
  addEventListener("hashchange", () => location.reload());
  sandbox.stage.scene.getEngine().runRenderLoop(() => sandbox.frame());
  await showChoice(sandbox, recallChoice());
}

start().catch(showError);

/** The level's entry. The address may say `?webgpu`. */
import { Vector3 } from "@babylonjs/core";
import { World } from "babylon-worldstream";
import { element, showError } from "../page.js";
import { createStage } from "../stage.js";
import type { Game } from "./game.js";
import { defineLevel } from "./ground.js";
import { Level } from "./level.js";
import { onClick, onQuality } from "./menu.js";
import { forgetSavedGame, readSavedGame, TOOLS } from "./progress.js";
import { listenToTouch } from "./touch.js";

/** From behind, so that what lies ahead is lit. */
const SUNLIGHT = new Vector3(0.55, -0.66, 0.5);

function listen(level: Level, canvas: HTMLCanvasElement): void {
  const play = (action: (game: Game) => void) => () => {
    if (level.screen === "play" && level.game) action(level.game);
  };
  const togglePause = (): void => (level.screen === "pause" ? level.show("play") : level.pause());
  level.input.listen(canvas, {
    look: (dxPx, dyPx) => level.screen === "play" && level.player.look(dxPx, dyPx),
    press: play(({ gear }) => gear.press()),
    release: play(({ gear }) => gear.release()),
    cancel: play(({ gear }) => gear.release()),
    scroll: (notches) =>
      play(({ gear, progress: { tools } }) =>
        gear.choose(tools.at((tools.indexOf(gear.tool) - notches) % tools.length) ?? gear.tool),
      )(),
    keys: {
      ...Object.fromEntries(
        TOOLS.map((tool, index) => [`Digit${index + 1}`, play(({ gear }) => gear.choose(tool))]),
      ),
      KeyR: play((game) => game.recover()),
      KeyP: togglePause,
      Escape: () => level.pause(),
    },
  });
  listenToTouch(level.input);
  // A browser keeps the Escape that frees the pointer to itself.
  document.addEventListener("pointerlockchange", () => document.pointerLockElement ?? level.pause());
  document.addEventListener("visibilitychange", () => document.hidden && level.pause());

  onClick("pause", () => level.pause());
  onClick("resume", () => level.show("play"));
  onClick("recover", () => {
    level.game?.recover();
    level.show("play");
  });
  onClick("restart", () => void forgetSavedGame().then(() => location.reload(), showError));
  onQuality((quality, isAutomatic) => {
    Object.assign(level.stream, { quality, targetFrameRate: isAutomatic ? 50 : 0 });
    level.stage.setQuality(quality);
  });
}

async function start(): Promise<void> {
  const canvas = element("view", HTMLCanvasElement);
  const wantsWebGpu = new URLSearchParams(location.search).has("webgpu");
  const [stage, world, found] = await Promise.all([
    createStage(canvas, wantsWebGpu, SUNLIGHT),
    World.create(defineLevel(), { undoBytes: 0 }),
    readSavedGame(),
  ]);
  const level = new Level(stage, world);
  // For the browser's console, and for tests.
  Object.assign(globalThis, { level });
  listen(level, canvas);
  stage.scene.getEngine().runRenderLoop(() => level.frame());

  let saved = found;
  await level.load(saved).catch((error: unknown) => {
    showError(error);
    return level.load((saved = undefined));
  });
  element("continue", HTMLButtonElement).disabled = !saved;
  onClick("continue", () => level.begin(saved?.progress));
  onClick("new", () => (saved ? void level.load().then(() => level.begin(), showError) : level.begin()));
  level.show("title");
}

start().catch(showError);

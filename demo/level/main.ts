/** The level's entry. The address may say `?webgpu` and `&viewDistance=1000`. */
import { Vector3 } from "@babylonjs/core";
import { World } from "babylon-worldstream";
import { element, showError } from "../page.js";
import { ask } from "../question.js";
import { createStage } from "../stage.js";
import type { Game } from "./game.js";
import { defineLevel } from "./ground.js";
import { Level } from "./level.js";
import { onClick, onQuality } from "./menu.js";
import { OBJECTIVES } from "./objectives.js";
import { TOOLS } from "./progress.js";
import { SavedGame } from "./saved-game.js";
import { listenToTouch } from "./touch.js";

/** From behind, so that what lies ahead is lit. */
const SUNLIGHT = new Vector3(0.55, -0.66, 0.5);

const VIEW_DISTANCE = 3000;

function askToErase({ progress }: SavedGame): Promise<boolean> {
  const reached = progress?.ending
    ? "your finished game"
    : progress && `your game at "${OBJECTIVES[progress.objective].title}"`;
  return ask({
    title: "Start a new game?",
    text: `This erases ${reached ?? "the saved game"}, with all that you have dug and built. It cannot be undone.`,
    no: "Keep my game",
    yes: "Erase and start",
  });
}

async function startNewGame(level: Level): Promise<void> {
  if (!level.saved.exists) return level.begin();
  if (!(await askToErase(level.saved))) return;
  const menu = element("menu", HTMLElement);
  menu.inert = true;
  try {
    await level.saved.erase();
    // A game that has been played leaves its props in the scene.
    if (level.game) return location.reload();
    await level.load();
    level.begin();
  } finally {
    menu.inert = false;
  }
}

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
  onClick("continue", () => level.begin());
  for (const id of ["new", "restart"]) onClick(id, () => void startNewGame(level).catch(showError));
  onQuality((quality, isAutomatic) => {
    Object.assign(level.stream, { quality, targetFrameRate: isAutomatic ? 50 : 0 });
    level.stage.setQuality(quality);
  });
}

async function start(): Promise<void> {
  const canvas = element("view", HTMLCanvasElement);
  const query = new URLSearchParams(location.search);
  const create = (): Promise<World> => World.create(defineLevel(), { undoBytes: 0 });
  const [world, generated] = await Promise.all([create(), create()]);
  const [stage, saved] = await Promise.all([
    createStage(canvas, query.has("webgpu"), SUNLIGHT),
    SavedGame.open(world),
  ]);
  const viewDistance = Number(query.get("viewDistance")) || VIEW_DISTANCE;
  const level = new Level({ stage, world, generated, saved, viewDistance });
  // For the browser's console, and for tests.
  Object.assign(globalThis, { level });
  listen(level, canvas);
  stage.scene.getEngine().runRenderLoop(() => level.frame());

  await level.load();
  element("continue", HTMLButtonElement).disabled = !saved.progress;
  level.show("title");
}

start().catch(showError);

/**
 * Hooks around Havok's step. The scene's physics observables would not do: a server that steps the engine itself
 * never fires them, and a game's own listener may spawn or move a body after ours has run.
 */
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";

export interface StepHooks {
  beforeStep(delta: number, bodies: readonly PhysicsBody[]): void;
  /** Collision callbacks have all run by now. */
  afterStep(): void;
  /** The last moment at which the plugin's bodies can be disposed. */
  beforeDispose(): void;
}

const hooksByPlugin = new WeakMap<HavokPlugin, Set<StepHooks>>();

/** Wraps the plugin once, for all streams. The wrappers stay, because the game may have wrapped them in turn. */
function hooksOf(plugin: HavokPlugin): Set<StepHooks> {
  const known = hooksByPlugin.get(plugin);
  if (known) return known;

  const all = new Set<StepHooks>();
  const executeStep = plugin.executeStep.bind(plugin);
  const dispose = plugin.dispose.bind(plugin);
  plugin.executeStep = (delta, bodies) => {
    for (const hooks of all) hooks.beforeStep(delta, bodies);
    executeStep(delta, bodies);
    for (const hooks of all) hooks.afterStep();
  };
  plugin.dispose = () => {
    for (const hooks of all) hooks.beforeDispose();
    dispose();
  };
  hooksByPlugin.set(plugin, all);
  return all;
}

/** Returns the function that takes the hooks off again. */
export function hookSteps(plugin: HavokPlugin, hooks: StepHooks): () => void {
  const all = hooksOf(plugin).add(hooks);
  return () => void all.delete(hooks);
}

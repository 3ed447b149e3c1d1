/**
 * Hooks around Havok's step. The scene's physics observables would not do: a server that steps the engine itself
 * never fires them, and a game's own listener may spawn or move a body after ours has run.
 * Each object is wrapped once, for all streams. The wrappers stay, because the game may have wrapped them in turn.
 */
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { HeldErrors } from "../held-errors.js";
import { runBeforeCallbacks } from "./havok-internals.js";

export interface StepHooks {
  /** It may run the game's code. */
  beforeStep(delta: number, bodies: readonly PhysicsBody[]): void;
  /**
   * All of the game's code has run, and bodies are as the step will find them. This must run none.
   * It returns the bodies less any that never move, which Babylon then need not visit.
   */
  onBodiesSettled?(delta: number, bodies: PhysicsBody[]): PhysicsBody[];
  /** Changes that only Havok's own step may see. Returns the function that undoes them before any of the game's callbacks. */
  aroundHavok?(): (() => void) | undefined;
  afterStep(): void;
  /** A shape's children, filters or trigger flag have changed. */
  onShapeChanged?(shape: PhysicsShape): void;
  /** The last moment at which the plugin's bodies can be disposed. */
  beforeDispose(): void;
}

const SHAPE_SETTERS = [
  "addChild",
  "removeChild",
  "setTrigger",
  "setShapeFilterMembershipMask",
  "setShapeFilterCollideMask",
] as const;

const hooksByPlugin = new WeakMap<HavokPlugin, Set<StepHooks>>();
const stepping = new WeakSet<HavokPlugin>();
const listenersByScene = new WeakMap<Scene, Set<() => void>>();

function wrapPlugin(plugin: HavokPlugin): Set<StepHooks> {
  const all = new Set<StepHooks>();
  // A collision's listener that throws must not keep the guards from a body that has passed through the ground.
  const errors = new HeldErrors();
  const executeStep = plugin.executeStep.bind(plugin);
  const dispose = plugin.dispose.bind(plugin);
  const undos: ((() => void) | undefined)[] = [];
  const undo = (): void => {
    while (undos.length > 0) undos.pop()?.();
  };
  plugin.executeStep = (delta, bodies) => {
    for (const hooks of all) hooks.beforeStep(delta, bodies);
    let movable = bodies;
    for (const hooks of all) movable = hooks.onBodiesSettled?.(delta, bodies) ?? movable;
    stepping.add(plugin);
    errors.attempt(() => {
      for (const hooks of all) undos.push(hooks.aroundHavok?.());
      executeStep(delta, movable);
    });
    undo();
    stepping.delete(plugin);
    for (const hooks of all) errors.attempt(() => hooks.afterStep());
    errors.release();
  };
  runBeforeCallbacks(plugin, undo);
  for (const name of SHAPE_SETTERS) {
    const set = plugin[name].bind(plugin) as (shape: PhysicsShape, ...values: unknown[]) => void;
    plugin[name] = (shape: PhysicsShape, ...values: unknown[]) => {
      set(shape, ...values);
      for (const hooks of all) hooks.onShapeChanged?.(shape);
    };
  }
  plugin.dispose = () => {
    for (const hooks of all) hooks.beforeDispose();
    dispose();
  };
  hooksByPlugin.set(plugin, all);
  return all;
}

function wrapScene(scene: Scene): Set<() => void> {
  const all = new Set<() => void>();
  // The method is missing until the game imports Babylon's physics. Then the next frame finds the engine instead.
  const enablePhysics = (scene as Partial<Scene>).enablePhysics?.bind(scene);
  if (!enablePhysics) return all;
  scene.enablePhysics = (...settings) => {
    const isEnabled = enablePhysics(...settings);
    for (const listener of all) listener();
    return isEnabled;
  };
  listenersByScene.set(scene, all);
  return all;
}

/** Returns the function that takes the hooks off again. */
export function hookSteps(plugin: HavokPlugin, hooks: StepHooks): () => void {
  const all = (hooksByPlugin.get(plugin) ?? wrapPlugin(plugin)).add(hooks);
  return () => void all.delete(hooks);
}

/** True in collision and trigger callbacks, if the plugin had been hooked when the step began. */
export function isStepping(plugin: HavokPlugin): boolean {
  return stepping.has(plugin);
}

/** Returns the function that unsubscribes. */
export function onPhysicsEnabled(scene: Scene, listener: () => void): () => void {
  const all = (listenersByScene.get(scene) ?? wrapScene(scene)).add(listener);
  return () => void all.delete(listener);
}

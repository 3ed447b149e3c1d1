import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { Observable } from "@babylonjs/core/Misc/observable.pure.js";
import { parseBrush, type Brush } from "../../src/ground/edit.js";
import { checkBrush, isHeightBrush } from "../../src/ground/edit-limits.js";
import type { Ray } from "../../src/ground/raycast.js";
import {
  checkFinite,
  checkInteger,
  checkNumber,
  checkOptions,
  invalidArgument,
  type KeysOf,
} from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import { distanceBetween } from "../../src/base/geometry.js";
import type { EditResult } from "../../src/world/changes.js";
import type { GroundHit } from "../../src/world/raycast.js";
import { groundOf } from "../../src/world/world.js";
import { pointerCameraOf } from "../cameras.js";
import { checkStream, disposeWith, type WorldStream } from "../world-stream.js";
import { rayThrough, type ScreenPoint } from "./aim.js";
import { Bites } from "./bites.js";
import { BrushRing } from "./brush-ring.js";
import { Drag, type Gesture } from "./drag.js";
import { listenToPointer } from "./pointer-input.js";

/** The brushes that a `DigSession` can work with. */
export type DigTool = Brush["op"];

/** How a `DigSession` works. Each is also a property of the session, and a change applies from the next press. */
export interface DigSettings {
  /** The brush. "flatten" levels to the height at which it is pressed. Default "dig". */
  tool: DigTool;
  /** Of the brush. Default: four cells. */
  radius: number;
  /** Bites per second of "dig" and "fill" while they are held. With 0 they are dragged, as the other tools are. Default 4. */
  rate: number;
  /** How far from the camera it works. Default 100. */
  reach: number;
  /** For "fill" and "paint". Default: as for a "fill" edit. */
  material: string | undefined;
  /** How far "raise" and "lower" move the ground. Default 1. */
  amount: number;
  /** As in the "dig" edit. */
  work: number | undefined;
  /** As in the "dig" edit. */
  only: readonly string[] | undefined;
  /** As in the "dig" and "fill" edits. */
  roughness: number | undefined;
  /** As in the "fill" edit. */
  repose: number | undefined;
  /** "crosshair" aims through the middle of the view, as a locked pointer always does. Default "pointer". */
  aim: "pointer" | "crosshair";
  /** The pointer button that works the tool, or null to call `press` and `release` yourself. Default 0. */
  button: number | null;
  /** The one that it aims from. Default: the scene's active camera, or its frame graph's. */
  camera: Camera | undefined;
  /** Given to the world with each edit. */
  tag: unknown;
}

/** The options of a `DigSession`. */
export interface DigSessionOptions extends Partial<DigSettings> {
  /** While false it shows no ring and takes no press. Default true. */
  isEnabled?: boolean;
}

const OPTION_KEYS: KeysOf<DigSessionOptions> = {
  tool: true,
  radius: true,
  rate: true,
  reach: true,
  material: true,
  amount: true,
  work: true,
  only: true,
  roughness: true,
  repose: true,
  aim: true,
  button: true,
  camera: true,
  tag: true,
  isEnabled: true,
};

type Press = Pick<DigSettings, "rate" | "reach" | "tag"> & { readonly brush: Brush };

/** In one frame, a crosshair's camera that moves or turns further than this has been put somewhere else. */
const JUMP_DISTANCE = 2;
const JUMP_TURN = 0.25;
const MAX_REACH = 100_000;

/** A digging and sculpting tool for a mouse, a finger or a crosshair. */
export class DigSession implements DigSettings {
  tool: DigTool = "dig";
  radius: number;
  rate = 4;
  reach = 100;
  material: string | undefined = undefined;
  amount = 1;
  work: number | undefined = undefined;
  only: readonly string[] | undefined = undefined;
  roughness: number | undefined = undefined;
  repose: number | undefined = undefined;
  aim: "pointer" | "crosshair" = "pointer";
  button: number | null = 0;
  camera: Camera | undefined = undefined;
  tag: unknown = undefined;
  /** While false it shows no ring and takes no press. Turning it off ends a press as `release` does. */
  isEnabled = true;
  /** Each bite and each finished drag, whether or not it changed anything. */
  readonly onEditObservable = new Observable<EditResult>();
  readonly #stream: WorldStream;
  readonly #ring: BrushRing;
  readonly #cleanups: (() => void)[];
  #pointer: ScreenPoint | undefined;
  #target: GroundHit | null = null;
  /** The settings as they were when it was pressed. */
  #press: Press | undefined;
  #gesture: Gesture | undefined;
  #last: { camera: Camera; ray: Ray; pointer: ScreenPoint | undefined } | undefined;

  constructor(stream: WorldStream, options: DigSessionOptions = {}) {
    const { scene, world } = (this.#stream = checkStream(stream));
    this.radius = 4 * world.definition.cellSize;
    for (const [key, value] of Object.entries<unknown>({ ...checkOptions(options, OPTION_KEYS) })) {
      if (value !== undefined) Object.assign(this, { [key]: value });
    }
    this.#checkedBrush();

    this.#ring = new BrushRing(scene);
    const observers = [
      scene.onBeforeRenderObservable.add(
        () =>
          this.update((scene.useConstantAnimationDeltaTime ? 16 : scene.getEngine().getDeltaTime()) / 1000),
        undefined,
        // Ahead of the stream, so that it starts on an edit in the same frame.
        true,
      ),
      disposeWith(stream, () => this.dispose()),
    ];
    const stopListening = listenToPointer(scene, {
      point: (at) => (this.#pointer = at),
      press: (button) => button === this.button && this.#pressOnGround(),
      release: () => this.release(),
      cancel: () => this.cancel(),
      isExclusive: () => !this.#usesCrosshair,
    });
    const stopWatching = world.on("change", ({ cause }) => cause === "load" && this.#end()?.commit());
    this.#cleanups = [
      stopListening,
      stopWatching,
      ...observers.map((observer) => () => observer.remove(true)),
    ];
  }

  /** The ground that it points at, within reach. */
  get target(): GroundHit | null {
    return this.#target;
  }

  /** The preview. Its material is the game's to restyle, and `isVisible` hides it. */
  get ring(): Mesh {
    return this.#ring.mesh;
  }

  /** Whether the tool is at work. */
  get isPressed(): boolean {
    return this.#press !== undefined;
  }

  /** Whether it has been disposed, by itself or with its stream. */
  get isDisposed(): boolean {
    return this.#cleanups.length === 0;
  }

  /** For input of the game's own: where the pointer is, as shares of the canvas from its top left. */
  pointAt(x: number, y: number): void {
    this.#pointer = { x: checkFinite("x", x), y: checkFinite("y", y) };
  }

  /** Starts the tool. It throws, and stays released, if the settings make no valid brush. */
  press(): void {
    if (this.isDisposed) throw new WorldError("disposed", "The session has been disposed.");
    if (this.#press || !this.isEnabled) return;
    this.#press = { brush: this.#checkedBrush(), rate: this.rate, reach: this.reach, tag: this.tag };
    this.update(0);
  }

  /** Keeps what the press has made. */
  release(): void {
    if (this.#press && this.isEnabled) this.update(0);
    this.#end()?.commit();
  }

  /** Takes back what the press has made. */
  cancel(): void {
    this.#end()?.cancel();
  }

  /** As the world's. In the middle of a press, it cancels that instead. */
  undo(): boolean {
    return this.#end()?.cancel() === true || this.#stream.world.undo();
  }

  /** As the world's. */
  redo(): boolean {
    return !this.#gesture && this.#stream.world.redo();
  }

  /** Aims, and works if it is pressed. Each `scene.render()` calls it. */
  update(seconds: number): void {
    checkNumber("seconds", seconds, 0, Infinity);
    if (!this.isEnabled) this.release();
    if (this.#gesture?.isOpen === false) this.#end()?.commit();
    const { scene, world } = this.#stream;
    const camera = this.camera ?? pointerCameraOf(scene);
    const pointer = this.#usesCrosshair ? undefined : this.#pointer;
    const ray =
      this.isEnabled && camera && (pointer || this.#usesCrosshair) ? rayThrough(camera, pointer) : undefined;
    this.#target = ray ? this.#aimAt(ray) : null;

    if (camera && ray && this.#press) {
      const isNew = !this.#gesture;
      this.#gesture ??= this.#target ? this.#begin(this.#target, this.#press) : undefined;
      this.#gesture?.advance(ray, isNew ? 0 : seconds, this.#hasJumped(camera, ray));
    }
    this.#last = camera && ray ? { camera, ray, pointer } : undefined;
    const isFlat = isHeightBrush({ op: this.tool } as Brush);
    if (!this.ring.isDisposed()) this.#ring.update(groundOf(world), this.#target, this.radius, isFlat);
  }

  /** Keeps what a press has made. Safe to repeat, and runs when the stream is disposed. */
  dispose(): void {
    for (const cleanUp of this.#cleanups.splice(0)) cleanUp();
    this.#ring.mesh.dispose();
    this.#end()?.commit();
    this.onEditObservable.clear();
  }

  get #usesCrosshair(): boolean {
    return this.aim === "crosshair" || this.#stream.scene.getEngine().isPointerLock;
  }

  /** A bad reach is for `press` to report, not for every frame. */
  #aimAt(ray: Ray): GroundHit | null {
    const reach = this.#press?.reach ?? this.reach;
    return this.#gesture
      ? this.#gesture.aim(ray)
      : this.#stream.world.raycast(ray.origin, ray.direction, reach > 0 ? Math.min(reach, MAX_REACH) : 0);
  }

  /** A press on the sky is left to the camera. */
  #pressOnGround(): boolean {
    this.update(0);
    if (this.#target || this.#usesCrosshair) this.press();
    return this.isPressed;
  }

  #hasJumped(camera: Camera, ray: Ray): boolean {
    const last = this.#last;
    if (last?.camera !== camera) return true;
    if (!last.pointer) {
      return (
        distanceBetween(last.ray.origin, ray.origin) > JUMP_DISTANCE ||
        distanceBetween(last.ray.direction, ray.direction) > JUMP_TURN
      );
    }
    // A pointer may move as fast as it likes. What counts is how far the camera alone has moved the ground under it.
    const [was, is] = [this.#aimAt(last.ray), this.#aimAt(rayThrough(camera, last.pointer))];
    return !was || !is || distanceBetween(was.point, is.point) > Math.max(this.radius, JUMP_DISTANCE);
  }

  /** Also checks the settings that are no part of a brush. */
  #checkedBrush(): Brush {
    const { tool: op, radius, material, amount, work, only, roughness, repose } = this;
    const { terrain } = groundOf(this.#stream.world);
    checkNumber("rate", this.rate, 0, 1000);
    checkNumber("reach", this.reach, 0, MAX_REACH);
    if (this.camera && !(this.camera instanceof Camera))
      throw invalidArgument("camera", "a Camera", this.camera);
    if (this.button !== null) checkInteger("button", this.button, 0, 5);
    if (!["pointer", "crosshair"].includes(this.aim))
      throw invalidArgument("aim", '"pointer" or "crosshair"', this.aim);
    const extras: Record<DigTool, object> = {
      dig: { work, only, roughness },
      fill: { material, roughness, repose },
      paint: { material: material ?? terrain.recipe.materials[terrain.geology.looseMaterial].name },
      raise: { amount },
      lower: { amount },
      flatten: { height: 0 },
      smooth: {},
    };
    const brush = parseBrush({ op, radius, ...extras[op] });
    checkBrush(terrain, "brush", brush);
    return brush;
  }

  #begin({ point }: GroundHit, { rate, ...press }: Press): Gesture {
    const brush = press.brush.op === "flatten" ? { ...press.brush, height: point.y } : press.brush;
    const onEdit = (result: EditResult): void => void this.onEditObservable.notifyObservers(result);
    const parts = { ...press, world: this.#stream.world, brush, onEdit };
    return rate > 0 && (brush.op === "dig" || brush.op === "fill") ? new Bites(parts, rate) : new Drag(parts);
  }

  #end(): Gesture | undefined {
    const gesture = this.#gesture;
    this.#gesture = undefined;
    this.#press = undefined;
    return gesture;
  }
}

import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import { Observable, type IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { Ground } from "../../src/ground/ground.js";
import { castRay } from "../../src/ground/raycast.js";
import {
  checkCoordinate,
  checkFinite,
  checkNumber,
  checkOptions,
  checkVector,
  invalidArgument,
  type KeysOf,
} from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import { distanceBetween, toUnit, type Vec3 } from "../../src/base/geometry.js";
import { groundOf, type World } from "../../src/world/world.js";
import { checkStream, type WorldStream } from "../world-stream.js";
import { AnchorLayer, type Follower } from "./anchor-layer.js";
import { Pose, positionOf } from "./pose.js";

/** The options of an `Anchor`. */
export interface AnchorOptions {
  /** Of the node's origin over the ground, along the way that it leans. Default 0. */
  offset?: number;
  /** How far it leans with the ground: 0 or false for not at all, which is the default, to 1 or true. */
  align?: number | boolean;
  /** It loses its support where the ground is more than this under its first seat, in one edit or many. Default 2. */
  maxDrop?: number;
  /**
   * It loses its support where the ground is more than this over its first seat. Default: up to the roof, if there
   * is one.
   */
  maxRise?: number;
  /** Picks the first seat as in `heightAt`. Default: the floor under the node, or from deep in rock the topmost ground. */
  belowY?: number;
}

const OPTION_KEYS: KeysOf<AnchorOptions> = {
  offset: true,
  align: true,
  maxDrop: true,
  maxRise: true,
  belowY: true,
};
const UP: Vec3 = { x: 0, y: 1, z: 0 };
/** A floor is looked for from this far over where it was, since it may have been worked out in another way. */
const SLACK = 1e-6;

/** Seats a node on the ground, and keeps it there as the ground changes. */
export class Anchor {
  /** What it seats. */
  readonly node: TransformNode;
  /** The ground has gone too far, and the node stays where it was. */
  readonly onSupportLostObservable = new Observable<Anchor>();
  /** The ground is within reach again, and the node is back on it. */
  readonly onSupportRegainedObservable = new Observable<Anchor>();
  /** It has followed the ground. */
  readonly onMovedObservable = new Observable<Anchor>();
  readonly #world: World;
  readonly #layer: AnchorLayer;
  readonly #pose: Pose;
  readonly #settings: { offset: number; align: number; maxDrop: number; maxRise: number | undefined };
  readonly #disposal: IObserver;
  readonly #follower: Follower = {
    follow: () => this.#follow(),
    resettle: () => this.#resettle(),
    announce: () => this.#announce(),
    dispose: () => this.dispose(),
  };
  /** The first seat. Limits count from it, so that many small edits come to the same as one large one. */
  #home = UP;
  #maxRise = Infinity;
  #seat = UP;
  #up = UP;
  #isSupported = true;
  #wasSupported = true;
  #hasMoved = false;
  #isDisposed = false;

  constructor(stream: WorldStream, node: TransformNode, options: AnchorOptions = {}) {
    this.#world = checkStream(stream).world;
    if (!(node instanceof TransformNode) || node.isDisposed())
      throw invalidArgument("node", "a TransformNode or a mesh that is not disposed", node);
    const { offset = 0, align = 0, maxDrop = 2, maxRise, belowY } = checkOptions(options, OPTION_KEYS);
    this.#settings = {
      offset: checkCoordinate("options.offset", offset),
      align: checkNumber("options.align", typeof align === "boolean" ? Number(align) : align, 0, 1),
      maxDrop: checkNumber("options.maxDrop", maxDrop, 0, Infinity),
      maxRise: maxRise === undefined ? undefined : checkNumber("options.maxRise", maxRise, 0, Infinity),
    };
    this.node = node;
    this.#layer = AnchorLayer.of(stream);
    this.#pose = new Pose(node);
    this.#settle(positionOf(node), belowY === undefined ? undefined : checkFinite("options.belowY", belowY));
    this.#hasMoved = false;
    this.#disposal = node.onDisposeObservable.add(() => this.dispose());
  }

  /** Whether the ground is within its reach. */
  get isSupported(): boolean {
    return this.#isSupported;
  }

  /** The point of the ground that it stands on, or last stood on. */
  get seat(): Vec3 {
    return this.#seat;
  }

  /** Whether it has been disposed, by itself or with its node or stream. */
  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Seats the node afresh where it is now, after the game has moved it or its parent. */
  reseat(belowY?: number): void {
    if (this.#isDisposed) throw new WorldError("disposed", "The anchor has been disposed.");
    const position = positionOf(this.node);
    // Or a node that leans would creep downhill by its offset each time.
    const { offset } = this.#settings;
    const upright = {
      x: position.x - this.#up.x * offset,
      y: position.y,
      z: position.z - this.#up.z * offset,
    };
    this.#settle(upright, belowY === undefined ? undefined : checkFinite("belowY", belowY));
    this.#announce();
  }

  /** Leaves the node where it is. Safe to repeat, and runs when the node or the stream is disposed. */
  dispose(): void {
    this.#isDisposed = true;
    this.#layer.remove(this.#follower);
    this.#disposal.remove(true);
    this.onSupportLostObservable.clear();
    this.onSupportRegainedObservable.clear();
    this.onMovedObservable.clear();
  }

  #settle(position: Vec3, belowY: number | undefined): void {
    const ground = groundOf(this.#world);
    const { x, y, z } = checkVector("node.position", position);
    const { offset } = this.#settings;
    const eye = belowY ?? [y, y - offset + ground.cellSize].find((y) => !ground.isSolid({ x, y, z }));
    this.#setHome(ground, { x, y: ground.heightAt(x, z, eye), z });
    this.#isSupported = false;
    this.#sit(ground, this.#home.y);
  }

  #setHome(ground: Ground, home: Vec3): void {
    const upward = { origin: { ...home, y: home.y + SLACK }, direction: UP };
    this.#home = home;
    this.#maxRise =
      this.#settings.maxRise ?? castRay(ground, upward, ground.ceiling - home.y)?.distance ?? Infinity;
    this.#layer.put(this.#follower, home);
  }

  /** Its limits are for edits, so ground that the definition has moved never costs it its support. */
  #resettle(): void {
    const ground = groundOf(this.#world);
    const { x, y, z } = this.#seat;
    const floor = ground.heightAt(x, z, y + SLACK);
    if (this.#isSupported && Math.abs(floor - y) > SLACK) this.#setHome(ground, { x, y: floor, z });
    else this.#layer.put(this.#follower, this.#home);
  }

  #follow(): void {
    const ground = groundOf(this.#world);
    const { x, y: home, z } = this.#home;
    // Where its first floor is back, as after an undo or a load, that is the one, whatever it has stood on since.
    const first = ground.heightAt(x, z, home + SLACK);
    const height = Math.abs(first - home) <= SLACK ? first : ground.heightAt(x, z, this.#seat.y + SLACK);
    if (home - height <= this.#settings.maxDrop + SLACK && height - home <= this.#maxRise + SLACK)
      this.#sit(ground, height);
    else this.#isSupported = false;
  }

  #sit(ground: Ground, y: number): void {
    const { offset, align } = this.#settings;
    const { x, z } = this.#home;
    const normal = align > 0 ? ground.normalAt(x, z, y + SLACK) : UP;
    const up = toUnit({ x: normal.x * align, y: 1 + (normal.y - 1) * align, z: normal.z * align });
    const seat = { x, y, z };
    const isSame = distanceBetween(seat, this.#seat) + distanceBetween(up, this.#up) <= SLACK;
    if (isSame && this.#isSupported) return;
    [this.#seat, this.#up] = [seat, up];
    this.#isSupported = true;
    this.#hasMoved ||= !isSame;
    this.#pose.set({ x: x + up.x * offset, y: y + up.y * offset, z: z + up.z * offset }, up);
  }

  #announce(): void {
    if (this.#wasSupported !== this.#isSupported) {
      this.#wasSupported = this.#isSupported;
      (this.#isSupported ? this.onSupportRegainedObservable : this.onSupportLostObservable).notifyObservers(
        this,
      );
    }
    if (!this.#hasMoved) return;
    this.#hasMoved = false;
    this.onMovedObservable.notifyObservers(this);
  }
}

import { Observable, type IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { IPhysicsCollisionEvent } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { craterRadius } from "../../src/ground/brushes/impact.js";
import { MAX_VOLUME_RADIUS } from "../../src/ground/edit-limits.js";
import {
  checkNumber,
  checkObject,
  checkOptions,
  invalidArgument,
  type KeysOf,
} from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import { along, distanceBetween, dot, isInWorld, type Vec3 } from "../../src/base/geometry.js";
import type { Deformation } from "../../src/generators/deform/workbench.js";
import { materialIndex } from "../../src/terrain/materials.js";
import type { EditResult } from "../../src/world/changes.js";
import { groundOf } from "../../src/world/world.js";
import { hookSteps, onPhysicsEnabled } from "../colliders/step-hooks.js";
import { checkStream, disposeWith, type WorldStream } from "../world-stream.js";
import { havokOf } from "./deform-collider.js";
import type { DeformSession } from "./deform-session.js";
import { PropBlows, type PropBlow } from "./prop-blows.js";
import { isRecovering, newMotion, noteVelocities, type Motion } from "./motion.js";

/** The options of an `ImpactSession`. */
export interface ImpactSessionOptions {
  /** Slower blows, measured square to the ground, are ignored. At least 0.5. Default 5. */
  minSpeed?: number;
  /** Blows with fewer joules are ignored. Default 0. */
  minEnergy?: number;
  /** Of a crater. Default: 16 cells. */
  maxRadius?: number;
  /** Blows past this rate are still reported, and dig nothing. Default 10. */
  maxPerSecond?: number;
  /** The material that lines a crater, or null for none. Default: "scorch", where the world has it. */
  scorch?: string | null;
  /** Given to the world with each edit. */
  tag?: unknown;
}

/** The options of `ImpactSession.add`. */
export interface ImpactBodyOptions {
  /** Joules added to those of its first blow, as for a shell that explodes. Default 0. */
  energy?: number;
}

/** One blow, on the ground or on a prop. */
export interface Impact {
  /** The body that was added, or a prop's own where that crashed into something. */
  readonly body: PhysicsBody;
  /** Which of the body's thin instances it was; 0 without them. */
  readonly instanceIndex: number;
  /** Where it landed. On a prop, as that stands after the step. */
  readonly point: Vec3;
  /** Of what was hit. A dent goes against it. */
  readonly normal: Vec3;
  /** Of the ground; null on a prop. */
  readonly material: string | null;
  /** Square to what was hit. */
  readonly speed: number;
  /** In joules. */
  readonly energy: number;
  /** Of the crater or the dent; 0 where there is none. */
  readonly radius: number;
  /** What the crater did. Null where the blow was too weak for this ground, or past the rate limit, and on a prop. */
  readonly result: EditResult | null;
  /** What was hit; null for the ground. */
  readonly prop: DeformSession | null;
  /** What the blow did to the prop; null for the ground, and if no vertex was near. */
  readonly dent: Deformation | null;
}

const OPTION_KEYS: KeysOf<ImpactSessionOptions> = {
  minSpeed: true,
  minEnergy: true,
  maxRadius: true,
  maxPerSecond: true,
  scorch: true,
  tag: true,
};
/** The ground is looked for from this far over a contact, and as far under it. */
const CONTACT_SLACK = 0.3;

type Blow = Omit<Impact, "radius" | "result" | "prop" | "dent"> & { readonly velocity: Vec3 };

/** Turns the collisions of chosen bodies with the ground into craters, and those with props into dents. */
export class ImpactSession {
  /** Fires after the physics step, so a listener may dispose the body. */
  readonly onImpactObservable = new Observable<Impact>();
  readonly #stream: WorldStream;
  readonly #settings: Required<Omit<ImpactSessionOptions, "scorch">> & { scorch: string | undefined };
  readonly #tracked = new Map<PhysicsBody, Motion>();
  readonly #blows: Blow[] = [];
  readonly #props: PropBlows;
  readonly #stopListening: () => void;
  readonly #disposal: IObserver;
  #hooked: { readonly plugin: HavokPlugin; readonly unhook: () => void } | undefined;
  #seconds = 0;
  /** Craters that may be made now. */
  #allowance: number;
  #isDisposed = false;

  constructor(stream: WorldStream, options: ImpactSessionOptions = {}) {
    const { cellSize, materials } = checkStream(stream).world.definition;
    const {
      minSpeed = 5,
      minEnergy = 0,
      maxRadius = 16 * cellSize,
      maxPerSecond = 10,
      tag,
    } = checkOptions(options, OPTION_KEYS);
    const { scorch = materials.find(({ name }) => name === "scorch")?.name ?? null } = options;
    if (scorch !== null) materialIndex(materials, scorch, "options.scorch", "invalid-argument");
    this.#stream = stream;
    this.#settings = {
      minSpeed: checkNumber("options.minSpeed", minSpeed, 0.5, Infinity),
      minEnergy: checkNumber("options.minEnergy", minEnergy, 0, Infinity),
      maxRadius: checkNumber("options.maxRadius", maxRadius, cellSize, MAX_VOLUME_RADIUS * cellSize),
      maxPerSecond: checkNumber("options.maxPerSecond", maxPerSecond, 0, 1e6),
      scorch: scorch ?? undefined,
      tag,
    };
    this.#allowance = Math.ceil(maxPerSecond);
    this.#props = new PropBlows(this.#tracked, this.#settings);
    this.#stopListening = onPhysicsEnabled(stream.scene, () => this.#hook());
    this.#disposal = disposeWith(stream, () => this.dispose());
  }

  /** Whether it has been disposed, by itself or with its stream. */
  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Watches a body, and turns its collision callbacks on. A body that is disposed is forgotten. */
  add(body: PhysicsBody, options: ImpactBodyOptions = {}): void {
    this.#checkAlive();
    if (
      typeof checkObject("body", body, "a PhysicsBody").getCollisionObservable !== "function" ||
      body.isDisposed
    ) {
      throw invalidArgument(
        "body",
        "a PhysicsBody that is not disposed, such as an aggregate's `body`",
        body,
      );
    }
    const energy = checkNumber(
      "options.energy",
      checkOptions(options, { energy: true }).energy ?? 0,
      0,
      1e300,
    );
    this.remove(body);
    this.#hook();
    this.#tracked.set(
      body,
      newMotion(body, energy, (event) => this.#onCollision(body, event)),
    );
  }

  /** Stops watching a body. */
  remove(body: PhysicsBody): void {
    this.#tracked.get(body)?.stop();
    this.#tracked.delete(body);
  }

  /** Added bodies dent it, and if it moves, so does whatever it crashes into. Its mesh may get a body later. */
  addProp(prop: DeformSession): void {
    this.#checkAlive();
    if (
      typeof checkObject("prop", prop, "a DeformSession").refreshCollider !== "function" ||
      prop.isDisposed
    ) {
      throw invalidArgument("prop", "a DeformSession that is not disposed", prop);
    }
    this.#hook();
    this.#props.add(prop);
  }

  /** Stops watching a prop. */
  removeProp(prop: DeformSession): void {
    this.#props.remove(prop);
  }

  /** Stops watching. Safe to repeat, and runs when the stream is disposed. */
  dispose(): void {
    this.#isDisposed = true;
    this.#disposal.remove(true);
    this.#stopListening();
    this.#props.clear();
    this.#unhook();
    this.onImpactObservable.clear();
  }

  #checkAlive(): void {
    if (this.#isDisposed) throw new WorldError("disposed", "The session has been disposed.");
  }

  #hook(): void {
    const plugin = havokOf(this.#stream.scene);
    if (!plugin || this.#hooked?.plugin === plugin) return;
    this.#unhook();
    const unhook = hookSteps(plugin, {
      beforeStep: (seconds) => this.#beforeStep(seconds),
      afterStep: () => {
        for (let blow = this.#blows.shift(); blow; blow = this.#blows.shift()) this.#strike(blow);
        for (let blow = this.#props.next(); blow; blow = this.#props.next()) this.#dent(blow);
      },
      beforeDispose: () => this.#unhook(),
    });
    this.#hooked = { plugin, unhook };
  }

  #unhook(): void {
    for (const body of this.#tracked.keys()) this.remove(body);
    this.#blows.length = 0;
    this.#hooked?.unhook();
    this.#hooked = undefined;
  }

  /** By the time that a collision is reported, Havok has already stopped the body. */
  #beforeStep(seconds: number): void {
    const { maxPerSecond } = this.#settings;
    this.#seconds += seconds;
    this.#allowance = Math.min(this.#allowance + seconds * maxPerSecond, Math.ceil(maxPerSecond));
    for (const [body, motion] of this.#tracked) {
      if (body.isDisposed) this.remove(body);
      else noteVelocities(body, motion);
    }
    this.#props.beforeStep(this.#seconds);
  }

  #onCollision(body: PhysicsBody, event: IPhysicsCollisionEvent): void {
    const { collider, collidedAgainst, point, normal, impulse, distance } = event;
    const [other, index] =
      collider === body ? [collidedAgainst, event.colliderIndex] : [collider, event.collidedAgainstIndex];
    const tracked = this.#tracked.get(body);
    const velocity = tracked?.velocities[index];
    if (!tracked || !velocity || !point || !normal || !(impulse > 0) || !this.#stream.isGround(other)) return;
    const last = tracked.blows[index];
    if (body.isDisposed || isRecovering(last, this.#seconds) || !isInWorld(point)) return;

    const speed = Math.abs(dot(velocity, normal));
    const energy =
      ((body.getMassProperties(index).mass ?? 0) * speed * speed) / 2 + (last ? 0 : tracked.energy);
    const { minSpeed, minEnergy } = this.#settings;
    if (
      speed * speed - (last ? this.#fallSquare(last.point, point) : 0) < minSpeed * minSpeed ||
      energy < minEnergy
    )
      return;
    // A fast body's contact is found ahead of time, while its side of it is still in the air.
    const inward = along({ x: 0, y: 0, z: 0 }, normal, Math.sign(dot(velocity, normal)));
    const slack = CONTACT_SLACK + Math.abs(distance);
    const hit = this.#stream.world.raycast(along(point, inward, -slack), inward, 2 * slack);
    if (!hit) return;
    tracked.blows[index] = { seconds: this.#seconds, point: hit.point };
    const { x, y, z } = velocity;
    const place = { point: hit.point, normal: hit.normal, material: hit.material };
    this.#blows.push({ body, instanceIndex: index, ...place, speed, energy, velocity: { x, y, z } });
  }

  /** The square of the speed that falling into its own crater gave a body. Counting that, a heavy one would drill for ever. */
  #fallSquare(crater: Vec3, point: Vec3): number {
    if (distanceBetween(crater, point) > 1.2 * this.#settings.maxRadius) return 0;
    const gravity = this.#stream.scene.getPhysicsEngine()?.gravity.length() ?? 0;
    return 2 * gravity * Math.max(crater.y - point.y, 0);
  }

  #strike({ velocity, ...blow }: Blow): void {
    const { world } = this.#stream;
    const { maxRadius, tag } = this.#settings;
    // The world may have been redefined since the options were checked.
    const { cellSize, materials } = world.definition;
    const scorch = materials.find(({ name }) => name === this.#settings.scorch)?.name;
    const wanted = craterRadius(groundOf(world), blow.point, blow.energy);
    const radius = Math.min(wanted, maxRadius, MAX_VOLUME_RADIUS * cellSize);
    let result: EditResult | null = null;
    if (radius >= cellSize && this.#allowance >= 1) {
      this.#allowance--;
      result = world.edit({ op: "impact", center: blow.point, direction: velocity, radius, scorch }, { tag });
    }
    this.onImpactObservable.notifyObservers({
      ...blow,
      radius: result?.changed ? radius : 0,
      result,
      prop: null,
      dent: null,
    });
  }

  #dent(blow: PropBlow): void {
    const direction = along({ x: 0, y: 0, z: 0 }, blow.normal, -1);
    const dent = blow.prop.impact({ point: blow.point, direction, energy: blow.energy });
    this.onImpactObservable.notifyObservers({
      ...blow,
      material: null,
      radius: dent?.radius ?? 0,
      result: null,
      dent,
    });
  }
}

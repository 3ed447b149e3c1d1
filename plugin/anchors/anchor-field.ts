/** A stream's anchors, filed by the stacks under them, so that an edit visits only those that it may have moved. */
import { BRICK_SIDE } from "../../src/ground/brick.js";
import type { EditTree } from "../../src/ground/edit-tree.js";
import { NO_STACK } from "../../src/ground/stack.js";
import type { Vec2 } from "../../src/base/polygon.js";
import { groundOf, type World } from "../../src/world/world.js";
import { disposeWith, partsOfStream, type WorldStream } from "../world-stream.js";

export interface Follower {
  /** Catches up with the ground, and calls nothing of the game's. */
  follow(): void;
  /** Tells the game what has changed since it was last told. */
  announce(): void;
  dispose(): void;
}

const fields = /* @__PURE__ */ new WeakMap<WorldStream, AnchorField>();

export class AnchorField {
  readonly #world: World;
  readonly #byStack = new Map<string, Set<Follower>>();
  readonly #keys = new Map<Follower, readonly string[]>();
  readonly #unseen = new Set<Follower>();
  #edits: EditTree;

  private constructor(stream: WorldStream) {
    this.#world = stream.world;
    this.#edits = groundOf(stream.world).edits;
    const stopListening = stream.world.on("change", () => this.#update());
    // A stroke changes the ground while it is open, and tells nobody.
    const frames = partsOfStream(stream).onUpdate.add(() => this.#update());
    disposeWith(stream, () => {
      stopListening();
      frames.remove(true);
      for (const follower of this.#keys.keys()) follower.dispose();
    });
  }

  static of(stream: WorldStream): AnchorField {
    const field = fields.get(stream) ?? new AnchorField(stream);
    fields.set(stream, field);
    return field;
  }

  /** Files it under each stack that holds a corner of the cell at that place. */
  put(follower: Follower, place: Vec2): void {
    this.remove(follower);
    const { cellSize } = this.#world.definition;
    const [xs, zs] = [place.x, place.z].map((coordinate) =>
      [0, 1].map((corner) => Math.floor((coordinate / cellSize + corner) / BRICK_SIDE)),
    );
    const keys = [...new Set(xs.flatMap((x) => zs.map((z) => `${x} ${z}`)))];
    for (const key of keys) this.#byStack.set(key, (this.#byStack.get(key) ?? new Set()).add(follower));
    this.#keys.set(follower, keys);
    // It may have been seated on a stroke that is cancelled before the field has seen it.
    if (groundOf(this.#world).edits !== this.#edits) this.#unseen.add(follower);
  }

  remove(follower: Follower): void {
    for (const key of this.#keys.get(follower) ?? []) {
      const followers = this.#byStack.get(key);
      if (followers?.delete(follower) && followers.size === 0) this.#byStack.delete(key);
    }
    this.#keys.delete(follower);
    this.#unseen.delete(follower);
  }

  #update(): void {
    const [earlier, { edits }] = [this.#edits, groundOf(this.#world)];
    this.#edits = edits;
    if (this.#keys.size === 0 || (edits === earlier && this.#unseen.size === 0)) return;

    const touched = new Set(this.#unseen);
    this.#unseen.clear();
    for (const [ours, theirs] of edits.differencesFrom(earlier)) {
      const { x, z } = ours === NO_STACK ? theirs : ours;
      this.#byStack.get(`${x} ${z}`)?.forEach((follower) => touched.add(follower));
    }
    for (const follower of touched) follower.follow();
    const errors: unknown[] = [];
    for (const follower of touched) {
      try {
        follower.announce();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}

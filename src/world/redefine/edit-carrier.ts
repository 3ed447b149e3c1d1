/** Lays edits over other ground, exactly as a save and a load with "keep-edits" would. */
import { WorldError } from "../../base/errors.js";
import type { Brick } from "../../ground/brick.js";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, Stack } from "../../ground/stack.js";
import { ByteWriter } from "../saves/bytes.js";
import { ByteReader } from "../saves/read-bytes.js";
import { readStack } from "../saves/read-stack.js";
import { writeStack } from "../saves/stack-codec.js";

const NO_EDITS = /* @__PURE__ */ new EditTree();

/** States that share stacks and bricks still do once it has carried them. */
export class EditCarrier {
  /** If not, a tree means the same on both grounds. */
  readonly isNeeded: boolean;
  readonly #from: Ground;
  readonly #to: Ground;
  /** By the byte that a material has on the old ground. One that is gone gives way to the rules. */
  readonly #bytes: readonly number[];
  readonly #writer = new ByteWriter();
  readonly #trees = new Map<EditTree, EditTree>();
  readonly #stacks = new Map<Stack, Stack>();
  /** By their place, since a uniform brick lies in many. */
  readonly #bricks = new Map<Brick, Map<string, Brick | undefined>>();
  #latest = { before: NO_EDITS, after: NO_EDITS };

  /** `mayDiffer` is false where the two are known to be the same ground. */
  constructor(from: Ground, to: Ground, mayDiffer = true) {
    const names = to.terrain.recipe.materials.map(({ name }) => name);
    this.#from = from;
    this.#to = to;
    this.#bytes = [0, ...from.terrain.recipe.materials.map(({ name }) => names.indexOf(name) + 1)];
    // An edited brick also holds the volumes that lay in it.
    const hasVolumes = [from, to].some(({ terrain }) => !terrain.volumes.isEmpty);
    this.isNeeded = mayDiffer && (hasVolumes || this.#bytes.some((byte, index) => byte !== index));
  }

  /** Edits lie on the lattice, so they fit no other. */
  fits(edits: EditTree): boolean {
    return edits.isEmpty || this.#from.cellSize === this.#to.cellSize;
  }

  check(edits: EditTree): void {
    if (this.fits(edits)) return;
    throw new WorldError(
      "different-ground",
      `Edits made with a cellSize of ${this.#from.cellSize} do not fit one of ${this.#to.cellSize}. ` +
        "Keep the cellSize, or take the edits back first.",
    );
  }

  /** It pauses after each stack. A tree that is like the last one is quick. */
  *carry(before: EditTree): Generator<void, EditTree> {
    const known = this.isNeeded ? this.#trees.get(before) : before;
    if (known) return known;
    const stacks: Stack[] = [];
    for (const stack of before.changesFrom(this.#latest.before)) {
      stacks.push(this.#stacks.get(stack) ?? this.#carryStack(stack));
      yield;
    }
    const after = this.#latest.after.with(stacks).withTablesOf(before);
    this.#latest = { before, after };
    this.#trees.set(before, after);
    return after;
  }

  #carryStack(stack: Stack): Stack {
    writeStack(this.#writer, stack, NO_STACK, [NO_STACK], this.#from.generated);
    const reader = new ByteReader(this.#writer.take());
    const read = readStack(reader, NO_STACK, NO_EDITS, this.#to.generated, (byte) => this.#bytes[byte]);
    const bricks = stack.bricks.map((brick, index) => {
      if (!brick) return undefined;
      const y = stack.firstY + index;
      const place = `${stack.x} ${y} ${stack.z}`;
      const places = this.#bricks.get(brick) ?? new Map<string, Brick | undefined>();
      if (!places.has(place)) this.#bricks.set(brick, places.set(place, read.brickAt(y)));
      return places.get(place);
    });
    const carried = new Stack(stack.x, stack.z, { ...stack, cover: read.cover, bricks });
    this.#stacks.set(stack, carried);
    return carried;
  }
}

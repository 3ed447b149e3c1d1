/** All bricks that hold smoke or lie beside it, joined to their neighbours. */
import type { Ground } from "../../ground/ground.js";
import type { Tiles } from "../water/tiles.js";
import { byPlace, keyOf, SIDES, SmokeBrick } from "./brick.js";
import { isByFlow, kindsOf } from "./flooding.js";
import { surveyBrick } from "./survey.js";

/** About 35 MB. Beyond it, smoke spreads no further. */
export const MAX_BRICKS = 4096;

export class SmokeGrid {
  readonly all = new Map<string, SmokeBrick>();
  /** In no order. */
  awake: SmokeBrick[] = [];
  /** The ground of the last look, which new bricks are read from. A grid without bricks keeps none alive. */
  ground: Ground | undefined;
  /** Bricks whose kinds may differ from that ground's. */
  readonly unseen = new Set<SmokeBrick>();
  /** Undefined in a world without water. */
  water: () => Tiles | undefined = () => undefined;
  /** Whether any water was awake at the last look. */
  isByFlow = false;
  /** Steps since the last whole second. */
  steps = 0;
  /** Told of each brick that may have changed, has come, or has gone. */
  onChange: (brick: SmokeBrick) => void = () => undefined;

  get(x: number, y: number, z: number): SmokeBrick | undefined {
    return this.all.get(keyOf(x, y, z));
  }

  /** A brick that is made is awake. None is made once there are `most`. */
  ensure(x: number, y: number, z: number, most = MAX_BRICKS): SmokeBrick | undefined {
    const known = this.get(x, y, z);
    if (known || this.all.size >= most || !this.ground) return known;
    const [place, water, survey] = [{ x, y, z }, this.water(), surveyBrick(this.ground, x, y, z)];
    const brick = new SmokeBrick(x, y, z, kindsOf(water, place, survey), survey);
    brick.isByFlow = isByFlow(water, place);
    this.put(brick);
    this.wake(brick);
    return brick;
  }

  ensureBeside({ x, y, z, neighbours }: SmokeBrick, side: number, most?: number): SmokeBrick | undefined {
    const offset = SIDES[side];
    return neighbours[side] ?? this.ensure(x + offset[0], y + offset[1], z + offset[2], most);
  }

  put(brick: SmokeBrick): void {
    this.all.set(brick.key, brick);
    SIDES.forEach(([dx, dy, dz], side) => {
      const other = (brick.neighbours[side] = this.get(brick.x + dx, brick.y + dy, brick.z + dz));
      if (other) other.neighbours[side ^ 1] = brick;
    });
    this.onChange(brick);
  }

  /** The caller takes it out of `awake`. */
  remove(brick: SmokeBrick): void {
    this.all.delete(brick.key);
    brick.isAwake = false;
    brick.neighbours.forEach((other, side) => other && (other.neighbours[side ^ 1] = undefined));
    this.onChange(brick);
  }

  /** Bricks that touch wake and sleep together, so that no smoke passes into one that sleeps. */
  wake(first: SmokeBrick): void {
    if (first.isAwake) return;
    const { awake } = this;
    first.isAwake = true;
    for (let at = awake.push(first) - 1; at < awake.length; at++) {
      this.onChange(awake[at]);
      for (const other of awake[at].neighbours) {
        if (!other || other.isAwake) continue;
        other.isAwake = true;
        awake.push(other);
      }
    }
  }

  /** For a brick whose smoke or ground has been changed from outside. */
  disturb(brick: SmokeBrick): void {
    brick.age = 0;
    brick.mayHaveSmoke = true;
    this.wake(brick);
    this.onChange(brick);
  }

  /** A copy of `awake`, in the one order. */
  listAwake(): SmokeBrick[] {
    return this.awake.sort(byPlace).slice();
  }
}

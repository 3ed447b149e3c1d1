/** Where the passages and chambers of a cave system run. */
import * as v from "valibot";
import { clamp, type Vec3 } from "../../base/geometry.js";
import { createSequence } from "../../base/hash.js";
import { angleOf, cosine, sine } from "../../base/portable.js";
import { fields, integerIn, name, numberIn, oneOf, volumeCoordinate } from "../../base/schema.js";

/** `descent` is per metre, `winding` in radians a step, and `hall` a chamber's width in passage radii. */
const STYLES = {
  cavern: { radius: 3.2, branches: 2, chambers: 4, descent: 0.16, winding: 0.45, hall: 9 },
  tunnel: { radius: 2.3, branches: 3, chambers: 1, descent: 0.08, winding: 0.3, hall: 6 },
  shaft: { radius: 2.4, branches: 2, chambers: 2, descent: 0.05, winding: 0.6, hall: 7 },
  maze: { radius: 1.9, branches: 0, chambers: 3, descent: 0.1, winding: 0.15, hall: 5 },
};

/** In radii: a step of a passage, the rock over its axis, and the distance between the passages of a maze. */
const STEP = 2;
const COVER = 2.6;
const MAZE_PITCH = 5;
/** Per metre. A character can walk it. */
const STEEPEST_RAMP = 0.45;
const MAX_MOUTH_STEPS = 40;
/** A shaft system drops in this many steps of every ten. */
const DROPPING_STEPS = 4;
const BRANCH_RADIUS = 0.8;

export const cavesSchema = fields({
  /** A system grown from the seed: a mouth, a main passage, branches and chambers. */
  op: v.literal("caves"),
  /** Where it opens, on the ground. */
  entrance: fields({ x: volumeCoordinate(), z: volumeCoordinate() }),
  /** The way in: 0 leads toward +z, and π/2 toward +x. Default: uphill. */
  heading: v.optional(numberIn(-100, 100)),
  /**
   * "cavern" is wide, with large halls. "tunnel" is narrow and nearly level. "shaft" has a pit, and drops between
   * galleries. "maze" is a square of passages with dead ends.
   */
  style: v.optional(oneOf(Object.keys(STYLES) as (keyof typeof STYLES)[]), "cavern"),
  /** Of the main passage; of a maze, of all its passages. */
  length: v.optional(numberIn(20, 2000), 160),
  /** Of its passages. It needs about three cells. Default: the style's. */
  radius: v.optional(numberIn(1, 16)),
  /** How many side passages it has. Default: the style's. */
  branches: v.optional(integerIn(0, 16)),
  /** How many halls it has. Default: the style's. */
  chambers: v.optional(integerIn(0, 16)),
  /** Tries in each chamber. Most have a stalagmite, and none stands in a passage's way. */
  stalactites: v.optional(integerIn(0, 64), 16),
  /** How far level ledges stand out of the walls, in radii. */
  ledges: v.optional(numberIn(0, 0.25), 0.1),
  /** Of the dripstones. Default: the material named "rock", or else the first. */
  material: v.optional(name()),
  /** Names the random stream. Without it the entrance does. */
  name: v.optional(name()),
});

export type Caves = v.InferOutput<typeof cavesSchema>;

/** One passage of a cave system. */
export interface CavePassage {
  /** Along its axis. The first lies on an earlier passage, or in the entrance. */
  readonly points: readonly Vec3[];
  /** Before noise and ledges move its walls. */
  readonly radius: number;
}

/** One hall of a cave system. */
export interface CaveChamber {
  /** Its middle. */
  readonly center: Vec3;
  /** Its full width, height and depth. */
  readonly size: Vec3;
}

/** What a `caves` volume has grown, say to put loot in. */
export interface CaveSystem {
  /** In the air of its mouth. */
  readonly entrance: Vec3;
  /** The main one first. */
  readonly passages: readonly CavePassage[];
  /** Its halls. */
  readonly chambers: readonly CaveChamber[];
}

class Digger {
  readonly #caves: Caves;
  readonly #style: (typeof STYLES)[Caves["style"]];
  readonly #radius: number;
  readonly #random: () => number;
  readonly #heightAt: (x: number, z: number) => number;

  constructor(caves: Caves, key: number, heightAt: (x: number, z: number) => number) {
    this.#caves = caves;
    this.#style = STYLES[caves.style];
    this.#radius = caves.radius ?? this.#style.radius;
    this.#random = createSequence(key);
    this.#heightAt = heightAt;
  }

  dig(): CaveSystem {
    const {
      entrance,
      style,
      length,
      branches = this.#style.branches,
      chambers = this.#style.chambers,
    } = this.#caves;
    const radius = this.#radius;
    const heading = this.#caves.heading ?? this.#uphill();
    const mouth = this.#digMouth(
      { ...entrance, y: this.#heightAt(entrance.x, entrance.z) + radius / 2 },
      heading,
    );
    const inside = mouth[mouth.length - 1];
    const steps = Math.max(Math.round(length / (STEP * radius)) - mouth.length, 2);
    const [main, ...sides] =
      style === "maze" ? this.#digMaze(inside, heading) : [this.#wander(inside, heading, steps)];

    for (let branch = 0; branch < branches; branch++) {
      const at = Math.floor(((branch + this.#random()) / branches) * (main.length - 1));
      const along = angleOf(main[at + 1].x - main[at].x, main[at + 1].z - main[at].z);
      sides.push(
        this.#wander(
          main[at],
          along + (branch & 1 ? 1.3 : -1.3),
          Math.ceil(steps * (0.2 + 0.2 * this.#random())),
        ),
      );
    }
    // Chambers lie at the ends of the longest passages, and the rest along the main one.
    const ends = [main, ...[...sides].sort((a, b) => b.length - a.length)]
      .map((points) => points[points.length - 1])
      .slice(0, chambers);
    const between = chambers - ends.length;
    for (let index = 1; index <= between; index++)
      ends.push(main[Math.round((index * (main.length - 1)) / (between + 1))]);
    return {
      entrance: mouth[0],
      passages: [
        { points: [...mouth, ...main.slice(1)], radius },
        ...sides.map((points) => ({ points, radius: style === "maze" ? radius : BRANCH_RADIUS * radius })),
      ],
      chambers: ends.map((point) => this.#hollow(point)),
    };
  }

  #uphill(): number {
    const { x, z } = this.#caves.entrance;
    const reach = 4 * this.#radius;
    return angleOf(
      this.#heightAt(x + reach, z) - this.#heightAt(x - reach, z),
      this.#heightAt(x, z + reach) - this.#heightAt(x, z - reach),
    );
  }

  /** The lowest ground within about that reach. */
  #groundOver(x: number, z: number, reach: number): number {
    let lowest = Infinity;
    for (const dz of [-reach, 0, reach])
      for (const dx of [-reach, 0, reach]) lowest = Math.min(lowest, this.#heightAt(x + dx, z + dz));
    return lowest;
  }

  /** The highest that an axis may lie. */
  #roofAt(x: number, z: number): number {
    return this.#groundOver(x, z, 1.5 * this.#radius) - COVER * this.#radius;
  }

  #stepFrom({ x, z }: Vec3, heading: number, length = STEP * this.#radius): { x: number; z: number } {
    return { x: x + length * sine(heading), z: z + length * cosine(heading) };
  }

  /** A ramp, or a shaft, down to where there is rock overhead. Ground that falls away faster than a ramp gets a shaft too. */
  #digMouth(first: Vec3, heading: number): Vec3[] {
    const step = STEP * this.#radius;
    const points = [first];
    for (
      let last = first;
      this.#caves.style !== "shaft" && points.length < MAX_MOUTH_STEPS;
      points.push(last)
    ) {
      if (last.y <= this.#roofAt(last.x, last.z)) return points;
      const { x, z } = this.#stepFrom(last, heading);
      last = { x, y: clamp(this.#roofAt(x, z), last.y - STEEPEST_RAMP * step, last.y), z };
    }
    const last = points[points.length - 1];
    return [...points, { ...last, y: Math.min(last.y, this.#roofAt(last.x, last.z)) - 2 * step }];
  }

  /** It turns toward the hill rather than dive under a slope. */
  #wander(first: Vec3, firstHeading: number, steps: number): Vec3[] {
    const { descent, winding } = this.#style;
    const step = STEP * this.#radius;
    const points = [first];
    for (let [heading, turn] = [firstHeading, 0]; points.length <= steps;) {
      const last = points[points.length - 1];
      const isDrop = this.#caves.style === "shaft" && points.length % 10 >= 10 - DROPPING_STEPS;
      turn = 0.5 * turn + winding * (2 * this.#random() - 1);
      const wanted = last.y - step * (isDrop ? 1 : descent * (2.5 * this.#random() - 0.25));
      const ways = [turn, turn - 0.6, turn + 0.6, turn - 1.2, turn + 1.2].map((by) => {
        const { x, z } = this.#stepFrom(last, heading + by, isDrop ? step / 8 : step);
        return { by, point: { x, y: Math.min(wanted, this.#roofAt(x, z)), z } };
      });
      const isGentle = ({ point }: (typeof ways)[number]): boolean =>
        point.y >= Math.min(wanted, last.y - STEEPEST_RAMP * step);
      const way =
        ways.find(isGentle) ?? ways.reduce((best, other) => (other.point.y > best.point.y ? other : best));
      heading += way.by;
      points.push(way.point);
    }
    return points;
  }

  /** A depth-first walk over a square of crossings. Each time that it has to go back, a new passage begins. */
  #digMaze(first: Vec3, heading: number): Vec3[][] {
    const pitch = MAZE_PITCH * this.#radius;
    const side = Math.max(Math.round(Math.sqrt(this.#caves.length / pitch)), 2);
    const middle = side >> 1;
    const crossings = Array.from({ length: side * side }, (_, cell) => {
      const [ahead, aside] = [Math.floor(cell / side) + 1, (cell % side) - middle].map(
        (count) => (count + 0.25 * (this.#random() - 0.5)) * pitch,
      );
      const { x, z } = this.#stepFrom(
        { ...first, ...this.#stepFrom(first, heading, ahead) },
        heading + Math.PI / 2,
        aside,
      );
      return {
        x,
        y: Math.min(
          first.y - this.#style.descent * ahead,
          this.#groundOver(x, z, pitch / 2) - COVER * this.#radius,
        ),
        z,
      };
    });
    const passages = [[first, crossings[middle]]];
    const visited = new Set([middle]);
    for (const trail = [middle]; trail.length > 0;) {
      const cell = trail[trail.length - 1];
      const beside = [
        cell - side,
        cell + side,
        cell % side > 0 ? cell - 1 : -1,
        cell % side < side - 1 ? cell + 1 : -1,
      ];
      const open = beside.filter((next) => next >= 0 && next < crossings.length && !visited.has(next));
      if (open.length === 0) {
        trail.pop();
        continue;
      }
      const next = open[Math.floor(this.#random() * open.length)];
      if (passages[passages.length - 1].at(-1) !== crossings[cell]) passages.push([crossings[cell]]);
      passages[passages.length - 1].push(crossings[next]);
      visited.add(next);
      trail.push(next);
    }
    return passages;
  }

  /** Its floor is the passage's. It is made smaller until it has a roof. */
  #hollow({ x, y, z }: Vec3): CaveChamber {
    const radius = this.#radius;
    const floor = y - radius;
    const [wide, deep, tall] = [1, 1, 0.5].map(
      (share) => share * this.#style.hall * radius * (0.75 + 0.5 * this.#random()),
    );
    for (let share = 1; ; share *= 0.85) {
      const room = this.#groundOver(x, z, (share * Math.max(wide, deep)) / 2) - 1.5 * radius - floor;
      if (room < 2.6 * radius && share > 0.4) continue;
      const height = Math.max(Math.min(tall, room), 2 * radius);
      return {
        center: { x, y: floor + height / 2, z },
        size: { x: share * wide, y: height, z: share * deep },
      };
    }
  }
}

/** `heightAt` gives the generated ground. */
export function layOutCaves(
  caves: Caves,
  key: number,
  heightAt: (x: number, z: number) => number,
): CaveSystem {
  return new Digger(caves, key, heightAt).dig();
}

import * as v from "valibot";
import { checkNumber } from "../../base/arguments.js";
import { along, clamp, dot, lengthOf, type Vec3 } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import { coordinate, fields, numberIn, parseArgument, vector } from "../../base/schema.js";
import { scaled, unitOrZero, ZERO } from "../deform/placement.js";
import { direction, MAX_LENGTH } from "../deform/tools.js";
import type { Deformation, Workbench } from "../deform/workbench.js";
import { fade, Gesture, readTarget, type Deformable, type Target } from "./target.js";

const STEPS_PER_RADIUS = 16;
/** A point that is still under the contact after this many steps goes along with it. */
const MOST_STEPS = 1024;

/** Something that presses on a mesh as it slides, in the world's space. */
export interface Slide {
  /** Where it touches now. */
  readonly point: Vec3;
  /** Out of the surface, of any length. */
  readonly normal: Vec3;
  /** Relative to the mesh. Only the part along the surface counts. Default: none. */
  readonly velocity?: Vec3;
  /** Half the groove's width. */
  readonly radius: number;
  /** Of the groove, below the surface as the contact found it. Default: a fifth of the radius. */
  readonly depth?: number;
  /** The share of the velocity that the surface under its middle takes on, from 0 to 1. Default 0.2. */
  readonly drag?: number;
  /** From 0.5 to 16. The higher, the more of the effect lies near the middle. Default 3, as a blow's bowl has. */
  readonly falloff?: number;
  /** The share that stays, from 0 to 1. The rest springs back behind the contact. Default: the mesh's. */
  readonly plasticity?: number;
}

function slideSchema() {
  return fields({
    point: vector(coordinate()),
    normal: direction(),
    velocity: v.optional(vector(numberIn(-MAX_LENGTH, MAX_LENGTH)), ZERO),
    radius: numberIn(1e-6, MAX_LENGTH),
    depth: v.optional(numberIn(0, MAX_LENGTH)),
    drag: v.optional(numberIn(0, 1), 0.2),
    falloff: v.optional(numberIn(0.5, 16), 3),
    plasticity: v.optional(numberIn(0, 1)),
  });
}

let schema: ReturnType<typeof slideSchema> | undefined;
type Checked = v.InferOutput<ReturnType<typeof slideSchema>>;

/**
 * How far a point is dragged while the contact goes `travel`, in radii. It starts `ahead` of the contact and to one side of its track.
 * The point moves as in a flow, so none overtakes another.
 */
function dragged(ahead: number, asideSquared: number, travel: number, drag: number, falloff: number): number {
  const half = Math.sqrt(1 - asideSquared);
  const speedAt = (place: number): number => drag * fade(place * place + asideSquared, falloff);
  let place = Math.min(ahead, half);
  let left = travel - (ahead - place);
  let moved = 0;
  for (let count = 1; left > 0 && place > -half; count++) {
    if (count === MOST_STEPS) return moved + left * speedAt(place);
    const step = Math.min(left, 1 / STEPS_PER_RADIUS);
    const shift = step * speedAt(place + (step / 2) * (speedAt(place) - 1));
    moved += shift;
    place += shift - step;
    left -= step;
  }
  return moved;
}

/** Scrapes a groove into a mesh, as a car does along a barrier. All from the first `slide` to `end` is one undo step. */
export class SlidingContact {
  readonly #target: Target;
  /** How deep this contact has pressed each point for good. */
  readonly #depths = new Map<number, number>();
  #gesture: Gesture | undefined;

  constructor(target: Deformable) {
    this.#target = readTarget(target);
  }

  /** Presses all the way that the contact has come in the last `seconds`, so the groove is the same at any frame rate. Null if nothing moved. */
  slide(contact: Slide, seconds: number): Deformation | null {
    const checked = parseArgument("contact", (schema ??= slideSchema()), contact);
    checkNumber("seconds", seconds, 0, 1000);
    return this.#target.work((bench) => this.#press(bench, checked, seconds));
  }

  /** The contact has lifted. The next `slide` starts a new undo step, and digs deeper where it crosses this groove. */
  end(): void {
    this.#gesture = undefined;
    this.#depths.clear();
  }

  #press(bench: Workbench, contact: Checked, seconds: number): Deformation | null {
    if (this.#gesture?.isBroken) this.end();
    const { surface, placement } = bench;
    const { normal, velocity, radius, drag, falloff } = contact;
    const { depth = radius / 5, plasticity = bench.plasticity } = contact;
    const sweep = scaled(along(velocity, normal, -dot(velocity, normal)), seconds);
    const [heading, travel] = [unitOrZero(sweep), lengthOf(sweep.x, sweep.y, sweep.z) / radius];
    // Both faces of a plate move together, and behind it the push fades too slowly for any point to overtake another.
    const thickness = bench.thickness ?? radius / 2;
    const fading = Math.max(radius / 2, 2 * depth);
    const room = Math.max(thickness, radius) + depth + fading;
    const reach = lengthOf(radius * (1 + travel / 2), room, 0);

    const moves = [];
    for (const { point, way } of surface.near(along(contact.point, sweep, -0.5), reach, placement)) {
      const [behind, onward] = [-dot(way, normal), dot(way, heading)];
      const asideSquared = Math.max(dot(way, way) - behind * behind - onward * onward, 0) / (radius * radius);
      if (asideSquared >= 1) continue;
      const pressed = this.#depths.get(point) ?? 0;
      const sprung = Math.max(-dot(placement.vectorToWorld(bench.springing.get(point) ?? ZERO), normal), 0);
      const found = behind - pressed - sprung;
      const share = smoothStep(
        clamp(1 - Math.max(found - thickness, -found - radius - depth) / fading, 0, 1),
      );
      const ahead = onward / radius + travel / 2;
      const moved = dragged(ahead, asideSquared, travel, drag * share, falloff);
      const nearest = Math.max(ahead + moved - travel, -ahead, 0);
      const wanted = depth * share * fade(nearest * nearest + asideSquared, falloff);
      const deeper = Math.max(wanted * plasticity - pressed, 0);
      const held = Math.max(wanted * (1 - plasticity) - sprung, 0);
      if (moved > 0 || deeper + held > 1e-6 * radius) moves.push({ point, moved, deeper, held, pressed });
    }
    if (moves.length === 0) return null;

    const points = moves.map(({ point }) => point);
    (this.#gesture ??= new Gesture(bench)).remember(points);
    for (const { point, moved, deeper, held, pressed } of moves) {
      const shift = (inward: number, onward: number): Vec3 =>
        placement.vectorToMesh(along(scaled(normal, -inward), heading, onward * radius));
      bench.displace(point, shift(deeper + held, moved), shift(deeper, moved * plasticity));
      this.#depths.set(point, pressed + deeper);
    }
    return bench.show("slide", points, radius);
  }
}

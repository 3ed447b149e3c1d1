import type * as v from "valibot";
import { checkInteger, checkNumber, checkOptions, type KeysOf } from "../../base/arguments.js";
import { along, between, clamp, type Vec3 } from "../../base/geometry.js";
import { parseArgument } from "../../base/schema.js";
import { movedPoints, readDents, writeDents, type Dents } from "./dents.js";
import { checkMesh, extentOf, gather, type MeshArrays, type MeshArraysInput } from "./mesh-arrays.js";
import { Placement, scaled, setVector, vectorAt, ZERO } from "./placement.js";
import { bisect, checkMaxEdge, coarsen, type Bisections, type SubdividedMesh } from "./subdivide.js";
import { Surface } from "./surface.js";
import {
  applyBrush,
  brushSchema,
  impactSchema,
  MAX_LENGTH,
  press,
  type DeformBrush,
  type DeformImpact,
  type Shift,
  type Workpiece,
} from "./tools.js";

/** What it takes to push in a cubic metre at a hardness of 1. */
const JOULES_PER_CUBIC_METRE = 400_000;
/** A point that has less than this left to spring back is at rest. */
const AT_REST = 1e-4;
/** A collider leaves out bends below this share of the mesh's diagonal, if they are also below this many metres. */
const COLLIDER_TOLERANCE = { share: 1e-3, most: 0.01 };

/** How a mesh gives way. */
export interface DeformerOptions {
  /** The share of a blow's dent that stays, from 0 to 1. The rest springs back. Default 1. */
  plasticity?: number;
  /** A dent's volume is its energy over 400 kJ/m³ times this. Default 1. */
  hardness?: number;
  /** No vertex gets further than this from its place at rest. Default: a tenth of the mesh's diagonal. */
  maxDisplacement?: number;
  /** How fast it springs back: all but 1/e of the way in `1 / recovery` seconds. Default 8. */
  recovery?: number;
  /** Faces up to this far behind the struck one move with it. Default: half the dent's radius. */
  thickness?: number;
  /** Subdivides the mesh first, until no edge is longer, to within 0.1%. */
  maxEdge?: number;
  /** How many undo steps are kept. Default 64. */
  undoLimit?: number;
  /** From the mesh's space to the world: 16 numbers, the translation at 12 to 14. */
  transform?: ArrayLike<number>;
}

const OPTION_KEYS: KeysOf<DeformerOptions> = {
  plasticity: true,
  hardness: true,
  maxDisplacement: true,
  recovery: true,
  thickness: true,
  maxEdge: true,
  undoLimit: true,
  transform: true,
};

/** What one change has done to a mesh. */
export interface Deformation {
  /** The call or the brush that made it; "recovery" is springing back, and "load" is `setDents`. */
  readonly cause: "impact" | DeformBrush["op"] | "recovery" | "undo" | "redo" | "restore" | "load";
  /** Every vertex whose position or normal may have changed, in rising order. */
  readonly vertices: Uint32Array;
  /** The furthest that any of them moved. */
  readonly depth: number;
  /** Of the dent or the brush; otherwise 0. */
  readonly radius: number;
}

/** The lasting offsets that some points had on the other side of a change. */
interface Step {
  readonly points: readonly number[];
  readonly offsets: Float32Array;
}

let impacts: v.GenericSchema<DeformImpact> | undefined;
let brushes: v.GenericSchema<DeformBrush> | undefined;

/** Dents a triangle mesh. Each change returns what it touched, or null if it found no vertex to move. */
export class Deformer {
  /** Its own copy, subdivided if asked. `positions`, `normals` and `tangents` change in place. */
  readonly mesh: MeshArrays & Partial<SubdividedMesh>;
  /** As in the options, with the default worked out. */
  readonly maxDisplacement: number;
  readonly #settings: Required<Pick<DeformerOptions, "plasticity" | "hardness" | "recovery" | "undoLimit">>;
  readonly #thickness: number | undefined;
  readonly #surface: Surface;
  readonly #bisections: Bisections | undefined;
  readonly #colliderTolerance: number;
  /** A narrower dent would fall between the vertices, and a wider one would carry the whole mesh along. */
  readonly #radii: { readonly min: number; readonly max: number };
  /** A point lies at its origin plus these three offsets, which are in the mesh's space. */
  readonly #baked: Float32Array;
  readonly #lasting: Float32Array;
  readonly #springing = new Map<number, Vec3>();
  readonly #undone: Step[] = [];
  readonly #done: Step[] = [];
  #placement: Placement;

  constructor(mesh: MeshArraysInput, options: DeformerOptions = {}) {
    const { maxDisplacement, thickness, maxEdge, transform } = checkOptions(options, OPTION_KEYS);
    const { plasticity = 1, hardness = 1, recovery = 8, undoLimit = 64 } = options;
    this.#settings = {
      plasticity: checkNumber("options.plasticity", plasticity, 0, 1),
      hardness: checkNumber("options.hardness", hardness, 1e-9, 1e9),
      recovery: checkNumber("options.recovery", recovery, 1e-3, 1e6),
      undoLimit: checkInteger("options.undoLimit", undoLimit, 0),
    };
    if (thickness !== undefined) this.#thickness = checkNumber("options.thickness", thickness, 0, MAX_LENGTH);
    if (maxDisplacement !== undefined) checkNumber("options.maxDisplacement", maxDisplacement, 0, Infinity);
    const placement = (this.#placement = new Placement("options.transform", transform));

    this.mesh = checkMesh(mesh);
    if (maxEdge !== undefined) {
      ({ mesh: this.mesh, bisections: this.#bisections } = bisect(
        this.mesh,
        checkMaxEdge(maxEdge),
        placement.unturned(),
      ));
    }
    const { positions, indices } = this.mesh;
    const diagonal = placement.metres(vectorAt(extentOf(positions).size, 0));
    let edges = 0;
    for (let at = 0; at < indices.length; at += 3) {
      edges += placement.metres(
        between(vectorAt(positions, indices[at]), vectorAt(positions, indices[at + 1])),
      );
    }
    const max = Math.max(diagonal / 4, 1e-6);
    this.#radii = { min: clamp((2 * edges) / (indices.length / 3), 1e-6, max), max };
    this.maxDisplacement = maxDisplacement ?? diagonal / 10;
    this.#colliderTolerance = Math.min(COLLIDER_TOLERANCE.share * diagonal, COLLIDER_TOLERANCE.most);
    this.#surface = new Surface(this.mesh);
    this.#baked = new Float32Array(this.#surface.origins.length);
    this.#lasting = this.#baked.slice();
  }

  /** From the mesh's space to the world: 16 numbers, the translation at 12 to 14. */
  get transform(): ArrayLike<number> {
    return this.#placement.matrix;
  }

  set transform(matrix: ArrayLike<number>) {
    this.#placement = new Placement("transform", matrix);
  }

  /** Whether nothing is springing back. */
  get isSettled(): boolean {
    return this.#springing.size === 0;
  }

  /** Whether the shape is other than the one that it was given. */
  get isDented(): boolean {
    return !this.isSettled || movedPoints(this.#lasting, this.#baked).length > 0;
  }

  /** Whether `undo` has a step to take back. */
  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  /** Whether `redo` has a step to make again. */
  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Presses in a round bowl whose volume suits the energy. */
  impact(impact: DeformImpact): Deformation | null {
    const {
      point,
      direction,
      energy,
      radius: given,
    } = parseArgument("impact", (impacts ??= impactSchema()), impact);
    const { hardness, plasticity } = this.#settings;
    const volume = energy / (hardness * JOULES_PER_CUBIC_METRE);
    const radius = given ?? clamp(Math.cbrt((12 * volume) / Math.PI), this.#radii.min, this.#radii.max);
    const depth = Math.min((4 * volume) / (Math.PI * radius * radius), radius, this.maxDisplacement);
    const shifts = press(this.#workpiece(radius), { center: point, axis: direction, radius, depth });
    return this.#shift("impact", shifts, plasticity, radius);
  }

  /** What a brush does stays, whatever the plasticity and the hardness. */
  brush(brush: DeformBrush): Deformation | null {
    const checked = parseArgument("brush", (brushes ??= brushSchema()), brush);
    return this.#shift(checked.op, applyBrush(this.#workpiece(0), checked), 1, checked.radius);
  }

  /** Lets dents spring back. The result does not depend on how the time is cut into steps. */
  update(seconds: number): Deformation | null {
    const left = Math.exp(-this.#settings.recovery * checkNumber("seconds", seconds, 0, Infinity));
    if (left === 1 || this.isSettled) return null;
    const points = [...this.#springing.keys()];
    for (const [point, offset] of this.#springing) this.#setSpring(point, scaled(offset, left));
    return this.#show("recovery", points);
  }

  /** Takes back the last blow, brush or restore. */
  undo(): Deformation | null {
    return this.#travel("undo", this.#done, this.#undone);
  }

  /** Makes the step that was last undone again. */
  redo(): Deformation | null {
    return this.#travel("redo", this.#undone, this.#done);
  }

  /** Back to the rest shape, as one step that can be undone. */
  restore(): Deformation | null {
    const dented = movedPoints(this.#lasting);
    const points = new Set([...dented, ...this.#springing.keys()]);
    this.#remember(dented);
    this.#lasting.fill(0);
    this.#springing.clear();
    return this.#show("restore", [...points]);
  }

  /** Makes the present shape the rest shape, from which the limit is measured, and forgets the undo steps. */
  bake(): void {
    for (let point = 0; point < this.#surface.pointCount; point++) {
      setVector(this.#baked, point, this.#offsetOf(point));
    }
    this.#lasting.fill(0);
    this.#forget();
  }

  /** The lasting dents, as JSON for a save. */
  getDents(): Dents {
    return writeDents(this.#surface, { lasting: this.#lasting, baked: this.#baked });
  }

  /** Replaces all dents, and forgets the undo steps. Dents that are refused change nothing. */
  setDents(dents: Dents): Deformation | null {
    const { lasting, baked } = readDents(this.#surface, dents);
    const moved = movedPoints(lasting, baked, this.#lasting, this.#baked);
    const points = new Set([...moved, ...this.#springing.keys()]);
    this.#baked.set(baked);
    for (const point of moved) setVector(this.#lasting, point, this.#limit(vectorAt(lasting, point)));
    this.#forget();
    return this.#show("load", [...points]);
  }

  /** The present shape for a physics engine: welded, and subdivided only where dents need it. */
  collisionMesh(): Pick<MeshArrays, "positions" | "indices"> {
    const { pointOf, pointCount } = this.#surface;
    const { positions, indices } = this.mesh;
    const corners = this.#bisections
      ? coarsen(this.#bisections, { positions, pointOf }, this.#placement, this.#colliderTolerance)
      : indices;
    const numbers = new Int32Array(pointCount).fill(-1);
    const used: number[] = [];
    const welded = Uint32Array.from(corners).map((vertex) => {
      if (numbers[pointOf[vertex]] < 0) numbers[pointOf[vertex]] = used.push(vertex) - 1;
      return numbers[pointOf[vertex]];
    });
    return { positions: gather(positions, 3, used), indices: welded };
  }

  #workpiece(radius: number): Workpiece {
    const slack = Math.min(this.maxDisplacement, 2 * radius);
    return { surface: this.#surface, placement: this.#placement, thickness: this.#thickness, slack };
  }

  #offsetOf(point: number): Vec3 {
    const settled = along(vectorAt(this.#baked, point), vectorAt(this.#lasting, point), 1);
    return along(settled, this.#springing.get(point) ?? ZERO, 1);
  }

  #limit(offset: Vec3): Vec3 {
    const metres = this.#placement.metres(offset);
    return metres > this.maxDisplacement ? scaled(offset, this.maxDisplacement / metres) : offset;
  }

  #setSpring(point: number, offset: Vec3): void {
    if (this.#placement.metres(offset) < AT_REST) this.#springing.delete(point);
    else this.#springing.set(point, offset);
  }

  /** Both the shape now and the one that it settles to are within the limit, and so is every shape between them. */
  #shift(
    cause: Deformation["cause"],
    all: readonly Shift[],
    plasticity: number,
    radius: number,
  ): Deformation | null {
    const shifts = all.filter(({ by }) => by.x !== 0 || by.y !== 0 || by.z !== 0);
    const points = shifts.map(({ point }) => point);
    this.#remember(points);
    for (const { point, by } of shifts) {
      const shift = this.#placement.vectorToMesh(by);
      const before = vectorAt(this.#lasting, point);
      const now = this.#limit(along(along(before, this.#springing.get(point) ?? ZERO, 1), shift, 1));
      const lasting = this.#limit(along(before, shift, plasticity));
      setVector(this.#lasting, point, lasting);
      this.#setSpring(point, between(lasting, now));
    }
    return this.#show(cause, points, radius);
  }

  #remember(points: readonly number[]): void {
    if (points.length === 0) return;
    this.#undone.length = 0;
    this.#done.push({ points, offsets: gather(this.#lasting, 3, points) });
    if (this.#done.length > this.#settings.undoLimit) this.#done.shift();
  }

  #forget(): void {
    this.#springing.clear();
    this.#done.length = this.#undone.length = 0;
  }

  #travel(cause: "undo" | "redo", from: Step[], to: Step[]): Deformation | null {
    const step = from.pop();
    if (!step) return null;
    const { points, offsets } = step;
    to.push({ points, offsets: gather(this.#lasting, 3, points) });
    points.forEach((point, at) => {
      setVector(this.#lasting, point, vectorAt(offsets, at));
      this.#springing.delete(point);
    });
    return this.#show(cause, points);
  }

  #show(cause: Deformation["cause"], points: readonly number[], radius = 0): Deformation | null {
    if (points.length === 0) return null;
    const surface = this.#surface;
    const before = points.map((point) => surface.positionOf(point));
    const vertices = surface.move(points, (point) => this.#offsetOf(point));
    const depth = points.reduce(
      (most, point, at) =>
        Math.max(most, this.#placement.metres(between(before[at], surface.positionOf(point)))),
      0,
    );
    return { cause, vertices, depth, radius };
  }
}

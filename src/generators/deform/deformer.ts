import type * as v from "valibot";
import { checkInteger, checkNumber, checkOptions, type KeysOf } from "../../base/arguments.js";
import { between, clamp } from "../../base/geometry.js";
import { parseArgument } from "../../base/schema.js";
import { movedPoints, readDents, writeDents, type Dents } from "./dents.js";
import { checkMesh, extentOf, gather, type MeshArrays, type MeshArraysInput } from "./mesh-arrays.js";
import { Placement, scaled, setVector, vectorAt } from "./placement.js";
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
  type Workpiece,
} from "./tools.js";
import { Workbench, type Deformation } from "./workbench.js";

/** What it takes to push in a cubic metre at a hardness of 1. */
const JOULES_PER_CUBIC_METRE = 400_000;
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

let impacts: v.GenericSchema<DeformImpact> | undefined;
let brushes: v.GenericSchema<DeformBrush> | undefined;

/** Dents a triangle mesh. Each change returns what it touched, or null if it found no vertex to move. */
export class Deformer {
  /** Its own copy, subdivided if asked. `positions`, `normals` and `tangents` change in place. */
  readonly mesh: MeshArrays & Partial<SubdividedMesh>;
  /** As in the options, with the default worked out. */
  readonly maxDisplacement: number;
  readonly #settings: Required<Pick<DeformerOptions, "hardness" | "recovery">>;
  readonly #bench: Workbench;
  readonly #bisections: Bisections | undefined;
  readonly #colliderTolerance: number;
  /** A narrower dent would fall between the vertices, and a wider one would carry the whole mesh along. */
  readonly #radii: { readonly min: number; readonly max: number };

  constructor(mesh: MeshArraysInput, options: DeformerOptions = {}) {
    const { maxDisplacement, thickness, maxEdge, transform } = checkOptions(options, OPTION_KEYS);
    const { plasticity = 1, hardness = 1, recovery = 8, undoLimit = 64 } = options;
    checkNumber("options.plasticity", plasticity, 0, 1);
    this.#settings = {
      hardness: checkNumber("options.hardness", hardness, 1e-9, 1e9),
      recovery: checkNumber("options.recovery", recovery, 1e-3, 1e6),
    };
    checkInteger("options.undoLimit", undoLimit, 0);
    if (thickness !== undefined) checkNumber("options.thickness", thickness, 0, MAX_LENGTH);
    if (maxDisplacement !== undefined) checkNumber("options.maxDisplacement", maxDisplacement, 0, Infinity);
    const placement = new Placement("options.transform", transform);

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
    const parts = { placement, plasticity, thickness, maxDisplacement: this.maxDisplacement };
    this.#bench = new Workbench({ ...parts, surface: new Surface(this.mesh) }, undoLimit);
  }

  /** From the mesh's space to the world: 16 numbers, the translation at 12 to 14. */
  get transform(): ArrayLike<number> {
    return this.#bench.placement.matrix;
  }

  set transform(matrix: ArrayLike<number>) {
    this.#bench.placement = new Placement("transform", matrix);
  }

  /** Whether nothing is springing back or wobbling. */
  get isSettled(): boolean {
    return this.#bench.springing.size === 0 && !this.#bench.motion?.points.length;
  }

  /** Whether the shape is other than the one that it was given. */
  get isDented(): boolean {
    return !this.isSettled || movedPoints(this.#bench.lasting, this.#bench.baked).length > 0;
  }

  /** Whether `undo` has a step to take back. */
  get canUndo(): boolean {
    return this.#bench.done.length > 0;
  }

  /** Whether `redo` has a step to make again. */
  get canRedo(): boolean {
    return this.#bench.undone.length > 0;
  }

  /** Presses in a round bowl whose volume suits the energy. */
  impact(impact: DeformImpact): Deformation | null {
    const {
      point,
      direction,
      energy,
      radius: given,
    } = parseArgument("impact", (impacts ??= impactSchema()), impact);
    const volume = energy / (this.#settings.hardness * JOULES_PER_CUBIC_METRE);
    const radius = given ?? clamp(Math.cbrt((12 * volume) / Math.PI), this.#radii.min, this.#radii.max);
    const depth = Math.min((4 * volume) / (Math.PI * radius * radius), radius, this.maxDisplacement);
    const shifts = press(this.#workpiece(radius), { center: point, axis: direction, radius, depth });
    return this.#bench.shift("impact", shifts, this.#bench.plasticity, radius);
  }

  /** What a brush does stays, whatever the plasticity and the hardness. */
  brush(brush: DeformBrush): Deformation | null {
    const checked = parseArgument("brush", (brushes ??= brushSchema()), brush);
    return this.#bench.shift(checked.op, applyBrush(this.#workpiece(0), checked), 1, checked.radius);
  }

  /** Lets dents spring back, and a `Jelly` wobble. The result does not depend on how the time is cut into steps. */
  update(seconds: number): Deformation | null {
    const left = Math.exp(-this.#settings.recovery * checkNumber("seconds", seconds, 0, Infinity));
    if (seconds === 0 || this.isSettled) return null;
    const bench = this.#bench;
    const points = bench.movingPoints;
    for (const [point, offset] of bench.springing) bench.setSpring(point, scaled(offset, left));
    bench.motion?.advance(seconds);
    return bench.show("recovery", points);
  }

  /** Takes back the last blow, brush, restore or step of a sculpting tool. */
  undo(): Deformation | null {
    const bench = this.#bench;
    return bench.travel("undo", bench.done, bench.undone);
  }

  /** Makes the step that was last undone again. */
  redo(): Deformation | null {
    const bench = this.#bench;
    return bench.travel("redo", bench.undone, bench.done);
  }

  /** Back to the rest shape, as one step that can be undone. */
  restore(): Deformation | null {
    const bench = this.#bench;
    const dented = movedPoints(bench.lasting);
    const points = [...dented, ...bench.movingPoints];
    if (dented.length > 0 || bench.motion?.points.length) bench.remember(dented);
    bench.lasting.fill(0);
    bench.halt();
    return bench.show("restore", points);
  }

  /** Makes the present shape the rest shape, from which the limit is measured, and forgets the undo steps. */
  bake(): void {
    const bench = this.#bench;
    for (let point = 0; point < bench.surface.pointCount; point++) {
      setVector(bench.baked, point, bench.offsetOf(point));
    }
    bench.lasting.fill(0);
    this.#forget();
  }

  /** The lasting dents, as JSON for a save. */
  getDents(): Dents {
    return writeDents(this.#bench.surface, this.#bench);
  }

  /** Replaces all dents, and forgets the undo steps. Dents that are refused change nothing. */
  setDents(dents: Dents): Deformation | null {
    const bench = this.#bench;
    const { lasting, baked } = readDents(bench.surface, dents);
    const moved = movedPoints(lasting, baked, bench.lasting, bench.baked);
    const points = [...moved, ...bench.movingPoints];
    bench.baked.set(baked);
    for (const point of moved) setVector(bench.lasting, point, bench.limit(vectorAt(lasting, point)));
    this.#forget();
    return bench.show("load", points);
  }

  /** The present shape for a physics engine: welded, and subdivided only where dents need it. */
  collisionMesh(): Pick<MeshArrays, "positions" | "indices"> {
    const { pointOf, pointCount } = this.#bench.surface;
    const { positions, indices } = this.mesh;
    const corners = this.#bisections
      ? coarsen(this.#bisections, { positions, pointOf }, this.#bench.placement, this.#colliderTolerance)
      : indices;
    const numbers = new Int32Array(pointCount).fill(-1);
    const used: number[] = [];
    const welded = Uint32Array.from(corners).map((vertex) => {
      if (numbers[pointOf[vertex]] < 0) numbers[pointOf[vertex]] = used.push(vertex) - 1;
      return numbers[pointOf[vertex]];
    });
    return { positions: gather(positions, 3, used), indices: welded };
  }

  /** @internal For the sculpting tools, which are classes of their own so that a bundler can leave them out. */
  work(action: (bench: Workbench) => Deformation | null): Deformation | null {
    return action(this.#bench);
  }

  #workpiece(radius: number): Workpiece {
    const { surface, placement, thickness } = this.#bench;
    return { surface, placement, thickness, slack: Math.min(this.maxDisplacement, 2 * radius) };
  }

  #forget(): void {
    const bench = this.#bench;
    bench.halt();
    bench.done.length = bench.undone.length = 0;
  }
}

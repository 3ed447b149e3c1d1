import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import * as v from "valibot";
import { checkNumber, invalidArgument } from "../../src/base/arguments.js";
import { fields, parseArgument } from "../../src/base/schema.js";
import type { Spline } from "../../src/base/splines/spline.js";
import { PlacedStructure } from "../../src/features/structures/placed-structure.js";
import { StructureLayers } from "../../src/features/structures/section-layers.js";
import { floorsOf } from "../../src/features/structures/soundings.js";
import {
  structureEntries,
  type StructureDefinition,
  type StructureType,
} from "../../src/generators/structures/definition.js";
import { MAX_VIEW_DISTANCE } from "../../src/streaming/source.js";
import { editorOf, groundOf } from "../../src/world/world.js";
import { checkStream, disposeWith, partsOfStream, type WorldStream } from "../world-stream.js";
import { owners } from "./babylon-structures.js";
import { meshesOf } from "./section-meshes.js";

/** The options of a `Structure`. */
export interface StructureOptions extends Omit<StructureDefinition, "id" | "clearance"> {
  /**
   * Takes the place of the generated look, and stays the caller's to dispose. On timber and stone, `u` and `v` are
   * metres.
   */
  readonly material?: Material;
}

const byPlaced = /* @__PURE__ */ new WeakMap<PlacedStructure, Structure>();
const byStream = /* @__PURE__ */ new WeakMap<WorldStream, Set<Structure>>();
let made = 0;

function checkOptions(options: StructureOptions): StructureOptions {
  const checkedApart = v.optional(v.unknown());
  const shared = Object.entries(structureEntries).filter(([key]) => key !== "id" && key !== "clearance");
  parseArgument(
    "options",
    fields({ ...Object.fromEntries(shared), path: checkedApart, material: checkedApart }),
    options,
  );
  const { material } = options;
  if (material !== undefined && typeof material?.needAlphaTesting !== "function")
    throw invalidArgument("options.material", "a Babylon Material", material);
  return options;
}

function structuresOf(stream: WorldStream): Set<Structure> {
  let structures = byStream.get(stream);
  if (!structures) {
    byStream.set(stream, (structures = new Set()));
    disposeWith(stream, () => structuresOf(stream).forEach((structure) => structure.dispose()));
  }
  return structures;
}

/**
 * A fence, a wall, a bridge or the like that belongs to one stream, and not to its world. Its sections are drawn and solid
 * where the stream needs them.
 */
export class Structure {
  /** As it was given. */
  readonly type: StructureType;
  /** As it was given, as a spline. */
  readonly path: Spline;
  readonly #stream: WorldStream;
  readonly #layers: StructureLayers;
  readonly #placed: PlacedStructure;

  constructor(stream: WorldStream, options: StructureOptions) {
    const { layers, colliders, structures: sink } = partsOfStream(checkStream(stream));
    const { type, material } = checkOptions(options);
    const placed = (this.#placed = new PlacedStructure(options, {
      name: `${type} #${++made}`,
      subject: { code: "invalid-argument", path: "options" },
      place: floorsOf(groundOf(stream.world)),
    }));
    this.type = type;
    this.path = placed.path;
    this.#stream = stream;
    const { ownMaterials } = meshesOf(stream);
    if (material) ownMaterials.set(placed, material);
    byPlaced.set(placed, this);
    structuresOf(stream).add(this);
    this.#layers = StructureLayers.of({ layers, colliders, sink });
    this.#layers.add(placed);
  }

  /** The `Structure` that a body or a mesh in a hit is a section of. For those of the world, ask `stream.structureOf`. */
  static of(part: PhysicsBody | AbstractMesh | null | undefined): Structure | null {
    const placed = part && owners.get(part)?.deref();
    return (placed && byPlaced.get(placed)) ?? null;
  }

  /** One for each section that is drawn now. They come and go, so hold none. */
  get meshes(): readonly Mesh[] {
    return this.#placed.sections.flatMap((section) => meshesOf(this.#stream).meshOf(section) ?? []);
  }

  /** How far from a source it is drawn. */
  get viewDistance(): number {
    return this.#placed.viewDistance;
  }

  set viewDistance(distance: number) {
    this.#placed.viewDistance = checkNumber("viewDistance", distance, 0, MAX_VIEW_DISTANCE);
    this.#layers.invalidate();
  }

  /** Whether it has been disposed, by itself or with its stream. */
  get isDisposed(): boolean {
    return !structuresOf(this.#stream).has(this);
  }

  /** Takes it out of the scene at once. Safe to repeat, and runs when the stream is disposed. */
  dispose(): void {
    const others = structuresOf(this.#stream);
    if (!others.delete(this)) return;
    this.#layers.remove(this.#placed);
    const { features } = editorOf(this.#stream.world);
    if (others.size === 0 && !features.some(({ name }) => name === "structures"))
      meshesOf(this.#stream).materials.clear();
  }
}

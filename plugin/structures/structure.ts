import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { checkNumber, invalidArgument } from "../../src/base/arguments.js";
import type { Spline } from "../../src/base/splines/spline.js";
import {
  resolveStructure,
  type StructureDefinition,
  type StructureType,
} from "../../src/generators/structures/structure.js";
import { MAX_VIEW_DISTANCE } from "../../src/streaming/source.js";
import { ShaderGate } from "../shader-gate.js";
import { checkStream, type WorldStream } from "../world-stream.js";
import { BodySection, MeshSection, type SectionOwner } from "./sections.js";
import { StructureLayers, type Member } from "./structure-layers.js";

/** The options of a `Structure`. */
export interface StructureOptions extends StructureDefinition {
  /**
   * Takes the place of the generated look, and stays the caller's to dispose. On timber and stone, `u` and `v` are
   * metres.
   */
  readonly material?: Material;
}

/** Babylon's cached shaders keep a disposed mesh, which must not keep its structure, and so its stream and world. */
const owners = new WeakMap<object, WeakRef<Structure>>();
let made = 0;

/** A fence, wall, bridge, hedge, rope or chain along a spline. Its sections are drawn and solid where the stream needs them. */
export class Structure {
  /** As it was given. */
  readonly type: StructureType;
  /** As it was given, as a spline. */
  readonly path: Spline;
  readonly #layers: StructureLayers;
  readonly #member: Omit<Member, "shown"> & { readonly shown: readonly MeshSection[] };
  #viewDistance: number;
  #isDisposed = false;

  constructor(stream: WorldStream, options: StructureOptions) {
    checkStream(stream);
    const { type, path, layout, solid, viewDistance } = resolveStructure(options, (x, z) =>
      stream.world.heightAt(x, z),
    );
    const { material } = options;
    if (material !== undefined && typeof material?.needAlphaTesting !== "function")
      throw invalidArgument("options.material", "a Babylon Material", material);
    this.type = type;
    this.path = path;
    this.#viewDistance = viewDistance;
    const layers = (this.#layers = StructureLayers.of(stream));
    const owner: SectionOwner = {
      name: `${type} ${++made}`,
      layers,
      gate: new ShaderGate(type),
      layout,
      material,
      isSolid: solid,
      viewDistance: () => this.#viewDistance,
      claim: (part) => owners.set(part, new WeakRef(this)),
    };
    this.#member = {
      shown: layout.sections.map((plan) => new MeshSection(owner, plan)),
      solid: solid ? layout.sections.map((plan) => new BodySection(owner, plan)) : [],
      dispose: () => this.dispose(),
    };
    layers.join(this.#member);
  }

  /** The structure that a body or a mesh in a hit is a section of. */
  static of(part: PhysicsBody | AbstractMesh | null | undefined): Structure | null {
    return (part && owners.get(part)?.deref()) ?? null;
  }

  /** One for each section that is drawn now. They come and go, so hold none. */
  get meshes(): readonly Mesh[] {
    return this.#member.shown.flatMap(({ mesh }) => mesh ?? []);
  }

  /** How far from a source it is drawn. */
  get viewDistance(): number {
    return this.#viewDistance;
  }

  set viewDistance(distance: number) {
    this.#viewDistance = checkNumber("viewDistance", distance, 0, MAX_VIEW_DISTANCE);
    this.#layers.invalidate();
  }

  /** Whether it has been disposed, by itself or with its stream. */
  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Takes it out of the scene at once. Safe to repeat, and runs when the stream is disposed. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#layers.leave(this.#member);
  }
}

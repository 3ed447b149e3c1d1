/** The sections of structures in Babylon. They are solid from the start, and the code that draws them is downloaded when one is first drawn. */
import { PhysicsShapeContainer, type PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { WorldError } from "../../src/base/errors.js";
import { loadModule } from "../../src/base/load-module.js";
import type { MeshGeometry } from "../../src/base/mesh-geometry.js";
import type { Section } from "../../src/features/structures/placed-structure.js";
import type { StructureSink } from "../../src/features/structures/structure-sink.js";
import type { SectionSolid } from "../../src/generators/structures/structure.js";
import type { Steps } from "../../src/streaming/stream-layer.js";
import type { GroundBodies } from "../colliders/ground-bodies.js";
import { createHullShape, createMeshShape } from "../colliders/havok-internals.js";
import type { WorldStream } from "../world-stream.js";
import type { SectionMeshes } from "./section-meshes.js";

/** Of meshes and bodies. Babylon's cached shaders keep a disposed mesh, which must not keep its structure, and so its stream and world. */
export const owners = /* @__PURE__ */ new WeakMap<object, WeakRef<Section["structure"]>>();

export class BabylonStructures implements StructureSink {
  /** Undefined until its code has come. */
  meshes: SectionMeshes | undefined;
  readonly #stream: WorldStream;
  readonly #bodies: GroundBodies;
  readonly #report: (error: WorldError) => void;
  /** Keeps the owners of the bodies alive. */
  readonly #solid = new Map<string, Section>();
  #isLoading = false;
  #failure: WorldError | undefined;

  constructor(stream: WorldStream, bodies: GroundBodies, report: (error: WorldError) => void) {
    this.#stream = stream;
    this.#bodies = bodies;
    this.#report = report;
  }

  *draw(section: Section, geometry: MeshGeometry): Steps<() => void> {
    if (!this.meshes) {
      if (!this.#isLoading) this.#load();
      yield () => this.meshes !== undefined || this.#failure !== undefined;
    }
    return this.meshes ? yield* this.meshes.draw(section, geometry) : () => this.erase(section);
  }

  erase(section: Section): void {
    this.meshes?.show(section, undefined);
  }

  isReady(): boolean {
    if (this.#failure) throw this.#failure;
    return this.meshes?.isReady() ?? true;
  }

  *solidify(section: Section, { origin, hulls, skin, friction }: SectionSolid): Steps<() => void> {
    if (hulls.length === 0) return () => this.dissolve(section);
    const [{ scene }, bodies] = [this.#stream, this.#bodies];
    const container = new PhysicsShapeContainer(scene);
    const include = (shape: PhysicsShape | undefined): void => {
      if (!shape) return;
      bodies.dress(shape, friction);
      container.addChild(shape);
      // A container keeps its children alive.
      shape.dispose();
    };
    let isFilled = false;
    try {
      for (const points of hulls) {
        yield;
        include(createHullShape(scene, points));
      }
      yield;
      if (skin.indices.length > 0) include(createMeshShape(scene, skin));
      yield;
      isFilled = true;
    } finally {
      if (!isFilled) container.dispose();
    }
    bodies.dress(container, friction);
    return () => {
      this.#solid.set(section.name, section);
      owners.set(bodies.addFixture(section.name, origin, container), new WeakRef(section.structure));
    };
  }

  dissolve({ name }: Section): void {
    this.#solid.delete(name);
    this.#bodies.remove(name);
  }

  #load(): void {
    this.#isLoading = true;
    loadModule("drawing structures", () => import("./load-meshes.js")).then(
      ({ meshesOf }) => meshesOf(this.#stream),
      (error: WorldError) => this.#stream.isDisposed || this.#report((this.#failure = error)),
    );
  }
}

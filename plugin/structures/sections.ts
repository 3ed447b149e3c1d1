/** A section of a structure as a Babylon mesh, and as a Havok body. */
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeContainer, type PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Area } from "../../src/base/geometry.js";
import type { Layout, SectionPlan } from "../../src/generators/structures/layout.js";
import type { FloorAt } from "../../src/generators/structures/recipe.js";
import { drawSection, solidifySection } from "../../src/generators/structures/structure.js";
import { NEAR_LEVEL, type Section, type ShownSection } from "../../src/features/structures/section-layers.js";
import { createHullShape, createMeshShape } from "../colliders/havok-internals.js";
import { registerBabylonParts } from "../register.js";
import type { ShaderGate } from "../shader-gate.js";
import { holdStill } from "../still-meshes.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";
import { fillMesh } from "../to-mesh.js";
import type { StructureLayers } from "./structure-layers.js";

/** What a section needs from its structure. */
export interface SectionOwner {
  readonly name: string;
  readonly layers: StructureLayers;
  readonly gate: ShaderGate;
  readonly layout: Layout;
  readonly material: Material | undefined;
  readonly isSolid: boolean;
  viewDistance(): number;
  claim(part: Mesh | PhysicsBody): void;
}

abstract class PlannedSection {
  readonly area: Area;
  readonly name: string;

  constructor(
    protected readonly owner: SectionOwner,
    protected readonly plan: SectionPlan,
  ) {
    this.area = plan.area;
    this.name = `${owner.name}/${plan.firstBay}`;
  }
}

export class MeshSection extends PlannedSection implements ShownSection {
  mesh: Mesh | undefined;

  viewDistance(): number {
    return this.owner.viewDistance();
  }

  isDrawable(): boolean {
    return !this.mesh || this.owner.gate.isOpenFor(this.mesh, undefined);
  }

  *build(floorAt: FloorAt, level: number): Generator<void, () => void> {
    const { owner } = this;
    const { layers, layout } = owner;
    const { scene } = layers.stream;
    registerBabylonParts(scene.getEngine());
    const material = owner.material ?? (yield* layers.materials.of(layout.recipe.surface));
    const geometry = yield* drawSection(layout, this.plan, floorAt, level === NEAR_LEVEL);
    yield;
    const mesh = new Mesh(this.name, scene);
    let isFilled = false;
    try {
      mesh.setEnabled(false);
      prepareStreamedMesh(mesh, { isPickable: true });
      holdStill(mesh);
      yield;
      yield* fillMesh(mesh, geometry);
      yield;
      isFilled = true;
    } finally {
      if (!isFilled) mesh.dispose();
    }
    mesh.material = material;
    mesh.useVertexColors = !owner.material;
    mesh.receiveShadows = true;
    mesh.checkCollisions = owner.isSolid;
    mesh.freezeWorldMatrix();
    owner.claim(mesh);
    return () => {
      mesh.setEnabled(true);
      this.#show(mesh);
    };
  }

  remove(): void {
    if (this.mesh) this.#show(undefined);
  }

  #show(mesh: Mesh | undefined): void {
    const old = this.mesh;
    this.mesh = mesh;
    this.owner.layers.replace(old, mesh);
  }
}

export class BodySection extends PlannedSection implements Section {
  *build(floorAt: FloorAt): Generator<void, () => void> {
    const { layers, layout } = this.owner;
    const { scene } = layers.stream;
    const { bodies } = layers.parts;
    const { friction } = layout.recipe;
    const { origin, hulls, skin } = yield* solidifySection(layout, this.plan, floorAt);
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
    return () => this.owner.claim(bodies.addFixture(this.name, origin, container));
  }

  remove(): void {
    this.owner.layers.parts.bodies.remove(this.name);
  }
}

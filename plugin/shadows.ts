import type { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.pure.js";
import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.pure.js";
import { Frustum } from "@babylonjs/core/Maths/math.frustum.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import { checkNumber, checkObject, checkOptions, invalidArgument } from "../src/base/arguments.js";
import { distanceToArea, type Vec3 } from "../src/base/geometry.js";
import type { FrameBudget } from "../src/streaming/frame-budget.js";
import { drawingCameraOf } from "./cameras.js";
import type { Viewpoints } from "./viewpoints.js";

/** The options of `addShadowGenerator`. */
export interface ShadowOptions {
  /**
   * Only ground, plants and structures within this many metres of the active camera cast. Default: all of them with cascades, and 64 without,
   * because a single map is stretched over all its casters.
   */
  distance?: number;
}

/** A mesh of plants, which says for itself where it is worth casting. */
export interface PlantCaster {
  /** The render pass of the shadow map that it was last chosen for. */
  shadowPass: number;
  /** It casts this many instances. */
  readonly casterCount: number;
  /** `distance` is that of `ShadowOptions`. */
  castsWithin(distance: number, isCascaded: boolean): boolean;
  castsInCascade(generator: CascadedShadowGenerator, cascade: number): boolean;
}

interface ShadowParts {
  readonly budget: FrameBudget;
  readonly viewpoints: Viewpoints;
}

type Meshes = readonly AbstractMesh[];
/** Each must be a new array whenever its content has changed. */
type CasterLists = readonly [ground: Meshes, plants: Meshes, ...others: Meshes[]];

const SINGLE_MAP_DISTANCE = 64;
/** The casters are chosen again when the camera has moved this far. */
const DRIFT = 4;

function isCascaded(generator: ShadowGenerator): generator is CascadedShadowGenerator {
  return "getCascadeTransformMatrix" in generator;
}

function isPlant(mesh: AbstractMesh): mesh is AbstractMesh & PlantCaster {
  return "castsInCascade" in mesh;
}

function distanceTo(mesh: AbstractMesh, { x, z }: Vec3): number {
  const { minimumWorld: min, maximumWorld: max } = mesh.getBoundingInfo().boundingBox;
  return distanceToArea(x, z, { minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z });
}

/** Keeps the ground and all on it in one generator's render list, and culls them per pass, which Babylon does not do for shadows. */
class ShadowCasters {
  readonly #generator: ShadowGenerator;
  readonly #distance: number;
  readonly #budget: FrameBudget;
  readonly #viewpoints: Viewpoints;
  readonly #planes = Array.from({ length: 6 }, () => new Plane(0, 0, 0, 0));
  /** The generator replaces its map when it is resized or its cascades change. */
  #map: RenderTargetTexture | null = null;
  /** A frame graph's task replaces the map's list with its own. */
  #renderList: Meshes | undefined;
  #gamesFilter: RenderTargetTexture["getCustomRenderList"] = null;
  #listed = new Set<AbstractMesh>();
  #chosenFrom: CasterLists | undefined;
  #chosenAt: Vec3 = { x: 0, y: 0, z: 0 };

  constructor(generator: ShadowGenerator, options: ShadowOptions, { budget, viewpoints }: ShadowParts) {
    if (typeof checkObject("generator", generator, "a ShadowGenerator").getShadowMap !== "function") {
      throw invalidArgument("generator", "a ShadowGenerator", generator);
    }
    const { distance = isCascaded(generator) ? Infinity : SINGLE_MAP_DISTANCE } = checkOptions(options, {
      distance: true,
    });
    this.#generator = generator;
    this.#distance = checkNumber("options.distance", distance, 0, Infinity);
    this.#budget = budget;
    this.#viewpoints = viewpoints;
  }

  update(lists: CasterLists): void {
    const map = this.#generator.getShadowMap();
    if (map !== this.#map) this.#attach(map);
    if (!map?.renderList) return;
    if (map.renderList !== this.#renderList) this.#chosenFrom = undefined;
    this.#renderList = map.renderList;

    const camera = this.#generator.camera ?? drawingCameraOf(this.#generator.getLight().getScene());
    const eye = camera ? this.#viewpoints.of(camera).position : this.#chosenAt;
    const hasMoved = Math.abs(eye.x - this.#chosenAt.x) + Math.abs(eye.z - this.#chosenAt.z) > DRIFT;
    const isLimited = this.#distance < Infinity;
    if (lists.every((list, index) => list === this.#chosenFrom?.[index]) && !(isLimited && hasMoved)) return;
    this.#chosenFrom = lists;
    this.#chosenAt = { x: eye.x, y: eye.y, z: eye.z };
    const [meshes, plants, ...others] = lists;
    const ground = meshes
      .concat(...others)
      .filter((mesh) => !isLimited || distanceTo(mesh, eye) <= this.#distance);
    this.#list([...ground, ...plants.filter((mesh) => isPlant(mesh) && this.#takes(mesh))]);
  }

  dispose(): void {
    this.#list([]);
    this.#attach(null);
  }

  #takes(mesh: PlantCaster): boolean {
    return mesh.castsWithin(this.#distance, isCascaded(this.#generator));
  }

  /** Changes the list in place, and leaves the game's own casters alone. */
  #list(meshes: readonly AbstractMesh[]): void {
    const list = this.#generator.getShadowMap()?.renderList;
    if (!list) return;
    const [before, present] = [this.#listed, new Set(list)];
    this.#listed = new Set(meshes);
    // A frame graph's task may be given the scene's own list, from which no mesh must be taken.
    if (list === this.#generator.getLight().getScene().meshes) return;
    for (const mesh of meshes) if (!present.has(mesh)) list.push(mesh);
    for (const mesh of before)
      if (present.has(mesh) && !this.#listed.has(mesh)) list.splice(list.indexOf(mesh), 1);
  }

  #attach(map: RenderTargetTexture | null): void {
    if (this.#map?.getCustomRenderList === this.#filter) this.#map.getCustomRenderList = this.#gamesFilter;
    this.#map = map;
    this.#chosenFrom = undefined;
    if (!map) return;
    this.#gamesFilter = map.getCustomRenderList;
    if (!map.isCube) map.getCustomRenderList = this.#filter;
  }

  readonly #filter = (
    pass: number,
    all: readonly AbstractMesh[] | null,
    length: number,
  ): AbstractMesh[] | null => {
    let casters = this.#gamesFilter?.(pass, all, length) ?? all?.slice(0, length) ?? null;
    this.#budget.charge(() => {
      const generator = this.#generator;
      const transform = isCascaded(generator)
        ? generator.getCascadeTransformMatrix(pass)
        : generator.getTransformMatrix();
      if (!transform || !casters) return;
      Frustum.GetPlanesToRef(transform, this.#planes);
      // Ground between the light and the near plane still casts, so that plane is made to pass everything.
      // A reverse depth buffer puts it in the far plane's place.
      const near = this.#planes[generator.getLight().getEngine().useReverseDepthBuffer ? 1 : 0];
      near.normal.setAll(0);
      near.d = 1;
      const isWholeScene = all === generator.getLight().getScene().meshes;
      casters = casters.filter((mesh) => {
        if (!isPlant(mesh)) return !this.#listed.has(mesh) || mesh.isInFrustum(this.#planes);
        if (isWholeScene && !this.#takes(mesh)) return false;
        mesh.shadowPass = this.#map?.renderPassIds[pass] ?? -1;
        if (mesh.casterCount === 0 || !mesh.isInFrustum(this.#planes)) return false;
        return !isCascaded(generator) || mesh.castsInCascade(generator, pass);
      });
    });
    return casters;
  };
}

/** The generators that a stream casts into. */
export class Shadows {
  readonly #casters = new Map<ShadowGenerator, ShadowCasters>();
  readonly #lists: () => CasterLists;

  constructor(lists: () => CasterLists) {
    this.#lists = lists;
  }

  /** A generator that is added again takes the new options. */
  add(generator: ShadowGenerator, options: ShadowOptions, parts: ShadowParts): { dispose(): void } {
    const casters = new ShadowCasters(generator, options, parts);
    this.#casters.get(generator)?.dispose();
    this.#casters.set(generator, casters);
    casters.update(this.#lists());
    return {
      dispose: () => {
        if (this.#casters.get(generator) === casters) this.#casters.delete(generator);
        casters.dispose();
      },
    };
  }

  update(): void {
    for (const casters of this.#casters.values()) casters.update(this.#lists());
  }

  dispose(): void {
    for (const casters of this.#casters.values()) casters.dispose();
    this.#casters.clear();
  }
}

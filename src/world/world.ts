import { Ground } from "../ground/ground.js";
import { castRay } from "../ground/raycast.js";
import { sampleHeights } from "../ground/sample-heights.js";
import { loadWorkspace, type SampleGrid } from "../kernels/workspace.js";
import {
  checkCoordinate,
  checkFinite,
  checkInteger,
  checkNumber,
  checkObject,
  checkVector,
  invalidArgument,
} from "../math/arguments.js";
import { WorldError } from "../math/errors.js";
import { lengthOf, type Vec3 } from "../math/geometry.js";
import { Terrain } from "../terrain/terrain.js";
import { resolveDefinition, type ResolvedDefinition, type WorldDefinition } from "./definition.js";
import { checkWorldOptions, loadMaps, type WorldOptions } from "./load-maps.js";

const MAX_GRID_SAMPLES = 8193 * 8193;
const DEFAULT_RAY_RANGE = 10_000;
const MAX_RAY_RANGE = 100_000;

export interface GroundHit {
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly distance: number;
  readonly material: string;
}

const grounds = new WeakMap<World, Ground>();

/** The unchecked queries behind a world, for the rest of this package. */
export function groundOf(world: World): Ground {
  const ground = grounds.get(world);
  if (!ground) throw invalidArgument("world", "a World, from `await World.create(…)`", world);
  return ground;
}

/** Scales by the largest part first, so that huge and tiny directions neither overflow nor vanish. */
function toUnit(direction: Vec3): Vec3 {
  const largest = Math.max(Math.abs(direction.x), Math.abs(direction.y), Math.abs(direction.z));
  if (largest === 0) throw new WorldError("invalid-argument", "direction must have a length, got (0, 0, 0).");
  const [x, y, z] = [direction.x / largest, direction.y / largest, direction.z / largest];
  const length = lengthOf(x, y, z);
  return { x: x / length, y: y / length, z: z / length };
}

function checkColumn(x: number, z: number, belowY: number | undefined): void {
  checkCoordinate("x", x);
  checkCoordinate("z", z);
  if (belowY !== undefined) checkFinite("belowY", belowY);
}

function checkGrid(grid: SampleGrid): SampleGrid {
  const { x, z, columns, rows, spacing } = checkObject("grid", grid);
  if (checkInteger("grid.columns", columns, 0) * checkInteger("grid.rows", rows, 0) > MAX_GRID_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `grid.columns × grid.rows must be at most 8193 × 8193, got ${columns} × ${rows}. Sample it in parts.`,
    );
  }
  if (checkFinite("grid.spacing", spacing) <= 0) throw invalidArgument("grid.spacing", "above 0", spacing);
  checkCoordinate("grid.x + grid.columns × grid.spacing", checkCoordinate("grid.x", x) + columns * spacing);
  checkCoordinate("grid.z + grid.rows × grid.spacing", checkCoordinate("grid.z", z) + rows * spacing);
  return { x, z, columns, rows, spacing };
}

/** Queries are synchronous and work anywhere, streamed in or not. A world needs no disposal. */
export class World {
  /** Resolved, with defaults filled in. */
  readonly definition: Readonly<ResolvedDefinition>;
  readonly #ground: Ground;

  private constructor(definition: ResolvedDefinition, ground: Ground) {
    this.definition = definition;
    this.#ground = ground;
    grounds.set(this, ground);
  }

  /** Checks the definition and loads all that the ground needs. */
  static async create(definition: WorldDefinition, options: WorldOptions = {}): Promise<World> {
    checkWorldOptions(options).signal?.throwIfAborted();
    const resolved = resolveDefinition(definition);
    const [maps, workspace] = await Promise.all([loadMaps(resolved, options), loadWorkspace()]);
    options.signal?.throwIfAborted();
    const world = new World(resolved, new Ground(new Terrain({ ...resolved, maps }, workspace)));
    options.onProgress?.(1);
    return world;
  }

  /** The topmost ground, or the first floor at or under `belowY`; from inside rock, the floor next above. */
  heightAt(x: number, z: number, belowY?: number): number {
    checkColumn(x, z, belowY);
    return this.#ground.heightAt(x, z);
  }

  /** The unit normal of the triangle that `heightAt` finds. */
  normalAt(x: number, z: number, belowY?: number): Vec3 {
    checkColumn(x, z, belowY);
    return this.#ground.normalAt(x, z);
  }

  /** The surface itself is not solid. */
  isSolid(point: Vec3): boolean {
    const { x, y, z } = checkVector("point", point);
    return y < this.#ground.heightAt(x, z);
  }

  /** In air, the material of the floor below. */
  materialAt(point: Vec3): string {
    const { x, z } = checkVector("point", point);
    return this.#ground.materialAt(x, z);
  }

  /**
   * Ground only. The direction need not be of unit length. Default range 10 km; a ray crosses 100 km of ground at most.
   * From inside rock: a hit at distance 0.
   */
  raycast(origin: Vec3, direction: Vec3, maxDistance = DEFAULT_RAY_RANGE): GroundHit | null {
    const ray = {
      origin: checkVector("origin", origin),
      direction: toUnit(checkVector("direction", direction, checkFinite)),
    };
    const range = checkNumber("maxDistance", checkFinite("maxDistance", maxDistance), 0, Infinity);
    const hit = castRay(
      this.#ground,
      ray,
      Math.min(range, MAX_RAY_RANGE / lengthOf(ray.direction.x, 0, ray.direction.z)),
    );
    return hit && { ...hit, material: this.#ground.materialAt(hit.point.x, hit.point.z) };
  }

  /** Row-major topmost heights at (x + column * spacing, z + row * spacing). Fastest on the lattice. */
  sampleHeights(grid: SampleGrid, into?: Float32Array): Float32Array {
    const checked = checkGrid(grid);
    const count = checked.columns * checked.rows;
    if (into !== undefined && !(into instanceof Float32Array))
      throw invalidArgument("into", "a Float32Array", into);
    if (into && into.length < count) throw invalidArgument("into.length", `at least ${count}`, into.length);

    const heights = into ?? new Float32Array(count);
    if (count > 0) sampleHeights(this.#ground.terrain, checked, heights);
    return heights;
  }
}

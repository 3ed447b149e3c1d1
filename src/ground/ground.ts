import { growArea, scaleArea, type Area, type Vec3 } from "../base/geometry.js";
import { GridCache } from "../base/grid-cache.js";
import type { Terrain } from "../terrain/terrain.js";
import { Block } from "./block.js";
import { BRICK_SIDE, columnIndex } from "./brick.js";
import { heightInCell, normalInCell, type CellCorners } from "./cell.js";
import { EditTree, type GridRange } from "./edit-tree.js";
import { GeneratedGround, PATCH_CELLS } from "./generated-ground.js";
import { ON_GRID, MeshedStack, type Floor } from "./meshed-stack.js";
import type { Stack } from "./stack.js";
import { SurfaceMaterials } from "./surface-materials.js";

/** About 10 MB where all of them are dug. */
const CACHED_MESHES = 1024;

/** What all states of one world's ground have in common. */
interface Shared {
  readonly generated: GeneratedGround;
  readonly surfaceMaterials: SurfaceMaterials;
  readonly meshedStacks: GridCache<MeshedStack>;
  /** The last answer of `meshedStackAt`. */
  latest?: {
    readonly edits: EditTree;
    readonly x: number;
    readonly z: number;
    readonly meshed: MeshedStack | undefined;
  };
}

/** The generated terrain with one state of edits. It never changes: an edit makes another. Arguments are trusted. */
export class Ground {
  readonly terrain: Terrain;
  readonly generated: GeneratedGround;
  readonly edits: EditTree;
  readonly cellSize: number;
  /** No ground is higher. */
  readonly ceiling: number;
  readonly #shared: Shared;
  readonly #isAllPlain: boolean;
  readonly #corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  readonly #floor: Floor = { y: 0, triangle: ON_GRID, isAbove: false };

  private constructor(shared: Shared, edits: EditTree) {
    const { terrain } = shared.generated;
    this.terrain = terrain;
    this.generated = shared.generated;
    this.edits = edits;
    this.cellSize = terrain.cellSize;
    const { rise, endY } = edits.summary;
    this.ceiling = Math.max(
      terrain.ceiling + rise,
      this.#topOf(endY),
      terrain.volumes.ceiling + this.cellSize,
    );
    this.#shared = shared;
    this.#isAllPlain = edits.isEmpty && terrain.volumes.isEmpty;
  }

  /** With no edits. */
  static of(terrain: Terrain): Ground {
    const generated = GeneratedGround.of(terrain);
    const meshedStacks = new GridCache<MeshedStack>(CACHED_MESHES);
    return new Ground(
      { generated, surfaceMaterials: new SurfaceMaterials(generated), meshedStacks },
      new EditTree(),
    );
  }

  with(edits: EditTree): Ground {
    return edits === this.edits ? this : new Ground(this.#shared, edits);
  }

  /** Edits over the definition's volumes. */
  stackAt(x: number, z: number): Stack {
    return this.edits.stackAt(x, z).over(this.generated.stackAt(x, z));
  }

  /** Takes a range of lattice columns, or a block of another state to cover the same ones as. */
  blockOf(place: GridRange | Block): Block {
    const stackAt = (x: number, z: number): Stack => this.stackAt(x, z);
    if (place instanceof Block) return new Block(place.range, this.cellSize, place, stackAt);
    return new Block(place, this.cellSize, this.generated.heightsIn(place), stackAt);
  }

  /** Whether the ground in an area is sure to be generated heights and no more. */
  isPlainIn(area: Area): boolean {
    if (this.#isAllPlain) return true;
    return !this.edits.summaryIn(this.#stacksUnder(area)) && this.#volumesTopIn(area) === -Infinity;
  }

  /** Whether edits or another definition may have made the two differ in an area. */
  mayDifferFrom(other: Ground, area: Area): boolean {
    if (this.terrain.groundToken !== other.terrain.groundToken) return true;
    return this.edits.differencesFrom(other.edits, this.#stacksUnder(area)).length > 0;
  }

  /** Undefined where the cells of that stack are generated heights and no more. */
  meshedStackAt(x: number, z: number): MeshedStack | undefined {
    if (this.#isAllPlain) return undefined;
    let { latest } = this.#shared;
    if (latest?.edits !== this.edits || latest.x !== x || latest.z !== z) {
      latest = this.#shared.latest = { edits: this.edits, x, z, meshed: this.#findMeshedStack(x, z) };
    }
    return latest.meshed;
  }

  /** Of the height surface. The result is reused by the next call. */
  cornersOf(cellX: number, cellZ: number): CellCorners {
    const meshed = this.#meshedStackOfCell(cellX, cellZ);
    if (meshed) return meshed.cornersOf(columnIndex(cellX, cellZ));
    this.generated.readCorners(cellX, cellZ, this.#corners);
    return this.#corners;
  }

  /** The first floor at or under `y`; from inside rock, the floor next above. The result is reused by the next call. */
  floorAt(x: number, z: number, y = Infinity): Floor {
    const floor = this.#floor;
    const cellX = Math.floor(x / this.cellSize);
    const cellZ = Math.floor(z / this.cellSize);
    const u = x / this.cellSize - cellX;
    const v = z / this.cellSize - cellZ;
    const meshed = this.#meshedStackOfCell(cellX, cellZ);
    if (meshed) {
      meshed.findFloor(columnIndex(cellX, cellZ), u, v, y, floor);
    } else {
      this.generated.readCorners(cellX, cellZ, this.#corners);
      floor.y = heightInCell(this.#corners, u, v);
      floor.triangle = ON_GRID;
      floor.isAbove = floor.y > y;
    }
    return floor;
  }

  heightAt(x: number, z: number, belowY?: number): number {
    return this.floorAt(x, z, belowY).y;
  }

  normalAt(x: number, z: number, belowY?: number): Vec3 {
    const { cellSize } = this;
    const cellX = Math.floor(x / cellSize);
    const cellZ = Math.floor(z / cellSize);
    const { triangle } = this.floorAt(x, z, belowY);
    const meshed = this.#meshedStackOfCell(cellX, cellZ);
    if (meshed && triangle !== ON_GRID) return meshed.normalOf(triangle);
    return normalInCell(this.cornersOf(cellX, cellZ), x / cellSize - cellX, z / cellSize - cellZ, cellSize);
  }

  isSolid({ x, y, z }: Vec3): boolean {
    return y < this.ceiling && this.floorAt(x, z, y).isAbove;
  }

  /** The material that the surface rules give the most weight at a lattice column. */
  surfaceMaterialAt(x: number, z: number): number {
    return this.#shared.surfaceMaterials.at(this.edits, x, z);
  }

  highestInPatch(patchX: number, patchZ: number): number {
    const highest = this.generated.highestInPatch(patchX, patchZ);
    if (this.#isAllPlain) return highest;
    const size = PATCH_CELLS * this.cellSize;
    const area = {
      minX: patchX * size,
      minZ: patchZ * size,
      maxX: (patchX + 1) * size,
      maxZ: (patchZ + 1) * size,
    };
    const { rise = 0, endY = -Infinity } = this.edits.summaryIn(this.#stacksUnder(area)) ?? {};
    return Math.max(highest + rise, this.#topOf(endY), this.#volumesTopIn(area));
  }

  /** Whether the ground may reach `height` in `area`. It errs toward yes, by up to a patch. */
  mayReach(area: Area, height: number): boolean {
    if (height > this.ceiling) return false;
    const size = PATCH_CELLS * this.cellSize;
    for (let z = Math.floor(area.minZ / size); z * size <= area.maxZ; z++) {
      for (let x = Math.floor(area.minX / size); x * size <= area.maxX; x++) {
        if (this.highestInPatch(x, z) >= height) return true;
      }
    }
    return false;
  }

  /** Just above all that bricks under `endY` can make solid. */
  #topOf(endY: number): number {
    return (endY * BRICK_SIDE + 1) * this.cellSize;
  }

  /** Those that hold a corner of any cell in the area. */
  #stacksUnder({ minX, minZ, maxX, maxZ }: Area): GridRange {
    const stackOf = (cell: number): number => Math.floor(cell / BRICK_SIDE);
    const { cellSize } = this;
    return {
      minX: stackOf(minX / cellSize),
      minZ: stackOf(minZ / cellSize),
      maxX: stackOf(maxX / cellSize + 1),
      maxZ: stackOf(maxZ / cellSize + 1),
    };
  }

  #volumesTopIn(area: Area): number {
    const margin = 4 * this.cellSize;
    return this.terrain.volumes.spanIn(growArea(area, margin)).maxY + margin;
  }

  #meshedStackOfCell(cellX: number, cellZ: number): MeshedStack | undefined {
    return this.meshedStackAt(Math.floor(cellX / BRICK_SIDE), Math.floor(cellZ / BRICK_SIDE));
  }

  #findMeshedStack(x: number, z: number): MeshedStack | undefined {
    const { edits, cellSize } = this;
    const sources = [
      edits.stackAt(x, z),
      edits.stackAt(x + 1, z),
      edits.stackAt(x, z + 1),
      edits.stackAt(x + 1, z + 1),
    ];
    const cached = this.#shared.meshedStacks.get(x, z);
    if (cached?.sources.every((stack, index) => stack === sources[index])) return cached;

    const range = {
      minX: x * BRICK_SIDE,
      minZ: z * BRICK_SIDE,
      maxX: (x + 1) * BRICK_SIDE,
      maxZ: (z + 1) * BRICK_SIDE,
    };
    const area = scaleArea(range, cellSize);
    if (sources.every((stack) => stack.isEmpty) && this.#volumesTopIn(area) === -Infinity) return undefined;
    return this.#shared.meshedStacks.add(new MeshedStack(this.blockOf(range), sources));
  }
}

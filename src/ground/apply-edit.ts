/** The table of brushes: from a checked edit to the ground that it leaves. */
import { growArea, growBox, joinAreas, touches, type Area, type Vec3 } from "../base/geometry.js";
import { boundsOf, distanceToSegment } from "../base/polygon.js";
import { smoothStep } from "../base/portable.js";
import { Capsule, NO_ROTATION, RoundedBox, type Solid } from "../base/solids.js";
import { findHook } from "../terrain/feature.js";
import { BRICK_SIDE } from "./brick.js";
import { dig } from "./brushes/dig.js";
import { fill } from "./brushes/fill.js";
import { craterRadius, strike } from "./brushes/impact.js";
import { paint } from "./brushes/paint.js";
import { roughnessOf } from "./brushes/roughness.js";
import { Sculpture, type Shaping } from "./brushes/sculpt.js";
import { smoothing, SMOOTHING_REACH_CELLS } from "./brushes/smooth.js";
import type { Brush, GroundEdit, HeightBrush, VolumeBrush } from "./edit.js";
import {
  checkSize,
  falloffOf,
  HEAP_RADII,
  isHeightBrush,
  MAX_VOLUME_RADIUS,
  sweptLength,
} from "./edit-limits.js";
import type { GridRange } from "./edit-tree.js";
import type { Ground } from "./ground.js";

/** A sweep is made in pieces of about this many cells, so that a long diagonal one does not read a whole square. */
const PIECE_CELLS = 32;
/** A dig reads furthest beyond its brush: 11 cells, to find specks. */
const READ_STACKS = 2;

function indexOf({ terrain }: Ground, material: string): number {
  return terrain.recipe.materials.findIndex(({ name }) => name === material);
}

function applySolid(start: Ground, ground: Ground, brush: VolumeBrush, smooth: Solid): Ground {
  const roughness = roughnessOf(start.terrain, brush);
  const solid: Solid = roughness
    ? { bounds: growBox(smooth.bounds, roughness.reach), distance: smooth.distance.bind(smooth), roughness }
    : smooth;
  switch (brush.op) {
    case "dig":
      return dig(start, ground, solid, {
        only: brush.only?.map((name) => indexOf(start, name)),
        work: brush.work,
      });
    case "fill": {
      const material = brush.material ? indexOf(start, brush.material) : start.terrain.geology.looseMaterial;
      const pour = brush.repose && findHook(start.terrain.recipe.features, ({ pour }) => pour);
      return pour
        ? pour(start, ground, smooth as Capsule, { repose: brush.repose as number, material, roughness })
        : fill(ground, solid, material);
    }
    case "paint":
      return paint(ground, solid, indexOf(start, brush.material));
  }
}

function shapingOf(start: Ground, brush: HeightBrush): Shaping {
  switch (brush.op) {
    case "raise":
      return { targetsIn: () => (_x, _z, height) => height + brush.amount };
    case "lower":
      return { targetsIn: () => (_x, _z, height) => height - brush.amount };
    case "flatten":
      return { targetsIn: () => () => brush.height, levels: true };
    case "smooth":
      return smoothing(start, brush.radius);
  }
}

/** One pass of a brush, and the stacks that it can change or read. */
interface Piece {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly stacks: GridRange;
}

/** A brush that is swept along straight lines. Passing over the same place again changes nothing. */
export class Sweep {
  /** With all that has been swept so far. */
  ground: Ground;
  #start: Ground;
  readonly #brush: Brush;
  readonly #pieces: Piece[] = [];
  /** In metres, to where the brush ends. */
  readonly #extent: number;
  /** In stacks: how far beyond that a pass reads the ground. */
  readonly #reach: number;
  readonly #pass: (from: Vec3, to: Vec3) => Ground;
  readonly #sculpture: Sculpture | undefined;

  constructor(start: Ground, brush: Brush) {
    this.ground = this.#start = start;
    this.#brush = brush;
    this.#reach = READ_STACKS + (brush.op === "smooth" ? SMOOTHING_REACH_CELLS / BRICK_SIDE : 0);
    if (!isHeightBrush(brush)) {
      this.#extent =
        "repose" in brush
          ? HEAP_RADII * brush.radius
          : brush.radius + (roughnessOf(start.terrain, brush)?.reach ?? 0);
      this.#pass = (from, to) =>
        applySolid(this.#start, this.ground, brush, new Capsule(from, to, brush.radius));
      return;
    }

    const sculpture = (this.#sculpture = new Sculpture(start, shapingOf(start, brush)));
    // Every corner of a cell within the radius is flattened, so that the cell is.
    const full = brush.radius + (brush.op === "flatten" ? Math.SQRT2 * start.cellSize : 0) + 1e-9;
    const falloff = falloffOf(brush);
    this.#extent = full + falloff;
    this.#pass = (from, to) =>
      sculpture.pass(this.ground, this.#areaOf(from, to), (x, z) => {
        const beyond = distanceToSegment(x, z, from, to) - full;
        return beyond <= 0 ? 1 : smoothStep(1 - beyond / falloff);
      });
  }

  along(from: Vec3, to: Vec3): this {
    const brush = this.#brush;
    const length = sweptLength(from, to, isHeightBrush(brush));
    const pieces = Math.ceil(length / Math.max(PIECE_CELLS * this.ground.cellSize, brush.radius)) || 1;
    const pointAt = (piece: number): Vec3 => {
      const at = (axis: keyof Vec3): number => from[axis] + ((to[axis] - from[axis]) * piece) / pieces;
      return piece === pieces ? to : { x: at("x"), y: at("y"), z: at("z") };
    };
    for (let piece = 0; piece < pieces; piece++) this.#sweepPiece(pointAt(piece), pointAt(piece + 1));
    return this;
  }

  alongPaths(paths: readonly (readonly Vec3[])[]): this {
    for (const points of paths)
      points.forEach((point, index) => this.along(points[Math.max(index - 1, 0)], point));
    return this;
  }

  /**
   * Puts what has been swept on top of other ground, and sweeps again only near where that differs. Returns false if there was
   * such a place: which specks a dig drops there can depend on pieces further off, so a fresh sweep might differ in a sample.
   */
  moveOnto(start: Ground): boolean {
    const changed = start.edits.changesFrom(this.#start.edits);
    const met = changed
      .map(({ x, z }) => ({ minX: x, minZ: z, maxX: x, maxZ: z }))
      .filter((place) => this.#pieces.some(({ stacks }) => touches(stacks, place)));
    let edits = this.ground.edits.with(changed);
    if (met.length > 0) {
      const spoilt = growArea(met.reduce(joinAreas), this.#reach);
      const again = new Sweep(start, this.#brush);
      for (const { from, to, stacks } of this.#pieces)
        if (touches(stacks, spoilt)) again.#sweepPiece(from, to);
      edits = edits.with(again.ground.edits.changesFrom(edits, spoilt));
    }
    this.#start = start;
    this.ground = start.with(edits.withTablesOf(start.edits));
    if (isHeightBrush(this.#brush)) this.#sculpture?.moveOnto(start, shapingOf(start, this.#brush));
    return met.length === 0;
  }

  #areaOf(from: Vec3, to: Vec3): Area {
    return growArea(boundsOf([from, to]), this.#extent);
  }

  #sweepPiece(from: Vec3, to: Vec3): void {
    const { minX, minZ, maxX, maxZ } = this.#areaOf(from, to);
    const stackOf = (metres: number): number => Math.floor(metres / this.ground.cellSize / BRICK_SIDE);
    const stacks = { minX: stackOf(minX), minZ: stackOf(minZ), maxX: stackOf(maxX), maxZ: stackOf(maxZ) };
    this.ground = this.#pass(from, to);
    this.#pieces.push({ from, to, stacks: growArea(stacks, this.#reach) });
  }
}

/** Only a crater's size is still to be checked, since it depends on the ground. `path` names the edit for that. */
export function applyEdit(ground: Ground, edit: GroundEdit, path: string): Ground {
  if (edit.op === "stroke") return new Sweep(ground, edit.brush).alongPaths(edit.paths).ground;
  const { center } = edit;
  if (edit.op === "impact") {
    const radius = "radius" in edit ? edit.radius : craterRadius(ground, center, edit.energy);
    if ("energy" in edit && radius < ground.cellSize) return ground;
    checkSize(ground.terrain, `The radius that ${path}.energy gives`, radius, 1, MAX_VOLUME_RADIUS);
    const scorch = edit.scorch === undefined ? undefined : indexOf(ground, edit.scorch);
    return strike(ground, { center, radius, direction: edit.direction, scorch });
  }
  if (isHeightBrush(edit) || edit.shape?.type !== "box") {
    const to = "shape" in edit && edit.shape?.type === "capsule" ? edit.shape.to : center;
    return new Sweep(ground, edit).along(center, to).ground;
  }
  const side = 2 * edit.radius;
  const { size = { x: side, y: side, z: side }, rotation = NO_ROTATION } = edit.shape;
  return applySolid(ground, ground, edit, new RoundedBox(center, size, rotation));
}

/** The checks of an edit that depend on the world: its lattice and its materials. They come before any work. */
import { WorldError } from "../base/errors.js";
import { distanceBetween, MAX_HEIGHT, MAX_VOLUME_COORDINATE, type Vec3 } from "../base/geometry.js";
import { materialIndex } from "../terrain/materials.js";
import type { Terrain } from "../terrain/terrain.js";
import type { Brush, GroundEdit, HeightBrush } from "./edit.js";

/** In cells. */
export const MAX_VOLUME_RADIUS = 128;
/** A heap reaches this many of its brush's radii at most. */
export const HEAP_RADII = 12;
const MAX_HEIGHT_RADIUS = 1024;
const MAX_SWEEP = 16384;
/** In samples: about four of the largest spheres. */
const MAX_EFFORT = 1 << 26;
/** Sculpting a column takes about as long as this many samples. */
const COLUMN_EFFORT = 4;

export function isHeightBrush(brush: Brush): brush is HeightBrush {
  return brush.op !== "dig" && brush.op !== "fill" && brush.op !== "paint";
}

export function falloffOf({ falloff, radius }: HeightBrush): number {
  return falloff ?? radius / 2;
}

function checkAtMost(path: string, value: number, limit: number, advice: string): void {
  if (Math.abs(value) <= limit) return;
  throw new WorldError("limit-exceeded", `${path} must be at most ${limit} m${advice}, got ${value}.`);
}

/** `least` and `most` count cells. */
export function checkSize(
  { cellSize }: Terrain,
  path: string,
  size: number,
  least: number,
  most: number,
): void {
  checkAtMost(path, size, most * cellSize, ` (${most} cells; use several edits for more)`);
  // A cell size is rounded, and the number that it was rounded from must pass.
  if (size >= least * (cellSize - 1 / 2048)) return;
  throw new WorldError(
    "invalid-edit",
    `${path} must be at least ${least * cellSize} m to show on this world's cells of ${cellSize} m, got ${size}. ` +
      "Use a larger brush or a smaller cellSize.",
  );
}

/** Height brushes ignore `y`. */
export function checkPoint(path: string, { x, y, z }: Vec3, isFlat: boolean): void {
  checkAtMost(`${path}.x`, x, MAX_VOLUME_COORDINATE, " from the origin");
  checkAtMost(`${path}.z`, z, MAX_VOLUME_COORDINATE, " from the origin");
  if (!isFlat) checkAtMost(`${path}.y`, y, MAX_HEIGHT, " up or down");
}

export function sweptLength(from: Vec3, to: Vec3, isFlat: boolean): number {
  return distanceBetween(from, isFlat ? { ...to, y: from.y } : to);
}

/** The size of one edit so far. Each dab and each line counts, or many small ones could hold a server up for hours. */
export class Effort {
  readonly #terrain: Terrain;
  readonly #brush: Brush;
  readonly #path: string;
  #length = 0;
  #samples = 0;

  constructor(terrain: Terrain, brush: Brush, path: string) {
    this.#terrain = terrain;
    this.#brush = brush;
    this.#path = path;
  }

  /** Throws, and adds nothing, if the line is too much. */
  add(from: Vec3, to: Vec3): void {
    const brush = this.#brush;
    const { cellSize } = this.#terrain;
    const isFlat = isHeightBrush(brush);
    const length = sweptLength(from, to, isFlat);
    checkSize(this.#terrain, `The length of ${this.#path}`, this.#length + length, 0, MAX_SWEEP);
    const width = (2 * (brush.radius + (isFlat ? falloffOf(brush) : 0))) / cellSize + 4;
    const samples = this.#samples + width * (width + length / cellSize) * (isFlat ? COLUMN_EFFORT : width);
    if (samples > MAX_EFFORT) {
      throw new WorldError(
        "limit-exceeded",
        `The brush of ${this.#path} would pass over more than ${MAX_EFFORT} samples. Use fewer points, a smaller brush, or several edits.`,
      );
    }
    this.#length += length;
    this.#samples = samples;
  }
}

function checkMaterial({ recipe }: Terrain, path: string, name: string | undefined): void {
  if (name !== undefined) materialIndex(recipe.materials, name, path, "invalid-edit");
}

export function checkBrush(terrain: Terrain, path: string, brush: Brush): void {
  checkSize(
    terrain,
    `${path}.radius`,
    brush.radius,
    1,
    isHeightBrush(brush) ? MAX_HEIGHT_RADIUS : MAX_VOLUME_RADIUS,
  );
  if (isHeightBrush(brush)) {
    checkSize(
      terrain,
      `${path}.radius with its falloff`,
      brush.radius + falloffOf(brush),
      1,
      MAX_HEIGHT_RADIUS,
    );
    if ("amount" in brush) checkAtMost(`${path}.amount`, brush.amount, MAX_HEIGHT, "");
    if ("height" in brush) checkAtMost(`${path}.height`, brush.height, MAX_HEIGHT, " up or down");
  } else if (brush.op === "dig") {
    brush.only?.forEach((name, index) => checkMaterial(terrain, `${path}.only[${index}]`, name));
  } else {
    checkMaterial(terrain, `${path}.material`, brush.material);
    if ("repose" in brush && !terrain.recipe.collapse)
      throw new WorldError(
        "invalid-edit",
        `${path}.repose needs the key "collapse" in the world's definition.`,
      );
  }
}

export function checkEdit(terrain: Terrain, path: string, edit: GroundEdit): void {
  if (edit.op === "stroke") {
    checkBrush(terrain, `${path}.brush`, edit.brush);
    const isFlat = isHeightBrush(edit.brush);
    const effort = new Effort(terrain, edit.brush, `${path}.paths`);
    edit.paths.forEach((points, pathIndex) =>
      points.forEach((point, index) => {
        checkPoint(`${path}.paths[${pathIndex}][${index}]`, point, isFlat);
        effort.add(points[Math.max(index - 1, 0)], point);
      }),
    );
    return;
  }

  checkPoint(`${path}.center`, edit.center, edit.op !== "impact" && isHeightBrush(edit));
  if (edit.op === "impact") {
    if ("radius" in edit) checkSize(terrain, `${path}.radius`, edit.radius, 1, MAX_VOLUME_RADIUS);
    return checkMaterial(terrain, `${path}.scorch`, edit.scorch);
  }
  checkBrush(terrain, path, edit);
  const shape = "shape" in edit ? edit.shape : undefined;
  if (shape?.type === "capsule") {
    checkPoint(`${path}.shape.to`, shape.to, false);
    new Effort(terrain, edit, `${path}.shape`).add(edit.center, shape.to);
  } else if (shape && "repose" in edit) {
    throw new WorldError("invalid-edit", `${path}.repose cannot go with a box.`);
  } else if (shape?.size) {
    for (const axis of ["x", "y", "z"] as const) {
      checkSize(terrain, `${path}.shape.size.${axis}`, shape.size[axis], 2, 2 * MAX_VOLUME_RADIUS);
    }
  }
}

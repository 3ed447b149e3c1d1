/** The checks of an edit that depend on the world: its lattice and its materials. They come before any work. */
import { WorldError } from "../math/errors.js";
import { distanceBetween, MAX_HEIGHT, MAX_VOLUME_COORDINATE, type Vec3 } from "../math/geometry.js";
import { materialIndex } from "../terrain/materials.js";
import type { Terrain } from "../terrain/terrain.js";
import type { Brush, Edit, HeightBrush } from "./edit.js";

/** In cells. */
export const MAX_VOLUME_RADIUS = 128;
const MAX_HEIGHT_RADIUS = 1024;
export const MAX_SWEEP = 16384;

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

export function checkSweep(terrain: Terrain, path: string, length: number): void {
  checkSize(terrain, `The length of ${path}`, length, 0, MAX_SWEEP);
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
  }
}

export function checkEdit(terrain: Terrain, path: string, edit: Edit): void {
  if (edit.op === "stroke") {
    checkBrush(terrain, `${path}.brush`, edit.brush);
    const isFlat = isHeightBrush(edit.brush);
    let length = 0;
    edit.paths.forEach((points, pathIndex) =>
      points.forEach((point, index) => {
        checkPoint(`${path}.paths[${pathIndex}][${index}]`, point, isFlat);
        if (index > 0) length += sweptLength(points[index - 1], point, isFlat);
      }),
    );
    return checkSweep(terrain, `${path}.paths`, length);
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
    checkSweep(terrain, `${path}.shape`, distanceBetween(edit.center, shape.to));
  } else if (shape?.size) {
    for (const axis of ["x", "y", "z"] as const) {
      checkSize(terrain, `${path}.shape.size.${axis}`, shape.size[axis], 2, 2 * MAX_VOLUME_RADIUS);
    }
  }
}

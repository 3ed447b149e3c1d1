/**
 * Moves the topmost surface of lattice columns. It is written into the height, and the fields are cleared from there up,
 * so tunnels stay. Something built over open air is no part of that surface.
 */
import { clamp, growArea, HEIGHT_STEPS_PER_METRE, MAX_HEIGHT, type Area } from "../../base/geometry.js";
import type { Block } from "../block.js";
import {
  BRICK_SIDE,
  CARVE,
  columnIndex,
  FILL,
  MATERIAL,
  OUTSIDE,
  PLANE_LIFT,
  sampleIndexInBrick,
} from "../brick.js";
import { Draft } from "../draft.js";
import type { GridRange } from "../edit-tree.js";
import type { Ground } from "../ground.js";
import { clearanceOver } from "./footprint.js";
import { Resistance } from "./resistance.js";

const TILE_SIDE = 128;

/** A column's topmost surface. */
export interface Top {
  height: number;
  /** The solid sample under it. */
  solidY: number;
  /** The lowest sample of air that was never dug. */
  openY: number;
  isHeightSurface: boolean;
}

export function findTop(block: Block, x: number, z: number, top: Top): Top {
  let y = Math.floor(block.levelAt(x, z));
  const isOpen = (): boolean =>
    !block.isSolid(x, y, z) && block.brickAt(x, y, z)[CARVE + sampleIndexInBrick(x, y, z)] >= 0;
  while (!isOpen()) y++;
  top.openY = y;
  while (!block.isSolid(x, y, z)) y--;
  top.solidY = y;
  const level = y + block.crossing(x, y, z, x, y + 1, z);
  top.isHeightSurface = block.squareness < 0;
  top.height = top.isHeightSurface ? block.topAt(x, z).height : level * block.cellSize + PLANE_LIFT;
  return top;
}

export interface Shaping {
  /** Columns are asked for a tile at a time. The function gives where a column's top goes at full strength. */
  targetsIn(tile: GridRange): (x: number, z: number, height: number) => number;
  /** At full strength nothing is left above the new surface, and nothing but solid ground just under it. */
  readonly levels?: boolean;
}

/** One sculpting edit. A column ends where the strongest pass over it puts it, however many passes there are. */
export class Sculpture {
  #start: Ground;
  #shaping: Shaping;
  readonly #strengthsByStack = new Map<string, Float32Array>();
  readonly #top: Top = { height: 0, solidY: 0, openY: 0, isHeightSurface: true };

  constructor(start: Ground, shaping: Shaping) {
    this.#start = start;
    this.#shaping = shaping;
  }

  /** Later passes start from this ground. The strengths of earlier ones stay. */
  moveOnto(start: Ground, shaping: Shaping): void {
    this.#start = start;
    this.#shaping = shaping;
  }

  /** `strengthAt` takes metres and gives 0 to 1; it must be 0 outside `area`. */
  pass(ground: Ground, area: Area, strengthAt: (x: number, z: number) => number): Ground {
    const { cellSize } = ground;
    const [lastX, lastZ] = [Math.floor(area.maxX / cellSize), Math.floor(area.maxZ / cellSize)];
    for (let minZ = Math.ceil(area.minZ / cellSize); minZ <= lastZ; minZ += TILE_SIDE) {
      for (let minX = Math.ceil(area.minX / cellSize); minX <= lastX; minX += TILE_SIDE) {
        const [maxX, maxZ] = [Math.min(minX + TILE_SIDE - 1, lastX), Math.min(minZ + TILE_SIDE - 1, lastZ)];
        ground = this.#passTile(ground, { minX, minZ, maxX, maxZ }, strengthAt);
      }
    }
    return ground;
  }

  #passTile(ground: Ground, tile: GridRange, strengthAt: (x: number, z: number) => number): Ground {
    const { cellSize } = ground;
    const draft = new Draft(ground, growArea(tile, 1));
    const block = this.#start === ground ? draft.block : this.#start.blockOf(draft.block);
    const resistance = new Resistance(this.#start, block);
    const clearance = clearanceOver(ground, growArea(tile, 1));
    const targetAt = this.#shaping.targetsIn(tile);
    let strengths: Float32Array | undefined;
    for (let z = tile.minZ; z <= tile.maxZ; z++) {
      for (let x = tile.minX; x <= tile.maxX; x++) {
        if ((x & 7) === 0 || x === tile.minX) strengths = undefined;
        let strength = Math.fround(strengthAt(x * cellSize, z * cellSize));
        if (strength > 0 && clearance) strength = Math.fround(Math.min(strength, clearance(x, z)));
        if (strength <= 0) continue;
        strengths ??= this.#strengthsOf(x >> 3, z >> 3);
        const column = columnIndex(x, z);
        if (strength <= strengths[column]) continue;
        strengths[column] = strength;

        const top = findTop(block, x, z, this.#top);
        const wanted = clamp(
          top.height + (targetAt(x, z, top.height) - top.height) * strength,
          -MAX_HEIGHT,
          MAX_HEIGHT,
        );
        const height = stopAtUnbreakable(resistance, x, z, top, wanted);
        const levels = this.#shaping.levels === true && strength === 1 && height === wanted;
        if (levels || toHeightSteps(height - top.height) !== 0)
          reshape(draft, resistance, { x, z, top, height, levels });
      }
    }
    return draft.finish();
  }

  #strengthsOf(x: number, z: number): Float32Array {
    const key = `${x} ${z}`;
    const strengths = this.#strengthsByStack.get(key) ?? new Float32Array(BRICK_SIDE * BRICK_SIDE);
    this.#strengthsByStack.set(key, strengths);
    return strengths;
  }
}

function toHeightSteps(metres: number): number {
  return Math.round(metres * HEIGHT_STEPS_PER_METRE);
}

function stopAtUnbreakable(resistance: Resistance, x: number, z: number, top: Top, height: number): number {
  const { cellSize } = resistance.ground;
  for (let y = Math.min(top.solidY, Math.floor(resistance.ceiling)); (y + 1) * cellSize > height; y--) {
    if (resistance.holds(x, y, z)) return Math.max(height, Math.min(top.height, (y + 1) * cellSize));
  }
  return height;
}

function reshape(
  draft: Draft,
  resistance: Resistance,
  { x, z, top, height, levels }: { x: number; z: number; top: Top; height: number; levels: boolean },
): void {
  const { block } = resistance;
  const { generated, cover } = block.topAt(x, z);
  const offset = toHeightSteps(height - generated);
  const underY = Math.floor((generated + offset / HEIGHT_STEPS_PER_METRE - PLANE_LIFT) / block.cellSize);
  const skinY = Math.min(underY, top.solidY);
  const given = resistance.holds(x, skinY, z) ? -1 : block.givenMaterial(x, skinY, z);
  const keepsSkin = top.isHeightSurface && height > top.height - block.cellSize;
  draft.setOffset(x, z, offset);
  draft.setCover(
    x,
    z,
    keepsSkin && cover > 0 ? cover : top.isHeightSurface && underY >= top.solidY ? 0 : given + 1,
  );

  const { bricks, firstY, endY } = block.stackAt(x, z);
  // What cannot be broken cannot be levelled away either.
  let clearsAll = levels;
  for (let y = top.openY; clearsAll && y < endY * BRICK_SIDE; y++) clearsAll = !resistance.holds(x, y, z);

  bricks.forEach((brick, index) => {
    for (let y = (firstY + index) * BRICK_SIDE; brick && y < (firstY + index + 1) * BRICK_SIDE; y++) {
      const at = sampleIndexInBrick(x, y, z);
      if (y >= top.openY && brick[FILL + at] !== OUTSIDE && !clearsAll) continue;
      const carve = y > top.solidY || (levels && y >= underY) ? OUTSIDE : brick[CARVE + at];
      const material = y > skinY ? 0 : brick[MATERIAL + at];
      if (brick[FILL + at] === OUTSIDE && brick[CARVE + at] === carve && brick[MATERIAL + at] === material)
        continue;
      if (resistance.guards(x, y, z)) continue;
      const copy = draft.brickAt(x, y, z);
      copy[FILL + at] = OUTSIDE;
      copy[CARVE + at] = carve;
      copy[MATERIAL + at] = material;
    }
  });
}

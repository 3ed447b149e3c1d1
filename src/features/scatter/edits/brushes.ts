/** The edits `paintScatter` and `eraseScatter`. */
import { WorldError } from "../../../base/errors.js";
import {
  areaAround,
  distanceBetween,
  MAX_HEIGHT,
  MAX_VOLUME_COORDINATE,
  type Vec3,
} from "../../../base/geometry.js";
import { streamKey } from "../../../base/hash.js";
import { cosine, sine } from "../../../base/portable.js";
import { finish } from "../../../base/steps.js";
import { checkPoint, checkSize, MAX_VOLUME_RADIUS } from "../../../ground/edit-limits.js";
import type { Ground } from "../../../ground/ground.js";
import { mayChangeAt } from "../../../terrain/zones.js";
import type { EditOutcome } from "../../feature.js";
import { findItem } from "../find-item.js";
import { footingAt, footprintOf } from "../footing.js";
import { jitterPoints } from "../nodes/samplers.js";
import { chanceOf, type Points } from "../points.js";
import { itemsIn } from "../queries.js";
import { Scatter } from "../scatter.js";
import type { AdditionRow } from "../state/addition-row.js";
import { keepDry } from "../survey.js";
import { unitOf, withItems, type NewItem } from "./add.js";
import { outcomeAt } from "../../outcome.js";
import { layerOf, type EditOf } from "./outcome.js";
import { forgetItems } from "./remove.js";

const MAX_PAINTED = 1 << 16;
const MAX_FLOORS = 4;
/** A point's random streams. */
const ASSET = 0;
const TURN = 1;
const SCALE = 2;
const RANK = 3;
/** Painted items differ from their asset's size by up to this share. */
const SIZE_SPREAD = 0.15;

function checkSphere(
  { terrain }: Ground,
  { center, radius }: { center: Vec3; radius: number },
  path: string,
): void {
  checkPoint(`${path}.center`, center, false);
  checkSize(terrain, `${path}.radius`, radius, 0, MAX_VOLUME_RADIUS);
}

/** The world's fixed pattern for a layer, on the floor inside the sphere. A higher density only adds points. */
function pointsUnder(ground: Ground, { layer, center, radius, density }: EditOf<"paintScatter">): Points {
  const key = streamKey(ground.terrain.recipe.seed, `painted/${layer}`);
  const query = { area: areaAround(center.x, center.z, radius), minRank: 0, maxRank: 1 };
  const points = finish(jitterPoints(density, key, { index: 0, key }, query));
  const { x, z } = points.columns;
  const isInside = (at: number, y: number): boolean =>
    distanceBetween({ x: x[at], y, z: z[at] }, center) <= radius;
  const height = points.map((at) => (isInside(at, center.y) ? ground.heightAt(x[at], z[at], center.y) : NaN));
  const isStorable = (at: number): boolean =>
    Math.max(Math.abs(x[at]), Math.abs(z[at])) <= MAX_VOLUME_COORDINATE && Math.abs(height[at]) <= MAX_HEIGHT;
  return points.with({ height }).filter((at) => isInside(at, height[at]) && isStorable(at));
}

/** A point of the pattern has one item for each floor that is painted there. Undefined if this floor has its item. */
function freeIdOf(ground: Ground, stem: string, { y }: Vec3): string | undefined {
  let free: string | undefined;
  for (let floor = 0; floor < MAX_FLOORS; floor++) {
    const item = findItem(ground, `${stem},${floor}`);
    if (!item) free ??= `${stem},${floor}`;
    else if (Math.abs(item.position.y - y) < ground.cellSize) return undefined;
  }
  return free;
}

/** Three decimals keep a save small. */
function short(value: number): number {
  return Math.floor(1000 * value) / 1000;
}

export function paintItems(
  ground: Ground,
  edit: EditOf<"paintScatter">,
  path: string,
): EditOutcome | undefined {
  const { terrain } = ground;
  const { layer, assets } = layerOf(ground, edit, path);
  checkSphere(ground, edit, path);
  const expected = Math.round(Math.PI * edit.radius * edit.radius * edit.density);
  if (expected > MAX_PAINTED) {
    throw new WorldError(
      "limit-exceeded",
      `${path} would paint about ${expected} items, and the limit is ${MAX_PAINTED}. Lower its radius or its density.`,
    );
  }
  const under = pointsUnder(ground, edit);
  const points = Scatter.of(terrain).plan.layers[layer].underwater ? under : finish(keepDry(terrain, under));
  const { x, z, cellX, cellZ, ordinal, key } = points.columns;
  const height = points.read("height");
  const items: NewItem[] = [];
  for (let at = 0; at < points.count; at++) {
    const position = { x: x[at], y: height[at], z: z[at] };
    const stem = `${edit.layer}:painted:${cellX[at]},${cellZ[at]},${ordinal[at]}`;
    const id = freeIdOf(ground, stem, position);
    if (id === undefined || !mayChangeAt(terrain.recipe, position)) continue;
    const asset = assets[Math.floor(chanceOf(key[at], ASSET) * assets.length)];
    const half = Math.PI * chanceOf(key[at], TURN);
    const scale = short(1 + SIZE_SPREAD * (2 * chanceOf(key[at], SCALE) - 1));
    const row: AdditionRow = {
      layer: edit.layer,
      asset: asset.name,
      position: [position.x, position.y, position.z],
      rotation: unitOf({ x: 0, y: sine(half), z: 0, w: cosine(half) }),
      scale,
      rank: short(chanceOf(key[at], RANK)),
      footing: footingAt(ground, position, footprintOf(asset, scale)),
    };
    items.push({ id, row });
  }
  return items.length > 0 ? outcomeAt(withItems(ground, items), edit.center, edit.radius) : undefined;
}

export function eraseItems(
  ground: Ground,
  edit: EditOf<"eraseScatter">,
  path: string,
): EditOutcome | undefined {
  const { center, radius } = edit;
  layerOf(ground, edit, path);
  checkSphere(ground, edit, path);
  const items = itemsIn(ground, areaAround(center.x, center.z, radius), edit.layer).filter(
    ({ position }) =>
      distanceBetween(position, center) <= radius && mayChangeAt(ground.terrain.recipe, position),
  );
  return items.length > 0 ? outcomeAt(forgetItems(ground, items), center, radius) : undefined;
}

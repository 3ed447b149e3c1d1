/** Where edits leave an item: by its asset's `onEdit`, and by the ground under most of its footprint. */
import { areaAround, clamp, type Vec3 } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";
import { heightInCell } from "../../ground/cell.js";
import type { Ground } from "../../ground/ground.js";
import { requireHook } from "../../terrain/feature.js";
import type { Feature } from "../feature.js";
import type { ScatterAsset } from "./assets.js";
import { GIVE, isEditedAt, MAX_FOOTPRINT, rootOn, stacksNear, surfaceAt } from "./roots.js";

/** The ground under an added item when it was added: at each probe, its floor and the height surface. */
export interface Footing {
  readonly radius: number;
  readonly floors: number[];
  /** None in a tunnel, which sculpting leaves alone. */
  readonly surfaces?: number[] | undefined;
}

const SLANT = Math.SQRT1_2;
const RING = [
  [1, 0],
  [SLANT, SLANT],
  [0, 1],
  [-SLANT, SLANT],
  [-1, 0],
  [-SLANT, -SLANT],
  [0, -1],
  [SLANT, -SLANT],
];

export function footprintOf({ footprint }: ScatterAsset, scale: number): number {
  return Math.min(footprint * scale, MAX_FOOTPRINT);
}

/** The middle comes first. */
function probesOf({ x, z }: Vec2, radius: number): Vec2[] {
  const ring = radius > 0 ? RING : [];
  return [{ x, z }, ...ring.map(([alongX, alongZ]) => ({ x: x + radius * alongX, z: z + radius * alongZ }))];
}

/** The middle moves as the median probe has, but never above or below all of them. NaN is a probe without ground. */
function restOn(was: readonly number[], now: readonly number[]): number {
  const held = now.filter((y) => !Number.isNaN(y));
  if (2 * held.length < now.length) return NaN;
  const shifts = now.map((y, probe) => y - was[probe]).filter((shift) => !Number.isNaN(shift));
  const median = shifts.sort((a, b) => a - b)[(now.length >> 1) - (now.length - held.length)];
  return clamp(was[0] + median, Math.min(...held), Math.max(...held));
}

function floorUnder(ground: Ground, { x, z }: Vec2, y: number): number {
  return ground.heightAt(x, z, y + GIVE * ground.cellSize);
}

function generatedHeightAt({ generated, cellSize }: Ground, { x, z }: Vec2): number {
  const [cellX, cellZ] = [Math.floor(x / cellSize), Math.floor(z / cellSize)];
  const corners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  generated.readCorners(cellX, cellZ, corners);
  return heightInCell(corners, x / cellSize - cellX, z / cellSize - cellZ);
}

/** Whether any edit can have reached a generated item. */
export function mayHaveMoved(
  ground: Ground,
  x: number,
  z: number,
  asset: ScatterAsset,
  scale: number,
): boolean {
  if (asset.onEdit === "stay" || ground.edits.isEmpty) return false;
  if (asset.footprint === 0) return isEditedAt(ground, x, z);
  return (
    ground.edits.summaryIn(stacksNear(areaAround(x, z, footprintOf(asset, scale)), ground)) !== undefined
  );
}

/** The height of an item that was generated `lift` above `home` and `mayHaveMoved`, or NaN where it is gone. One with a height of its own has a lift of NaN. */
export function seatOn(ground: Ground, home: Vec3, asset: ScatterAsset, scale: number, lift: number): number {
  if (!Number.isNaN(lift)) return lift + seatOnSurface(ground, home, asset, scale);
  const features: readonly Feature[] = ground.terrain.recipe.features;
  return requireHook(features, "placement", ({ placement }) => placement).hold(ground, home, asset, scale);
}

function seatOnSurface(ground: Ground, home: Vec3, asset: ScatterAsset, scale: number): number {
  const floorAt = (probe: Vec2): number =>
    asset.onEdit === "remove"
      ? rootOn(ground, probe.x, probe.z, asset)
      : floorUnder(ground, probe, surfaceAt(ground, probe.x, probe.z));
  if (asset.footprint === 0) return floorAt(home);
  const probes = probesOf(home, footprintOf(asset, scale));
  const was = probes.map((probe, index) => (index === 0 ? home.y : generatedHeightAt(ground, probe)));
  return restOn(
    was,
    probes.map((probe, index) => (isEditedAt(ground, probe.x, probe.z) ? floorAt(probe) : was[index])),
  );
}

/** Undefined for a position that lies on no floor. */
export function footingAt(ground: Ground, position: Vec3, radius: number): Footing | undefined {
  const probes = probesOf(position, radius);
  const floors = probes.map((probe) => floorUnder(ground, probe, position.y));
  const isFloor = (y: number): boolean => Math.abs(floors[0] - y) <= GIVE * ground.cellSize;
  if (!isFloor(position.y)) return undefined;
  const surfaces = probes.map(({ x, z }) => surfaceAt(ground, x, z));
  const isOpen = isFloor(surfaces[0]) || isFloor(ground.heightAt(position.x, position.z));
  return isOpen ? { radius, floors, surfaces } : { radius, floors };
}

/** How far an added item has risen since, or NaN where it is gone. */
export function followFooting(
  ground: Ground,
  place: Vec2,
  { onEdit }: ScatterAsset,
  { radius, floors, surfaces }: Footing,
): number {
  if (onEdit === "stay") return 0;
  const give = GIVE * ground.cellSize;
  const now = probesOf(place, radius).map((probe, index) => {
    const floor = floorUnder(ground, probe, floors[index]);
    if (Math.abs(floor - floors[index]) <= give) return floor;
    const sculpted = floors[index] + (surfaces ? surfaceAt(ground, probe.x, probe.z) - surfaces[index] : 0);
    const moved = floorUnder(ground, probe, sculpted);
    if (Math.abs(moved - sculpted) <= give) return moved;
    return onEdit === "remove" ? NaN : floor;
  });
  return restOn(floors, now) - floors[0];
}

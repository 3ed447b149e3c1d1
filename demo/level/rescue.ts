/** Finds where to put a player who is stuck. The start of the objective may have been dug away, or buried. */
import type { Vec3, World } from "babylon-worldstream/core";
import type { Spawn } from "../landscapes.js";

/** Metres from the start, along x and z, that are searched in steps of one. */
const REACH = 24;
/** The most that the floor may rise or fall in a step. */
const MAX_RISE = 0.8;
/** A floor within this many metres of the generated one counts as untouched. */
const TOLERANCE = 0.25;
/** Heights above the floor that must be clear. */
const BODY = [1, 1.8];

/** A place on the generated floor, and those a step away. */
interface Spot extends Vec3 {
  readonly neighbors: Spot[];
}

function floorNear(world: World, { x, y, z }: Vec3, tolerance: number): number | undefined {
  const floor = world.heightAt(x, z, y + MAX_RISE);
  if (!(Math.abs(floor - y) < tolerance)) return undefined;
  return BODY.some((height) => world.isSolid({ x, y: floor + height, z })) ? undefined : floor;
}

/** All that can be walked to from the start, nearest first. So none is past a wall or a gorge that the level wants overcome. */
function spotsAround(generated: World, start: Spawn): Spot[] {
  const first = {
    x: start.x,
    y: generated.heightAt(start.x, start.z, start.belowY),
    z: start.z,
    neighbors: [],
  };
  const spots = new Map<string, Spot>([[`${first.x} ${first.z}`, first]]);
  for (const spot of spots.values()) {
    for (const [east, north] of [
      [0, 1],
      [1, 0],
      [-1, 0],
      [0, -1],
    ]) {
      const [x, z] = [spot.x + east, spot.z + north];
      if (Math.max(Math.abs(x - start.x), Math.abs(z - start.z)) > REACH) continue;
      const known = spots.get(`${x} ${z}`);
      const y = known?.y ?? floorNear(generated, { x, y: spot.y, z }, MAX_RISE);
      if (y === undefined || Math.abs(y - spot.y) >= MAX_RISE) continue;
      const next = known ?? { x, y, z, neighbors: [] };
      spots.set(`${x} ${z}`, next);
      spot.neighbors.push(next);
    }
  }
  return [...spots.values()];
}

/** The untouched place nearest to `start` from which untouched ground leads toward `goal`. `generated` is the world without edits. */
export function findRescue(world: World, generated: World, start: Spawn, goal: Vec3): Spawn {
  const spots = spotsAround(generated, start);
  const intact = new Set(spots.filter((spot) => floorNear(world, spot, TOLERANCE) !== undefined));
  const safe = spots.filter(
    (spot) =>
      intact.has(spot) && spot.neighbors.length === 4 && spot.neighbors.every((next) => intact.has(next)),
  );
  if (safe.length === 0) return start;

  const rangeOf = ({ x, z }: Spot): number => Math.hypot(x - goal.x, z - goal.z);
  const joined = new Set([safe.reduce((best, spot) => (rangeOf(spot) < rangeOf(best) ? spot : best))]);
  for (const spot of joined) for (const next of spot.neighbors) if (intact.has(next)) joined.add(next);
  const { x, y, z } = safe.filter((spot) => joined.has(spot))[0];
  return { x, z, yaw: start.yaw, belowY: y + MAX_RISE };
}

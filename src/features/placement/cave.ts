/** The `cave` sampler. A point is named by a stack of the lattice, a cube in it, and one of that cube's triangles. */
import * as v from "valibot";
import { areaAround, growArea, isInArea, scaleArea, type Area, type Vec3 } from "../../base/geometry.js";
import { mixHash } from "../../base/hash.js";
import { listOf, name, numberIn, oneOf } from "../../base/schema.js";
import { BRICK_SIDE, PLANE_LIFT } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { materialInGround } from "../../ground/materials.js";
import type { MeshedStack } from "../../ground/meshed-stack.js";
import { nodeError, nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { densitySchema } from "../scatter/nodes/samplers.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { PointWriter } from "../scatter/points.js";
import { GIVE, surfaceAt } from "../scatter/roots.js";
import { onSpots, ROOF, uneditedOf, type Spot } from "./frames.js";
import { Triangle } from "./triangles.js";

/** A face whose normal points further up than this is a floor. */
const FLOOR = 0.7;
/** An ordinal has room for these: cubes above each other, triangles in a cube, and points on a triangle. */
const [LEVELS, FACES, BIRTHS] = [4096, 8, 256];
/** The triangles of a volume lie no more cells than this outside it. */
const MARGIN_CELLS = 4;

/** Makes points on the generated caves, chambers and tunnels of the definition's `volumes`. */
export const caveSchema = nodeOf("cave", {
  /** Points per square metre of rock face. */
  density: densitySchema,
  /** The faces that get them. A floor is at most 45° steep, and a roof at most 60°. */
  on: v.optional(listOf(oneOf(["floor", "wall", "roof"]), 1, 3), () => ["floor" as const]),
  /** The rock there must be one of these. Default: any. */
  materials: v.optional(listOf(name(), 1, 32)),
  /** How far each point leans square to its face. At 0 it stands upright, or hangs straight down from a roof. */
  align: v.optional(numberIn(0, 1), 1),
});

type CaveNode = v.InferOutput<typeof caveSchema>;

export function planCave({ density }: CaveNode, planning: Planning): Planned {
  const { cellSize } = planning.definition;
  const most = BIRTHS / (cellSize * cellSize);
  if (density > most)
    throw nodeError(planning.path, `must have a density of ${most} at most with cells of ${cellSize} m.`);
  planning.addSampler(BRICK_SIDE * cellSize, cellSize);
  Object.assign(planning.flow, { density, total: Infinity, isAloft: true });
  return {};
}

/** Those of a range that volumes come near. Most of a large range is ruled out in halves. */
function* stacksNearVolumes(ground: Ground, range: Area): Generator<MeshedStack> {
  const { minX, minZ, maxX, maxZ } = range;
  const area = growArea(scaleArea(range, BRICK_SIDE * ground.cellSize), MARGIN_CELLS * ground.cellSize);
  const { minY, maxY } = ground.terrain.volumes.spanIn(area);
  if (minY > maxY) return;
  const [x, z] = [Math.floor((minX + maxX) / 2), Math.floor((minZ + maxZ) / 2)];
  if (maxX - minX > Math.max(maxZ - minZ, 1)) {
    for (const half of [{ maxX: x }, { minX: x }]) yield* stacksNearVolumes(ground, { ...range, ...half });
  } else if (maxZ - minZ > 1) {
    for (const half of [{ maxZ: z }, { minZ: z }]) yield* stacksNearVolumes(ground, { ...range, ...half });
  } else {
    const meshed = ground.meshedStackAt(minX + 0, minZ + 0);
    if (meshed) yield meshed;
  }
}

/** Each triangle of a stack, with a number that no other there has. */
function* facesOf(meshed: MeshedStack): Generator<[number, Triangle]> {
  const { positions, indices, columnStarts, block } = meshed;
  const { cellSize, range } = block;
  const corner = (at: number): Vec3 => ({
    x: (range.minX + positions[3 * indices[at]]) * cellSize,
    y: positions[3 * indices[at] + 1] * cellSize + PLANE_LIFT,
    z: (range.minZ + positions[3 * indices[at] + 2]) * cellSize,
  });
  for (let column = 0; column < BRICK_SIDE * BRICK_SIDE; column++) {
    const counts = new Map<number, number>();
    for (let at = columnStarts[column]; at < columnStarts[column + 1]; at += 3) {
      const [a, b, c] = [corner(at), corner(at + 1), corner(at + 2)];
      const level = Math.floor(((a.y + b.y + c.y) / 3 - PLANE_LIFT) / cellSize) & (LEVELS - 1);
      const face = counts.get(level) ?? 0;
      counts.set(level, face + 1);
      if (face < FACES) yield [(column * LEVELS + level) * FACES + face, new Triangle(a, b, c)];
    }
  }
}

/** An open road clears what lies at any height, and a road in a tunnel only what is level with it. */
function isOnRoad({ terrain }: Ground, { x, y, z }: Vec3): boolean {
  const clears = terrain.earthworks?.clearingIn(areaAround(x, z, 0));
  return clears !== undefined && clears(x, y, z, true, true) && !clears(x, -Infinity, z, true, true);
}

export function compileCave(node: CaveNode, context: NodeContext): NodeRunner {
  const ground = uneditedOf(context.terrain);
  const { cellSize, terrain } = ground;
  const stream = context.stream("places");
  const isWanted = (point: Vec3, { y }: Vec3): boolean =>
    node.on.includes(y > FLOOR ? "floor" : y < ROOF ? "roof" : "wall") &&
    point.y < surfaceAt(ground, point.x, point.z) - GIVE * cellSize &&
    (node.materials?.includes(terrain.recipe.materials[materialInGround(ground, point)].name) ?? true) &&
    !isOnRoad(ground, point);

  return function* (_, { area, minRank, maxRank }) {
    const { minX, minZ, maxX, maxZ } = scaleArea(
      growArea(area, cellSize / 1024),
      1 / (BRICK_SIDE * cellSize),
    );
    const range = {
      minX: Math.floor(minX),
      minZ: Math.floor(minZ),
      maxX: Math.ceil(maxX),
      maxZ: Math.ceil(maxZ),
    };
    const writer = new PointWriter(context.origin);
    const spots: Spot[] = [];
    for (const meshed of stacksNearVolumes(ground, range)) {
      const hash = mixHash(mixHash(stream, meshed.x), meshed.z);
      for (const [face, triangle] of facesOf(meshed)) {
        for (const { birth, rank, point } of triangle.darts(mixHash(hash, face), node.density)) {
          if (rank < minRank || rank >= maxRank || !isInArea(point.x, point.z, area)) continue;
          const { normal } = triangle;
          if (!isWanted(point, normal)) continue;
          writer.add(point.x, point.z, meshed, face * BIRTHS + birth, rank);
          spots.push({ y: point.y, normal });
        }
      }
      yield;
    }
    return onSpots(writer.finish(), spots, node.align);
  };
}

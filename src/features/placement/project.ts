/** The `project` node: straight down, onto a mesh or the generated ground. */
import * as v from "valibot";
import { along } from "../../base/geometry.js";
import { numberIn, oneOf } from "../../base/schema.js";
import { inputEntry, nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { hasMoved, surfaceAt } from "../scatter/roots.js";
import { onSpots, rootsOf, uneditedOf, ZERO, type Spot } from "./frames.js";
import { meshSchema, Plumbed } from "./triangles.js";

const POINTS_PER_STEP = 16;
/** A point that lies on a face stays on it, whatever rounding has done. */
const SKIN = 1e-4;

/** Drops each point onto what lies under it. One that stands on the ground falls from the sky. */
export const projectSchema = nodeOf("project", {
  ...inputEntry,
  /** What it falls on. Default: the generated ground, with its caves and rocks. There, a point in rock rises to the next floor. */
  mesh: v.optional(meshSchema),
  /** A point that would move further up or down misses. Default: no limit. */
  range: v.optional(numberIn(0, 32_768)),
  /** What becomes of a point that misses: it goes, or it stays as it was. */
  misses: v.optional(oneOf(["drop", "keep"]), "drop"),
  /** How far each point leans square to what it has met. */
  align: v.optional(numberIn(0, 1), 0),
});

type ProjectNode = v.InferOutput<typeof projectSchema>;

export function planProject(_: ProjectNode, { flow }: Planning): Planned {
  flow.isAloft = true;
  return {};
}

export function compileProject(node: ProjectNode, { terrain }: NodeContext): NodeRunner {
  const { range = Infinity } = node;
  const mesh = node.mesh && new Plumbed(node.mesh);
  const ground = uneditedOf(terrain);
  const fall = (x: number, y: number, z: number): Spot | undefined => {
    if (!mesh) return { y: ground.heightAt(x, z, y), normal: ground.normalAt(x, z, y) };
    const spot = mesh.crossingsAt(x, z).find((crossing) => crossing.y <= y);
    return spot && { ...spot, normal: along(ZERO, spot.normal, Math.sign(spot.normal.y)) };
  };
  return function* ([input]) {
    const { points, roots } = yield* rootsOf(terrain, input);
    const { x, z } = points.columns;
    const own = points.read("y");
    const spots: (Spot | undefined)[] = [];
    for (let at = 0; at < points.count; at++) {
      const spot = fall(x[at], Number.isNaN(own[at]) ? Infinity : roots[at] + SKIN, z[at]);
      // What lands on the open ground follows it again, and keeps off its water and its roads.
      const isOnSurface = spot && !mesh && !hasMoved(spot.y, surfaceAt(ground, x[at], z[at]));
      const isHit = spot && Math.abs(spot.y - roots[at]) <= range;
      spots.push(isHit ? { ...spot, y: isOnSurface ? NaN : spot.y } : undefined);
      if (at % POINTS_PER_STEP === 0) yield;
    }
    return onSpots(points, spots, node.align).filter((at) => node.misses === "keep" || !!spots[at]);
  };
}

/** Dentable props on a stage, and ways to read them that do not go through the session. */
import { CreateBox, PhysicsAggregate, PhysicsShapeType, Ray, Vector3 } from "@babylonjs/core";
import { DeformSession, toVector3 } from "../../plugin/index.ts";
import { createStage } from "./stage.js";
import { FLAT } from "./worlds.js";

export const FORWARD = { x: 0, y: 0, z: 1 };
/** The middle of the gate's front. */
export const FRONT = { x: 0, y: 50, z: -0.15 };
/** A bowl of radius `r` and depth `d` holds π r² d / 4, and a cubic metre takes 400 kJ. */
export const energyFor = (radius, depth) => 100_000 * Math.PI * radius * radius * depth;
export const blow = (depth, point = FRONT, direction = FORWARD, radius = 1) => ({
  point,
  direction,
  radius,
  energy: energyFor(radius, depth),
});

export async function createYard(settings) {
  const stage = await createStage(FLAT, { stream: false, ...settings });
  /** How far along a ray Havok finds something. */
  stage.cast = (from, direction, length = 10) => {
    const start = toVector3(from);
    const end = start.add(toVector3(direction).scale(length));
    const hit = stage.scene.getPhysicsEngine().raycast(start, end);
    return hit.hasHit ? Vector3.Distance(start, hit.hitPointWorld) : NaN;
  };
  /** The same by Babylon's picking. */
  stage.pick = (from, direction, length = 10) => {
    const ray = new Ray(toVector3(from), toVector3(direction), length);
    const hit = stage.scene.pickWithRay(ray);
    return hit.hit ? hit.distance : NaN;
  };
  return stage;
}

/** A fixed gate of 6 × 5 × 0.3 m, far above the ground. */
export async function createGate(options, settings) {
  const stage = await createYard(settings);
  const mesh = CreateBox("gate", { width: 6, height: 5, depth: 0.3 }, stage.scene);
  mesh.position.y = FRONT.y;
  const { body, shape } = new PhysicsAggregate(mesh, PhysicsShapeType.BOX, { mass: 0 }, stage.scene);
  const session = new DeformSession(mesh, { maxEdge: 0.25, maxDisplacement: 0.7, ...options });
  const havokDepth = (x = 0) => stage.cast({ ...FRONT, x, z: FRONT.z - 2 }, FORWARD) - 2;
  const drawnDepth = (x = 0) => stage.pick({ ...FRONT, x, z: FRONT.z - 2 }, FORWARD) - 2;
  return { ...stage, mesh, body, shape, session, havokDepth, drawnDepth };
}

export function worldVertices(mesh) {
  const positions = mesh.getVerticesData("position");
  const matrix = mesh.computeWorldMatrix(true);
  return Array.from({ length: positions.length / 3 }, (_, vertex) =>
    Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * vertex), matrix),
  );
}

export function furthestMove(before, after) {
  return before.reduce((most, place, vertex) => Math.max(most, Vector3.Distance(place, after[vertex])), 0);
}

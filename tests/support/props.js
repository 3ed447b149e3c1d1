/** Dentable props on a stage, and ways to read them that do not go through the session. */
import { CreateBox, PhysicsAggregate, PhysicsShapeType, Ray, Vector3, VertexData } from "@babylonjs/core";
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

/** A cube as an optimiser leaves it: one interleaved buffer of 16-bit places and UVs and 8-bit normals, scaled by its node. */
export function packedGltf(size) {
  const { positions, normals, uvs, indices } = VertexData.CreateBox({ size: 2 });
  const bytes = Buffer.alloc(24 * 16 + 36);
  for (let vertex = 0; vertex < 24; vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      bytes.writeInt16LE(8000 * positions[3 * vertex + axis], 16 * vertex + 2 * axis);
      bytes.writeInt8(127 * normals[3 * vertex + axis], 16 * vertex + 8 + axis);
      if (axis < 2) bytes.writeUInt16LE(65535 * uvs[2 * vertex + axis], 16 * vertex + 12 + 2 * axis);
    }
  }
  bytes.set([...indices].reverse(), 24 * 16);
  const corner = (value) => [value, value, value];
  const list = { bufferView: 0, count: 24, type: "VEC3" };
  return JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_mesh_quantization"],
    extensionsRequired: ["KHR_mesh_quantization"],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, scale: corner(size / 16_000), translation: [4, 2, 1], rotation: [0, 0.6, 0, 0.8] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, indices: 3 }] }],
    accessors: [
      { ...list, componentType: 5122, min: corner(-8000), max: corner(8000) },
      { ...list, componentType: 5120, normalized: true, byteOffset: 8 },
      { ...list, componentType: 5123, normalized: true, byteOffset: 12, type: "VEC2" },
      { bufferView: 1, componentType: 5121, count: 36, type: "SCALAR" },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 24 * 16, byteStride: 16 },
      { buffer: 0, byteOffset: 24 * 16, byteLength: 36 },
    ],
    buffers: [
      { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` },
    ],
  });
}

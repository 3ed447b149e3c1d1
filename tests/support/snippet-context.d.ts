/** What the manual's snippets may use without declaring it. The package's own names are imported for them. */
import type * as Stream from "babylon-worldstream";
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { FrameGraphShadowGeneratorTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/shadowGeneratorTask.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";

declare global {
  const CreateBox: typeof import("@babylonjs/core/Meshes/Builders/boxBuilder.js").CreateBox;
  const CreateLines: typeof import("@babylonjs/core/Meshes/Builders/linesBuilder.js").CreateLines;
  const HavokPhysics: typeof import("@babylonjs/havok").default;
  const HavokPlugin: typeof import("@babylonjs/core/Physics/v2/Plugins/havokPlugin.js").HavokPlugin;
  const LoadAssetContainerAsync: typeof import("@babylonjs/core/Loading/sceneLoader.js").LoadAssetContainerAsync;
  const NullEngine: typeof import("@babylonjs/core/Engines/nullEngine.js").NullEngine;
  const PhysicsAggregate: typeof import("@babylonjs/core/Physics/v2/physicsAggregate.js").PhysicsAggregate;
  const PhysicsMotionType: typeof import("@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js").PhysicsMotionType;
  const PhysicsShapeType: typeof import("@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js").PhysicsShapeType;
  const Scene: typeof import("@babylonjs/core/scene.js").Scene;
  const Texture: typeof import("@babylonjs/core/Materials/Textures/texture.js").Texture;
  const Vector3: typeof import("@babylonjs/core/Maths/math.vector.js").Vector3;

  const scene: InstanceType<typeof Scene>, camera: Camera, ray: Ray, concrete: Material;
  const gate: Mesh, lantern: Mesh, target: TransformNode, player: TransformNode;
  const players: { node: TransformNode }[];
  const shadowTask: FrameGraphShadowGeneratorTask;
  const body: PhysicsBody, shellBody: PhysicsBody, characterController: PhysicsCharacterController;
  const havok: Awaited<ReturnType<typeof HavokPhysics>>, wasmBinary: ArrayBuffer;
  const gravity: InstanceType<typeof Vector3>;

  const world: Stream.World, stream: Stream.WorldStream;
  const definition: Stream.WorldDefinition, terrain: Stream.TerrainLayer[];
  const heightmap: Stream.Heightmap, sidecar: Stream.HeightSidecar, bytes: Uint8Array;
  const area: Stream.Area, corners: Stream.Vec2[], path: Stream.Spline, spline: Stream.Spline;
  const x: number, y: number, z: number;
  const impacts: Stream.ImpactSession, dents: Stream.DeformSession;
  const signal: AbortSignal;
  function onProgress(fraction: number): void;

  const editsFromServer: Stream.Edit[], unconfirmedGuesses: Stream.Edit[];
  let confirmed: Stream.Checkpoint;
  const socket: { on(event: "message", listener: (text: string) => void): void };
  function broadcast(text: string): void;

  const inventory: { ore: number }, chests: Map<string, Mesh>;
  function spawnChest(position: Stream.Vec3, attributes: Stream.ScatterItem["attributes"]): Mesh;
  function collect(amounts: Readonly<Record<string, number>>): void;
  function showDust(point: Stream.Vec3, radius: number): void;
  function showMessage(error: Error): void;
  function playClang(loudness: number): void;
}

/** A server that never renders. */
import { equal } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeSphere } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { Scene } from "@babylonjs/core/scene.js";
import HavokPhysics from "@babylonjs/havok";
import { presets, World, WorldStream } from "babylon-worldstream";

const wasmBinary = readFileSync(new URL(import.meta.resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm")));
const scene = new Scene(new NullEngine());
scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(false, await HavokPhysics({ wasmBinary })));
const world = await World.create(presets.plains({ seed: 7 }));
const stream = new WorldStream(scene, world);

const surface = world.heightAt(0, 0);
const ball = new TransformNode("ball", scene);
ball.position.y = surface + 1;
const body = new PhysicsBody(ball, PhysicsMotionType.DYNAMIC, false, scene);
body.shape = new PhysicsShapeSphere(Vector3.Zero(), 0.5, scene);
body.setAngularDamping(10);

let steps = 0;
scene.onBeforePhysicsObservable.add(() => steps++);

function clearanceAfter(ticks) {
  for (let tick = 0; tick < ticks; tick++) stream.tick();
  return ball.position.y - world.heightAt(ball.position.x, ball.position.z);
}

const onGround = clearanceAfter(120);
world.edit({ op: "dig", center: { x: 0, y: surface, z: 0 }, radius: 3 });
const inPit = clearanceAfter(600);
equal(steps, 720);
console.log(JSON.stringify({ onGround, inPit, depth: surface - ball.position.y }));

/** A game's own Havok character, glTF trees and ground textures. */
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import HavokPhysics from "@babylonjs/havok";
import havokUrl from "@babylonjs/havok/lib/esm/HavokPhysics.wasm?url";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { World, WorldStream } from "babylon-worldstream";
import { camera, play, scene } from "../scene.js";
import { createCharacter, GRAVITY } from "./character.js";
import meadowUrl from "./meadow.png?url";
import pineUrl from "./pine.glb?url&no-inline";

scene.enablePhysics(GRAVITY, new HavokPlugin(true, await HavokPhysics({ locateFile: () => havokUrl })));

const world = await World.create({
  seed: 3,
  terrain: [{ op: "noise", wavelength: 400, amplitude: 45, octaves: 5 }],
  materials: [{ name: "meadow", color: "#6f9a45" }],
  assets: [{ name: "pine", kind: "tree", height: 9, collider: { radius: 0.35, height: 6 } }],
  scatter: [{ name: "pine", spacing: 16 }],
});
const stream = new WorldStream(scene, world, {
  assets: { pine: await LoadAssetContainerAsync(pineUrl, scene) },
  materials: { meadow: { albedoTexture: new Texture(meadowUrl, scene), tileSize: 5 } },
});

const character = createCharacter(new Vector3(0, world.heightAt(0, 0) + 1, 0));
// The camera says what is drawn. The character only needs solid ground around it.
stream.addSource(character, { viewRadius: 0 });
camera.beta = 1.35;
await play(stream);

/** A stream layer that puts a beacon on the highest point of every square, and moves it when that point is dug away. */
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import {
  DigSession,
  squaresAround,
  World,
  WorldStream,
  type SquareTile,
  type Vec3,
} from "babylon-worldstream";
import { camera, play, say, scene } from "../scene.js";

const world = await World.create({ seed: 5, terrain: [{ op: "noise", wavelength: 60, amplitude: 6 }] });
camera.target.y = world.heightAt(0, 0);
camera.radius = 50;
const stream = new WorldStream(scene, world, { viewDistance: 1000 });
new DigSession(stream, { radius: 3 });

const glow = new StandardMaterial("beacon", scene);
glow.emissiveColor = new Color3(1, 0.45, 0.1);
const beacons = new Map<string, Mesh>();

stream.addLayer<SquareTile, Vec3>({
  tilesFor: (source) => squaresAround(source, 150, 32),
  *build({ area }) {
    let top = { x: 0, y: -Infinity, z: 0 };
    for (let z = area.minZ + 1; z < area.maxZ; z += 2) {
      for (let x = area.minX + 1; x < area.maxX; x += 2) {
        const y = world.heightAt(x, z);
        if (y > top.y) top = { x, y, z };
      }
      // The stream goes on in a later frame if this one's budget is spent.
      yield;
    }
    return top;
  },
  commit({ key }, { x, y, z }) {
    const beacon =
      beacons.get(key) ?? CreateCylinder("beacon", { height: 4, diameterTop: 0, diameterBottom: 1 }, scene);
    beacon.material = glow;
    beacon.position.set(x, y + 1.8, z);
    say(`${beacons.set(key, beacon).size} beacons`);
  },
  free({ key }) {
    beacons.get(key)?.dispose();
    beacons.delete(key);
  },
});
await play(stream);

/** A height layer of the game's own, run by the game's own worker. */
import { World, WorldStream } from "babylon-worldstream";
import { camera, play, scene } from "../scene.js";
import { dunes } from "./dunes.js";

const createWorker = (): Worker => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

const world = await World.create(
  {
    seed: 5,
    terrain: [
      { op: "noise", wavelength: 900, amplitude: 40, octaves: 2 },
      { op: "custom", operator: "dunes", version: 1, params: { spacing: 70, height: 12 } },
    ],
    materials: [{ name: "sand", color: "#d2a86a" }],
  },
  { operators: [dunes], createWorker },
);
camera.target.y = world.heightAt(0, 0);
Object.assign(camera, { radius: 150, beta: 1.3 });
await play(new WorldStream(scene, world, { createWorker }));

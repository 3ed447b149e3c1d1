/** Long use, with real workers and Havok. `npm test` runs a short form, and `npm run soak` the whole. */
import { PhysicsShapeSphere, Scene, TransformNode, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import {
  Anchor,
  DigSession,
  ImpactSession,
  presets,
  Structure,
  World,
  WorldStream,
} from "../../plugin/index.ts";
import { groundOf } from "../../src/world/world.ts";
import { census } from "../support/census.js";
import { createMemoryGauge, havokMb } from "../support/memory.js";
import { randomEdit } from "../support/random-edit.js";
import { createStage } from "../support/stage.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

const IS_WHOLE = import.meta.env.MODE === "soak";
const WHOLE = {
  definition: presets.temperate({ seed: 7 }),
  viewDistance: 1000,
  kilometres: 100,
  teleports: 1000,
  edits: 10_000,
  editedSide: 48,
  bodies: 200,
  mostHavokMb: 20,
  streams: 100,
  earlierTeleports: 0,
};
const SHORT = {
  definition: { ...ROUGH, water: { seaLevel: -6 }, scatter: [{ name: "boulder", spacing: 12 }] },
  viewDistance: 60,
  kilometres: 1,
  teleports: 50,
  edits: 40,
  editedSide: 4,
  bodies: 20,
  mostHavokMb: 4,
  streams: 10,
  // Its first leg is too short to fill the cache of chunks that were called off.
  earlierTeleports: 50,
};
const {
  definition,
  viewDistance,
  kilometres,
  teleports,
  edits,
  editedSide,
  bodies,
  mostHavokMb,
  streams,
  earlierTeleports,
} = IS_WHOLE ? WHOLE : SHORT;
const LEGS = 10;
const WORKERS = IS_WHOLE ? 2 : 1;
const MOST_GROWTH = 1.25;
/** Babylon has one such observer for each shader. It keeps those that a mesh has asked for twice, for the next stream. */
const SHADERS = "engine.onReleaseEffectsObservable";

const nextTurn = () => new Promise((resume) => setTimeout(resume, 1));

/** A scene that worlds and streams pass through, and a table of what it holds at each measurement. */
class Soak {
  errors = [];
  table = {};
  /** Every world, its terrain and every stream so far. */
  #made = [];

  constructor(stage) {
    this.stage = stage;
    this.gauge = createMemoryGauge(stage.havok);
  }

  async openWorld() {
    this.world = await World.create(definition);
    this.#made.push(new WeakRef(this.world), new WeakRef(groundOf(this.world).terrain));
    this.moveTo(0, 0);
    return this.openStream();
  }

  openStream() {
    const options = {
      viewDistance,
      frameBudgetMs: 12,
      workers: WORKERS,
      createWorker: this.gauge.createWorker,
    };
    this.#made.push(new WeakRef((this.stream = new WorldStream(this.stage.scene, this.world, options))));
    this.stream.onErrorObservable.add((error) => this.errors.push(error));
    return this.stream;
  }

  closeWorld() {
    this.stream.dispose();
    this.stream = this.world = undefined;
    this.stage.step();
  }

  /** The worlds and streams that the last measurement could not collect. */
  get survivors() {
    return this.#made.flatMap((reference, index) =>
      reference.deref() ? `${index}: ${reference.deref().constructor.name}` : [],
    );
  }

  above(x, z, height) {
    return new Vector3(x, this.world.heightAt(x, z) + height, z);
  }

  moveTo(x, z) {
    this.stage.camera.position = this.above(x, z, 10);
  }

  async play(frames) {
    for (let frame = 0; frame < frames; frame++) await nextTurn().then(() => this.stage.step());
  }

  async measure(moment) {
    await expect.poll(() => this.gauge.workers, { timeout: 60_000 }).toBe(this.stream ? WORKERS : 0);
    const counts = await census(this.stage.scene, this.stage.havok);
    const shaders = counts.observers[SHADERS] ?? 0;
    delete counts.observers[SHADERS];
    const memory = await this.gauge.read();
    const { meshes, textures, bodies, shapes } = counts;
    const sizes = Object.entries(memory).map(([key, size]) => [key, Number(size.toFixed(2))]);
    this.table[moment] = { ...Object.fromEntries(sizes), meshes, textures, bodies, shapes, shaders };
    return { counts, shaders, memory };
  }
}

/** Runs the legs of a journey. The last is compared with the first, and what is left in the end with the start. */
async function travel({ prepare, leg, finish, sizesOf = ({ memory }) => memory }) {
  const soak = new Soak(await createStage(FLAT, { camera: true, stream: false }));
  // Babylon keeps what it makes for a scene's first PBR material.
  await (await soak.openWorld()).whenIdle();
  await soak.play(1);
  soak.closeWorld();
  const before = await soak.measure("before");

  await soak.openWorld();
  await prepare?.(soak);
  const marks = [];
  for (let index = 0; index < LEGS; index++) {
    await leg(soak, index);
    if (!IS_WHOLE && index > 0 && index < LEGS - 1) continue;
    // All are measured over the same ground.
    soak.moveTo(0, 0);
    await soak.stream.whenIdle();
    marks.push(await soak.measure(`leg ${index + 1}`));
  }
  finish?.();
  soak.closeWorld();
  const after = await soak.measure("after");
  if (IS_WHOLE) console.table(soak.table);

  const [first, last] = [marks[0], marks.at(-1)].map(sizesOf);
  expect.soft([soak.errors, soak.survivors]).toEqual([[], []]);
  expect.soft(after.counts).toEqual(before.counts);
  expect.soft(after.shaders).toBeLessThanOrEqual(marks[0].shaders);
  expect.soft(after.memory.mainMb / before.memory.mainMb).toBeLessThan(1.1);
  for (const key of Object.keys(last)) expect.soft(last[key] / first[key], key).toBeLessThan(MOST_GROWTH);
}

it("the gauge sees shapes that Havok's heap has room for", async () => {
  const { havok, scene } = await createStage(FLAT, { stream: false });
  const [heapBytes, usedMb] = [havok.HEAPU8.length, havokMb(havok)];
  const shapes = Array.from({ length: 2000 }, () => new PhysicsShapeSphere(Vector3.Zero(), 1, scene));
  expect(havokMb(havok) - usedMb).toBeGreaterThan(0.1);
  expect(havok.HEAPU8.length).toBe(heapBytes);
  for (const shape of shapes) shape.dispose();
});

describe(
  "ten times the use takes little more memory, and all is given back:",
  { timeout: IS_WHOLE ? 7_200_000 : 600_000 },
  () => {
    it(`a flight of ${kilometres} km`, () =>
      travel({
        async leg(soak, index) {
          // Each leg is a circle through the origin, in a direction of its own.
          const length = (1000 * kilometres) / LEGS;
          const radius = length / (2 * Math.PI);
          const heading = (index * 2 * Math.PI) / LEGS;
          for (let metres = 0; metres < length; metres += 5) {
            const angle = heading + metres / radius;
            soak.moveTo(
              radius * (Math.cos(angle) - Math.cos(heading)),
              radius * (Math.sin(angle) - Math.sin(heading)),
            );
            await soak.play(1);
            if (metres % 500 === 0) await soak.stream.whenReady();
          }
        },
      }));

    it(`${teleports} teleports`, () => {
      const random = seededRandom(1);
      const teleport = async (soak, times) => {
        for (let count = 1; count <= times; count++) {
          soak.moveTo(16_000 * (random() - 0.5), 16_000 * (random() - 0.5));
          // Most leave while the last place is still loading.
          await (count % 5 === 0 ? soak.stream.whenReady() : soak.play(1 + 10 * random()));
        }
      };
      return travel({
        prepare: (soak) => teleport(soak, earlierTeleports),
        leg: (soak) => teleport(soak, teleports / LEGS),
      });
    });

    it(`${edits} edits among ${bodies} bodies and 8 sources`, () => {
      const random = seededRandom(2);
      const spot = (soak) => soak.above(editedSide * (random() - 0.5), editedSide * (random() - 0.5), 2);
      let balls, shape;
      return travel({
        async prepare(soak) {
          for (let count = 0; count < 8; count++) soak.stream.addSource(spot(soak), { viewRadius: 100 });
          shape = new PhysicsShapeSphere(Vector3.Zero(), 0.4, soak.stage.scene);
          balls = Array.from({ length: bodies }, () => soak.stage.addBody(spot(soak), shape));
          for (const ball of balls) ball.setAngularDamping(5);
          await soak.stream.whenReady();
        },
        async leg(soak) {
          const { world } = soak;
          for (let count = 0; count < edits / LEGS; count++) {
            world.edit(randomEdit(world, random, editedSide / 2));
            await soak.play(1);
          }
          await soak.stream.whenIdle();
          await soak.play(10);
          const positions = balls.map(({ transformNode }) => transformNode.position);
          expect.soft(positions.filter((position) => world.isSolid(position))).toEqual([]);
          expect.soft(havokMb(soak.stage.havok)).toBeLessThan(mostHavokMb);
        },
        // Edits make more ground: more colliders, and larger chunks for the workers to mesh.
        sizesOf: ({ memory: { mainMb, workersMb, havokMb }, counts }) => ({
          mainMb,
          totalMb: mainMb + workersMb + havokMb,
          havokMbPerShape: havokMb / counts.shapes,
        }),
        finish() {
          for (const ball of balls) ball.transformNode.dispose();
          shape.dispose();
        },
      });
    });

    it(`${streams} streams, and as many that are disposed in mid-load`, () =>
      travel({
        // Each stream then has mesh colliders to make and to free.
        prepare: ({ world }) =>
          world.edit({ op: "dig", center: { x: 0, y: world.heightAt(0, 0), z: 0 }, radius: 4 }),
        async leg(soak, index) {
          for (let count = 0; count < streams / LEGS; count++) {
            soak.stream.dispose();
            soak.openStream();
            await soak.play(1 + 3 * index + count);
            soak.stream.dispose();
            const stream = soak.openStream();
            const flag = new TransformNode("flag", stream.scene);
            stream.onDisposeObservable.add(() => flag.dispose());
            new Anchor(stream, flag);
            new DigSession(stream, { aim: "crosshair" });
            new ImpactSession(stream);
            new Structure(stream, {
              type: "fence",
              path: {
                points: [
                  { x: -9, z: 20 },
                  { x: 9, z: 20 },
                ],
              },
            });
            await stream.whenReady();
            await soak.play(1);
            // Babylon now keeps the shaders without fog for good, and with them the meshes that first asked for them.
            stream.scene.fogMode = Scene.FOGMODE_EXP;
            await soak.play(1);
            stream.scene.fogMode = Scene.FOGMODE_NONE;
          }
        },
      }));
  },
);

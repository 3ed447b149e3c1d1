/** Places and their roads in a stream, with real workers and Havok. */
import { Vector3 } from "@babylonjs/core";
import { expect, it, onTestFinished, vi } from "vitest";
import { MemorySink, presets, Streamer, World } from "../../src/core.ts";
import { areaAround as around } from "../../src/base/geometry.ts";
import { gapBetween as gap } from "../../src/base/polygon.ts";
import { PlotFinder } from "../../src/features/places/plots.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { addCar } from "../support/car.js";
import { skirtAt } from "../support/chunks.js";
import { hashChunk } from "../support/fingerprint.js";
import { createStage } from "../support/stage.js";

const CAMPS = { name: "camp", spacing: 500, radius: 16, roads: { width: 6 } };
const SETTLED = { ...presets.temperate({ seed: 7 }), scatter: [], places: [CAMPS] };

/** Points a metre apart, along roads that follow each other and turn by under a right angle at each place. */
function wayFrom(world, road, isForward, metres, taken = []) {
  const points = road.spline.sample(1).map(({ position }) => position);
  if (!isForward) points.reverse();
  if (points.length >= metres) return points;
  const [end, before, place] = [points.at(-1), points.at(-10), road.places[Number(isForward)]];
  for (const next of world.roadsIn(around(end.x, end.z, 1))) {
    if (next.name === road.name || taken.includes(next.name)) continue;
    const rest = wayFrom(world, next, next.places[0] === place, metres - points.length, [
      ...taken,
      road.name,
    ]);
    if (rest && gap(before, rest[9]) > 13) return [...points, ...rest];
  }
}

it("a car on four rays drives 10 km from place to place, over a bridge too, and never leaves the road", async () => {
  const stage = await createStage(SETTLED);
  const { world } = stage;
  const bridged = world.roadsIn(around(0, 0, 2500)).filter(({ bridges }) => bridges.length > 0);
  let way;
  for (const road of bridged)
    way ??= wayFrom(world, road, true, 10_030) ?? wayFrom(world, road, false, 10_030);
  const tangent = new Vector3(way[1].x - way[0].x, 0, way[1].z - way[0].z).normalize();
  const car = addCar(stage, { position: way[0], tangent, up: Vector3.Up() });
  stage.step();
  car.body.disablePreStep = true;

  const junctions = way.filter((point, at) => at > 0 && gap(point, way[at - 1]) < 1e-6);
  let [at, worst, bridgeSteps, airborne] = [0, 0, 0, 0];
  for (let step = 0; step < 60_000 && at < 10_000; step++) {
    // It slows down for the bend that lies ahead.
    const bend = 1 - gap(way[at], way[at + 28]) / 28;
    const loads = car.drive(way[at + (bend > 0.01 ? 6 : 10)], bend > 0.06 ? 7 : bend > 0.01 ? 12 : 22);
    stage.step();
    const { position } = car.node;
    while (gap(way[at + 1], position) <= gap(way[at], position) + 1e-9) at++;
    // Roads meet at an angle, so it turns on the plot as in a yard.
    const isInYard = junctions.some((point) => gap(point, position) < CAMPS.radius - 1);
    worst = Math.max(worst, isInYard ? 0 : gap(way[at], position), Math.abs(position.y - 0.5 - way[at].y));
    if (step > 30 && loads.every((load) => load === 0)) airborne++;
    if (position.y - world.heightAt(position.x, position.z) > 2) bridgeSteps++;
  }
  expect(at).toBeGreaterThanOrEqual(10_000);
  expect(worst).toBeLessThan(2.2);
  expect([car.scrapes, airborne, bridgeSteps > 0]).toEqual([0, 0, true]);
});

async function streamed(position, options) {
  const [world, sink] = [await World.create(SETTLED), new MemorySink()];
  const streamer = new Streamer(world, sink, {
    viewDistance: 150,
    colliders: false,
    frameBudgetMs: 20,
    ...options,
  });
  onTestFinished(() => streamer.dispose());
  streamer.addSource(() => ({ position }));
  await streamer.whenIdle();
  const chunks = [...sink.pieces.values()].filter(({ kind }) => kind === "chunk");
  return { world, hashes: Object.fromEntries(chunks.map((chunk) => [chunk.key, hashChunk(chunk)])) };
}

it("any number of workers gives the same ground 500 km out, and tells the main thread what it needs there", async () => {
  const alone = await World.create(SETTLED);
  const { position } = alone.placesIn(around(5e5, 5e5, 1500)).find(({ links }) => links.length > 1);
  const inline = await streamed(position, { workers: 0 });
  const area = around(position.x, position.z, 120);
  const grid = { x: area.minX, z: area.minZ, columns: 60, rows: 60, spacing: 4 };
  const answersOf = (world) => [
    world.sampleHeights(grid),
    world.roadsIn(area).map(({ name, spline }) => [name, spline.length]),
    world.placesIn(area).map(({ id, position }) => [id, position]),
  ];
  const expected = answersOf(alone);

  const searches = vi.spyOn(PlotFinder.prototype, "dartsIn");
  onTestFinished(() => searches.mockRestore());
  const { world, hashes } = await streamed(position, { workers: 2 });
  expect(hashes).toEqual(inline.hashes);
  expect(answersOf(world)).toEqual(expected);
  expect(searches).not.toHaveBeenCalled();
});

it("whenReady does not wait for far roads, no crack opens beside their drafts, and they all come afterwards", async () => {
  const [world, sink] = [await World.create(SETTLED), new MemorySink()];
  const streamer = new Streamer(world, sink, {
    viewDistance: 1200,
    colliders: false,
    frameBudgetMs: 20,
    workers: 0,
  });
  onTestFinished(() => streamer.dispose());
  const { position } = world.placesIn(around(0, 0, 1500)).find(({ links }) => links.length > 1);
  streamer.addSource(() => ({ position }));
  const chunks = () => [...sink.pieces.values()].filter(({ kind }) => kind === "chunk");
  const isExact = (chunk) => hashChunk(chunk) === hashChunk(buildChunkNow(groundOf(world).terrain, chunk));

  await streamer.whenReady();
  const shown = chunks();
  expect(Math.min(...shown.filter((chunk) => !isExact(chunk)).map(({ level }) => level))).toBe(3);
  for (const chunk of shown) {
    const { origin, size } = chunk;
    for (let step = 0.5; step < 64; step++) {
      for (const [dx, dz] of [
        [1, 0],
        [0, 1],
      ]) {
        const [x, z] = [origin.x + size * (dx || step / 64), origin.z + size * (dz || step / 64)];
        const holds = (along, first, side) => along >= first && along < first + side;
        const other = shown.find(
          (one) => holds(x, one.origin.x, one.size) && holds(z, one.origin.z, one.size),
        );
        const [ours, theirs] = [chunk, other ?? chunk].map((one) => skirtAt(one, x, z));
        expect(Math.max(ours.hem - theirs.top, theirs.hem - ours.top)).toBeLessThan(0);
      }
    }
  }
  await streamer.whenIdle();
  expect(
    chunks()
      .filter((chunk) => !isExact(chunk))
      .map(({ key }) => key),
  ).toEqual([]);
});

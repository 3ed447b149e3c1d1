import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { finish } from "../../src/base/steps.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { takeSnapshot } from "../../src/features/surface/snapshot.ts";
import { groundOf } from "../../src/world/world.ts";
import { hashChunk } from "../support/fingerprint.js";
import { FLAT } from "../support/worlds.js";

const grey = (level) => `#${level.toString(16).padStart(2, "0").repeat(3)}`;

/** Material n is a disc around (16 n, 8), larger for a greater n, and a little lighter. */
const DISCS = {
  ...FLAT,
  materials: Array.from({ length: 32 }, (_, index) => ({
    name: `m${index}`,
    color: grey(8 * index),
    ...(index > 0 && {
      where: [{ by: "distance", x: 16 * index, z: 8, from: 4 + index / 8, to: 3 + index / 8 }],
    }),
  })),
};

function build(world, level, x, z, options) {
  const ground = groundOf(world);
  const address = { level, x, z };
  return buildChunkNow(ground.terrain, address, {
    snapshot: finish(takeSnapshot(ground.edits, address)),
    ...options,
  });
}

const weightsAt = ({ splat }, column, row) =>
  Array.from(
    { length: 8 },
    (_, slot) => splat[(((1 + (slot >> 2)) * 129 + row) * 129 + column) * 4 + (slot & 3)],
  );
const heaviest = ({ palette }, weights) => palette[weights.indexOf(Math.max(...weights))];
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The vertices of a chunk's cut faces, without those of its skirt. */
function cutVertices({ origin, positions, normals, volume }) {
  return [...new Set(volume.indices.subarray(0, volume.skirtStart))]
    .map((vertex) => ({
      x: origin.x + positions[3 * vertex],
      y: origin.y + positions[3 * vertex + 1],
      z: origin.z + positions[3 * vertex + 2],
      shelter: normals[4 * vertex + 3] / 127,
      weights: [...volume.weights.subarray(8 * vertex, 8 * vertex + 8)],
    }))
    .filter(({ weights }) => sum(weights) > 0);
}

describe("a world of 32 materials", () => {
  it("shows in each near chunk the material that materialAt names, with weights that sum to 255", async () => {
    const world = await World.create(DISCS);
    const seen = new Set();
    for (let x = 0; x < 8; x++) {
      const chunk = build(world, 1, x, 0);
      expect(chunk.splat.length).toBe(3 * 129 * 129 * 4);
      for (let column = 0; column <= 128; column += 16) {
        const weights = weightsAt(chunk, column, 16);
        expect(sum(weights)).toBe(255);
        expect(`m${heaviest(chunk, weights)}`).toBe(world.materialAt({ x: 64 * x + column / 2, y: 1, z: 8 }));
        seen.add(heaviest(chunk, weights));
      }
    }
    expect(seen.size).toBe(32);
  });

  it("keeps the eight heaviest in a crowded chunk, and gives each other's place to the nearest in colour", async () => {
    const chunk = build(await World.create(DISCS), 3, 0, 0);
    expect(chunk.palette).toEqual([0, 9, 10, 11, 12, 13, 14, 15]);
    const shownAt = (index) => heaviest(chunk, weightsAt(chunk, 8 * index, 4));
    expect([2, 4, 5, 8, 12, 16].map(shownAt)).toEqual([0, 0, 9, 9, 12, 15]);
    const sums = Array.from({ length: 129 * 129 }, (_, at) =>
      sum(weightsAt(chunk, at % 129, Math.floor(at / 129))),
    );
    expect(new Set(sums)).toEqual(new Set([255]));
  });

  it("shows paint, fills and what a dig lays bare, before a save and after", async () => {
    const definition = { ...DISCS, underground: [{ material: "m29", depth: 1 }] };
    const world = await World.create(definition);
    world.edit([
      { op: "paint", material: "m31", center: { x: 6, y: 0, z: 24 }, radius: 2 },
      { op: "fill", material: "m30", center: { x: 16, y: 5, z: 24 }, radius: 2 },
    ]);
    const { removed } = world.edit({ op: "dig", center: { x: 26, y: -6, z: 24 }, radius: 2 });
    expect(Object.keys(removed)).toEqual(["m29"]);
    const chunk = build(world, 0, 0, 0);
    expect(heaviest(chunk, weightsAt(chunk, 24, 96))).toBe(31);
    const faces = cutVertices(chunk).map(({ y, weights }) =>
      [Math.sign(y), heaviest(chunk, weights), sum(weights)].join(),
    );
    expect(new Set(faces)).toEqual(new Set(["1,30,255", "-1,29,255"]));

    const loaded = await World.create(definition);
    await loaded.load(await world.save());
    expect(loaded.materialAt({ x: 6, y: 1, z: 24 })).toBe("m31");
    expect(loaded.materialAt({ x: 16, y: 5, z: 24 })).toBe("m30");
    const again = build(loaded, 0, 0, 0, { rowsPerStep: 5, spare: bufferOf(build(loaded, 3, 0, 0)) });
    expect([hashChunk(again), again.palette]).toEqual([hashChunk(chunk), chunk.palette]);
  });

  it("is as many as a world may have", async () => {
    await expect(
      World.create({ ...FLAT, materials: [...DISCS.materials, { name: "more" }] }),
    ).rejects.toThrow(/^materials must be a list of 1 to 32 items/);
  });
});

describe("shelter", () => {
  it("grows along a descending tunnel, and is the same on both sides of a chunk's border", async () => {
    const world = await World.create(FLAT);
    world.edit(
      Array.from({ length: 40 }, (_, step) => ({
        op: "dig",
        center: { x: 18 + step, y: -step / 2, z: 9 },
        radius: 2,
      })),
    );
    const [west, east] = [0, 1].map((x) => cutVertices(build(world, 0, x, 0)));
    const shelterNear = (x) =>
      Math.min(
        ...[...west, ...east].filter((vertex) => Math.abs(vertex.x - x) < 0.3).map(({ shelter }) => shelter),
      );
    const along = [18, 28, 38, 55].map(shelterNear);
    expect(along).toEqual([...along].sort());
    expect([along[0] < 0.05, along[3] > 0.9]).toEqual([true, true]);

    const onBorder = (vertices) =>
      vertices
        .filter(({ x }) => x === 32)
        .map(({ y, z, shelter }) => [y, z, shelter].join())
        .sort();
    expect(onBorder(west).length).toBeGreaterThan(20);
    expect(onBorder(west)).toEqual(onBorder(east));
  });
});

import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createChunkTopology, World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { groundOf } from "../../src/world/world.ts";
import { skirtAt, vertexOf } from "../support/chunks.js";
import { hashChunk } from "../support/fingerprint.js";
import { CLIFFS, mapOf, ROUGH, tiltedPlane } from "../support/worlds.js";

const build = (world, level, x, z, options) =>
  buildChunkNow(groundOf(world).terrain, { level, x, z }, options);
const index = fc.integer({ min: -9, max: 9 });

describe("a chunk", () => {
  it("has its vertices on the lattice's heights at every level, inside its bounds", async () => {
    const world = await World.create(CLIFFS);
    for (const level of [0, 1, 4, 8]) {
      const chunk = build(world, level, -3, 2);
      for (let vertex = 0; vertex < 65 * 65; vertex += 7) {
        const { x, y, z } = vertexOf(chunk, vertex);
        expect(y).toBe(world.heightAt(x, z));
      }
      const heights = chunk.positions.filter((_, at) => at % 3 === 1);
      expect(Math.min(...heights)).toBeGreaterThanOrEqual(chunk.minY);
      expect(Math.max(...heights)).toBe(chunk.maxY);
    }
  });

  it("shares its border texels with its neighbour, so light and colour have no seam", async () => {
    const world = await World.create(CLIFFS);
    const [here, east, north] = [build(world, 2, -1, -1), build(world, 2, 0, -1), build(world, 2, -1, 0)];
    const texel = ({ splat }, band, column, row) =>
      new Uint32Array(splat.buffer, splat.byteOffset)[(band * 129 + row) * 129 + column];
    for (const band of [0, 1]) {
      for (let along = 0; along <= 128; along++) {
        expect(texel(here, band, 128, along)).toBe(texel(east, band, 0, along));
        expect(texel(here, band, along, 128)).toBe(texel(north, band, along, 0));
      }
    }
  });

  it("has the normals of a known plane, in its vertices and in its splat map", async () => {
    const chunk = build(await World.create(...tiltedPlane(0.5, -0.25)), 1, -2, 3);
    const expected = [-0.5, 1, 0.25].map((part) => Math.round((127 * part) / Math.hypot(0.5, 1, 0.25)));
    expect([...chunk.normals.subarray(400, 403)]).toEqual(expected);
    expect([...chunk.splat.subarray(4000, 4003)].map((byte) => byte - 128)).toEqual(expected);
    expect(chunk.error).toBe(0);
  });

  it("closes the gap to a coarser or a finer neighbour on any side", async () => {
    const world = await World.create(CLIFFS);
    const side = fc.constantFrom([-1, 0], [2, 1], [0, -1], [1, 2]);
    let widest = 0;
    const isClosed = (level, x, z, [dx, dz]) => {
      const coarse = build(world, level + 1, x, z);
      const fine = build(world, level, 2 * x + dx, 2 * z + dz);
      for (let along = 0; along <= fine.size; along += fine.size / 64) {
        const across = (offset) => (offset < 0 ? fine.size : offset > 1 ? 0 : along);
        const [a, b] = [coarse, fine].map((chunk) =>
          skirtAt(chunk, fine.origin.x + across(dx), fine.origin.z + across(dz)),
        );
        expect(Math.max(a.hem - b.top, b.hem - a.top)).toBeLessThan(0);
        widest = Math.max(widest, Math.abs(a.top - b.top) / (coarse.size / 64));
      }
    };
    fc.assert(fc.property(fc.nat(5), index, index, side, isClosed));
    expect(widest).toBeGreaterThan(5);
  });

  it("has triangles that face up and a skirt that faces out, none of them degenerate", async () => {
    const chunk = build(await World.create(ROUGH), 1, 0, 0);
    const { indices } = createChunkTopology();
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => vertexOf(chunk, indices[at + corner]));
      const [u, v] = [c, b].map(({ x, y, z }) => ({ x: x - a.x, y: y - a.y, z: z - a.z }));
      const normal = { x: u.y * v.z - u.z * v.y, y: u.z * v.x - u.x * v.z, z: u.x * v.y - u.y * v.x };
      const outward = normal.x * (a.x - 32) + normal.z * (a.z - 32);
      expect(at < 64 * 64 * 6 ? normal.y : outward).toBeGreaterThan(0);
    }
  });

  it("has a hem that lies just outside its border all the way round", async () => {
    const chunk = build(await World.create(ROUGH), 1, 0, 0);
    for (let hem = 65 * 65; hem < chunk.positions.length / 3; hem++) {
      const { x, z } = vertexOf(chunk, hem);
      expect(Math.max(Math.abs(x - 32), Math.abs(z - 32))).toBe(32 + 1 / 16);
    }
  });

  it("counts in its error what lies between its samples", async () => {
    const fineNoise = await World.create({
      seed: 1,
      terrain: [{ op: "noise", wavelength: 1, amplitude: 3, octaves: 1 }],
    });
    expect(build(fineNoise, 5, 0, 0).error).toBeGreaterThanOrEqual(3);

    const area = { minX: 0, minZ: 0, maxX: 1024, maxZ: 1024 };
    const spire = mapOf(1025, 1025, (column, row) => (column === 203 && row === 901 ? 80 : 0));
    const world = await World.create(
      { seed: 1, terrain: [{ op: "heightmap", source: "spire", area }] },
      { heightmaps: { spire } },
    );
    const chunk = build(world, 4, 0, 0);
    expect([chunk.maxY, chunk.error]).toEqual([0, 80]);
    expect(build(world, 4, 1, 1).error).toBe(0);
  });

  it("is the same however often its job pauses, and in a used buffer", async () => {
    const world = await World.create(CLIFFS);
    for (const level of [0, 3]) {
      const expected = hashChunk(build(world, level, 1, -1));
      const spare = bufferOf(build(world, 6, 5, 5));
      for (const rowsPerStep of [1, 2, 17])
        expect(hashChunk(build(world, level, 1, -1, { rowsPerStep, spare }))).toBe(expected);
    }
  });
});

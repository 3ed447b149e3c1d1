import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { finish } from "../../src/base/steps.ts";
import { ALL_LAYERS, Marcher } from "../../src/ground/march.ts";
import { createSimdKernels } from "../../src/kernels/simd.ts";
import { createTwinKernels } from "../../src/kernels/twins.ts";
import { kernelBinary } from "../../src/kernels/binary.ts";
import { groundOf } from "../../src/world/world.ts";
import { at, CAVERNOUS, create, editAtRandom } from "../support/edits.js";

const [simd, twin] = [await createSimdKernels(kernelBinary()), createTwinKernels()];
const edited = await create({ ...CAVERNOUS, cellSize: 0.3 });
editAtRandom(edited, 11, 60, 10);
const ground = groundOf(edited);

const bytesOf = (values, length = values.length) =>
  Buffer.from(values.buffer, values.byteOffset, length * values.BYTES_PER_ELEMENT).toString("base64");

function bitsOf({ surface, opened, columnStarts }) {
  const { positions, sources, indices, vertexCount, indexCount } = surface;
  return {
    opened: bytesOf(opened),
    columnStarts: bytesOf(columnStarts),
    positions: bytesOf(positions, 3 * vertexCount),
    sources: bytesOf(sources, 4 * vertexCount),
    indices: bytesOf(indices, indexCount),
    normals: bytesOf(surface.computeNormals(), 3 * vertexCount),
  };
}

function marched(kernels, block, cells = block.cells, layers = ALL_LAYERS) {
  const marcher = new Marcher(kernels);
  finish(marcher.march(block, cells, undefined, layers));
  return marcher;
}

function expectAgreement(block, cells, layers) {
  const [fast, plain] = [simd, twin].map((kernels) => marched(kernels, block, cells, layers));
  expect(bitsOf(fast)).toEqual(bitsOf(plain));
  const { indices, indexCount, vertexCount, positions } = fast.surface;
  expect(new Set(indices.subarray(0, indexCount)).size).toBe(vertexCount);
  const places = Array.from({ length: vertexCount }, (_, at) =>
    String(positions.subarray(3 * at, 3 * at + 3)),
  );
  expect(new Set(places).size).toBe(vertexCount);
  return fast.surface;
}

const whole = (min, max) => fc.integer({ min, max });

describe("the marching kernel and its twin", () => {
  it("give the same bits for any cells and layers of a block, with one vertex for each edge that is used", () => {
    const layers = fc.option(fc.tuple(whole(-5, 1), whole(-2, 4)), { nil: undefined, freq: 2 });
    const place = fc.tuple(whole(-40, 20), whole(-40, 20), whole(0, 26), whole(0, 26), whole(0, 9));
    let triangles = 0;
    fc.assert(
      fc.property(place, layers, ([minX, minZ, width, depth, margin], span) => {
        const cells = { minX, minZ, maxX: minX + width, maxZ: minZ + depth };
        const block = ground.blockOf({
          minX: minX - margin,
          minZ: minZ - margin,
          maxX: cells.maxX + 1 + margin,
          maxZ: cells.maxZ + 1 + margin,
        });
        triangles += expectAgreement(block, cells, span).indexCount / 3;
      }),
      { numRuns: 150 },
    );
    expect(triangles).toBeGreaterThan(50_000);
  });

  it("give the same bits for a block that is kilometres tall and far from the origin", async () => {
    const world = await create({ seed: 1, cellSize: 0.25, terrain: [] });
    const [x, z] = [-1_000_000, 900_000];
    world.edit([-4000, 0, 4000].map((y) => ({ op: y > 0 ? "fill" : "dig", center: at(x, y, z), radius: 2 })));
    const range = { minX: 4 * x - 12, minZ: 4 * z - 12, maxX: 4 * x + 12, maxZ: 4 * z + 12 };
    const { positions, vertexCount } = expectAgreement(groundOf(world).blockOf(range));
    const heights = Array.from({ length: vertexCount }, (_, vertex) => positions[3 * vertex + 1] / 4);
    expect([Math.min(...heights), Math.max(...heights)].map(Math.round)).toEqual([-4002, 4002]);
  });

  it("give each of two marchers its own surface when they are paused in turn", () => {
    const blocks = [-30, -2].map((min) =>
      ground.blockOf({ minX: min, minZ: min, maxX: min + 33, maxZ: min + 33 }),
    );
    const marchers = blocks.map(() => new Marcher(simd));
    let runs = marchers.map((marcher, index) => marcher.march(blocks[index], blocks[index].cells));
    while (runs.length > 0) runs = runs.filter((run) => !run.next().done);
    expect(marchers.map(bitsOf)).toEqual(blocks.map((block) => bitsOf(marched(twin, block))));
  });
});

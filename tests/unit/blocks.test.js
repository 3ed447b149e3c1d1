/** A dug chunk is meshed again only in the blocks that an edit touches. */
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { finish } from "../../src/base/steps.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { takeSnapshot } from "../../src/features/surface/snapshot.ts";
import { Marcher } from "../../src/ground/march.ts";
import { groundOf } from "../../src/world/world.ts";
import { at, CAVERNOUS, chunkOf, create, LAYERED } from "../support/edits.js";
import { hashBytes, hashChunk } from "../support/fingerprint.js";
import { randomEdit } from "../support/random-edit.js";
import { seededRandom } from "../support/worlds.js";

const SPARE_MATERIALS = ["a", "b", "c", "d", "e", "f"].map((name) => ({ name }));
const WIDE_AND_WET = {
  ...LAYERED,
  materials: [...LAYERED.materials, ...SPARE_MATERIALS],
  water: { seaLevel: 1 },
};

function describeChunk(chunk) {
  const { volume, palette, minY, maxY } = chunk;
  return [
    hashChunk(chunk),
    palette,
    minY,
    maxY,
    volume && hashBytes(volume.indices, volume.weights, volume.uvs),
  ];
}

/** As a worker builds it: with the cache, and giving its buffers away. */
function rebuild(world, address, spare) {
  const { terrain, edits } = groundOf(world);
  const chunk = buildChunkNow(terrain, address, {
    snapshot: finish(takeSnapshot(edits, address)),
    isCached: true,
    spare,
  });
  const buffers = [chunk.positions, chunk.splat, chunk.water?.positions].flatMap(
    (part) => part?.buffer ?? [],
  );
  return structuredClone(chunk, { transfer: [...new Set(buffers)] });
}

describe("a chunk that is built again", () => {
  it.each([
    ["caves", CAVERNOUS, 0],
    ["caves, from afar", CAVERNOUS, 2],
    ["water and many materials", WIDE_AND_WET, 0],
  ])("has the bits of a fresh one, whatever was edited or undone: %s", async (_, definition, level) => {
    const world = await create(definition);
    const random = seededRandom(5 + level);
    let spare;
    for (let count = 0; count < 40; count++) {
      const center = at(-2 + 20 * random(), 1 - 5 * random(), -2 + 20 * random());
      if (count % 7 === 6) world.undo();
      else
        world.edit(
          count % 3
            ? { op: count % 2 ? "dig" : "fill", center, radius: 1 + 2 * random() }
            : randomEdit(world, random, 14),
        );
      const chunk = rebuild(world, { level, x: 0, z: 0 }, spare);
      expect(describeChunk(chunk), `after edit ${count}`).toEqual(describeChunk(chunkOf(world, level, 0, 0)));
      spare = bufferOf(chunk);
    }
  });

  it("is marched only around the last dig", async () => {
    const world = await create(LAYERED);
    const address = { level: 0, x: 0, z: 0 };
    const side = 16 * world.definition.cellSize;
    for (let block = 0; block < 16; block++)
      world.edit({
        op: "dig",
        center: at(side * ((block & 3) + 0.5), 0, side * ((block >> 2) + 0.5)),
        radius: side / 6,
      });
    rebuild(world, address);
    world.edit({ op: "dig", center: at(1.5 * side, -side / 6, 1.5 * side), radius: side / 8 });
    const marches = vi.spyOn(Marcher.prototype, "march");
    onTestFinished(() => marches.mockRestore());
    rebuild(world, address);
    expect(marches).toHaveBeenCalledTimes(1);
  });
});

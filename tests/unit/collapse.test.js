import { describe, expect, it } from "vitest";
import { normalizeEdit, World } from "../../src/core.ts";
import { fracture } from "../../src/features/collapse/fracture.ts";
import { shapeOf } from "../../src/features/collapse/loose-piece.ts";
import { StoneMesher } from "../../src/features/collapse/stone-mesh.ts";
import { finish } from "../../src/base/steps.ts";
import { groundOf } from "../../src/world/world.ts";
import { ARCH, cutLeg, LEGS } from "../support/arch.js";
import { areaVector, at, CAVERNOUS, LAYERED, total, volumeUnder } from "../support/edits.js";
import { randomEdit } from "../support/random-edit.js";
import { expectRefusal } from "../support/refusal.js";
import { seededRandom } from "../support/worlds.js";

const CROWN = at(0, 6, 0);
const slab = (op, center, size, rest) => ({ op, center, radius: 1, shape: { type: "box", size }, ...rest });

async function cutArch(definition = ARCH) {
  const world = await World.create(definition);
  return { world, results: LEGS.map((x) => world.edit(cutLeg(x))) };
}

describe("ground that is cut loose", () => {
  it("stays while one leg holds an arch, and goes with the second", async () => {
    const world = await World.create(ARCH);
    expect([world.edit(cutLeg(LEGS[0])).loose, world.isSolid(CROWN)]).toEqual([[], true]);
    const changes = [];
    world.on("change", (change) => changes.push(change));
    const { loose, removed, bounds } = world.edit(cutLeg(LEGS[1]));
    expect(loose).toHaveLength(1);
    expect(changes[0].loose).toEqual(loose);
    expect([world.isSolid(CROWN), world.heightAt(0, 0)]).toEqual([false, 0]);

    const plain = await cutArch({ ...ARCH, collapse: undefined });
    expect([plain.results[1].loose, plain.world.isSolid(CROWN)]).toEqual([[], true]);
    const [piece] = loose;
    const clear = plain.world.edit(slab("dig", at(0, 7, 0), at(20, 10, 8)));
    expect(piece.volume / total(clear.removed)).toBeCloseTo(1, 1);
    expect((total(removed) - total(plain.results[1].removed)) / piece.volume).toBeCloseTo(1, 1);
    expect(piece.materials).toEqual({ rock: piece.volume });
    expect(Math.hypot(piece.center.x, piece.center.z)).toBeLessThan(0.3);
    expect(piece.bounds.max.y).toBeGreaterThan(CROWN.y);
    expect(bounds.max.y).toBeGreaterThan(piece.bounds.max.y);
  });

  it("stays if it is larger than maxVolume, to the sample", async () => {
    const [{ volume }] = (await cutArch()).results[1].loose;
    const falls = async (maxVolume) =>
      !(await cutArch({ ...ARCH, collapse: { maxVolume } })).world.isSolid(CROWN);
    expect([await falls(volume), await falls(volume - 0.01), await falls(0)]).toEqual([true, false, false]);
  });

  it("stays if any of it is unbreakable or protected", async () => {
    const pinned = await World.create(ARCH);
    pinned.edit([{ op: "paint", center: CROWN, radius: 0.3, material: "bedrock" }, ...LEGS.map(cutLeg)]);
    const square = [at(-1, 0, -1), at(1, 0, -1), at(1, 0, 1), at(-1, 0, 1)].map(({ x, z }) => ({ x, z }));
    const { world: guarded } = await cutArch({ ...ARCH, protected: [square] });
    for (const world of [pinned, guarded]) expect(world.heightAt(2.5, 0)).toBeGreaterThan(5);
  });

  it("goes with its turf, paint and trees when it is undercut, and leaves the ground around as it was", async () => {
    const definition = { ...LAYERED, scatter: [{ name: "trees", asset: "conifer", spacing: 2 }] };
    const moat = [-1, 1].flatMap((side) => [
      slab("dig", at(3 * side, -1, 0), at(1, 4, 7)),
      slab("dig", at(0, -1, 3 * side), at(7, 4, 1)),
    ]);
    const [world, plain] = await Promise.all(
      [{ collapse: {} }, {}].map((keys) => World.create({ ...definition, ...keys })),
    );
    const standing = (world) => world.scatterIn({ minX: -2, minZ: -2, maxX: 2, maxZ: 2 }).length;
    const [{ loose }] = [world, plain].map((one) =>
      one.edit([...moat, slab("dig", at(0, -2.5, 0), at(7, 1, 7))]),
    );
    expect(Object.keys(loose[0].materials)).toEqual(["grass", "soil"]);
    expect([standing(world), standing(plain) > 0]).toEqual([0, true]);
    for (let x = -5.03; x < 5; x += 0.13)
      expect(world.heightAt(x, 0.4)).toBe(plain.heightAt(x, 0.4, Math.abs(x) < 3 ? -2.5 : undefined));
  });

  it("is not what a fill has put in the air, until something is dug from that", async () => {
    const world = await World.create({ ...LAYERED, collapse: {} });
    const results = [
      { op: "fill", center: at(0, 5, 0), radius: 2 },
      { op: "dig", center: at(0, 0, 0), radius: 2.5 },
      { op: "paint", center: at(0, 5, 0), radius: 1, material: "sand" },
      { op: "dig", center: at(2, 5, 0), radius: 0.5 },
    ].map((edit) => world.edit(edit).loose.length);
    expect(results).toEqual([0, 0, 0, 1]);
  });

  it("goes when a stroke is committed, as it does for a peer, and follows undo, redo and saves", async () => {
    const [world, peer, loaded] = await Promise.all(
      [ARCH, ARCH, { ...ARCH, collapse: undefined }].map((one) => World.create(one)),
    );
    const untouched = world.checksum();
    const heard = [];
    world.on("change", ({ edits, loose }) => {
      heard.push(loose.length);
      if (edits.length > 0) peer.edit(edits.map((edit) => normalizeEdit(JSON.parse(JSON.stringify(edit)))));
    });
    const stroke = world.beginStroke({ op: "dig", radius: 1.6 });
    for (const x of LEGS) stroke.lineTo(cutLeg(x).center);
    expect(world.isSolid(CROWN)).toBe(true);
    expect(stroke.commit().loose).toHaveLength(1);
    const fallen = world.checksum();
    await loaded.load(await world.save());
    expect([peer.checksum(), loaded.checksum(), loaded.isSolid(CROWN)]).toEqual([fallen, fallen, false]);
    world.undo();
    expect([world.checksum(), world.isSolid(CROWN)]).toEqual([untouched, true]);
    world.redo();
    expect([world.checksum(), heard]).toEqual([fallen, [1, 0, 0]]);
  });

  it("is listed from anywhere in a long list of edits", async () => {
    const world = await World.create(ARCH);
    const others = Array.from({ length: 40 }, (_, x) => ({ op: "dig", center: at(x, 0, 9), radius: 0.5 }));
    expect(world.edit([...others, ...LEGS.map(cutLeg)]).loose).toHaveLength(1);
  });

  it("goes once a new definition has the key", async () => {
    const world = await World.create({ ...ARCH, collapse: undefined });
    world.edit(cutLeg(LEGS[0]));
    await world.redefine(ARCH);
    expect(world.edit(cutLeg(LEGS[1])).loose).toHaveLength(1);
  });

  it.each([
    [{ maxVolume: -1 }, "invalid-definition", "collapse.maxVolume must be a number of 0 or more, got -1."],
    [{ maxVolum: 5 }, "invalid-definition", /collapse\.maxVolum .*"maxVolume"/],
    [true, "invalid-definition", "collapse must be an object, got true."],
    [{ maxVolume: 1e6 }, "limit-exceeded", "collapse.maxVolume must be at most 262144 m³"],
  ])("refuses %j", (collapse, code, message) =>
    expectRefusal(() => World.create({ ...ARCH, collapse }), code, message),
  );
});

describe("a neck", () => {
  /** A cube of 4 m on a post that is two or three samples thick, with a chip dug from its underside. */
  async function chipCube(collapse, samples, paint = []) {
    const world = await World.create({ ...LAYERED, collapse });
    const [middle, side] = samples === 2 ? [0.125, 0.5] : [0, 0.6];
    world.edit([
      slab("fill", at(0, 4, 0), at(4, 4, 4)),
      slab("fill", at(middle, 1, middle), at(side, 3, side)),
      ...paint,
    ]);
    return { world, ...world.edit({ op: "dig", center: at(1.5, 2, 1.5), radius: 0.5 }) };
  }

  it("breaks under more than its strength, and all that it held goes", async () => {
    // The cube has 17³ samples, which is 76 m³. The post has 2 × 2, which is 0.25 m².
    const results = await Promise.all([undefined, 320, 290].map((strength) => chipCube({ strength }, 2)));
    expect(results.map(({ loose }) => loose.length)).toEqual([0, 0, 1]);
    const { world, loose } = results[2];
    expect(Math.abs(loose[0].volume - 76.5)).toBeLessThan(0.5);
    expect([world.heightAt(1, 1), world.heightAt(-2, -2)]).toEqual([0, 0]);
    expect(world.heightAt(0.1, 0.1)).toBeGreaterThan(1);
    expect(world.heightAt(0.1, 0.1)).toBeLessThan(2);
  });

  it("holds anything if it is three cells thick, and what is too large or unbreakable", async () => {
    const pin = { op: "paint", center: at(0, 5, 0), radius: 0.3, material: "bedrock" };
    const results = await Promise.all([
      chipCube({ strength: 0 }, 3),
      chipCube({ strength: 0, maxVolume: 70 }, 2),
      chipCube({ strength: 0 }, 2, [pin]),
    ]);
    expect(results.map(({ world }) => world.isSolid(at(0, 4, 0)))).toEqual([true, true, true]);
  });
});

it("keeps the bits of a collapse, a broken neck, rough brushes and a heap", async () => {
  const world = await World.create({ ...ARCH, collapse: { strength: 100 } });
  const edits = [
    { ...cutLeg(LEGS[0]), roughness: 0.7 },
    { ...cutLeg(LEGS[1]), center: at(4.6, 1.5, -0.9) },
    { op: "fill", center: at(9, 2, 0), radius: 2, roughness: 1 },
    { op: "fill", center: at(0, 9, 2), radius: 2, roughness: 0.5, repose: 0.6 },
    { op: "dig", center: at(9, 0, 0), radius: 2.5 },
  ];
  expect(edits.map((edit) => [world.edit(edit).loose.length, world.checksum()])).toEqual([
    [0, "f435bc08cf6b411a"],
    [1, "cd6001ddadfdae0e"],
    [0, "556f91d9320e6e87"],
    [0, "d30ea1c33b4f1851"],
    [1, "7307572760d70375"],
  ]);
});

describe("the search", () => {
  const [SIDE, FOOT, HEIGHT] = [72, -56, 112];
  const STEPS = [1, -1, HEIGHT, -HEIGHT, SIDE * HEIGHT, -SIDE * HEIGHT];

  /** 1 for each solid sample of a box that no edit reaches the sides of. */
  function samplesOf(ground) {
    const [min, max] = [-SIDE / 2, SIDE / 2 - 1];
    const block = ground.blockOf({ minX: min, minZ: min, maxX: max, maxZ: max });
    const solid = new Uint8Array(SIDE * SIDE * HEIGHT);
    for (let z = min, at = 0; z <= max; z++)
      for (let x = min; x <= max; x++)
        for (let y = 0; y < HEIGHT; y++) solid[at++] = block.isSolid(x, FOOT + y, z);
    return solid;
  }

  /** Floods sample by sample, and takes the loose pieces out of `solid`. Returns their sizes. */
  function dropByFlood(before, solid, maxSamples) {
    const seen = new Uint8Array(solid.length);
    const sizes = [];
    for (let first = 0; first < solid.length; first++) {
      if (!solid[first] || seen[first]) continue;
      const piece = [first];
      let [isHeld, isCut] = [false, false];
      seen[first] = 1;
      for (const sample of piece) {
        isHeld ||= sample % HEIGHT === 0;
        for (const step of STEPS) {
          const next = sample + step;
          if (next < 0 || next >= solid.length || seen[next]) continue;
          if (solid[next]) seen[piece[piece.push(next) - 1]] = 1;
          else isCut ||= before[next] === 1;
        }
      }
      if (isHeld || !isCut || piece.length > maxSamples) continue;
      for (const sample of piece) solid[sample] = 0;
      sizes.push(piece.length);
    }
    return sizes;
  }

  /** Makes random edits. For each it gives the samples before it, after it without `collapse`, and after it with. */
  async function* editAtRandom(seed, collapse) {
    const definition = {
      ...CAVERNOUS,
      materials: LAYERED.materials.filter(({ unbreakable }) => !unbreakable),
    };
    const [world, plain] = await Promise.all(
      [{ collapse }, {}].map((keys) => World.create({ ...definition, ...keys })),
    );
    const random = seededRandom(seed);
    const around = (span) => (2 * random() - 1) * span;
    /** A tilted sheet, which slices what other edits only nibble. */
    const slice = () => {
      const [x, z] = [around(5), around(5)];
      const rotation = { x: around(0.6), y: around(1), z: around(0.6), w: 1 };
      const shape = { type: "box", size: at(12, 1, 12), rotation };
      return { op: "dig", center: at(x, world.heightAt(x, z) + around(2) - 1, z), radius: 1, shape };
    };
    let after = samplesOf(groundOf(world));
    for (let turn = 0; turn < 40; turn++) {
      const edit = turn % 3 === 2 ? slice() : randomEdit(world, random, 6);
      await plain.load(await world.save());
      plain.edit(edit);
      const sizes = world.edit(edit).loose.map(({ volume }) => 8 * volume);
      if (sizes.length === 0) expect(world.checksum()).toBe(plain.checksum());
      const before = after;
      after = samplesOf(groundOf(world));
      yield { before, cut: samplesOf(groundOf(plain)), after, sizes };
    }
  }

  it.each([
    [1, 200],
    [2, 12],
  ])("agrees with a flood fill of every sample, for seed %i and %i m³", async (seed, maxVolume) => {
    let pieces = 0;
    for await (const { before, cut, after, sizes } of editAtRandom(seed, { maxVolume })) {
      expect(sizes.sort()).toEqual(dropByFlood(before, cut, 8 * maxVolume).sort());
      expect(Buffer.compare(after, cut)).toBe(0);
      pieces += sizes.length;
    }
    expect(pieces).toBeGreaterThan(3);
  });

  it("lists each sample that breaking necks takes away, and leaves nothing hanging", async () => {
    const count = (samples) => samples.reduce((sum, solid) => sum + solid, 0);
    let broken = 0;
    for await (const { before, cut, after, sizes } of editAtRandom(3, { maxVolume: 200, strength: 1 })) {
      expect(count(cut) - count(after)).toBe(sizes.reduce((sum, size) => sum + size, 0));
      expect([dropByFlood(before, after.slice(), 1600), dropByFlood(cut, after.slice(), 1600)]).toEqual([
        [],
        [],
      ]);
      broken += sizes.length - dropByFlood(before, cut, 1600).length;
    }
    expect(broken).toBeGreaterThan(1);
  });
});

describe("the stones of a piece", () => {
  const ball = async (radius) => {
    const world = await World.create({ ...LAYERED, collapse: { maxVolume: 9000 } });
    const center = at(-70_000, 20, 31);
    world.edit({ op: "fill", center, radius });
    return world.edit({ op: "dig", center, radius: 0.25 }).loose[0];
  };

  it.each([
    ["an arch", async () => (await cutArch()).results[1].loose[0]],
    ["a small ball", () => ball(1)],
    ["a ball that is read sparsely", () => ball(9)],
  ])("are closed, face outward, and fill %s", async (_, create) => {
    const piece = await create();
    const parts = finish(fracture(shapeOf(piece)));
    const mesher = new StoneMesher(shapeOf(piece), parts);
    let volume = 0;
    for (const index of parts.stones.keys()) {
      const { center, positions, normals, indices } = finish(mesher.mesh(index));
      const corner = (at) => [...positions.subarray(3 * indices[at], 3 * indices[at] + 3)];
      const triangles = Array.from({ length: indices.length / 3 }, (_, at) =>
        [0, 1, 2].map((by) => corner(3 * at + by)),
      );
      const edges = (shift) =>
        Array.from(indices, (from, at) => [from, indices[at - (at % 3) + ((at + shift) % 3)]].join());
      expect(edges(1).sort()).toEqual(edges(2).sort());
      const facing = triangles.filter((triangle, at) => {
        const area = areaVector(triangle);
        return area.reduce((sum, part, axis) => sum + part * normals[4 * indices[3 * at] + axis], 0) > 0;
      });
      expect(facing.length / triangles.length).toBeGreaterThan(0.97);
      for (const axis of ["x", "y", "z"]) {
        expect(center[axis]).toBeGreaterThan(piece.bounds.min[axis]);
        expect(center[axis]).toBeLessThan(piece.bounds.max[axis]);
      }
      volume += volumeUnder(triangles);
    }
    expect(volume / piece.volume).toBeGreaterThan(0.85);
    expect(volume / piece.volume).toBeLessThan(1.05);
  });
});

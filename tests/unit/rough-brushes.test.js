import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { at, LAYERED, total } from "../support/edits.js";
import { expectRefusal } from "../support/refusal.js";
import { ROUGH } from "../support/worlds.js";

const SLUMPING = { ...LAYERED, collapse: {} };
const ANGLES = Array.from({ length: 24 }, (_, index) => (index * Math.PI) / 12);
const heap = (center, rest) => ({ op: "fill", center, radius: 2, material: "sand", repose: 0.6, ...rest });
const heightOnRay = (world, angle, distance) =>
  world.heightAt(distance * Math.cos(angle), distance * Math.sin(angle));

describe("roughness", () => {
  /** How far the surface lies from the brush's middle, all round. */
  async function radiiOf(op, roughness) {
    const world = await World.create(LAYERED);
    const center = at(0, op === "dig" ? -6 : 6, 0);
    const result = world.edit({ op, center, radius: 3, roughness });
    const radii = ANGLES.flatMap((angle) =>
      [-0.7, 0, 0.7].map((y) => {
        const [x, z] = [Math.cos(angle), Math.sin(angle)].map((part) => part * Math.sqrt(1 - y * y));
        if (op === "dig") return world.raycast(center, at(x, y, z)).distance;
        return 5 - world.raycast(at(5 * x, center.y + 5 * y, 5 * z), at(-x, -y, -z)).distance;
      }),
    );
    const spread = Math.sqrt(radii.reduce((sum, radius) => sum + (radius - 3) ** 2, 0) / radii.length);
    return { world, radii, spread, volume: total(result.removed) + total(result.added) };
  }

  it.each(["dig", "fill"])("makes a %s uneven in proportion, and about as large", async (op) => {
    const [plain, none, half, full] = await Promise.all(
      [undefined, 0, 0.5, 1].map((share) => radiiOf(op, share)),
    );
    expect(none.world.checksum()).toBe(plain.world.checksum());
    expect(none.spread).toBeLessThan(0.02);
    expect(full.spread).toBeGreaterThan(0.2);
    expect(half.spread / full.spread).toBeCloseTo(0.5, 1);
    expect(Math.max(...full.radii.map((radius) => Math.abs(radius - 3)))).toBeLessThan(0.45 * 3);
    expect(Math.abs(full.volume / plain.volume - 1)).toBeLessThan(0.15);
  });

  it("gives nothing for the same dig twice, and the same ground for an open stroke that other edits meet", async () => {
    const [world, peer] = await Promise.all([ROUGH, ROUGH].map((one) => World.create(one)));
    const on = (x, z) => at(x, world.heightAt(x, z), z);
    const dig = { op: "dig", center: on(0, 0), radius: 2, roughness: 1, shape: { type: "box" } };
    world.on("change", ({ edits }) => peer.edit(edits));
    expect([world.edit(dig).changed, world.edit(dig).changed]).toEqual([true, false]);
    const stroke = world.beginStroke({ op: "fill", radius: 8, roughness: 1 });
    for (const x of [0, 20]) stroke.lineTo(on(x, 30));
    for (const z of [10, 14, 18]) world.edit({ op: "dig", center: on(10, z), radius: 1 });
    stroke.commit();
    expect(peer.checksum()).toBe(world.checksum());
  });
});

describe("a fill with an angle of repose", () => {
  it.each([0.2, 0.45, 0.6, 0.9, 1.2])(
    "has sides of %f all round, and the volume of half its ball",
    async (repose) => {
      const world = await World.create(SLUMPING);
      const { added } = world.edit(heap(at(0, 0, 0), { radius: 3, repose }));
      const foot = 3 * Math.cbrt(2 / Math.tan(repose));
      for (const angle of ANGLES) {
        const rise = heightOnRay(world, angle, 0.35 * foot) - heightOnRay(world, angle, 0.8 * foot);
        expect(Math.abs(Math.atan2(rise, 0.45 * foot) - repose)).toBeLessThan(0.01);
        expect(heightOnRay(world, angle, 1.1 * foot)).toBe(0);
      }
      expect(Math.abs(total(added) / ((2 / 3) * Math.PI * 27) - 1)).toBeLessThan(0.1);
      expect(world.materialAt(at(0, 0.5, 0))).toBe("sand");
    },
  );

  it("falls from the air, and grows by its volume at the same slope", async () => {
    const world = await World.create(SLUMPING);
    for (let count = 0; count < 12; count++) world.edit(heap(at(0, 30, 0)));
    const height = 2 * Math.cbrt(2 * 12 * Math.tan(0.6) ** 2);
    for (const distance of [1, 3, 5])
      expect(Math.abs(world.heightAt(distance, 0) - (height - distance * Math.tan(0.6)))).toBeLessThan(0.25);
    expect(Math.atan((world.heightAt(0, 1) - world.heightAt(0, 5)) / 4)).toBeCloseTo(0.6, 2);
  });

  it("stops at a wall, and stays out of a tunnel under it and a pit that it does not reach", async () => {
    const world = await World.create(SLUMPING);
    world.edit([
      { op: "fill", center: at(1.5, 1, 0), radius: 1, shape: { type: "box", size: at(0.5, 4, 16) } },
      { op: "dig", center: at(-9, -3, 0), radius: 1, shape: { type: "capsule", to: at(0, -3, 0) } },
      { op: "dig", center: at(-3, -1, 6), radius: 2 },
    ]);
    const others = () => [world.heightAt(2.2, 0), world.heightAt(-4, 0, -3), world.heightAt(-3, 6)];
    const before = others();
    world.edit(heap(at(0, 0, 0)));
    expect(world.heightAt(1.1, 0)).toBeGreaterThan(1);
    expect(others()).toEqual(before);
  });

  it("runs into a shaft beside it, and lands on the floor of a cave whose wall or roof it is aimed at", async () => {
    const world = await World.create(SLUMPING);
    world.edit({ op: "dig", center: at(2, 0, 0), radius: 1, shape: { type: "capsule", to: at(2, -8, 0) } });
    world.edit(heap(at(0, 0, 0)));
    expect(world.heightAt(2, 0)).toBeGreaterThan(-6);
    expect(world.heightAt(0, 0)).toBeLessThan(1);

    world.edit({ op: "dig", center: at(40, -7, 0), radius: 4 });
    for (const direction of [at(1, 0, 0.3), at(0, 1, 0), at(-1, 0.5, -1)]) {
      const floor = world.heightAt(40, 0, -7);
      const { bounds } = world.edit(heap(world.raycast(at(40, -7, 0), direction).point, { radius: 1.5 }));
      expect(bounds.max.y).toBeLessThan(-3);
      expect(world.heightAt(40, 0, -7)).toBeGreaterThanOrEqual(floor);
    }
  });

  it("comes to rest within twelve radii on a slope that is steeper", async () => {
    const terrain = [{ op: "noise", wavelength: 4000, amplitude: 9000, octaves: 1 }];
    const world = await World.create({ ...SLUMPING, terrain, underground: [] });
    const x = Array.from({ length: 200 }, (_, step) => 20 * step).find((x) => world.normalAt(x, 0).y < 0.6);
    const { added, bounds } = world.edit(heap(at(x, world.heightAt(x, 0), 0)));
    expect(Math.abs(total(added) / ((2 / 3) * Math.PI * 8) - 1)).toBeLessThan(0.15);
    expect(Math.max(x - bounds.min.x, bounds.max.x - x, -bounds.min.z, bounds.max.z)).toBeLessThan(25);
  });

  it("makes a bank along a stroke, however often that passes, and keeps out of protected ground", async () => {
    const zone = [at(8, 0, -9), at(20, 0, -9), at(20, 0, 9), at(8, 0, 9)].map(({ x, z }) => ({ x, z }));
    const [world, twice] = await Promise.all(
      [1, 2].map(() => World.create({ ...SLUMPING, protected: [zone] })),
    );
    const { center, ...brush } = heap(at(-10, 0, 0));
    const path = [center, at(12, 0, 0)];
    world.edit({ op: "stroke", brush, paths: [path] });
    twice.edit({ op: "stroke", brush, paths: [path, path] });
    expect(twice.checksum()).toBe(world.checksum());
    for (let x = -9; x < 3; x += 0.7)
      expect(Math.atan((world.heightAt(x, 1) - world.heightAt(x, 2.5)) / 1.5)).toBeCloseTo(0.6, 1);
    expect([8, 9, 12].map((x) => world.heightAt(x, 0))).toEqual([0, 0, 0]);
    expect(world.edit(heap(at(14, 0, 0))).changed).toBe(false);
  });
});

it.each([
  [SLUMPING, { roughness: 2 }, "edit.roughness must be a number from 0 to 1, got 2."],
  [SLUMPING, { repose: 34 }, "edit.repose must be a number from 0.1 to 1.4, got 34."],
  [SLUMPING, { shape: { type: "box" } }, "edit.repose cannot go with a box."],
  [LAYERED, {}, `edit.repose needs the key "collapse" in the world's definition.`],
])("refuses a bad fill: %#", async (definition, keys, message) => {
  const world = await World.create(definition);
  await expectRefusal(() => world.edit(heap(at(0, 0, 0), keys)), "invalid-edit", message);
});

import { Ray, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { toVector3, World } from "../../plugin/index.ts";
import { createSequence } from "../../src/base/hash.ts";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";

const line = (...pairs) => ({ points: pairs.map(([x, z, y]) => ({ x, y, z })), width: 3 });
const GROVE = {
  seed: 1,
  terrain: [{ op: "noise", wavelength: 50, amplitude: 2, octaves: 2 }],
  scatter: [
    { name: "trees", asset: "conifer", density: 0.03 },
    { name: "rocks", asset: "rock", density: 0.03 },
  ],
};
const YARD = {
  ...GROVE,
  structures: [
    { id: "wall", type: "wall", path: line([-20, -8], [0, -6], [20, -9]) },
    { id: "bridge", type: "bridge", path: line([-15, 8, 3], [15, 10, 4]) },
    { id: "rope", type: "rope", path: line([-9, 0], [0, 1], [9, 0]), width: 0.2 },
    { id: "ghost", type: "hedge", path: line([-20, -14], [20, -14]), solid: false },
  ],
};
const nameOf = ({ item, structure }) => item?.id ?? structure?.id ?? "ground";

describe("world.pick", () => {
  it("meets what Havok's rays meet, after a breach and a dig too", async () => {
    const { world, scene, stream, above } = await createStage(YARD);
    await stream.addSource({ x: 0, y: 0, z: 0 }, { viewRadius: 0, colliderRadius: 40 }).whenReady();
    const next = createSequence(7);
    const anywhere = (height) => above(40 * next() - 20, 40 * next() - 20, height);
    const met = {};
    let tilted = 0;
    for (let ray = 0; ray < 600; ray++) {
      if (ray === 300) {
        world.edit({ op: "breachStructure", center: above(0, -6, 1), radius: 3 });
        world.edit({ op: "dig", center: above(10, -7, 0), radius: 3 });
      }
      const [from, to] = [anywhere(0.3 + 6 * next()), anywhere(2 * next() - 0.5)];
      const hit = world.pick(from, to.subtract(from), Vector3.Distance(from, to));
      if (hit?.distance === 0) continue;
      const { hasHit, body, hitDistance, hitNormalWorld } = scene.getPhysicsEngine().raycast(from, to);
      expect(hit !== null).toBe(hasHit);
      if (!hit) continue;
      expect(nameOf(hit)).toBe(
        nameOf({ item: stream.scatterItemOf(body), structure: stream.structureOf(body) }),
      );
      expect(Math.abs(hitDistance - hit.distance)).toBeLessThan(0.05);
      // Havok rounds the edges of a hull.
      if (Vector3.Dot(hitNormalWorld, toVector3(hit.normal)) < 0.99) tilted++;
      met[hit.item?.layer ?? nameOf(hit)] = true;
    }
    expect(tilted).toBeLessThan(3);
    expect(Object.keys(met).sort()).toEqual(["bridge", "ground", "rocks", "rope", "trees", "wall"]);
  });

  it("starts inside a trunk, ends at its range, and finds a wall far away", async () => {
    const world = await World.create({
      ...GROVE,
      structures: [{ type: "wall", height: 80, path: line([5000, -9], [5000, 9]) }],
    });
    const [tree] = world.scatterIn({ minX: 0, minZ: 0, maxX: 30, maxZ: 30 }, "trees");
    const [inside, east] = [{ ...tree.position, y: tree.position.y + 1 }, Vector3.Right()];
    expect(world.pick(inside, east)).toMatchObject({ kind: "item", item: tree, distance: 0, point: inside });
    expect(world.pick({ x: 0, y: 70, z: 0 }, east).distance).toBeCloseTo(4999.75, 2);
    expect(world.pick({ x: 0, y: 70, z: 0 }, east, 4999)).toBeNull();
    expect(world.pick({ x: 0, y: 70, z: 0 }, Vector3.Up(), 1e30)).toBeNull();
    await expectRefusal(() => world.pick(inside, Vector3.Zero()), "invalid-argument", "direction");
  });
});

it.each([true, false])(
  "scene.pick meets a tree's crown only with pickablePlants (%s)",
  async (pickablePlants) => {
    const definition = { ...GROVE, scatter: [{ name: "trees", asset: "conifer", density: 0.004 }] };
    const settings = { viewDistance: 40, frameBudgetMs: 50, pickablePlants };
    const { world, scene, stream } = await createStage(definition, {
      camera: true,
      physics: false,
      stream: settings,
    });
    await stream.whenReady();
    const trees = world.scatterIn({ minX: -16, minZ: -16, maxX: 16, maxZ: 16 });
    expect(trees.length).toBeGreaterThan(1);
    for (const tree of trees) {
      const { x, y, z } = tree.position;
      const ray = new Ray(new Vector3(x + 0.6, y + 50, z), Vector3.Down());
      for (const pick of [scene.pickWithRay(ray), scene.pickWithRay(ray, () => true)]) {
        expect(stream.scatterItemOf(pick)).toEqual(pickablePlants ? tree : null);
        expect(pick.pickedPoint.y > y + 2).toBe(pickablePlants);
        expect(pick.pickedPoint.y).toBeCloseTo(y + 50 - pick.distance, 3);
        expect(pick.getNormal(true).y).toBeGreaterThan(0);
      }
    }
  },
);

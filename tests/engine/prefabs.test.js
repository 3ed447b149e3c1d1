/** Compound objects and the colliders of assets, with real Havok. */
import { Quaternion, Vector3 } from "@babylonjs/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { MemorySink, Streamer, World } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { at, FLAT, seededRandom } from "../support/worlds.js";

const around = ({ x, z }, reach) => ({ minX: x - reach, minZ: z - reach, maxX: x + reach, maxZ: z + reach });
const vectorOf = ({ x, y, z }) => new Vector3(x, y, z);
const turned = (vector, { x, y, z, w }) => vector.applyRotationQuaternion(new Quaternion(x, y, z, w));
const byId = (a, b) => (a.id < b.id ? -1 : 1);

const HILLS = { ...FLAT, terrain: [{ op: "noise", wavelength: 300, amplitude: 20, octaves: 2 }] };
const TOWER = {
  name: "tower",
  parts: [
    { name: "foot", asset: "rock" },
    { name: "beam", asset: "rock", offset: at(9, 6, -4), rigid: true, scale: [0.5, 0.5] },
    { name: "lamp", asset: "rock", offset: at(-5, 2, 0) },
    { asset: "bush", count: [2, 6], radius: 3, offset: at(0, 0, 8) },
    { asset: "fern", chance: 0.25 },
  ],
  markers: [{ role: "guard", offset: at(3, 0, 1) }],
};
const anchors = [
  { op: "jitter", density: 0.0005 },
  { op: "vary", rotation: [0, 6], scale: [1, 3] },
];
const towersOf = (prefab) => ({
  ...HILLS,
  prefabs: [prefab],
  scatter: [{ name: "towers", nodes: [...anchors, { op: "prefab", prefab: "tower" }] }],
});
const partOf = ({ id }) => /\/(\w+):/.exec(id)[1];
const AREA = around(at(0, 0, 0), 400);

function familiesOf(items) {
  const families = new Map();
  for (const item of items) families.set(item.parent, [...(families.get(item.parent) ?? []), item]);
  return [...families.values()].map((family) => (name) => family.filter((item) => partOf(item) === name));
}

describe("a prefab", async () => {
  const world = await World.create(towersOf(TOWER));
  const items = world.scatterIn(AREA);
  const towers = familiesOf(items).filter((parts) =>
    parts("foot").some(({ position }) => Math.max(Math.abs(position.x), Math.abs(position.z)) < 360),
  );

  it("turns and scales its parts with its point, and stands them on the ground or on that point", () => {
    expect(towers.length).toBeGreaterThan(200);
    for (const parts of towers) {
      const [[foot], [beam], [lamp]] = ["foot", "beam", "lamp"].map(parts);
      const placed = (offset) =>
        vectorOf(foot.position).add(turned(vectorOf(offset), foot.rotation).scale(foot.scale.x));
      expect(Vector3.Distance(vectorOf(beam.position), placed(at(9, 6, -4)))).toBeLessThan(1e-4);
      expect([beam.rotation, beam.scale.x]).toEqual([foot.rotation, foot.scale.x / 2]);
      const { x, z } = placed(at(-5, 0, 0));
      expect(
        Vector3.Distance(vectorOf(lamp.position), new Vector3(x, world.heightAt(x, z) + 2 * foot.scale.x, z)),
      ).toBeLessThan(1e-4);
      const bed = placed(at(0, 0, 8));
      for (const { position } of parts("bush"))
        expect(Math.hypot(position.x - bed.x, position.z - bed.z)).toBeLessThan(3.001);
    }
  });

  it("keeps to its counts and chances", () => {
    expect(new Set(towers.map((parts) => parts("bush").length))).toEqual(new Set([2, 3, 4, 5, 6]));
    const share = towers.filter((parts) => parts("fern").length > 0).length / towers.length;
    expect(Math.abs(share - 0.25)).toBeLessThan(0.08);
  });

  it("is the same in any split of an area, and by id", () => {
    const tiles = Array.from({ length: 400 }, (_, tile) =>
      around(at(20 * (tile % 20) - 190, 0, 20 * Math.floor(tile / 20) - 190), 10),
    );
    const whole = world.scatterIn(around(at(0, 0, 0), 200)).sort(byId);
    expect(tiles.flatMap((tile) => world.scatterIn(tile)).sort(byId)).toEqual(whole);
    for (const item of whole.slice(0, 60)) expect(world.scatterItem(item.id)).toEqual(item);
  });

  it("keeps the ids and places of its other parts when one changes", async () => {
    const other = await World.create(
      towersOf({ ...TOWER, parts: [{ asset: "flower", count: [0, 9] }, ...TOWER.parts] }),
    );
    expect(
      other
        .scatterIn(AREA)
        .filter(({ asset }) => asset !== "flower")
        .sort(byId),
    ).toEqual(items.toSorted(byId));
  });

  it("draws a lifted part where it is, with the mark of its own height, after sculpting too", async () => {
    const [own, sink] = [await World.create(towersOf(TOWER)), new MemorySink()];
    const [[foot], [beam]] = ["foot", "beam"].map(towers[0]);
    const streamer = new Streamer(own, sink, {
      viewDistance: 60,
      workers: 0,
      colliders: false,
      frameBudgetMs: 20,
    });
    onTestFinished(() => streamer.dispose());
    streamer.addSource(() => ({ position: foot.position }));
    const drawn = ({ position }) =>
      [...sink.pieces.values()].flatMap(({ tier, origin, instances }) => {
        for (let start = 0; tier === "near" && start < instances.length; start += 12) {
          if (
            Math.hypot(
              origin.x + instances[start] - position.x,
              origin.z + instances[start + 2] - position.z,
            ) < 1e-3
          )
            return [origin.y + instances[start + 1], Number.isInteger(instances[start + 11] * 2 ** 14)];
        }
        return [];
      });
    await streamer.whenIdle();
    expect(drawn(foot)).toEqual([expect.closeTo(foot.position.y, 3), false]);
    expect(drawn(beam)).toEqual([expect.closeTo(beam.position.y, 3), true]);
    own.edit({ op: "raise", center: beam.position, radius: 40, amount: 2 });
    await streamer.whenIdle();
    const { y } = own.scatterItem(beam.id).position;
    expect(y - beam.position.y).toBeCloseTo(2, 1);
    expect(drawn(beam)).toEqual([expect.closeTo(y, 3), true]);
  });
});

describe("a place that builds a prefab", () => {
  const rule = { name: "keep", spacing: 300, radius: 14, build: { op: "prefab", prefab: "tower" } };
  const KEEPS = { ...HILLS, places: [rule], prefabs: [TOWER] };

  it("has its parts and its markers, turned as it is", async () => {
    const world = await World.create(KEEPS);
    const places = world.placesIn(AREA);
    expect(places.length).toBeGreaterThan(2);
    for (const { id, position, rotation, markers } of places) {
      const placed = (offset) =>
        vectorOf(position).add(turned(vectorOf(offset), Quaternion.RotationAxis(Vector3.Up(), rotation)));
      const items = world.scatterIn(around(position, 14), "keep");
      expect(new Set(items.map(({ place }) => place))).toEqual(new Set([id]));
      const spots = [items.find((item) => partOf(item) === "beam"), ...markers];
      expect(markers.map(({ role }) => role)).toEqual(["entrance", "guard"]);
      [at(9, 6, -4), at(0, 0, -14), at(3, 0, 1)].forEach((offset, index) =>
        expect(Vector3.Distance(vectorOf(spots[index].position), placed(offset))).toBeLessThan(1e-4),
      );
    }
  });

  it("opens a save of the bare plot", async () => {
    const bare = await World.create({ ...HILLS, places: [{ ...rule, build: undefined }] });
    bare.edit({ op: "raise", center: at(0, 0, 0), radius: 3, amount: 1 });
    const built = await World.create(KEEPS);
    await built.load(await bare.save());
    expect(built.heightAt(0, 0)).toBe(bare.heightAt(0, 0));
  });

  it("is refused with the cause", async () => {
    const refuses = (change, message) =>
      expectRefusal(() => World.create({ ...KEEPS, ...change }), "invalid-definition", message);
    await refuses({ prefabs: undefined }, /places\[0\]\.build\.prefab .*it has none.*"tower"/);
    await refuses({ scatter: [{ name: "keep", density: 1 }] }, /places\[0\]\.name/);
    await refuses({ prefabs: [{ name: "tower", parts: [{ asset: "tent" }] }] }, /unknown asset "tent"/);
    await refuses({ ...towersOf({ ...TOWER, name: "hut" }), places: [] }, /prefabs \("hut"\), got "tower"/);
    const collider = { type: "mesh", positions: [0, 0, 0, 1, 0, 0, 0, 0, 1], indices: [0, 1, 3] };
    await refuses(
      { assets: [{ name: "hut", collider }] },
      /"hut" has a collider of 3 vertices, and an index of 3/,
    );
  });
});

const CORNERS = [-20, 20].flatMap((x) => [-20, 20].map((z) => [x, z]));
describe.each([
  ["box", { size: at(40, 1, 40), center: at(0, 4.5, 0) }],
  ["hull", { points: CORNERS.flatMap(([x, z]) => [x, 4, z, x, 5, z]) }],
  ["mesh", { positions: CORNERS.flatMap(([x, z]) => [x, 5, z]), indices: [0, 1, 2, 2, 3, 1] }],
])("a %s collider", (type, shape) => {
  it("is where Havok and picks meet it, and carries a ball far from its root", async () => {
    const stage = await createStage({
      ...FLAT,
      assets: [{ name: "roof", collider: { type, ...shape } }],
      scatter: [
        {
          name: "roof",
          nodes: [
            { op: "grid", spacing: 400 },
            { op: "vary", rotation: [0.4, 0.4], scale: [1.5, 1.5] },
          ],
        },
      ],
    });
    const [{ id, position, rotation }] = stage.world.scatterIn(AREA);
    const above = (x, z) => vectorOf(position).add(turned(new Vector3(x, 10, z), rotation));
    const balls = [stage.addBall(above(27, 27)), stage.addBall(above(-27, -26))];
    stage.step(90);
    for (const ball of balls) expect(ball.transformNode.position.y).toBeCloseTo(8, 1);

    stage.stream.addSource(vectorOf(position), { viewRadius: 0, colliderRadius: 60 });
    stage.step();
    const random = seededRandom(1);
    for (let round = 0; round < 40; round++) {
      const [x, z] = [80 * random() - 40, 40 * random() - 20];
      const expected = Math.abs(x) < 30 ? 7.5 : 0;
      const hit = stage.world.pick(above(x, z), at(0, -1, 0));
      expect([hit.point.y, hit.item?.id]).toEqual([expect.closeTo(expected, 3), expected ? id : undefined]);
      expect(stage.havokHeightAt(hit.point.x, hit.point.z)).toBeCloseTo(expected, 1);
    }
  });
});

import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it, vi } from "vitest";
import { Spline, World } from "../../src/core.ts";
import { byId, square } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

const places = (...pairs) => pairs.map(([x, z]) => ({ x, z }));
const AREA = square(-200, -200, 400);
const WINDING = { points: places([-90, -70], [-20, 40], [30, -50], [100, 60], [-60, 90]), width: 12 };

const worldOf = (node, ground = FLAT, ...later) =>
  World.create({ ...ground, scatter: [{ name: "posts", nodes: [{ op: "spline", ...node }, ...later] }] });
const itemsOf = async (node) => (await worldOf(node)).scatterIn(AREA);
const headingOf = ({ rotation: { x, y, z, w } }) =>
  Vector3.Forward().applyRotationQuaternion(new Quaternion(x, y, z, w));

describe("the spline sampler", () => {
  it("puts points at the spacing from end to end, to the right, and facing along", async () => {
    const items = await itemsOf({ points: places([0, 0], [30, 40]), spacing: 10, offset: 5 });
    expect(items).toHaveLength(6);
    items.forEach((item, index) => {
      expect(item.position.x).toBeCloseTo(6 * index + 4, 6);
      expect(item.position.z).toBeCloseTo(8 * index - 3, 6);
      expect(Vector3.Distance(headingOf(item), new Vector3(0.6, 0, 0.8))).toBeLessThan(1e-5);
    });
  });

  it("leaves no odd gap in a closed spline", async () => {
    const points = places([0, 0], [25, 0], [25, 25], [0, 25]);
    const items = await itemsOf({ points, kind: "linear", closed: true, spacing: 12 });
    const rounded = items.map(({ position }) => [position.x, position.z].map((part) => Math.round(2 * part)));
    expect(rounded.join(" ")).toBe("0,0 25,0 50,0 50,25 50,50 25,50 0,50 0,25");
  });

  it("spreads points evenly over the width, as it changes", async () => {
    const points = [0, 100].map((x) => ({ x, z: 0, width: 2 + x / 5 }));
    const items = await itemsOf({ points, spacing: 0.1, spread: 0.5, jitter: 1 });
    const shares = items.map(({ position: { x, z } }) => Math.abs(z) / (2 + x / 5));
    expect(Math.max(...shares)).toBeLessThanOrEqual(0.25);
    expect(shares.reduce((sum, share) => sum + share) / 1001).toBeCloseTo(0.125, 2);
  });

  it("gives the same items for any split of an area, and finds each by its id", async () => {
    const node = { ...WINDING, spacing: 2.5, offset: [-30, 0, 7], spread: 1, jitter: 1 };
    const world = await worldOf(node, ROUGH, { op: "cluster", count: [2, 2], radius: 3 });
    const whole = byId(world.scatterIn(AREA));
    expect(whole).toHaveLength(6 * (Math.floor(new Spline(WINDING).length / 2.5) + 1));
    const random = seededRandom(4);
    const cuts = () => [
      -200,
      ...Array.from({ length: 9 }, () => 260 * random() - 130).sort((a, b) => a - b),
      200,
    ];
    const [xs, zs] = [cuts(), cuts()];
    const parts = xs
      .slice(1)
      .flatMap((maxX, column) =>
        zs.slice(1).flatMap((maxZ, row) => world.scatterIn({ minX: xs[column], minZ: zs[row], maxX, maxZ })),
      );
    expect(byId(parts)).toEqual(whole);
    for (const item of whole.filter((_, at) => at % 40 === 0))
      expect(world.scatterItem(item.id)).toEqual(item);
    world.edit({ op: "removeScatter", id: whole[0].id });
    expect(byId(world.scatterIn(AREA))).toEqual(whole.slice(1));
  });

  it("renames and moves nothing when a row is added or the line goes further", async () => {
    const node = { kind: "linear", spacing: 7, spread: 1 };
    const short = await itemsOf({ ...node, points: WINDING.points.slice(0, 3), offset: 3 });
    const long = await itemsOf({ ...node, points: WINDING.points, offset: [3, -3] });
    expect(short.length).toBeGreaterThan(30);
    expect(long).toEqual(expect.arrayContaining(short));
  });

  it("looks at little more of a 500 km spline than lies in the area, and can be asked for whole", async () => {
    const points = Array.from({ length: 501 }, (_, at) => ({ x: 1000 * at, z: 100 * (at % 2) }));
    const world = await worldOf({ points, spacing: 1 });
    const looks = ["pointAt", "frameAt"].map((method) => vi.spyOn(Spline.prototype, method));
    const items = world.scatterIn(square(200_000, -50, 100));
    const count = looks.reduce((sum, { mock }) => sum + mock.calls.length, 0);
    vi.restoreAllMocks();
    expect(items.length).toBeGreaterThan(99);
    expect(count).toBeLessThan(300);
    const sparse = await worldOf({ points: places([0, 0], [5e5, 5e5]), spacing: 2000 });
    expect(sparse.scatterIn(square(-1e6, -1e6, 2e6))).toHaveLength(354);
  });

  it("refuses a degenerate spline, and too many points", async () => {
    await expectRefusal(
      () => worldOf({ points: places([0, 0], [5, 5], [5, 5]), spacing: 1 }),
      "invalid-definition",
      "scatter.posts/spline.points[2] lies on points[1]",
    );
    await expectRefusal(
      () => worldOf({ points: places([0, 0], [1e8, 0]), spacing: 1 }),
      "limit-exceeded",
      "Raise its spacing",
    );
  });
});

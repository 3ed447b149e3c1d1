import { beforeAll, describe, expect, it } from "vitest";
import { drapeLine, drapeRibbon, extendToGround, Spline } from "../../src/core.ts";
import { areaVector, create, editAtRandom } from "../support/edits.js";
import { expectRefusal } from "../support/refusal.js";
import { at, CAVERNOUS, CLIFFS, FLAT, ROUGH, seededRandom, tiltedPlane } from "../support/worlds.js";

const MM = 1e-3;
const place = (x, z) => ({ x, z });
const mix = (a, b, share) => at(...["x", "y", "z"].map((axis) => a[axis] + share * (b[axis] - a[axis])));
const box = (op, center, size) => ({ op, center, radius: 1, shape: { type: "box", size } });
const sum = (values) => values.reduce((total, value) => total + value, 0);
const worst = (values) => values.reduce((most, value) => Math.max(most, value));

function trianglesOf({ origin, positions, indices }) {
  const corner = (index) =>
    [origin.x, origin.y, origin.z].map((base, axis) => base + positions[3 * index + axis]);
  return Array.from({ length: indices.length / 3 }, (_, first) =>
    [...indices.subarray(3 * first, 3 * first + 3)].map(corner),
  );
}

const mapArea = (mesh) => sum(trianglesOf(mesh).map((triangle) => areaVector(triangle)[1] / 2));

/** How far a point lies over or under the heights within `slack` of it, which on a sheer face are all between foot and top. */
function missOf(world, { x, y, z }, belowY, slack) {
  const miss = Math.abs(world.heightAt(x, z, belowY) - y);
  if (miss < MM / 100) return miss;
  const around = [-slack, 0, slack].flatMap((dx) =>
    [-slack, 0, slack].map((dz) => world.heightAt(x + dx, z + dz, belowY)),
  );
  return Math.max(Math.min(...around) - y, y - Math.max(...around), 0);
}

const grounds = {};
const CASES = [
  ["cliffs", undefined],
  ["sculpted ground", undefined],
  ["digs and fills", undefined],
  ["digs and fills", -4],
  ["digs and fills", 2.2],
  ["edits far from the origin", undefined],
  ["ground at the world's edge", undefined],
];

beforeAll(async () => {
  const add = async (name, definition, middle, edit) => {
    const world = await create(definition);
    edit?.(world, (x, z) => at(middle + x, world.heightAt(middle + x, z - middle), z - middle));
    grounds[name] = { world, middle };
  };
  await add("cliffs", { ...CLIFFS, cellSize: 0.3 }, 130);
  await add("sculpted ground", ROUGH, 0, (world) =>
    world.edit([
      { op: "raise", center: at(-4, 0, 2), radius: 3, amount: 6 },
      { op: "flatten", center: at(5, 0, -3), radius: 4, falloff: 0, height: -8 },
    ]),
  );
  await add("digs and fills", CAVERNOUS, 0, (world, on) => {
    editAtRandom(world, 5, 25, 10);
    world.edit([box("dig", on(-5, -4), at(4, 5, 3)), box("fill", on(4, 3), at(3, 4, 3))]);
  });
  await add("edits far from the origin", ROUGH, 4e7, (world, on) =>
    world.edit([
      { op: "dig", center: on(-4, 1), radius: 4 },
      { op: "fill", center: on(4, -2), radius: 3 },
    ]),
  );
  await add("ground at the world's edge", ROUGH, 1e9 - 100);
});

describe("a draped line", () => {
  it.each(CASES)("lies within 1 mm of %s all along (belowY %s)", (name, belowY) => {
    const { world, middle } = grounds[name];
    const random = seededRandom(2);
    // Along lattice lines, along diagonals and through vertices, and then anyhow.
    const corners = [place(-9, -4), place(9, -4), place(-3, 8), place(-3, -9), place(8, 2)];
    for (let more = 0; more < 12; more++) corners.push(place(24 * random() - 12, 24 * random() - 12));
    const path = corners.map(({ x, z }) => place(middle + x, z - middle));
    const line = drapeLine(world, path, { belowY });

    const stretches = (points) => points.slice(1).map((to, index) => [points[index], to]);
    const lengthOf = (points) => sum(stretches(points).map(([a, b]) => Math.hypot(a.x - b.x, a.z - b.z)));
    expect(lengthOf(line)).toBeCloseTo(lengthOf(path), 3);
    const misses = stretches(line).flatMap(([from, to]) =>
      [0.01, 0.3, 0.5, 0.99].map((share) => missOf(world, mix(from, to, share), belowY, 1e-5)),
    );
    expect(worst(misses)).toBeLessThan(MM / 4);
  });

  it("has a point on each cell edge and diagonal, and no other", async () => {
    const line = drapeLine(await create(FLAT), [place(0, 0.125), place(1, 0.125)], { lift: 2 });
    expect(line).toEqual([0, 0.375, 0.5, 0.875, 1].map((x) => at(x, 2, 0.125)));
  });

  it("runs on a cave's floor, under ground that it leaves alone", async () => {
    const world = await create(FLAT);
    world.edit(box("dig", at(0, -10, 0), at(8, 4, 8)));
    const path = [place(-3, -1), place(3, 2)];
    expect(worst(drapeLine(world, path, { belowY: -10 }).map(({ y }) => Math.abs(y + 12)))).toBeLessThan(
      0.01,
    );
    expect(worst(drapeLine(world, path).map(({ y }) => Math.abs(y)))).toBe(0);
  });

  it("follows a spline, or its definition, to within 5 mm", () => {
    const { world } = grounds["sculpted ground"];
    const definition = { points: [place(-9, 0), place(0, 7), place(8, 1), place(1, -6)], closed: true };
    const spline = new Spline(definition);
    const line = drapeLine(world, spline);
    expect(drapeLine(world, definition)).toEqual(line);
    const strays = line.map(({ x, z }) => {
      const { position } = spline.closestTo(at(x, 0, z));
      return Math.hypot(position.x - x, position.z - z);
    });
    expect(worst(strays)).toBeLessThan(5.5 * MM);
    expect(Math.hypot(line.at(-1).x + 9, line.at(-1).z)).toBeLessThan(1e-9);
  });
});

describe("a draped ribbon", () => {
  it.each(CASES)("covers its band once, and lies within 1 mm of %s (belowY %s)", (name, belowY) => {
    const { world, middle } = grounds[name];
    const path = [place(-10, -4), place(0, -4), place(6, 4), place(6, 10)];
    const moved = path.map(({ x, z }) => place(middle + x, z - middle));
    const ribbon = drapeRibbon(world, moved, { width: 5, belowY });
    expect(mapArea(ribbon)).toBeCloseTo(5 * 26, 3);
    const misses = trianglesOf(ribbon).flatMap((triangle) => {
      const [a, b, c] = triangle.map((corner) => at(...corner));
      const inside = [mix(mix(a, b, 0.5), c, 0.9), mix(mix(b, c, 0.5), a, 0.9), mix(mix(c, a, 0.5), b, 0.9)];
      return inside.map((point) => missOf(world, point, belowY, 1e-5));
    });
    expect(worst(misses)).toBeLessThan(MM / 4);
    expect(worst(trianglesOf(ribbon).map((triangle) => -areaVector(triangle)[1]))).toBeLessThan(1e-5);
  });

  it("has u across it, v along it, the ground's normal, and a spline's widths", async () => {
    const world = await create(tiltedPlane(0.5, 0.25));
    const points = [0, 10].map((z) => ({ x: 0, z, width: 2 + z / 5 }));
    expect(mapArea(drapeRibbon(world, { points }))).toBeCloseTo(30, 4);
    const { origin, positions, normals, uvs } = drapeRibbon(world, { points }, { width: 4, lift: 1 });
    for (let vertex = 0; vertex < uvs.length / 2; vertex++) {
      const [x, y, z] = [origin.x, origin.y, origin.z].map(
        (base, axis) => base + positions[3 * vertex + axis],
      );
      expect(y).toBeCloseTo(1 + x / 2 + z / 4, 2);
      expect(Math.hypot(uvs[2 * vertex] - (x + 2) / 4, uvs[2 * vertex + 1] - z)).toBeLessThan(1e-5);
      expect(normals[3 * vertex] / normals[3 * vertex + 1]).toBeCloseTo(-0.5, 2);
    }
  });

  it("closes round its corners, and grows no spike at a hairpin", async () => {
    const world = await create(FLAT);
    const ring = [place(0, 0), place(8, 0), place(8, 8), place(0, 8)];
    expect(mapArea(drapeRibbon(world, ring, { width: 2, closed: true }))).toBeCloseTo(100 - 36, 4);
    const hairpin = drapeRibbon(world, [place(0, 0), place(8, 0), place(0, 0)], { width: 2 });
    expect(worst(trianglesOf(hairpin).flatMap((triangle) => triangle.map(([x]) => x)))).toBe(8);
  });
});

describe("a skirt down to the ground", () => {
  const SLAB = [at(0, 6, 0), at(8, 6, 0), at(8, 6, 4), at(0, 6, 4)];
  const areaOf = (mesh) => sum(trianglesOf(mesh).map((triangle) => Math.hypot(...areaVector(triangle)) / 2));
  /** By the divergence theorem. It is below zero if the faces look inward. */
  const volumeOf = (mesh) =>
    sum(trianglesOf(mesh).map((triangle) => (areaVector(triangle)[0] * sum(triangle.map(([x]) => x))) / 6));

  it("encloses the room under a slab, whichever way its outline runs", async () => {
    const world = await create(tiltedPlane(0, 0.5));
    for (const outline of [SLAB, [...SLAB].reverse()]) {
      const skirt = extendToGround(world, outline, { closed: true, sink: 1 });
      expect(areaOf(skirt)).toBeCloseTo(24 * 6, 1);
      expect(volumeOf(skirt)).toBeCloseTo(32 * 6, 1);
      trianglesOf(skirt).forEach((triangle, index) => {
        const [x, , z] = skirt.normals.subarray(3 * skirt.indices[3 * index]);
        const face = areaVector(triangle);
        expect((face[0] * x + face[2] * z) / Math.hypot(...face)).toBeCloseTo(1, 5);
      });
    }
  });

  it("gives a wall two sides, or a thickness, and stops where its base goes under the ground", async () => {
    const world = await create(FLAT);
    const sheet = extendToGround(world, [at(0.1, 3, 0), at(0.1, -1, 8.4)], { sink: 0 });
    expect(areaOf(sheet)).toBeCloseTo(3 * 6.3, 4);
    expect(volumeOf(sheet)).toBeCloseTo(0, 5);
    const line = [place(0, 0), place(8, 0), place(8, 4), place(0, 4)];
    const options = { top: 2, thickness: 0.5, sink: 0 };
    expect(volumeOf(extendToGround(world, line, options))).toBeCloseTo(20, 4);
    expect(volumeOf(extendToGround(world, line, { ...options, closed: true }))).toBeCloseTo(24, 4);
  });

  it("ends on the first floor under its base, over digs and in caves", () => {
    const { world } = grounds["digs and fills"];
    for (const top of [30, -1]) {
      const skirt = extendToGround(world, [place(-11, -5.2), place(12, 3)], { top, sink: 0.5 });
      const feet = trianglesOf(skirt)
        .map((triangle) => triangle.filter(([, y]) => y < top - 0.51).map((corner) => at(...corner)))
        .filter((corners) => corners.length === 2)
        .map(([a, b]) => mix(a, b, 0.5));
      expect(feet.length).toBeGreaterThan(20);
      expect(worst(feet.map((foot) => missOf(world, { ...foot, y: foot.y + 0.5 }, top, 1e-5)))).toBeLessThan(
        MM,
      );
    }
  });
});

describe("isFlat", () => {
  const around = (x, z, half) => ({ minX: x - half, minZ: z - half, maxX: x + half, maxZ: z + half });

  it("holds for levelled ground, and not for a bump of 1 mm or the gentlest slope", async () => {
    const world = await create(ROUGH);
    expect(world.isFlat(around(0, 0, 0.1))).toBe(false);
    world.edit({ op: "flatten", center: at(0, 0, 0), radius: 8, height: 3.3 });
    expect([5.6, 12].map((half) => world.isFlat(around(0, 0, half)))).toEqual([true, false]);
    world.edit({ op: "raise", center: at(2, 0, 2), radius: 0.5, falloff: 0, amount: 1 / 1024 });
    expect([0.9, 5.6].map((half) => world.isFlat(around(0, 0, half)))).toEqual([true, false]);
    expect((await create(tiltedPlane(1e-4, 0))).isFlat(around(0, 0, 10))).toBe(false);
  });

  it("sees pits, platforms and a cave's floor, and not what lies under the surface", async () => {
    const world = await create(FLAT);
    world.edit([
      box("dig", at(0, -10, 0), at(8, 4, 8)),
      { op: "fill", center: at(2, -12, 2), radius: 1 },
      box("dig", at(20, 0, 0), at(6, 3.3, 6)),
      box("fill", at(40, 5, 0), at(6, 1.7, 6)),
    ]);
    expect(world.isFlat(around(0, 0, 10))).toBe(true);
    expect([around(-1, -1, 1.2), around(0, 0, 3)].map((area) => world.isFlat(area, -9))).toEqual([
      true,
      false,
    ]);
    for (const x of [20, 40])
      expect([2, 4].map((half) => world.isFlat(around(x, 0, half)))).toEqual([true, false]);
    expect(world.isFlat(around(40, 0, 4), 2)).toBe(true);
  });

  it("agrees with heightAt on a fine grid, up to the rim of a dig", async () => {
    const world = await create(FLAT);
    world.edit({ op: "dig", center: at(0.2, -0.7, 0.1), radius: 2 });
    const random = seededRandom(8);
    const answers = Array.from({ length: 150 }, () => {
      const area = around(6 * random() - 3, 6 * random() - 3, 0.15);
      const heights = world.sampleHeights({
        x: area.minX,
        z: area.minZ,
        columns: 16,
        rows: 16,
        spacing: 0.02,
      });
      expect(world.isFlat(area)).toBe(heights.every((height) => Math.abs(height) < 1e-9));
      return world.isFlat(area);
    });
    expect(new Set(answers).size).toBe(2);
  });
});

it("refuses bad paths and options quickly", async () => {
  const world = await create(FLAT);
  const path = [place(0, 0), place(5, 0)];
  const refusals = [
    [() => drapeLine({}, path), "world must be a World"],
    [() => drapeLine(world, null), "path must be a list of places, a Spline"],
    [
      () => drapeLine(world, [], { closed: true }),
      "path must be 3 or more different places on the map, got 0",
    ],
    [() => drapeLine(world, [at(1, 0, 1), at(1, 5, 1)]), "path must be 2 or more different places"],
    [() => drapeLine(world, [place(0, 0), { x: 1, y: 1 }]), "path[1].z must be a finite number"],
    [() => drapeLine(world, { points: [path[0], path[0]] }), "path.points[1] lies on points[0]"],
    [() => drapeLine(world, path, { belowY: NaN }), "options.belowY must be a finite number"],
    [() => drapeRibbon(world, path, { width: 0 }), "options.width must be a number from 0.001"],
    [() => extendToGround(world, path), "outline must have a y at each point"],
    [() => world.isFlat({ minX: 1, minZ: 0, maxX: 0, maxZ: 1 }), "area.maxX must be at least"],
  ];
  for (const [action, message] of refusals) await expectRefusal(action, "invalid-argument", message);
  const far = [at(0, 0, 0), at(1e9, 0, 0)];
  for (const drape of [drapeLine, drapeRibbon, extendToGround])
    await expectRefusal(() => drape(world, far), "limit-exceeded", "Take it in parts");
  await expectRefusal(
    () => world.isFlat({ minX: 0, minZ: 0, maxX: 1e6, maxZ: 1e6 }),
    "limit-exceeded",
    "8192",
  );
});

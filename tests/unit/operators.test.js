/** A game's own operators, on one thread. */
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import * as core from "../../src/core.ts";
import { sourcesOf } from "../../src/io/resolve-definition.ts";
import { groundOf } from "../../src/world/world.ts";
import { byId } from "../support/groves.js";
import { createOperators, CUSTOM, prospect, slant, waves } from "../support/operators.js";
import { expectRefusal } from "../support/refusal.js";
import { catchWarnings } from "../support/warnings.js";
import { mapOf } from "../support/worlds.js";

const { applyEffects, createMask, defineOperator, PointGraph, World } = core;
const operators = createOperators(core);
const HEIGHT_STEP = 1 / 1024;
const AREA = { minX: -40, minZ: -40, maxX: 40, maxZ: 40 };
const LEVEL = { op: "arithmetic", operation: "set", value: 10 };
const GRID = { op: "grid", spacing: 4 };

const create = (keys, own = operators) => World.create({ seed: 1, terrain: [], ...keys }, { operators: own });
const layerOf = (...nodes) => ({ scatter: [{ name: "ore", nodes }] });
const smoothStep = (share) => (share <= 0 ? 0 : share >= 1 ? 1 : share * share * (3 - 2 * share));

/** An operator named "own", and its use. */
const own = (kind, make, schema) => [defineOperator({ kind, name: "own", version: 1, schema, create: make })];
const OWN = { op: "custom", operator: "own", version: 1 };
const OWN_MASK = { by: "custom", operator: "own", version: 1 };

describe("a height operator", () => {
  it("gives its formula's heights, with its schema's defaults, near and far", async () => {
    const world = await create({ terrain: [LEVEL, waves()] });
    for (const [x, z] of [
      [0, 0],
      [31.5, -7],
      [32, 32],
      [-1234.5, 999],
      [1e7, 3],
    ])
      expect(Math.abs(world.heightAt(x, z) - 10 - 3 * Math.sin((x + 2 * z) / 40))).toBeLessThan(HEIGHT_STEP);
  });

  it("is scaled by a mask operator, which sees the heights below", async () => {
    const world = await create({ terrain: [LEVEL, waves({ size: 5 }, { where: [slant(0, 20)] })] });
    for (let x = -15; x <= 15; x += 2.5) {
      const expected = 10 + smoothStep((x - 1 + 10) / 20) * 3 * Math.sin((x + 2) / 5);
      expect(Math.abs(world.heightAt(x, 1) - expected)).toBeLessThan(HEIGHT_STEP);
    }
  });

  it("is hit by a ray at its highest, and tells the level of detail what coarse samples miss", async () => {
    const rule = {
      reach: 900,
      detail: { width: 2, height: 900 },
      heightAt: (x) => (Math.abs(x - 50) < 1 ? 900 : 0),
    };
    const world = await create(
      { terrain: [OWN] },
      own("height", () => rule),
    );
    expect(world.raycast({ x: 0, y: 890, z: 0 }, { x: 1, y: 0, z: 0 }).point.x).toBeCloseTo(
      49 + 0.5 * (890 / 900),
      3,
    );
    expect([1, 4].map((spacing) => groundOf(world).terrain.hiddenDetail(AREA, spacing))).toEqual([0, 900]);
  });

  it("has random numbers and noise that follow the seed and the layer's name, and portable maths", async () => {
    const toolsOf = async (seed, name) => {
      let given;
      const keep = (_, tools) => ((given = tools), { reach: 0, heightAt: () => 0 });
      await create({ seed, terrain: [{ ...OWN, name }] }, own("height", keep));
      return given;
    };
    const all = [await toolsOf(1), await toolsOf(1), await toolsOf(2), await toolsOf(1, "other")];
    for (const draw of [({ random }) => random(3, -4), ({ noise }) => noise({ wavelength: 9 })(3, -4)])
      expect(all.map(draw).map((value, _, values) => values.indexOf(value))).toEqual([0, 0, 2, 3]);
    const [{ random, noise, cos, atan2, pow }] = all;
    const draws = Array.from({ length: 2000 }, (_, at) => random(at - 1000));
    expect(draws.reduce((sum, draw) => sum + draw) / draws.length).toBeCloseTo(0.5, 1);
    const grain = noise({ wavelength: 3, octaves: 4 });
    const peak = Math.max(...draws.map((_, at) => Math.abs(grain(at, 7))));
    expect(peak > 0.3 && peak <= 1).toBe(true);
    expect(cos(2)).toBeCloseTo(Math.cos(2), 9);
    expect(atan2(1, -2)).toBeCloseTo(Math.atan2(1, -2), 7);
    expect(pow(3, -1.5)).toBeCloseTo(3 ** -1.5, 7);
    expect([pow(-1, 2), pow(2, Infinity)]).toEqual([NaN, NaN]);
  });

  it.each([
    ["NaN", /"faulty" version 1 failed at x 100, z \d+: heightAt must return a finite number, got NaN/],
    ["7", /at x 100, z \d+: heightAt moved the ground from 0 to 7, beyond its reach of 1 m/],
    ["throw", /height operator "faulty" version 1 failed at x 100, z \d+: boom\.$/],
  ])("that gives %s is named with the place, and spoils no other ground", async (fault, message) => {
    const world = await create({ terrain: [{ ...OWN, operator: "faulty", params: { fault, from: 100 } }] });
    await expectRefusal(() => world.heightAt(100, 0), "operator-failed", message);
    expect(world.heightAt(50, 0)).toBe(0);
  });
});

describe("a mask operator", () => {
  it("decides materials, items and stamps by the height of the ground", async () => {
    const where = [slant(10, 10)];
    const world = await create({
      terrain: [LEVEL],
      materials: [{ name: "grass" }, { name: "sand", where }],
      ...layerOf(GRID, { op: "filter", where: [slant(11, 11)] }),
    });
    expect([-1, 1].map((x) => world.materialAt({ x, y: 10, z: 0 }))).toEqual(["grass", "sand"]);
    const items = world.scatterIn(AREA);
    expect(items).toHaveLength((20 * 19) / 2);
    expect(items.every(({ position }) => position.x > position.z)).toBe(true);

    const stamped = async (mask) => {
      const stamps = {
        op: "stamps",
        spacing: 32,
        choices: [{ shape: "crater", radius: 6, height: 2 }],
        where: [{ ...mask, from: 5, to: 5 }],
      };
      const ground = await create({ terrain: [waves(), LEVEL, stamps] }, [
        ...operators,
        ...own("mask", () => ({ measureAt: (x, z, height) => height })),
      ]);
      return ground.sampleHeights({ x: 0, z: 0, columns: 40, rows: 40, spacing: 2 });
    };
    const heights = await stamped(OWN_MASK);
    expect(heights).toEqual(await stamped({ by: "height" }));
    expect(heights.some((height) => height !== 10)).toBe(true);
  });

  it("that gives no number is named with the place", async () => {
    const world = await create(
      { terrain: [{ ...LEVEL, where: [OWN_MASK] }] },
      own("mask", () => ({ measureAt: () => true })),
    );
    await expectRefusal(
      () => world.heightAt(0, 0),
      "operator-failed",
      /mask operator "own" version 1 failed at x 0, z 0: measureAt must return a number .* got true/,
    );
  });
});

describe("a point operator", () => {
  it("drops, moves, scales and labels points, which then stand on the ground", async () => {
    const world = await create({ terrain: [waves({ size: 5 })], ...layerOf(GRID, prospect({ drift: 1.5 })) });
    const items = world.scatterIn(AREA);
    expect(items.length / 400).toBeCloseTo(0.75, 1);
    for (const {
      position: { x, y, z },
      scale,
      attributes,
    } of items) {
      expect([(x + 40) % 4, scale.x, attributes.metal]).toEqual([3.5, 2, x < 1.5 ? "tin" : "gold"]);
      expect(y).toBeCloseTo(world.heightAt(x, z), 6);
      expect(attributes.level).toBeCloseTo(world.heightAt(x - 1.5, z), 6);
    }
  });

  it("gives the same items however an area is split, also beside the points that it moved, and each is found by its id", async () => {
    const world = await create(
      layerOf({ op: "jitter", name: "all", density: 0.05 }, prospect({ drift: 45 }), {
        op: "union",
        inputs: ["custom", "all"],
      }),
    );
    const whole = byId(world.scatterIn(AREA));
    const strips = [-40, -20, 0, 20].flatMap((minX) => world.scatterIn({ ...AREA, minX, maxX: minX + 20 }));
    expect(byId(strips)).toEqual(whole);
    expect(new Set(whole.map(({ id }) => id)).size).toBe(whole.length);
    const moved = whole.filter(({ attributes }) => attributes.metal).slice(0, 10);
    expect(moved).toHaveLength(10);
    expect(moved.map(({ id }) => world.scatterItem(id))).toEqual(moved);
  });

  it("reads the attributes of earlier nodes and feeds later ones, in a subgraph of a graph without a world", async () => {
    const double = own(
      "point",
      ({ by }) => ({
        attributes: { worth: "number" },
        visit: ({ attributes }) => void (attributes.worth = attributes.grade * by),
      }),
      v.object({ by: v.number() }),
    );
    const definition = {
      seed: 1,
      subgraphs: [{ name: "assay", parameters: { by: 1 }, nodes: [{ ...OWN, params: { by: "$by" } }] }],
      nodes: [
        GRID,
        { op: "attribute", attribute: "grade", range: [1, 2] },
        { op: "subgraph", graph: "assay", with: { by: 2 } },
        { op: "remap", attribute: "worth", into: "scale", from: [0, 4], to: [1, 5] },
      ],
    };
    const { attributes, scale } = (await PointGraph.create(definition, { operators: double })).run(AREA);
    expect(scale).toHaveLength(400);
    expect(scale).toEqual(attributes.grade.map((grade) => 1 + 2 * grade));
    const { nodes, ...rest } = definition;
    expect(sourcesOf({ ...rest, terrain: [], ...layerOf(...nodes) })).toEqual([]);
  });

  it.each([
    [(point) => (point.x += 1), "visit moved the point by 1 m, beyond its reach of 0 m"],
    [(point) => (point.z = NaN), "point.z must be a finite number, got NaN"],
    [(point) => (point.scale = 0), "point.scale must be a number from 0.01 to 100, got 0"],
    [
      (point) => (point.attributes.metal = "lead"),
      'point.attributes.metal must be one of the texts that are declared ("tin"), got "lead"',
    ],
    [(point) => (point.attributes.mass = 1), 'visit set the attribute "mass". Declare it'],
    [(point) => (point.attributes = { metal: "tin" }), "visit replaced point.attributes. Set its keys"],
    [(point) => point.fly(), "point.fly is not a function"],
  ])("that breaks its contract is named with the place: %#", async (visit, fault) => {
    const world = await create(
      layerOf(GRID, OWN),
      own("point", () => ({ attributes: { metal: ["tin"] }, visit })),
    );
    const message = `point operator "own" version 1 failed in the node "ore/custom" at x 2, z 2: ${fault}`;
    await expectRefusal(
      () => world.scatterIn({ minX: 0, minZ: 0, maxX: 4, maxZ: 4 }),
      "operator-failed",
      message,
    );
  });
});

describe("a definition with operators", () => {
  const SAND = (mask) => ({ materials: [{ name: "grass" }, { name: "sand", where: [mask] }] });
  it.each([
    [
      { terrain: [OWN] },
      /^terrain\[0\]\.operator names "own", which is not registered \(registered: "waves", .*defineOperator\(\{ kind: "height", name: "own".*\{ operators: \[operator\] \}.*serveJobs/,
    ],
    [
      { terrain: [waves({}, { version: 3 })] },
      /^terrain\[0\]\.version is 3, but "waves" is registered only as version 1 and 2\. Add version 3/,
    ],
    [
      SAND({ ...OWN_MASK, operator: "waves" }),
      /^materials\[1\]\.where\[0\]\.operator must name a mask operator, but "waves" is a height operator\. Use it as/,
    ],
    [
      { terrain: [LEVEL, waves({ size: 0 })] },
      /^terrain\[1\]\.params\.size is refused by the height operator "waves" version 1: .*>=1/,
    ],
    [layerOf(GRID, prospect({ drift: "far" })), /^scatter\[0\]\.nodes\[1\]\.params\.drift is refused/],
    [
      { terrain: [{ op: "bake", area: AREA, spacing: 4, effects: [waves({ sise: 1 })] }] },
      /^terrain\[0\]\.effects\[0\]\.params\.sise is refused/,
    ],
    [
      SAND({ ...slant(0, 1), params: { size: 1 } }),
      /^materials\[1\]\.where\[0\]\.params is refused .* takes none/,
    ],
    [{ terrain: [waves({ size: new Map() })] }, /^terrain\[0\]\.params\.size must be plain JSON/],
    [{ terrain: [waves({}, { version: undefined })] }, /^terrain\[0\]\.version is missing/],
  ])("is refused with the place and the way out: %#", (keys, message) =>
    expectRefusal(() => create(keys), "invalid-definition", message),
  );

  it.each([
    [
      () => create({}, [operators[0], operators[0]]),
      'options.operators[1] is "waves" version 1, and so is options.operators[0]',
    ],
    [() => create({}, operators[0]), "options.operators must be a list"],
    [() => own("colour", () => ({})), 'operator.kind must be one of "height", "mask", "point"'],
    [() => own("mask", () => ({}), { size: "number" }), "operator.schema must be a Standard Schema"],
  ])("refuses operators that are given wrongly: %#", (action, message) =>
    expectRefusal(action, "invalid-argument", message),
  );

  it.each([
    [own("height", () => ({ heightAt: () => 0 })), "failed to start for terrain[0]: reach must be a number"],
    [own("height", () => () => 0), "the result of create must be an object with heightAt, got a function"],
    [own("height", () => ({}), v.objectAsync({})), "its schema must be synchronous"],
  ])("refuses an operator that cannot start: %#", (given, message) =>
    expectRefusal(() => create({ terrain: [OWN] }, given), "operator-failed", message),
  );

  it("never takes parameters for its own keys, and passes them to any Standard Schema", async () => {
    const params = {
      source: "spring",
      inner: [{ by: "flow" }, { by: "region" }, { op: "custom" }],
      none: null,
    };
    const schema = {
      "~standard": { validate: (value) => ({ value: Object.assign(value, { lift: value.inner.length }) }) },
    };
    const lift = own("height", ({ lift }) => ({ reach: lift, heightAt: () => lift }), schema);
    const world = await create({ terrain: [{ ...OWN, params }] }, lift);
    expect([world.heightAt(0, 0), world.definition.terrain[0].params]).toEqual([3, params]);
  });

  it("has saves that are read without the operators, and that tell versions apart but not the order of keys", async () => {
    const world = await create({ terrain: [waves({ size: 9, rough: 1 })] });
    world.edit({ op: "dig", center: { x: 0, y: 0, z: 0 }, radius: 4 });
    const bytes = await world.save();
    for (const definition of [
      core.readSaveInfo(bytes).definition,
      { terrain: [waves({ rough: 1, size: 9 })] },
    ]) {
      const again = await create(definition);
      await again.load(bytes);
      expect(again.checksum()).toBe(world.checksum());
    }
    const newer = await create({ terrain: [waves({ size: 9, rough: 1 }, { version: 2 })] });
    await expectRefusal(() => newer.load(bytes), "different-ground", '"terrain"');
  });

  it("needs, from an archive, those under a bake but not those among its effects", async () => {
    catchWarnings();
    const bake = { op: "bake", area: AREA, spacing: 1, effects: [waves({}, { version: 2 })] };
    const world = await create({ ...CUSTOM, terrain: [waves(), bake] });
    const archive = await core.readArchive(await core.writeArchive(world));
    const open = (given) => World.create(archive.definition, { archive, operators: given });
    const opened = await open(operators.filter(({ version }) => version === 1));
    expect(opened.heightAt(10, 10)).toBeCloseTo(8 * Math.sin(30 / 40), 2);
    expect(opened.heightAt(500, 10)).toBe(world.heightAt(500, 10));
    await expectRefusal(
      () => open(operators.slice(2)),
      "invalid-definition",
      'terrain[0].operator names "waves"',
    );
  });
});

it("applyEffects and createMask take operators", async () => {
  catchWarnings();
  const map = mapOf(5, 5, () => 10);
  const options = { area: AREA, operators };
  // The first sample lies at x -40 and z 40, and the seventh at x -20 and z 20.
  expect((await applyEffects(map, [waves()], options)).data[0]).toBeCloseTo(10 + 3 * Math.sin(1), 5);
  expect((await createMask(map, [slant(-40, 0)], options)).data[6]).toBeCloseTo(smoothStep(0.25), 5);
  await expectRefusal(
    () => applyEffects(map, [waves()], { area: AREA }),
    "invalid-definition",
    "effects[0].operator names",
  );
});

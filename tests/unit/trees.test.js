import { Ray, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { finish } from "../../src/base/steps.ts";
import { presets, Spline, World } from "../../src/core.ts";
import { worker } from "../../src/features/trees/worker.ts";
import { growPlant } from "../../src/generators/plants/grow.ts";
import { RECIPE_DEFAULTS } from "../../src/generators/plants/shape.ts";
import { fillDisc } from "../../src/generators/trees/leaves/clusters.ts";
import { planTree } from "../../src/generators/trees/plan.ts";
import { treeSchema } from "../../src/generators/trees/schema.ts";
import { parseArgument } from "../../src/base/schema.ts";
import { createRandom } from "../../src/generators/vector.ts";
import { deriveLSystem, growLSystem, growTree, traceLSystem } from "../../src/meshes.ts";
import { editorOf, groundOf } from "../../src/world/world.ts";
import { expectRefusal } from "../support/refusal.js";

const SPECIES = ["broadleaf", "conifer", "palm", "dead", "bush"];
const LEAVES = ["none", "sprays", "cards", "blobs", "clusters", "needles", "fronds"];
const COLONIZED = { skeleton: "spaceColonization" };

const at = (list, index) => new Vector3().fromArray(list, 3 * index);
const countOf = (mesh, name) => (mesh.groups.find((group) => group.name === name)?.count ?? 0) / 3;
const topOf = ({ positions }) =>
  positions.reduce((top, y, index) => (index % 3 === 1 && y > top ? y : top), 0);
const isSame = (a, b) => Buffer.from(a.positions.buffer).equals(Buffer.from(b.positions.buffer));
const limbsOf = (options) => finish(planTree(parseArgument("options", treeSchema, options))).tree.limbs;
const headingsOf = ({ points }) =>
  points.slice(1).map((to, index) => new Vector3().subVectors(to, points[index]));

function expectWhole({ positions, normals, uvs, colors, indices }, label) {
  expect(
    [positions, uvs, colors].every((list) => list.every(Number.isFinite)),
    label,
  ).toBe(true);
  let worst = 0;
  for (let index = 0; index < normals.length; index += 3)
    worst = Math.max(
      worst,
      Math.abs(normals[index] ** 2 + normals[index + 1] ** 2 + normals[index + 2] ** 2 - 1),
    );
  expect(worst, label).toBeLessThan(1e-4);
  expect(indices.length > 0 && indices.every((index) => 3 * index < positions.length), label).toBe(true);
}

describe("a tree", () => {
  it.each(SPECIES)("of the species %s is the built-in recipe", (recipe) => {
    const [built] = finish(growPlant({ ...RECIPE_DEFAULTS[recipe], recipe, seed: 5 })).lods;
    const most = { broadleaf: 3450, conifer: 3060, palm: 1200, dead: 2200, bush: 300 }[recipe];
    const leaves = countOf(growTree({ species: recipe, seed: 5 }), "leaves");
    expect(isSame(growTree({ species: recipe, seed: 5, woodTriangles: most - leaves }), built)).toBe(true);
  });

  it.each(LEAVES)("with the leaves %s has its height on either skeleton, and coarser levels", (leaves) => {
    for (const skeleton of [{}, { ...COLONIZED, attractors: 80 }]) {
      const options = { ...skeleton, leaves, height: 7, clusterCount: 12 };
      const lods = [0, 1, 2].map((lod) => growTree({ ...options, lod }));
      lods.forEach((mesh) => expectWhole(mesh));
      expect(topOf(lods[0])).toBeCloseTo(7, 4);
      expect(lods[1].indices.length).toBeLessThan(lods[0].indices.length);
      expect(lods[2].indices.length).toBeLessThan(lods[1].indices.length);
      expect(lods[0].materials.leaves?.isCutOut).toBe(
        leaves === "none" ? undefined : !/blobs|clusters/.test(leaves),
      );
      expect([0, 1].map((seed) => isSame(growTree({ ...options, seed }), lods[0]))).toEqual([true, false]);
    }
  });

  it("is whole at both ends of the range of every number", () => {
    for (const [key, { wrapped }] of Object.entries(treeSchema.entries)) {
      const ends = (wrapped.pipe ?? []).filter(({ type }) => /^m(in|ax)_value$/.test(type));
      for (const { requirement } of /Radius$|^levels|Density/.test(key) ? ends.slice(0, 1) : ends) {
        const base = /^(attractors|iterations|step|inertia|max|influence|kill)/.test(key)
          ? { ...COLONIZED, attractors: 20 }
          : { branchCount: 3, twigCount: 2 };
        const leaves = /cluster|leafS[cp]|PerPlane/.test(key) ? "clusters" : "sprays";
        const options = { ...base, leaves, leafDensity: 0.02, [key]: requirement };
        expectWhole(growTree(options), `${key}: ${requirement}`);
      }
    }
  });

  it("has as many branches as its levels say, at their angle and turn", () => {
    expect(limbsOf({ levels: 3, branchCount: 4, twigCount: 3 })).toHaveLength(1 + 4 + 12 + 36);
    const straight = { levels: 1, trunkCurve: 0, gnarl: 0, angleVariation: 0 };
    const [, ...branches] = limbsOf({ ...straight, branchAngle: 1, topAngle: 1, phyllotaxis: 2 });
    const headings = branches.map((branch) => headingsOf(branch)[0]);
    for (const heading of headings) expect(heading.angleTo(new Vector3(0, 1, 0))).toBeCloseTo(1, 6);
    expect(headings[0].setY(0).angleTo(headings[1].setY(0))).toBeCloseTo(2, 6);
  });

  it("keeps to the turns and the children that space colonisation allows", () => {
    const limbs = limbsOf({ ...COLONIZED, maxTurn: 0.2, maxTotalTurn: 0.5, apicalDominance: 1 });
    expect(limbs.length).toBeGreaterThan(30);
    expect(new Set(limbs.map(({ points }) => points[0])).size).toBe(limbs.length);
    const forks = new Set(limbs.map(({ points }) => points[0]));
    for (const limb of limbs.slice(1)) {
      // At a fork, the stronger shoot carries the limb on, which may be the side shoot.
      if (limb.points.slice(1).some((point) => forks.has(point))) continue;
      const headings = headingsOf(limb);
      headings.slice(1).forEach((heading, index) => {
        expect(heading.angleTo(headings[index])).toBeLessThan(0.2001);
        expect(heading.angleTo(headings[0])).toBeLessThan(1.0001);
      });
    }
  });

  it("bares the bottom of its crown without coverage there", () => {
    const meanHeight = (options) => {
      const mesh = growTree({ leaves: "cards", ...options });
      const corners = mesh.indices.subarray(0, mesh.groups[0].count);
      return corners.reduce((sum, corner) => sum + mesh.positions[3 * corner + 1], 0) / corners.length;
    };
    expect(meanHeight({ lowerCoverage: 0 })).toBeGreaterThan(meanHeight({ upperCoverage: 0 }) + 1);
    expect(countOf(growTree({ lowerCoverage: 0, upperCoverage: 0 }), "leaves")).toBe(0);
  });

  it("grows a branch from the trunk's bark, flared and with the trunk's normals", () => {
    const straight = { trunkCurve: 0, gnarl: 0, tropism: 0, trunkTaper: 0, angleVariation: 0 };
    const mesh = growTree({
      ...straight,
      leaves: "none",
      levels: 1,
      branchCount: 1,
      trunkRadius: 0.4,
      sides: 24,
    });
    // The branch's first ring is the only open edge above the ground.
    const edges = new Set();
    const nextOf = (index) => mesh.indices[index - (index % 3) + ((index + 1) % 3)];
    mesh.indices.forEach((from, index) => edges.add(`${from} ${nextOf(index)}`));
    const ring = [...mesh.indices.filter((from, index) => !edges.has(`${nextOf(index)} ${from}`))].filter(
      (vertex) => mesh.positions[3 * vertex + 1] > 0,
    );
    expect(ring.length).toBeGreaterThan(8);
    for (const vertex of ring) {
      const outward = at(mesh.positions, vertex).setY(0);
      expect(outward.length()).toBeCloseTo(0.4 * Math.cos(Math.PI / 24), 3);
      expect(outward.angleTo(at(mesh.normals, vertex))).toBeLessThan(0.01);
    }
    const widthOf = (shift) =>
      Math.max(
        ...ring.flatMap((a) =>
          ring.map((b) => at(mesh.positions, a + shift).distanceTo(at(mesh.positions, b + shift))),
        ),
      );
    expect(widthOf(0)).toBeGreaterThan(1.3 * widthOf(3 * ring.length));
  });

  it("shows the front of its bark from outside", () => {
    const { positions, indices } = growTree({ species: "dead", levels: 1 });
    const triangles = Array.from({ length: indices.length / 3 }, (_, index) =>
      [0, 1, 2].map((corner) => at(positions, indices[3 * index + corner])),
    );
    for (let y = 0.5; y < 6; y += 0.1) {
      const ray = new Ray(new Vector3(0.03, y, -20), new Vector3(0, 0, 1));
      const hits = triangles.map((corners) => ({
        corners,
        z: ray.intersectTriangle(...corners, false, new Vector3())?.z,
      }));
      const [first] = hits.filter(({ z }) => z !== undefined).sort((a, b) => a.z - b.z);
      if (!first && y > 2) continue;
      const [a, b, c] = first.corners;
      expect(c.clone().sub(a).cross(b.clone().sub(a)).z).toBeLessThan(0);
    }
  });

  it("spaces a cluster's leaves, and wider where they would be too many", () => {
    for (const [spacing, most] of [
      [0.5, 100],
      [0.05, 28],
    ]) {
      const places = fillDisc(spacing, most, createRandom(1, "test"));
      const gaps = places.flatMap((a, index) =>
        places.slice(0, index).map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])),
      );
      expect(places.length).toBeLessThanOrEqual(most);
      expect(places.length).toBeGreaterThan(9);
      expect(Math.min(...gaps)).toBeGreaterThan(Math.max(spacing, 0.2));
    }
  });

  it.each([
    [{ levels: 5, twigCount: 30 }, /100,000 segments/],
    [{ leaves: "clusters", leafDensity: 50 }, /1,000,000 triangles/],
    [{ height: 1, trunkRadius: 1 }, /trunkRadius/],
    [{ height: NaN }, /options.height/],
    [{ hieght: 3 }, /"height"/],
  ])("refuses %o", (options, message) => expectRefusal(() => growTree(options), "invalid-argument", message));
});

describe("an L-system", () => {
  const LEVEL = { heading: { x: 0, y: 0, z: 1 } };

  it("derives Lindenmayer's algae, and picks rules by their weights", () => {
    const algae = [
      { from: "A", to: "AB" },
      { from: "B", to: "A" },
    ];
    expect(deriveLSystem({ rules: algae, iterations: 5 })).toBe("ABAABABAABAAB");
    const rules = [
      { from: "A", to: "B", weight: 3 },
      { from: "A", to: "" },
    ];
    expect(deriveLSystem({ axiom: "A".repeat(10_000), rules, iterations: 1 }).length / 10_000).toBeCloseTo(
      0.75,
      1,
    );
  });

  it("traces Koch's curve on the ground, as a spline", () => {
    const rules = [{ from: "F", to: "F+F--F+F" }];
    const [curve, ...others] = traceLSystem({ ...LEVEL, rules, iterations: 3, angle: Math.PI / 3, step: 2 });
    expect(others).toEqual([]);
    expect(new Vector3().copy(curve.points.at(-1)).distanceTo({ x: 0, y: 0, z: 54 })).toBeLessThan(1e-9);
    expect(new Spline(curve).length).toBeCloseTo(128, 3);
  });

  it.each([
    ["+F", [-1, 0, 0]],
    ["-F", [1, 0, 0]],
    ["&F", [0, -1, 0]],
    ["^F", [0, 1, 0]],
    ["/^F", [1, 0, 0]],
    ["\\^F", [-1, 0, 0]],
    ["/$^F", [0, 1, 0]],
    ["|F", [0, 0, -1]],
    ['f"G', [0, 0, 1.88]],
  ])("moves its turtle by %s", (axiom, end) => {
    const [{ points }] = traceLSystem({ ...LEVEL, axiom, angle: Math.PI / 2 });
    expect(new Vector3(...end).distanceTo(points.at(-1))).toBeLessThan(1e-9);
  });

  it("thins a branch by its depth, and starts it on its parent", () => {
    const [trunk, branch] = traceLSystem({ axiom: "F[+F]F", radius: 1, radiusFalloff: 0.5 });
    expect(trunk.points.map(({ y, width }) => [y, width])).toEqual([
      [0, 2],
      [1, 2],
      [2, 2],
    ]);
    expect(branch.points[0]).toEqual({ x: 0, y: 1, z: 0, width: 1 });
  });

  it.each(["tree", "fern", "plant", "weed"])("grows the preset %s", (preset) => {
    const mesh = growLSystem({ preset, height: 4 });
    expectWhole(mesh);
    expect(mesh.groups.map(({ name }) => name)).toEqual(["leaves", "bark"]);
    expect(Math.abs(topOf(mesh) / 4 - 1.15)).toBeLessThan(0.2);
    expect(growLSystem({ preset, height: 4, lod: 2 }).indices.length).toBeLessThan(mesh.indices.length / 2);
    expect([0, 1].map((seed) => isSame(growLSystem({ preset, height: 4, seed }), mesh))).toEqual([
      true,
      false,
    ]);
  });

  it.each(["L", "F|F", "F[F]F[|F]", "F[|F]F", "[F][F]fF", "F+F+F+F", "FfF[+F]F"])(
    "gives a whole mesh for %s",
    (axiom) => {
      for (const lod of [0, 2]) expectWhole(growLSystem({ axiom, angle: Math.PI / 2, lod }));
    },
  );

  it.each([
    [{ rules: [{ from: "A", to: "A".repeat(5000) }], iterations: 20 }, /1,000,000 symbols/],
    [{ rules: [{ from: "F", to: "F".repeat(250) }], iterations: 2 }, /50,000 steps/],
    [{ axiom: "F[+F" }, /options.axiom must close/],
    [{ rules: [{ from: "AB", to: "" }] }, /rules\[0\].from/],
    [{ axiom: "X" }, /draws nothing/],
  ])("refuses what is too large or has no sense (%#)", (options, message) =>
    expectRefusal(() => growLSystem(options), "invalid-argument", message),
  );
});

describe("an asset", () => {
  const create = (...assets) =>
    World.create({
      seed: 1,
      terrain: [],
      assets,
      scatter: assets.map(({ name }) => ({ name, nodes: [{ op: "grid", spacing: 16 }] })),
    });
  const assetsOf = (world) => groundOf(world).terrain.recipe.plan.assets;
  const hasFeature = (world) => editorOf(world).features.some(({ name }) => name === "trees");

  it.each([
    [{ tree: { ...COLONIZED, attractors: 60, height: 12, trunkRadius: 0.5 } }, 12],
    [{ lSystem: { preset: "tree", radius: 0.5 }, height: 8 }, 8],
  ])("with %o has a solid trunk, levels of detail and sway", async (keys, height) => {
    const world = await create({ name: "own", ...keys });
    const [{ position }] = world.scatterIn({ minX: 0, minZ: 0, maxX: 16, maxZ: 16 });
    const hit = world.pick({ x: position.x - 3, y: position.y + 2, z: position.z }, { x: 1, y: 0, z: 0 });
    expect(hit.distance).toBeCloseTo(2.5, 3);
    const [{ kind, shapes }] = assetsOf(world);
    const [{ lods }, other] = shapes.map((shape) => finish(worker.jobs.tree(structuredClone(shape))));
    expect([kind, lods.length, isSame(lods[0], other.lods[0])]).toEqual(["tree", 3, false]);
    expect(Math.abs(topOf(lods[0]) / height - 1)).toBeLessThan(0.2);
    expect(lods[0].sway.some((weight, index) => index % 2 === 0 && weight > 0.5)).toBe(true);
  });

  it("takes its species from its name, and keeps that recipe's collider", async () => {
    const [[plain], [changed]] = (
      await Promise.all(
        [{}, { tree: { crownRadius: 7 } }].map((keys) => create({ name: "conifer", ...keys })),
      )
    ).map(assetsOf);
    expect({ ...changed, shapes: 0 }).toEqual({ ...plain, shapes: 0 });
    expect(changed.shapes[0].custom.tree.species).toBe("conifer");
  });

  it("loads the generators only if it uses them", async () => {
    const nodes = [
      { op: "grid", spacing: 9 },
      { op: "asset", asset: { tree: 1 } },
    ];
    const named = { seed: 1, terrain: [], assets: [{ name: "tree" }], scatter: [{ name: "a", nodes }] };
    const worlds = [World.create(named), World.create(presets.temperate()), create({ name: "a", tree: {} })];
    expect((await Promise.all(worlds)).map(hasFeature)).toEqual([false, false, true]);
  });

  it.each([
    [{ tree: { levels: 5, twigCount: 30 } }, /"own" cannot be grown.*100,000 segments/],
    [{ lSystem: { rules: [{ from: "A", to: "A".repeat(5000) }] } }, /"own" cannot be grown.*symbols/],
    [{ tree: {}, lSystem: {} }, /both/],
    [{ tree: {}, recipe: "rock" }, /"rock"/],
    [{ tree: { lod: 1 } }, /assets\[0\].tree.lod/],
  ])("is refused with the definition (%#)", (keys, message) =>
    expectRefusal(() => create({ name: "own", ...keys }), "invalid-definition", message),
  );
});

import { CreateCapsule, CreateTorus, LoadAssetContainerAsync, NullEngine, Scene } from "@babylonjs/core";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { fromMesh } from "../../plugin/meshes/from-mesh.ts";
import { booleanMesh } from "../../src/generators/booleans/boolean-mesh.ts";
import { loadManifold } from "../../src/generators/booleans/load-manifold.ts";
import { extractGroup } from "../../src/generators/meshes/extract-group.ts";
import { readMesh } from "../../src/generators/meshes/read-mesh.ts";
import { modifyMesh } from "../../src/generators/modifiers/modify-mesh.ts";
import { createRandom } from "../../src/generators/vector.ts";
import { packedGltf } from "../support/props.js";
import {
  areaOf,
  countOpenEdges,
  dot,
  gapOf,
  ground,
  rowsOf,
  shapes,
  volumeOf,
  worstNormalOf,
} from "../support/solids.js";

const { box, sphere, cylinder } = shapes;
const OPERATIONS = ["union", "difference", "intersection"];
const near = (list, digits = 5) => list.map((part) => expect.closeTo(part, digits));
const refusal = (pattern) =>
  expect.objectContaining({
    name: "WorldError",
    code: "invalid-argument",
    message: expect.stringMatching(pattern),
  });
const join = (mesh, other) => modifyMesh(mesh, [{ op: "append", other }]);
const insideOut = (mesh) => ({ ...mesh, indices: [...mesh.indices].reverse() });

async function volumesOf(a, b) {
  const results = await Promise.all(OPERATIONS.map((operation) => booleanMesh(a, b, operation)));
  expect(results.map(countOpenEdges)).toEqual([0, 0, 0]);
  expect(Math.min(...results.map(worstNormalOf))).toBeGreaterThan(0.5);
  return results.map(volumeOf);
}

describe("a Boolean is closed and has the analytic volume", () => {
  const prism = 8 * 0.25 ** 2 * Math.sin(Math.PI / 8);
  const CORNER = [box({ at: [0.5, 0.5, 0.5] }), [1.875, 0.875, 0.125]];
  const plain = readMesh(box());
  const soup = { positions: [...plain.indices].flatMap((vertex) => rowsOf(plain.positions)[vertex]) };
  const [face, rest] = [plain.indices.slice(0, 6), plain.indices.slice(6)];
  const junctions = join(modifyMesh({ ...plain, indices: face }, [{ op: "subdivide", maxEdge: 0.3 }]), {
    ...plain,
    indices: rest,
  });
  const slivers = {
    positions: [...plain.positions, 0.5, 0.5, 0.5, 0.5, 0, 0.5, 0.5, -0.5, 0.5],
    indices: [...plain.indices, 0, 0, 1, 24, 25, 26],
  };

  test.each([
    ["overlapping boxes", box(), ...CORNER],
    [
      "boxes far from the world's origin",
      box({ at: [1e8, 0, 0] }),
      box({ at: [1e8 + 0.25, 0, 0] }),
      [1.25, 0.25, 0.75],
    ],
    ["a box and itself", box(), box(), [1, 0, 1]],
    ["boxes that touch", box(), box({ at: [1, 0, 0] }), [2, 1, 0]],
    ["boxes apart", box(), box({ at: [3, 0, 0] }), [2, 1, 0]],
    ["a box inside another", box(), box({ size: 0.5 }), [1, 0.875, 0.125]],
    ["a drilled box", box(), cylinder({ diameter: 0.5, height: 2 }), [1 + prism, 1 - prism, prism]],
    ["an empty mesh", box(), { positions: [] }, [1, 1, 0]],
    ["loose triangles", soup, ...CORNER],
    [
      "a fine mesh, most of which is far from the cut",
      modifyMesh(box(), [{ op: "subdivide", maxEdge: 0.15 }]),
      ...CORNER,
    ],
    [
      "a small box deep inside a fine mesh",
      modifyMesh(box(), [{ op: "subdivide", maxEdge: 0.2 }]),
      box({ size: 0.5 }),
      [1, 0.875, 0.125],
    ],
    [
      "a fine mesh apart from the other",
      modifyMesh(box(), [{ op: "subdivide", maxEdge: 0.2 }]),
      box({ at: [3, 0, 0] }),
      [2, 1, 0],
    ],
    ["T-junctions", junctions, ...CORNER],
    ["triangles without area", slivers, ...CORNER],
    ["the other winding", insideOut(box()), ...CORNER],
    ["the other winding, without normals", insideOut({ ...box(), normals: null }), ...CORNER],
    ["parts that overlap", join(box(), box({ at: [0.25, 0, 0] })), CORNER[0], [2.0625, 1.0625, 0.1875]],
    ["parts that share a face", join(box(), box({ at: [1, 0, 0] })), CORNER[0], [2.75, 1.75, 0.25]],
    ["parts that share an edge", join(box(), box({ at: [1, 1, 0] })), CORNER[0], [2.75, 1.75, 0.25]],
  ])("%s", async (_, a, b, expected) => {
    expect(await volumesOf(a, b)).toEqual(near(expected));
  });

  test.each(Object.keys(shapes))("Babylon's %s with each other shape", async (name) => {
    const random = createRandom(3, name);
    const a = shapes[name]();
    for (const other of ["box", "sphere", name]) {
      const b = shapes[other]({ at: [random(-0.4, 0.4), random(-0.3, 0.3), random(-0.4, 0.4)] });
      const [union, difference, intersection] = await volumesOf(a, b);
      expect(intersection).toBeGreaterThan(0.001);
      expect([union + intersection, difference + intersection]).toEqual(
        near([volumeOf(a) + volumeOf(b), volumeOf(a)]),
      );
    }
  });

  test.each([false, true])(
    "meshes of a scene and of a glTF file (right-handed: %s)",
    async (isRightHanded) => {
      const scene = new Scene(new NullEngine());
      onTestFinished(() => scene.getEngine().dispose());
      scene.useRightHandedSystem = isRightHanded;
      const file = await LoadAssetContainerAsync(`data:${packedGltf(3)}`, scene, {
        pluginExtension: ".gltf",
      });
      for (const mesh of [CreateCapsule("capsule", {}, scene), CreateTorus("torus", {}, scene)]) {
        mesh.position.copyFrom(file.meshes[1].getAbsolutePosition());
        mesh.scaling.x = -1;
        const inner = volumeOf(fromMesh(mesh));
        expect(await volumesOf(fromMesh(file), fromMesh(mesh))).toEqual(near([27, 27 - inner, inner], 4));
      }
    },
  );

  test("a cutter that is flush with a turned wall leaves no skin over the opening", async () => {
    for (const y of [0.3, 0.7, 1.1, 2.9]) {
      const turned = (mesh) => modifyMesh(mesh, [{ op: "transform", rotation: { x: 0.2, y, z: 0 } }]);
      const wall = await booleanMesh(
        turned(box({ size: 3, depth: 0.5 })),
        turned(box({ depth: 0.5 })),
        "difference",
      );
      expect([volumeOf(wall), areaOf(wall), countOpenEdges(wall)]).toEqual(near([4, 16 + 6 + 2, 0], 3));
    }
  });

  test("holes that touch along their edges keep their shapes, and a cut through them is capped", async () => {
    const random = createRandom(1, "holes");
    for (let round = 0; round < 4; round++) {
      let plate = box({ width: 5, depth: 5 });
      const holes = new Set();
      for (let count = 0; count < 8; count++) {
        const at = [Math.floor(random(-2, 3)), 0, Math.floor(random(-2, 3))];
        plate = await booleanMesh(plate, box({ height: 2, at }), "difference");
        holes.add(`${at}`);
      }
      const cap = extractGroup(modifyMesh(plate, [{ op: "cut" }]), "cap");
      expect([volumeOf(plate), areaOf(cap), worstNormalOf(plate)]).toEqual(
        near([25 - holes.size, 25 - holes.size, 1], 4),
      );
    }
  });

  test("a result is a good input, with its cavities and what lies in them", async () => {
    const hollow = await booleanMesh(box({ size: 3 }), box({ size: 2 }), "difference");
    const nested = await booleanMesh(hollow, box(), "union");
    expect(await volumesOf(nested, box({ size: 4, at: [2, 0, 0] }))).toEqual(near([74, 10, 10], 4));
    const random = createRandom(5, "bites");
    let cheese = box();
    for (let bite = 0; bite < 12; bite++) {
      const at = [random(-0.5, 0.5), 0.5, random(-0.5, 0.5)];
      cheese = await booleanMesh(cheese, sphere({ segments: 3, diameter: 0.4, at }), "difference");
    }
    expect([countOpenEdges(cheese), cheese.groups.map(({ name }) => name)]).toEqual([0, ["default", "cut"]]);
  });
});

describe("a chain of Booleans on flush, turned faces has the volume and the area of its grid's cells", () => {
  const SQUARE = {
    top: 1,
    steps: [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
  };
  const HEXAGON = { top: 1.5 * Math.sqrt(3), steps: [...SQUARE.steps, [1, 0, -1]] };
  const moved = (mesh, x, y, z) => modifyMesh(mesh, [{ op: "transform", translation: { x, y, z } }]);
  const pick = (random, count) => Math.floor(random(0, count));

  function block(random, longest) {
    const [width, height, depth] = [0, 1, 2].map(() => 1 + pick(random, longest));
    const [x, y, z] = [width, height, depth].map((side) => pick(random, longest + 3 - side));
    const cells = Array.from({ length: width * height * depth }, (_, at) =>
      [x + (at % width), y + (Math.floor(at / width) % height), z + Math.floor(at / width / height)].join(),
    );
    return {
      cells,
      mesh: moved(box({ width, height, depth }), x + width / 2, y + height / 2, z + depth / 2),
    };
  }

  function prism(random) {
    const [x, y, z] = [0, 1, 2].map(() => pick(random, 3));
    const mesh = cylinder({ tessellation: 6, diameter: 2, height: 1 });
    return { cells: [[x, y, z].join()], mesh: moved(mesh, 1.5 * x, y, Math.sqrt(3) * (z + x / 2)) };
  }

  async function apply(a, b, operation, { top, steps }) {
    const cells =
      operation === "union"
        ? [...new Set([...a.cells, ...b.cells])]
        : a.cells.filter((cell) => b.cells.includes(cell) === (operation === "intersection"));
    let area = 0;
    for (const cell of cells.map((text) => text.split(",").map(Number)))
      for (const step of steps)
        if (!cells.includes(cell.map((part, axis) => part + step[axis]).join()))
          area += 2 * (step[1] ? top : 1);
    const mesh = await booleanMesh(a.mesh, b.mesh, operation);
    expect([volumeOf(mesh), areaOf(mesh)]).toEqual(near([top * cells.length, area], 2));
    return { cells, mesh };
  }

  async function chain(random, turn, length, draw, grid) {
    let solid = { cells: [], mesh: { positions: [] } };
    for (let count = 0; count < length; count++) {
      const { cells, mesh } = draw(random);
      const operation = random() < 0.6 ? "union" : "difference";
      solid = await apply(solid, { cells, mesh: modifyMesh(mesh, [turn]) }, operation, grid);
    }
    expect(countOpenEdges(solid.mesh)).toBe(0);
    // A prism's smooth normals lean by 30°.
    expect(worstNormalOf(solid.mesh)).toBeGreaterThan(grid === HEXAGON ? 0.86 : 0.999);
    return solid;
  }

  const turnOf = (random) => ({ op: "transform", rotation: { x: random(0, 3), y: random(0, 3), z: 0 } });

  test.each([
    ["cubes", (random) => block(random, 1), SQUARE],
    ["boxes", (random) => block(random, 3), SQUARE],
    ["hexagonal prisms", prism, HEXAGON],
  ])("%s", async (name, draw, grid) => {
    const random = createRandom(1, name);
    await chain(random, turnOf(random), 36, draw, grid);
  });

  test("two such results, which touch themselves along edges, and copies of them", async () => {
    const random = createRandom(2, "two");
    const turn = turnOf(random);
    const make = () => chain(random, turn, 16, () => block(random, 1), SQUARE);
    const [a, b] = [await make(), await make()];
    for (const operation of OPERATIONS) {
      const { mesh } = await apply(a, b, operation, SQUARE);
      expect(await booleanMesh(structuredClone(a.mesh), structuredClone(b.mesh), operation)).toEqual(mesh);
    }
  });
});

test("flush, turned faces keep their UVs and their fine triangles", async () => {
  const turn = { op: "transform", rotation: { x: 0, y: 0.7, z: 0 } };
  const project = { op: "projectUvs", projection: "planar" };
  const slab = modifyMesh(box({ size: 2, height: 1 }), [{ op: "subdivide", maxEdge: 0.5 }, turn, project]);
  const notch = modifyMesh(box({ size: 0.6, height: 1 }), [
    { op: "transform", translation: { x: 0.7, y: 0, z: 0.1 } },
    turn,
  ]);
  const kept = extractGroup(await booleanMesh(slab, notch, "difference"), "default");
  const points = rowsOf(kept.positions);
  expect(rowsOf(kept.uvs, 2)).toEqual(points.map(([x, , z]) => near([x, z], 4)));
  const isLost = (point) => points.every((other) => gapOf(point, other) > 1e-6);
  expect(rowsOf(slab.positions).filter((point) => point[0] < 0 && isLost(point))).toEqual([]);
});

test("normals, UVs and colours are those of the surface that each face came from", async () => {
  const colors = rowsOf(box().positions).flatMap((point) => [...point.map((part) => part + 0.5), 1]);
  const block = modifyMesh({ ...box(), colors }, [{ op: "projectUvs", projection: "planar" }]);
  const result = await booleanMesh(block, sphere({ at: [0.4, 0.5, 0.3] }), "difference");
  const [kept, bite] = ["default", "cut"].map((name) => extractGroup(result, name));
  expect(rowsOf(kept.uvs, 2)).toEqual(rowsOf(kept.positions).map(([x, , z]) => near([x, z])));
  expect(rowsOf(kept.colors, 4)).toEqual(
    rowsOf(kept.positions).map((point) => near([...point.map((part) => part + 0.5), 1])),
  );
  expect(worstNormalOf(kept)).toBeCloseTo(1, 4);
  const inward = rowsOf(bite.positions).map(([x, y, z]) => [0.4 - x, 0.5 - y, 0.3 - z]);
  expect(
    rowsOf(bite.normals).map((normal, at) => dot(normal, inward[at]) / gapOf(inward[at], [0, 0, 0])),
  ).toEqual(near(inward.map(() => 1)));
  expect(new Set(bite.colors)).toEqual(new Set([1]));
});

test("the cutter's faces have groups and materials of their own, and the same input gives the same bytes", async () => {
  const dressed = (mesh, color) => ({
    ...mesh,
    groups: [{ name: "stone", start: 0, count: 36 }],
    materials: { stone: { color } },
    metadata: color,
  });
  const [a, b] = [dressed(box(), "#111111"), dressed(box({ at: [0.5, 0.5, 0.5] }), "#222222")];
  const result = await booleanMesh(a, b, "difference");
  expect(result.materials).toEqual({ stone: { color: "#111111" }, "cut:stone": { color: "#222222" } });
  expect([areaOf(extractGroup(result, "cut:stone")), result.metadata]).toEqual([0.75, "#111111"]);
  expect((await booleanMesh(a, b, "union", { joinGroups: true })).groups).toHaveLength(1);
  expect(
    (await booleanMesh(a, sphere({ at: [0.5, 0, 0] }), "union", { group: "knob" })).materials.knob,
  ).toEqual({ color: "#111111" });
  expect(await booleanMesh(a, b, "difference")).toEqual(result);
});

test("what is no solid is refused, and a hole is located", async () => {
  const lidless = {
    ...box({ at: [0, 10, 0] }),
    indices: box().indices.filter((_, at) => at < 24 || at >= 30),
  };
  await expect(booleanMesh(box(), lidless, "union")).rejects.toEqual(
    refusal(/mesh b must be closed.* 4 open edges.*, 10\.5, .* to .*, 10\.5, /),
  );
  await expect(booleanMesh(ground(), box(), "union")).rejects.toEqual(refusal(/mesh a must be closed/));
  await expect(booleanMesh(box({ sideOrientation: 2 }), box(), "union")).rejects.toEqual(
    refusal(/double-sided/),
  );
  await expect(booleanMesh(box(), { positions: [0, 0, NaN], indices: [] }, "union")).rejects.toEqual(
    refusal(/b\.positions\[2\]/),
  );
  await expect(booleanMesh(box(), box(), "subtract")).rejects.toEqual(refusal(/operation must be one of/));
});

test("repeated Booleans leave the library's memory as it was", async () => {
  const library = await loadManifold();
  const [a, b] = [sphere({ segments: 24 }), sphere({ segments: 24, at: [0.3, 0.2, 0] })].map((mesh) =>
    readMesh(mesh),
  );
  // Memory that was never handed out is still 0, so this sees a leak long before the memory has to grow.
  const reached = () => new Float64Array(library.memory.buffer).findLastIndex((word) => word !== 0) * 8;
  const marks = [];
  for (let count = 0; count < 16; count++) {
    await booleanMesh(a, b, "union");
    if (count === 3 || count === 15) marks.push(reached());
  }
  expect(await loadManifold()).toBe(library);
  expect(marks[1] - marks[0]).toBeLessThan(300_000);
});

/** The table from which shaders seat plants. It is read here as they read it, and checked against rays at Babylon meshes. */
import {
  CreateBox,
  FreeCamera,
  Mesh,
  NullEngine,
  Ray,
  Scene,
  ShaderMaterial,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { ChunkTree } from "../../plugin/scatter/chunk-tree.ts";
import { SLOT_FLOATS } from "../../plugin/scatter/float-atlas.ts";
import { Seat } from "../../plugin/scatter/seat.ts";
import { createChunkTopology, GRID_INDICES } from "../../src/features/surface/chunk-layout.ts";
import { cellOf, cellsOf, createPlantation, drawnChunkOf } from "../support/plantation.js";
import "../support/stage.js";

const rough = (x, z) => 9 * Math.sin(0.9 * (x % 1000)) * Math.cos(0.37 * (z % 1000)) + 0.1 * (x % 1000);
const chunkAt = (level, x, z) => drawnChunkOf(level, x, z, rough, level > 0 ? 18 : 0);
const quartersOf = ({ level, x, z }) =>
  [0, 1, 2, 3].map((quarter) => chunkAt(level - 1, 2 * x + (quarter & 1), 2 * z + (quarter >> 1)));

function createScene() {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  return new Scene(engine);
}

/** The height of a chunk's triangles, by Babylon's own picking. */
function pickedHeight(scene, chunk, x, z) {
  const mesh = new Mesh("chunk", scene);
  mesh.setVerticesData("position", chunk.positions);
  mesh.setIndices(createChunkTopology().indices.slice(0, GRID_INDICES));
  const from = new Vector3(x - chunk.x * chunk.size, 999, z - chunk.z * chunk.size);
  const { pickedPoint } = mesh.intersects(new Ray(from, Vector3.Down()));
  mesh.dispose();
  return chunk.originY + pickedPoint.y;
}

function seatOver(tree, minX, minZ, side) {
  const seat = new Seat(tree);
  Object.assign(seat.area, { minX, minZ, maxX: minX + side, maxZ: minZ + side });
  seat.refresh();
  return seat;
}

/** What a shader finds under a place, from the uniforms and the atlas alone. */
function lookUp({ atlas }, seat, x, z) {
  const uniforms = {};
  const effect = { setFloat4: (name, ...values) => (uniforms[name] = values), setTexture() {} };
  seat.bind(effect, { x, y: 0, z });
  let [u, , v, size] = uniforms.plantBlock;
  let [entries, steps] = [uniforms.plantNodes.map(Math.fround), 0];
  for (; ; steps++, size /= 2) {
    const entry = entries[Number(u >= size) + 2 * Number(v >= size)];
    [u, v] = [u % size, v % size];
    if (entry === 0) return undefined;
    if (entry > 0) entries = atlas.data.subarray(entry - 1);
    else {
      const code = Math.floor(-entry) - 1;
      const corner = atlas.data[(code >> 1) * SLOT_FLOATS];
      return { size, steps, isFinest: code % 2 === 1, share: 2 * (-entry % 1), corner };
    }
  }
}

describe("the tree of drawn chunks", () => {
  it.each([
    ["across the origin", -1, -1],
    ["10,000 km out", 39_062, -39_063],
  ])("leads to the chunk that is drawn, through splits and merges, %s", (_, firstX, firstZ) => {
    const scene = createScene();
    const tree = new ChunkTree(scene);
    const drawn = new Set();
    const replace = (old, chunks) => {
      for (const chunk of old) if (drawn.delete(chunk)) tree.onChunkHidden(chunk);
      for (const chunk of chunks) if (drawn.add(chunk)) tree.onChunkShown(chunk);
      for (let probe = 0; probe < 40; probe++) {
        const [x, z] = [256 * firstX + ((probe * 97.3) % 512), 256 * firstZ + ((probe * 59.1) % 512)];
        const side = [3, 24, 96, 768][probe % 4];
        const seat = seatOver(tree, x - side / 3, z - side / 2, side);
        const chunk = [...drawn].find(
          (at) => Math.floor(x / at.size) === at.x && Math.floor(z / at.size) === at.z,
        );
        expect(lookUp(tree, seat, x, z)).toEqual(
          chunk && {
            size: chunk.size,
            steps: expect.toSatisfy((steps) => steps <= (side > 96 ? 4 : 2)),
            isFinest: chunk.level === 0,
            share: 0,
            corner: expect.closeTo(rough(chunk.x * chunk.size, chunk.z * chunk.size), 4),
          },
        );
        const lift = seat.liftAt(x, rough(x, z), z);
        if (!chunk || chunk.level === 0) expect(lift).toBe(chunk ? 0 : NaN);
        else expect(rough(x, z) + lift).toBeCloseTo(pickedHeight(scene, chunk, x, z), 3);
        if (chunk) expect(Math.abs(lift)).toBeLessThanOrEqual(seat.maxLift);
      }
    };
    const coarse = [
      chunkAt(2, firstX, firstZ),
      chunkAt(2, firstX + 1, firstZ),
      chunkAt(2, firstX + 1, firstZ + 1),
    ];
    const middle = quartersOf(coarse[0]);
    const fine = quartersOf(middle[3]);
    replace([], coarse);
    replace([coarse[0]], middle);
    replace([middle[3], coarse[1]], fine);
    replace(fine, [middle[3]]);
    replace([...drawn], []);
  });

  it("gives a morphing chunk's share, and lifts a root toward the parent's triangles by it", () => {
    const scene = createScene();
    const tree = new ChunkTree(scene);
    const parent = chunkAt(1, 0, 0);
    const child = quartersOf(parent)[1];
    tree.onChunkShown(child);
    const seat = seatOver(tree, 70, 10, 24);
    tree.onChunkMorphed(Object.assign(child, { morphShare: 0.25 }));
    const [x, z] = [81.3, 20.9];
    expect(lookUp(tree, seat, x, z).share).toBe(0.25);
    expect(seat.liftAt(x, 3, z)).toBeCloseTo(0.25 * (pickedHeight(scene, parent, x, z) - 3), 3);
  });

  it("reuses its room, grows, and leaves plants on their own roots when the largest texture is full", () => {
    const scene = createScene();
    scene.getEngine().getCaps().maxTextureSize = 2048;
    const tree = new ChunkTree(scene);
    const model = chunkAt(1, 0, 0);
    const far = (step) => ({ ...model, x: 1000 * step });
    const first = { ...model, x: -1 };
    tree.onChunkShown(first);
    const { length } = tree.atlas.data;
    for (let step = 0; step < 2000; step++) {
      const chunk = far(step);
      tree.onChunkShown(chunk);
      tree.onChunkHidden(chunk);
    }
    expect(tree.atlas.data.length).toBe(length);

    for (let step = 0; step < 700; step++) tree.onChunkShown(far(step));
    const found = (x) => lookUp(tree, seatOver(tree, x, 0, 24), x + 1, 1);
    const seated = { isFinest: false, corner: expect.closeTo(rough(0, 0), 4) };
    expect([found(-128), found(128_000 * 600), found(128_000 * 699)]).toMatchObject([
      seated,
      seated,
      { isFinest: true },
    ]);
  });
});

describe("plants on a coarse chunk", () => {
  const drawn = (scene) =>
    scene.meshes.filter((mesh) => mesh.metadata?.tier && mesh.isEnabled() && mesh.isVisible);

  it("stay inside their mesh's bounds, whether the chunk comes before or after them", async () => {
    const scene = createScene();
    new FreeCamera("camera", Vector3.Zero(), scene);
    const garden = createPlantation(scene, [{ name: "grass", recipe: "grass" }]);
    garden.setGround([]);
    garden.send([cellOf("cover", 0, 0, 24, [{ x: 5, z: 5 }])]);
    await garden.settle();
    const top = () => drawn(scene)[0].getBoundingInfo().boundingBox.maximumWorld.y;
    const low = top();
    garden.setGround([drawnChunkOf(3, 0, 0, () => 30, 30)]);
    await garden.settle();
    expect(top()).toBeCloseTo(low + 30);
    garden.setGround([drawnChunkOf(0, 0, 0)]);
    await garden.settle();
    expect(top()).toBe(low);
  });

  it.each(["tree", "cover"])("are seated on the CPU if a %s's material takes no plugin", async (kind) => {
    const scene = createScene();
    new FreeCamera("camera", Vector3.Zero(), scene);
    const own = CreateBox("own", {}, scene);
    own.material = new ShaderMaterial("custom", scene, {
      vertexSource: "void main() {}",
      fragmentSource: "void main() {}",
    });
    const garden = createPlantation(scene, [{ name: "own", kind }], { own });
    const plant = { x: 5.5, y: rough(5.5, 9.25), z: 9.25 };
    garden.send(kind === "tree" ? cellsOf("near", [plant]) : [cellOf("cover", 0, 0, 24, [plant])]);
    const uploadedOn = async (chunks) => {
      garden.setGround(chunks);
      await garden.settle();
      const [mesh] = drawn(scene);
      const matrix = mesh.getVertexBuffer("world0").getData();
      return { scale: matrix[0], y: mesh.position.y + matrix[13] };
    };
    const coarse = chunkAt(2, 0, 0);
    const onCoarse = pickedHeight(scene, coarse, plant.x, plant.z);
    expect(Math.abs(onCoarse - plant.y)).toBeGreaterThan(1);
    expect(await uploadedOn([coarse])).toEqual({ scale: 1, y: expect.closeTo(onCoarse, 3) });
    expect(await uploadedOn([])).toMatchObject({ scale: 0 });
    expect(await uploadedOn([chunkAt(0, 0, 0)])).toEqual({ scale: 1, y: expect.closeTo(plant.y, 4) });
  });
});

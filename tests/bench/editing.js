/** Edits and meshing beside their peers, and how they scale. */
import {
  CSG2,
  CreateSphere,
  InitializeCSG2Async,
  Mesh,
  NullEngine,
  Scene,
  VertexData,
} from "@babylonjs/core";
import loadManifold from "manifold-3d";
import { MeshBasicMaterial } from "three";
import { MarchingCubes } from "three/addons/objects/MarchingCubes.js";
import valley from "../../assets/valley.json";
import { World } from "../../src/core.ts";
import { Marcher } from "../../src/ground/march.ts";
import { NO_STACK } from "../../src/ground/stack.ts";
import { finish } from "../../src/base/steps.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { bufferOf } from "../../src/features/surface/chunk-buffer.ts";
import { takeSnapshot } from "../../src/features/surface/snapshot.ts";
import { groundOf } from "../../src/world/world.ts";
import { benchEdit, BRUSHES } from "./dig-session.js";
import { percentile } from "./flight.js";
import { race } from "./generation.js";

const untouched = await World.create(valley);

function msOf(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** The valley's heights on 65² samples, with walls and a floor. */
function closedBlock(world, scene) {
  const heights = world.sampleHeights({ x: -8, z: 2, columns: 65, rows: 65, spacing: 0.25 });
  const positions = [...heights].flatMap((y, index) => [
    (index % 65) / 4 - 8,
    y,
    Math.floor(index / 65) / 4 + 2,
  ]);
  const indices = [];
  for (let index = 0; index < 64 * 65; index++) {
    if (index % 65 < 64) indices.push(index, index + 1, index + 65, index + 1, index + 66, index + 65);
  }
  const rim = [
    [0, 1],
    [64, 65],
    [65 * 65 - 1, -1],
    [64 * 65, -65],
  ].flatMap(([first, step]) => Array.from({ length: 64 }, (_, at) => first + at * step));
  const [feet, middle] = [65 * 65, 65 * 65 + rim.length];
  rim.forEach((top, at) => {
    const next = (at + 1) % rim.length;
    positions.push(positions[3 * top], -8, positions[3 * top + 2]);
    indices.push(
      top,
      feet + at,
      rim[next],
      rim[next],
      feet + at,
      feet + next,
      feet + at,
      middle,
      feet + next,
    );
  });
  positions.push(0, -8, 10);
  const normals = [];
  VertexData.ComputeNormals(positions, indices, normals);
  const mesh = new Mesh("block", scene);
  Object.assign(new VertexData(), { positions, indices, normals }).applyToMesh(mesh);
  return mesh;
}

async function raceEdits() {
  const manifold = await loadManifold();
  manifold.setup();
  await InitializeCSG2Async({ manifoldInstance: manifold.Manifold, manifoldMeshInstance: manifold.Mesh });
  const scene = new Scene(new NullEngine());
  const world = await World.create(valley);
  const block = CSG2.FromMesh(closedBlock(world, scene));
  const sphere = CreateSphere("brush", { diameter: 5, segments: 12 }, scene);
  sphere.removeVerticesData("uv");

  const [ours, measured, peer] = [[], [], []];
  for (let count = 0; count < 300; count++) {
    const edit = benchEdit(untouched, count, BRUSHES.large);
    let result;
    ours.push(msOf(() => (result = world.edit(edit))));
    measured.push(ours.at(-1) + msOf(() => result.removed));
    if (count % 5 > 0) continue;
    sphere.position.set(3 * Math.sin(count), 0.5, 10 + 3 * Math.cos(count));
    const made = [];
    peer.push(
      msOf(() => {
        made.push(CSG2.FromMesh(sphere));
        made.push(block.subtract(made[0]));
        made.push(made[1].toMesh("dug", scene));
      }),
    );
    for (const part of made) part.dispose();
  }
  scene.getEngine().dispose();
  return {
    oursNs: 1e6 * percentile(ours.slice(50), 0.5),
    measuredNs: 1e6 * percentile(measured.slice(50), 0.5),
    peerNs: 1e6 * percentile(peer.slice(10), 0.5),
  };
}

const BALL = [{ op: "fill", center: { x: 16.3, y: 112.2, z: 16.1 }, radius: 10 }];
const TANGLE = Array.from({ length: 12 }, (_, count) => {
  const [x, y, z] = [0, 2, 4].map((phase) => 16 + 5 * Math.sin(count * 2.1 + phase * count));
  return { op: count < 8 ? "fill" : "dig", center: { x, y: y + 96, z }, radius: count < 8 ? 8.5 : 5.5 };
});

/** Both mesh the same 33³ samples. Three's addon skips a rim of cells, so its field is 35³. */
async function raceMeshing(balls) {
  const world = await World.create({ seed: 1, cellSize: 1, terrain: [] });
  world.edit(balls);
  const ground = groundOf(world);
  const marcher = new Marcher();
  const ours = () => {
    const block = ground.blockOf({ minX: 0, minZ: 0, maxX: 32, maxZ: 32 });
    finish(marcher.march(block, { minX: 0, minZ: 0, maxX: 31, maxZ: 31 }));
    marcher.surface.computeNormals();
  };

  const cubes = new MarchingCubes(35, new MeshBasicMaterial(), false, false, 30_000);
  cubes.isolation = 0;
  cubes.field.forEach((_, index) => {
    const [x, y, z] = [(index % 35) - 1, (Math.floor(index / 35) % 35) + 95, Math.floor(index / 35 / 35) - 1];
    cubes.field[index] = balls.reduce((depth, { op, center, radius }) => {
      const inside = radius - Math.hypot(x - center.x, y - center.y, z - center.z);
      return op === "fill" ? Math.max(depth, inside) : Math.min(depth, -inside);
    }, -2);
  });
  const [oursNs, peerNs] = race([ours, () => cubes.update()], 10);
  return {
    oursNs,
    peerNs,
    oursTriangles: marcher.surface.indexCount / 3,
    peerTriangles: cubes.geometry.drawRange.count / 3,
  };
}

/** What a worker does for each chunk that an edit changes. */
async function timeChunks(brush) {
  const world = await World.create(valley);
  const times = [];
  let spare;
  for (let count = 0; count < 200; count++) {
    const edit = benchEdit(untouched, count, brush);
    world.edit(edit);
    const { terrain, edits } = groundOf(world);
    const address = { level: 0, x: Math.floor(edit.center.x / 16), z: Math.floor(edit.center.z / 16) };
    const snapshot = finish(takeSnapshot(edits, address));
    times.push(
      msOf(() => (spare = bufferOf(buildChunkNow(terrain, address, { spare, snapshot, isCached: true })))),
    );
  }
  return [0.5, 0.95, 0.99].map((share) => percentile(times.slice(20), share));
}

/** The same patch of ground is edited over and over. Memory is what the edited state holds, without undo. */
async function measureGrowth() {
  const world = await World.create(valley, { undoBytes: 0 });
  const times = [];
  const marks = {};
  for (let count = 1; count <= 10_050; count++) {
    const edit = benchEdit(untouched, count, BRUSHES.large);
    times.push(msOf(() => world.edit(edit)));
    if (count !== 1000 && count !== 10_000) continue;
    const stacks = groundOf(world).edits.stacksIn();
    const started = performance.now();
    const save = await world.save();
    const saveMs = performance.now() - started;
    await (await World.create(valley)).load(save);
    const loadMs = performance.now() - started - saveMs;
    const memoryBytes = stacks.reduce((sum, stack) => sum + stack.bytesBeside(NO_STACK), 0);
    marks[count] = { memoryBytes, saveBytes: save.length, saveMs, loadMs };
  }
  const around = (count) => percentile(times.slice(count - 50, count + 50), 0.5);
  return { marks, editMs: { 100: around(100), 1000: around(1000), 10000: around(10_000) } };
}

export async function measureEditing() {
  return {
    edit: await raceEdits(),
    meshing: [await raceMeshing(BALL), await raceMeshing(TANGLE)],
    chunkMs: { small: await timeChunks(BRUSHES.small), large: await timeChunks(BRUSHES.large) },
    growth: await measureGrowth(),
  };
}

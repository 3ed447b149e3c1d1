/** Chunks that ease between levels, on a NullEngine that claims a canvas. Shapes are read from the buffers that the GPU is given. */
import { FreeCamera, Mesh, NullEngine, Ray, Scene, Vector3 } from "@babylonjs/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { BabylonSink } from "../../plugin/babylon-sink.ts";
import { GroundBodies } from "../../plugin/colliders/ground-bodies.ts";
import { HeldErrors } from "../../plugin/held-errors.ts";
import { MeshPool } from "../../plugin/surface/mesh-pool.ts";
import { World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { GRID_VERTICES, RIM_VERTICES, rimVertex } from "../../src/features/surface/chunk-layout.ts";
import { groundOf } from "../../src/world/world.ts";
import { createPlantation } from "../support/plantation.js";
import { createStage } from "../support/stage.js";
import { ROUGH } from "../support/worlds.js";

/** Round bumps, which a level two steps coarser misses by far more than the depth of a skirt. */
const world = await World.create({
  seed: 5,
  cellSize: 1,
  terrain: [{ op: "noise", wavelength: 10, amplitude: 120, octaves: 1 }],
});
const built = new Map();
function chunk(level, x, z) {
  const key = [level, x, z].join();
  if (!built.has(key)) built.set(key, buildChunkNow(groundOf(world).terrain, { level, x, z }));
  return built.get(key);
}
const quartersOf = ({ level, x, z }) =>
  [0, 1, 2, 3].map((at) => chunk(level - 1, 2 * x + (at & 1), 2 * z + (at >> 1)));

function createRig({ hasCanvas = true } = {}) {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  scene.useConstantAnimationDeltaTime = true;
  const camera = new FreeCamera("camera", new Vector3(128, 1500, 0), scene);
  camera.setTarget(new Vector3(128, 0, 64));
  if (hasCanvas) engine.getRenderingCanvas = () => ({});
  const look = {
    scene,
    definition: world.definition,
    settings: { wetness: 0, snowCover: 0, detailDistance: 160, wind: { x: 0, z: 0 } },
    viewpointOf: ({ globalPosition }) => ({ position: globalPosition }),
  };
  const garden = createPlantation(scene, []);
  garden.setGround([]);
  const sink = new BabylonSink(
    new MeshPool(look, {}),
    new GroundBodies(scene, {}),
    garden.sink,
    new HeldErrors(),
  );
  const announced = new Set();
  sink.onMeshAdded.add(({ mesh }) => announced.add(mesh));
  sink.onMeshRemoved.add(({ mesh }) => announced.delete(mesh));
  // The target's array is shared, so each upload is copied.
  const targets = new Map();
  for (const name of ["createDynamicVertexBuffer", "updateDynamicVertexBuffer"]) {
    const upload = engine[name].bind(engine);
    engine[name] = (...given) => {
      const created = upload(...given);
      targets.set(created ?? given[0], given[created ? 0 : 1].slice());
      return created;
    };
  }
  const rig = {
    scene,
    camera,
    sink,
    announced,
    draw(frames = 1) {
      for (let frame = 0; frame < frames; frame++) {
        scene.render();
        sink.onFrame();
      }
    },
    swap(removed, added) {
      const transaction = sink.begin();
      for (const piece of added) transaction.add(piece);
      for (const { key } of removed) transaction.remove(key);
      transaction.commit();
    },
    /** As the vertex shader places them. */
    verticesOf(mesh) {
      const [share] = mesh.morphTargetManager.influences;
      const target = targets.get(mesh.getVertexBuffer("position0").getBuffer());
      return mesh.getVerticesData("position").map((own, at) => own + share * (target[at] - own));
    },
    drawnAt(x, z) {
      return sink.meshes.flatMap((mesh) => {
        const copy = new Mesh("copy", scene);
        copy.setVerticesData("position", rig.verticesOf(mesh));
        copy.setIndices(mesh.getIndices().slice(0, mesh.metadata.skirtStart));
        const from = new Vector3(x, 999, z).subtract(mesh.position);
        const { pickedPoint } = copy.intersects(new Ray(from, Vector3.Down()));
        copy.dispose();
        return pickedPoint ? [pickedPoint.y + mesh.position.y] : [];
      });
    },
    names: () => sink.meshes.map(({ name }) => name).sort(),
  };
  rig.draw(3);
  return rig;
}

const keysOf = (chunks) => chunks.map(({ key }) => key).sort();
const PLACES = [0, 1, 2, 3, 4, 5].map((at) => [3.3 + 23.9 * at, 125.4 - 19.7 * at]);

describe("a morph", () => {
  it("leads from the parent's triangles to the children's in 0.4 s, and back, and picks ignore it", () => {
    const { scene, sink, announced, draw, swap, drawnAt, names } = createRig();
    const parent = chunk(1, 0, 0);
    const heights = () => PLACES.flatMap(([x, z]) => drawnAt(x, z));
    const near = (values) => values.map((value) => expect.closeTo(value, 3));
    swap([], [parent]);
    const coarse = heights();
    const fine = PLACES.map(([x, z]) => world.heightAt(x, z));
    const halfway = near(fine.map((height, at) => (height + coarse[at]) / 2));
    expect(coarse).not.toEqual(near(fine));

    swap([parent], quartersOf(parent));
    expect(heights()).toEqual(near(coarse));
    const pick = ([x, z]) => scene.pickWithRay(new Ray(new Vector3(x, 999, z), Vector3.Down())).pickedPoint.y;
    expect(PLACES.map(pick)).toEqual(near(fine));
    scene.getAnimationRatio = () => 3;
    draw(4);
    expect(heights()).toEqual(halfway);
    draw(5);
    expect([heights(), sink.isMorphing]).toEqual([near(fine), false]);

    swap(quartersOf(parent), [parent]);
    expect(heights()).toEqual(near(fine));
    draw(4);
    expect([heights(), names()]).toEqual([halfway, keysOf(quartersOf(parent))]);
    draw(5);
    expect([heights(), names(), [...announced]]).toEqual([near(coarse), [parent.key], sink.meshes]);
  });

  it("leaves no gap to a neighbour that is two levels apart for the moment", () => {
    const { sink, draw, swap, verticesOf, drawnAt } = createRig();
    const [coarse, finer] = [chunk(2, 1, 0), chunk(1, 1, 0)];
    swap([], [coarse, finer]);
    swap([coarse], quartersOf(coarse));
    draw(2);
    swap([finer], quartersOf(finer));
    const mesh = sink.meshes.find(({ name }) => name === chunk(0, 3, 0).key);
    while (sink.isMorphing) {
      const vertices = verticesOf(mesh);
      const other = verticesOf(sink.meshes.find(({ name }) => name === chunk(1, 2, 0).key));
      for (let place = RIM_VERTICES / 4; place < RIM_VERTICES / 2; place += 2) {
        const beside = chunk(1, 2, 0).origin.y + other[3 * 65 * (Math.floor(rimVertex(place) / 65) / 2) + 1];
        expect(mesh.position.y + vertices[3 * (GRID_VERTICES + place) + 1]).toBeLessThan(beside);
      }
      draw(3);
    }
    expect(drawnAt(250.5, 9.25)).toEqual([expect.closeTo(world.heightAt(250.5, 9.25), 3)]);
  });

  it("is cut short, with its older neighbours, when one of its chunks changes again", () => {
    const { sink, announced, draw, swap, names } = createRig();
    const [first, second, apart] = [chunk(1, 0, 0), chunk(1, 1, 0), chunk(1, -2, 0)];
    swap([], [first, apart, ...quartersOf(second)]);
    for (const parent of [first, apart]) swap([parent], quartersOf(parent));
    swap(quartersOf(second), [second]);
    draw(2);
    swap([], [second]);
    const morphing = sink.meshes.filter((mesh) => mesh.morphTargetManager.influences[0] > 0);
    expect(morphing.map(({ name }) => name).sort()).toEqual(keysOf(quartersOf(apart)));
    expect(names()).toEqual(keysOf([second, ...quartersOf(first), ...quartersOf(apart)]));
    expect(announced).toEqual(new Set(sink.meshes));
  });

  it.each([
    ["out of view", (rig) => rig.camera.setTarget(new Vector3(0, 3000, 99))],
    ["in slow frames", (rig) => (rig.scene.getAnimationRatio = () => 10)],
    ["on a server", () => {}, { hasCanvas: false }],
    ["beside an edit", () => {}, undefined, [chunk(1, 1, 0)]],
  ])("is skipped %s", (_, arrange, settings, edited = []) => {
    const rig = createRig(settings);
    const parent = chunk(1, 0, 0);
    rig.swap([], [...quartersOf(parent), ...edited]);
    arrange(rig);
    rig.draw(2);
    rig.swap(quartersOf(parent), [parent, ...edited]);
    expect([rig.sink.isMorphing, rig.names()]).toEqual([false, keysOf([parent, ...edited])]);
  });

  it("ends when frames stop, and frees all when the sink is disposed in the middle of it", () => {
    const { scene, sink, announced, draw, swap, names } = createRig();
    const parent = chunk(1, 0, 0);
    swap([], quartersOf(parent));
    swap(quartersOf(parent), [parent]);
    const later = performance.now() + 200;
    const clock = vi.spyOn(performance, "now").mockReturnValue(later);
    sink.onFrame();
    clock.mockRestore();
    expect([sink.isMorphing, names()]).toEqual([false, [parent.key]]);

    draw(3);
    swap([parent], quartersOf(parent));
    expect(sink.isMorphing).toBe(true);
    sink.dispose();
    expect([scene.meshes, scene.morphTargetManagers, [...announced]]).toEqual([[], [], []]);
  });
});

it("whenIdle waits for morphs under a render loop", async () => {
  const { engine, scene, camera, stream } = await createStage(ROUGH, {
    camera: true,
    physics: false,
    stream: { viewDistance: 500, frameBudgetMs: 50 },
  });
  await stream.whenIdle();
  engine.getRenderingCanvas = () => ({});
  const isMorphing = () => stream.terrainMeshes.some((mesh) => mesh.morphTargetManager.influences[0] > 0);
  for (let frame = 0; frame < 3; frame++) scene.render();
  camera.position.z += 120;
  let [isIdle, hasMorphed] = [false, false];
  void stream.whenIdle().then(() => (isIdle = true));
  while (!isIdle) {
    scene.render();
    hasMorphed ||= isMorphing();
    for (let turn = 0; turn < 10; turn++) await Promise.resolve();
  }
  expect([hasMorphed, isMorphing(), stream.terrainMeshes.length]).toEqual([true, false, stream.stats.chunks]);
});

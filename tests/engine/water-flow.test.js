import { describe, expect, it } from "vitest";
import { Autosave, World, WorldStream } from "../../plugin/index.ts";
import { box, MOAT, settle, tunnel } from "../support/flooding.js";
import { createStage } from "../support/stage.js";
import { at, COAST, seededRandom } from "../support/worlds.js";

/** The heights at which the drawn water is wet over a point of the map. */
function surfacesAt(scene, x, z) {
  const heights = [];
  for (const mesh of scene.meshes.filter((one) => one.name.startsWith("water") && one.isEnabled())) {
    const [positions, states] = ["position", "waterState"].map((kind) => mesh.getVerticesData(kind));
    const [u, v, indices] = [x - mesh.position.x, z - mesh.position.z, mesh.getIndices()];
    for (let first = 0; first < mesh.subMeshes[0].indexCount; first += 3) {
      const corners = [indices[first], indices[first + 1], indices[first + 2]];
      const weights = corners.map((_, at) => {
        const [a, b] = [3 * corners[(at + 1) % 3], 3 * corners[(at + 2) % 3]];
        return (positions[a] - u) * (positions[b + 2] - v) - (positions[b] - u) * (positions[a + 2] - v);
      });
      const sum = weights[0] + weights[1] + weights[2];
      if (!weights.every((weight) => weight / sum > 0)) continue;
      const blend = (values, size, part) =>
        corners.reduce((total, corner, at) => total + (values[size * corner + part] * weights[at]) / sum, 0);
      if (blend(states, 4, 0) > 0) heights.push(mesh.position.y + blend(positions, 3, 1));
    }
  }
  return heights.sort((a, b) => a - b);
}

const createCoast = (stream) =>
  createStage(COAST, { camera: true, physics: false, stream: { frameBudgetMs: 100, ...stream } });

describe("a stream", () => {
  it("lets water flow by its frames, as advance would, unless it is second or paused", async () => {
    const { stream, scene, world } = await createCoast({ frameBudgetMs: 1e4, followActiveCamera: false });
    const second = new WorldStream(scene, world, {
      workers: 0,
      frameBudgetMs: 1e4,
      followActiveCamera: false,
    });
    const twin = await World.create(COAST);
    for (const one of [world, twin]) one.edit(MOAT);
    const run = (seconds) => {
      for (let frame = 0; frame < 60; frame++) for (const one of [stream, second]) one.update(1 / 60);
      twin.advance(seconds);
      expect(world.waterChecksum()).toBe(twin.waterChecksum());
    };
    run(1);
    stream.dispose();
    run(1);
    second.advancesWorld = false;
    run(0);
  });

  it("draws exactly one surface where there is water, from the sea into a moat, and none once it is gone", async () => {
    const { stream, scene, world, step } = await createCoast();
    const announced = new Set();
    stream.onMeshAddedObservable.add(({ mesh, kind }) => kind === "water" && announced.add(mesh));
    stream.onMeshRemovedObservable.add(({ mesh }) => announced.delete(mesh));
    const empty = world.checkpoint({ water: true });
    const expectTruth = () => {
      const random = seededRandom(3);
      let wet = 0;
      for (let count = 0; count < 80; count++) {
        const [x, z] = [110 * random() - 58, 30 * random() - 15];
        const levels = [-0.6, 0.6].flatMap((dx) =>
          [-0.6, 0.6].map((dz) => world.waterLevelAt(x + dx, z + dz)),
        );
        const surfaces = surfacesAt(scene, x, z);
        if (levels.every((level) => level === null)) expect(surfaces).toEqual([]);
        if (levels.includes(null)) continue;
        expect(surfaces).toEqual([expect.closeTo(world.waterLevelAt(x, z), 1)]);
        wet += x > 0;
      }
      const shown = scene.meshes.filter((mesh) => mesh.name.startsWith("water") && mesh.isEnabled());
      expect(new Set(shown)).toEqual(announced);
      return wet;
    };
    world.edit(MOAT);
    world.advance(60);
    await stream.whenIdle();
    expect(expectTruth()).toBeGreaterThan(2);

    // From afar, the chunks under it are coarser.
    scene.activeCamera.position.y += 90;
    step(10);
    await stream.whenIdle();
    expectTruth();
    empty.restore();
    step(10);
    await stream.whenIdle();
    expect(expectTruth()).toBe(0);
    expect(scene.meshes.filter((mesh) => mesh.name.includes("patch") && mesh.isEnabled())).toEqual([]);
  });

  it("draws the sea inside a generated cave that is open to it, without any edit", async () => {
    const points = [at(-20, 98, 0), at(-12, 92, 0), at(10, 92, 0), at(40, 100, 0)];
    const { stream, scene } = await createStage(
      { ...COAST, cellSize: 1, volumes: [{ op: "tunnel", points, radius: 2 }] },
      { camera: true, physics: false, stream: { frameBudgetMs: 100 } },
    );
    await stream.whenIdle();
    for (const x of [-19.3, 38.3]) expect(surfacesAt(scene, x, 0.2)).toEqual([expect.closeTo(100, 2)]);
    expect(surfacesAt(scene, 5.3, 0.2)).toEqual([]);
  });

  it("draws a pool in a cave under the sea, and no surface in a cave that is full", async () => {
    const { stream, scene, world } = await createCoast();
    world.edit([
      box("dig", [-25, 85, -3], [-19, 89, 3]),
      { op: "water", center: at(-22, 86, 0), volume: 36 },
    ]);
    settle(world);
    await stream.whenIdle();
    const pool = world.waterLevelAt(-22.1, 0.2, 88);
    expect(surfacesAt(scene, -22.1, 0.2)).toEqual([expect.closeTo(pool, 2), expect.closeTo(100, 3)]);
    world.edit(tunnel(at(-24, 87, 0), at(-24, 99, 0), 1));
    world.advance(60);
    await stream.whenIdle();
    expect(surfacesAt(scene, -21.1, 0.2)).toEqual([expect.closeTo(100, 1)]);
  });
});

describe("an autosave", () => {
  it("stores water that has moved since the last edit, and nothing while it sleeps", async () => {
    let [bytes, writes] = [null, 0];
    const store = {
      read: async () => bytes,
      write: async (saved) => void ([bytes, writes] = [saved, writes + 1]),
    };
    const [world, other] = [await World.create(COAST), await World.create(COAST)];
    const autosave = await Autosave.open(world, store);
    world.edit(MOAT[0]);
    await autosave.flush();
    settle(world);
    await autosave.flush();
    world.advance(10);
    await autosave.dispose();
    expect(writes).toBe(2);
    await (await Autosave.open(other, store)).dispose();
    expect([other.waterChecksum(), other.isSettled, writes]).toEqual([world.waterChecksum(), true, 2]);
  });
});

import { Ray, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { createStage } from "../support/stage.js";
import { ROUGH, seededRandom } from "../support/worlds.js";

/** Random points, and points on and just beside the borders and the corner of the tiles that meet at (x, z). */
function pointsAround(x, z) {
  const random = seededRandom(4);
  const offset = () => 22 * random() - 11;
  const points = Array.from({ length: 80 }, () => [x + offset(), z + offset()]);
  for (const beside of [0, 0.004, -0.004]) {
    points.push([x + beside, z + beside]);
    for (let count = 0; count < 10; count++)
      points.push([x + beside, z + offset()], [x + offset(), z + beside]);
  }
  return points;
}

describe.each([
  ["left", false],
  ["right", true],
])("in a %s-handed scene, heightAt, the drawn triangles and Havok", (_, rightHanded) => {
  it.each([
    { tileX: 0, tileZ: 0, cellSize: 0.5, tolerance: 0.001 },
    { tileX: -3, tileZ: -7, cellSize: 0.5, tolerance: 0.001 },
    { tileX: -2, tileZ: 5, cellSize: 0.3, tolerance: 0.001 },
    { tileX: 250, tileZ: -250, cellSize: 0.5, tolerance: 0.003 },
  ])(
    "agree to $tolerance m at tile $tileX, $tileZ with cells of $cellSize m",
    async ({ tileX, tileZ, cellSize, tolerance }) => {
      const stage = await createStage({ ...ROUGH, cellSize }, { rightHanded });
      const { world, scene, stream } = stage;
      const [x, z] = [tileX, tileZ].map((tile) => tile * 64 * world.definition.cellSize);
      stream.addSource(stage.above(x, z, 2));
      await stream.whenReady();

      let worst = { drawn: 0, solid: 0 };
      for (const point of pointsAround(x, z)) {
        const height = world.heightAt(...point);
        const drawn = scene.pickWithRay(new Ray(stage.above(...point, 20), Vector3.Down())).pickedPoint.y;
        worst = {
          drawn: Math.max(worst.drawn, Math.abs(drawn - height)),
          solid: Math.max(worst.solid, Math.abs(stage.havokHeightAt(...point) - height)),
        };
      }
      expect(worst.drawn).toBeLessThan(tolerance);
      expect(worst.solid).toBeLessThan(tolerance);
    },
  );
});

describe("without a physics engine", () => {
  it.each([false, true])(
    "Babylon's own collisions carry a camera across pooled meshes (right-handed: %s)",
    async (rightHanded) => {
      const gentle = { seed: 2, terrain: [{ op: "noise", wavelength: 90, amplitude: 6, octaves: 2 }] };
      const stage = await createStage(gentle, {
        physics: false,
        camera: true,
        rightHanded,
        stream: { frameBudgetMs: 50 },
      });
      const { camera, stream } = stage;
      Object.assign(camera, {
        checkCollisions: true,
        applyGravity: true,
        ellipsoid: new Vector3(0.5, 0.9, 0.5),
        inertia: 0,
      });
      stage.scene.gravity = new Vector3(0, -0.3, 0);
      await stream.whenReady();

      stage.step(700, (frame) => {
        camera.cameraDirection.set(-0.4, 0, 0.15);
        if (frame > 10) expect(Math.abs(stage.clearance(camera.position) - 1.8)).toBeLessThan(0.1);
      });
      expect(camera.position.x).toBeLessThan(-200);
      expect(stream.stats.colliders).toBe(0);
    },
  );

  it("scene.pick finds the ground under the pointer, with its normal", async () => {
    const { scene, camera, stream, world } = await createStage(ROUGH, { physics: false, camera: true });
    camera.rotation.set(1.2, 2, 0);
    await stream.whenReady();
    scene.render();
    const pick = scene.pick(300, 200);
    const { x, y, z } = pick.pickedPoint;
    expect(stream.terrainMeshes).toContain(pick.pickedMesh);
    expect(y).toBeCloseTo(world.heightAt(x, z), 3);
    expect(
      pick.getNormal(true).dot(new Vector3().copyFromFloats(...Object.values(world.normalAt(x, z)))),
    ).toBeGreaterThan(0.95);
  });
});

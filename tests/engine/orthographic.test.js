import { Camera, FreeCamera, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { presets } from "../../plugin/index.ts";
import { createStage } from "../support/stage.js";
import { ROUGH } from "../support/worlds.js";

const [WIDTH, HEIGHT] = [1920, 1080];

/** Frames `height` metres around the origin, from some way off and `pitch` radians above the horizon. */
async function frame(definition, { distance, pitch = 0.7, height = 20, rightHanded = false }) {
  const stream = { viewDistance: 2000, frameBudgetMs: 100 };
  const engineOptions = { renderWidth: WIDTH, renderHeight: HEIGHT };
  const stage = await createStage(definition, { physics: false, rightHanded, stream, engineOptions });
  const camera = new FreeCamera("camera", Vector3.Zero(), stage.scene);
  const [orthoTop, orthoRight] = [height / 2, (height * WIDTH) / HEIGHT / 2];
  const sides = { orthoTop, orthoRight, orthoBottom: -orthoTop, orthoLeft: -orthoRight };
  Object.assign(camera, { mode: Camera.ORTHOGRAPHIC_CAMERA, ...sides });
  const turnTo = async (bearing) => {
    const target = stage.above(0, 0, 0);
    const level = Math.cos(pitch);
    const backward = new Vector3(level * Math.sin(bearing), Math.sin(pitch), level * Math.cos(bearing));
    camera.position = target.add(backward.scale(distance));
    camera.setTarget(target);
    await stage.stream.whenIdle();
    stage.step(2);
  };
  await turnTo(1);
  return { ...stage, camera, turnTo, pixelsPerMetre: HEIGHT / height };
}

/** How far the drawn ground is from the true one, in pixels, at its worst over a grid of the picture. */
function worstError({ scene, world, camera, pixelsPerMetre }) {
  const errors = [];
  for (let at = 0; at < 63; at++) {
    const [x, y] = [((at % 9) + 0.03) / 8.1, (Math.floor(at / 9) + 0.03) / 6.1];
    const hit = scene.pickWithRay(scene.createPickingRay(x * WIDTH, y * HEIGHT, null, camera));
    const { x: east, y: up, z: north } = hit.pickedPoint;
    errors.push(Math.abs(up - world.heightAt(east, north)) * world.normalAt(east, north).y * pixelsPerMetre);
  }
  return Math.max(...errors);
}

function drawnPlants({ scene }, tier) {
  const { data, length } = scene.getActiveMeshes();
  const meshes = data.slice(0, length).filter(({ metadata }) => metadata?.tier === tier);
  return meshes.reduce((sum, { forcedInstanceCount }) => sum + forcedInstanceCount, 0);
}

describe("an orthographic camera", () => {
  it.each([
    [{ distance: 1000 }],
    [{ distance: 1000, height: 150, rightHanded: true }],
    [{ distance: 1500, height: 60, pitch: 0.3 }],
  ])("has ground within the allowed error all over its frame, and after it turns: %j", async (view) => {
    const stage = await frame(ROUGH, view);
    expect(worstError(stage)).toBeLessThan(stage.stream.maxScreenError);
    await stage.turnTo(2.6);
    expect(worstError(stage)).toBeLessThan(stage.stream.maxScreenError);
    expect(stage.stream.stats.chunks).toBeLessThan(500);
  });

  it("draws the same grass from any distance, and none when it frames a whole valley", async () => {
    const preset = presets.plains({ seed: 7 });
    const meadow = { ...preset, scatter: preset.scatter.filter(({ name }) => name === "grass") };
    const counts = [];
    for (const view of [{ distance: 30 }, { distance: 1000 }, { distance: 1000, height: 400 }])
      counts.push(drawnPlants(await frame(meadow, view), "cover"));
    expect(counts[0]).toBeGreaterThan(1000);
    expect(counts[1] / counts[0]).toBeCloseTo(1, 1);
    expect(counts[2]).toBe(0);
  });
});

/** Under a floating origin, Havok's plugin would spread bodies over regions that know nothing of each other. */
import { DistanceConstraint, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { WorldStream } from "../../plugin/index.ts";
import { captureWarnings, createStage } from "../support/stage.js";
import { FLAT } from "../support/worlds.js";

const ROLLING = { seed: 2, terrain: [{ op: "noise", wavelength: 200, amplitude: 1, octaves: 1 }] };
/** This is what `useLargeWorldRendering` turns on, which a NullEngine does not take. */
const LARGE = { engineOptions: { useHighPrecisionMatrix: true }, sceneOptions: { useFloatingOrigin: true } };

describe.each([
  ["a floating origin on a server", LARGE],
  ["a floating origin in a scene that renders", { ...LARGE, camera: true }],
  ["Havok's regions turned off by the game", { ...LARGE, havok: { disableWorldRegions: true } }],
])("with %s", (_, settings) => {
  it.each([150e3, 1e6])("characters walk, bodies rest and rays hit %i m out", async (far) => {
    const warnings = captureWarnings();
    const stage = await createStage(ROLLING, settings);
    expect(stage.scene.floatingOriginMode).toBe(true);
    const character = stage.addCharacter(stage.above(far, -far, 1));
    const ball = stage.addBall(stage.above(far, 5 - far, 1));
    stage.step(30, () => stage.walk(character));
    stage.step(60, () => expect(stage.walk(character, 6, 0)).toBe(true));
    expect(character.getPosition().x - far).toBeCloseTo(6, 0);
    expect(stage.clearance(ball.transformNode.position)).toBeCloseTo(0.5, 1);
    expect(stage.havokHeightAt(far + 4, 1 - far)).toBeCloseTo(stage.world.heightAt(far + 4, 1 - far), 2);
    expect(warnings()).toEqual([]);
  });
});

describe("what was made far out before the stream", () => {
  it("keeps its place, its speed and its joints, and meets the ground", async () => {
    const stage = await createStage(FLAT, { ...LARGE, stream: false });
    const worlds = stage.havok.HP_GetStatistics()[1][4];
    const [left, right] = [0, 3].map((x) => stage.addBall(new Vector3(200e3 + x, 0.5, 0)));
    left.addConstraint(right, new DistanceConstraint(3, stage.scene));
    right.setLinearVelocity(new Vector3(10, 0, 0));
    const character = stage.addCharacter(new Vector3(-300e3, 1, 0));
    expect(stage.havok.HP_GetStatistics()[1][4]).toBe(worlds + 2);

    new WorldStream(stage.scene, stage.world, { workers: 0 });
    stage.step(60, () => stage.walk(character));
    const [from, to] = [left, right].map((body) => body.transformNode.position);
    expect(from.x - 200e3).toBeGreaterThan(2);
    expect([to.x - from.x, stage.clearance(to)]).toEqual([expect.closeTo(3, 0), expect.closeTo(0.5, 1)]);
    expect(stage.walk(character)).toBe(true);
    expect(stage.havok.HP_GetStatistics()[1][4]).toBe(worlds);
  });
});

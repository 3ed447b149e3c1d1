import {
  CreateBox,
  PhysicsMotionType,
  PhysicsShapeBox,
  PhysicsShapeCapsule,
  PhysicsShapeContainer,
  PhysicsShapeConvexHull,
  PhysicsShapeCylinder,
  PhysicsShapeSphere,
  Quaternion,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { WorldStream } from "../../plugin/index.ts";
import { createStage, STEP } from "../support/stage.js";
import { at, FLAT, tiltedPlane } from "../support/worlds.js";

const GENTLE = tiltedPlane(1 / 64, 0);
const RAISE = { op: "raise", center: at(0, 0, 0), radius: 12, amount: 3 };
const up = (y) => new Vector3(0, y, 0);
const capsule = (scene, bottom, top) => new PhysicsShapeCapsule(up(bottom + 0.3), up(top - 0.3), 0.3, scene);

/** Each with the height of its origin over its lowest point. */
const SHAPES = {
  "a short capsule": [0.5, (scene) => capsule(scene, -0.5, 0.5)],
  "a tall capsule": [2, (scene) => capsule(scene, -2, 2)],
  "a capsule that stands on its origin": [0, (scene) => capsule(scene, 0, 1.8)],
  "a small ball": [0.15, (scene) => new PhysicsShapeSphere(Vector3.Zero(), 0.15, scene)],
  "a box": [
    0.4,
    (scene) => new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(0.6, 0.8, 0.6), scene),
  ],
  "a cylinder": [0.3, (scene) => new PhysicsShapeCylinder(up(-0.3), up(0.3), 0.4, scene)],
  "a hull": [0.25, (scene) => new PhysicsShapeConvexHull(CreateBox("hull", { size: 0.5 }, scene), scene)],
  "a container": [
    -0.2,
    (scene) => {
      const [shape, part] = [new PhysicsShapeContainer(scene), capsule(scene, -0.5, 0.5)];
      shape.addChild(part, up(0.7));
      part.dispose();
      return shape;
    },
  ],
};

/** After it has settled, it must be supported in every step, with its lowest point just over the ground. */
function expectToStand(stage, character, originHeight, floorOf = ({ x, z }) => stage.world.heightAt(x, z)) {
  stage.step(45, () => stage.walk(character));
  stage.step(30, () => {
    expect(stage.walk(character)).toBe(true);
    const gap = character.getPosition().y - originHeight - floorOf(character.getPosition());
    expect(gap).toBeGreaterThan(-0.02);
    expect(gap).toBeLessThan(0.2);
  });
}

describe.each([true, false])("a character (added as a source: %s)", (isSource) => {
  async function createCharacter(options, y) {
    const stage = await createStage(GENTLE);
    const character = stage.addCharacter(up(y), options?.(stage.scene));
    if (isSource) stage.stream.addSource(character, { viewRadius: 0 });
    return { ...stage, character };
  }

  it.each(Object.keys(SHAPES))(
    "that is %s stands, also after a raise and when put underground",
    async (kind) => {
      const [originHeight, create] = SHAPES[kind];
      const stage = await createCharacter((scene) => ({ shape: create(scene) }), originHeight + 0.1);
      expectToStand(stage, stage.character, originHeight);
      stage.world.edit(RAISE);
      expectToStand(stage, stage.character, originHeight);
      stage.character.setPosition(new Vector3(300, -20, 0));
      expectToStand(stage, stage.character, originHeight);
    },
  );

  it("crouches and stands up through the setter and through setShapeOptions", async () => {
    const stage = await createCharacter(undefined, 1);
    const { character, scene } = stage;
    character.shape = capsule(scene, -0.4, 0.4);
    expectToStand(stage, character, 0.4);
    character.shape = capsule(scene, -0.9, 0.9);
    expectToStand(stage, character, 0.9);
    character.setShapeOptions({ capsuleHeight: 1, capsuleRadius: 0.3 });
    expectToStand(stage, character, 0.5);
  });

  it("crawls through a tunnel that is lower than it stood", async () => {
    const stage = await createCharacter(undefined, 1);
    const { character, world } = stage;
    world.edit({ op: "dig", center: at(0, -5, 0), radius: 1, shape: { type: "box", size: at(20, 1.4, 4) } });
    character.shape = capsule(stage.scene, -0.4, 0.4);
    character.setPosition(new Vector3(-6, -5, 0));
    await stage.stream.whenIdle();
    stage.step(120, () => stage.walk(character, 4, 0));
    expect(character.getPosition().x).toBeGreaterThan(1);
    expectToStand(stage, character, 0.4, ({ x, z }) => world.heightAt(x, z, -5));
  });

  it("passes through ground that its filter leaves out", async () => {
    const ghost = (scene) => ({ shape: Object.assign(capsule(scene, -0.5, 0.5), { filterCollideMask: 0 }) });
    const stage = await createCharacter(ghost, 1);
    stage.step(90, () => stage.walk(stage.character));
    expect(stage.character.getPosition().y).toBeLessThan(-5);
  });
});

describe("a character that is no source", () => {
  it("is guarded if it was made before the stream, and by a second stream once the first is gone", async () => {
    const stage = await createStage(GENTLE, { stream: false });
    const character = stage.addCharacter(up(-3));
    const [first] = [0, 1].map(() => new WorldStream(stage.scene, stage.world, { workers: 0 }));
    expectToStand(stage, character, 0.9);
    first.dispose();
    stage.world.edit(RAISE);
    expectToStand(stage, character, 0.9);
  });

  it("is lifted by a raise while the game does not move it", async () => {
    const stage = await createStage(GENTLE);
    const character = stage.addCharacter(up(1));
    stage.step(5, () => stage.walk(character));
    stage.world.edit(RAISE);
    stage.step();
    expect(stage.clearance(character.getPosition())).toBeCloseTo(0.95, 1);
  });

  it("is guarded in moveWithCollisions too", async () => {
    const stage = await createStage(GENTLE);
    const character = stage.addCharacter(up(1));
    stage.world.edit(RAISE);
    stage.scene.deltaTime = 1000 * STEP;
    stage.step(60, () => character.moveWithCollisions(up(-0.1)));
    expect(Math.abs(stage.clearance(character.getPosition()) - 0.95)).toBeLessThan(0.15);
  });

  it("is not thrown off a rising lift when its move is cut into strides", async () => {
    const stage = await createStage(FLAT);
    const floor = new PhysicsShapeBox(
      Vector3.Zero(),
      Quaternion.Identity(),
      new Vector3(99, 1, 99),
      stage.scene,
    );
    const lift = stage.addBody(up(3), floor);
    lift.setMotionType(PhysicsMotionType.ANIMATED);
    lift.setLinearVelocity(up(3));
    const character = stage.addCharacter(up(4.45));
    for (let frame = 0; frame < 60; frame++) {
      stage.stream.tick();
      character.moveWithCollisions(new Vector3(0, -0.1, 0.7));
      const gap = character.getPosition().y - 0.9 - (lift.transformNode.position.y + 0.5);
      expect(Math.abs(gap)).toBeLessThan(0.07);
    }
    expect(character.getPosition().z).toBeCloseTo(42, 1);
  });

  it("is left alone in a scene without a stream, and once the stream is disposed", async () => {
    const [guarded, bare] = [await createStage(FLAT), await createStage(FLAT, { stream: false })];
    const characters = [guarded, bare].map((stage) => stage.addCharacter(up(-3)));
    bare.walk(characters[1]);
    guarded.stream.dispose();
    guarded.walk(characters[0]);
    expect(characters.map((character) => character.getPosition().y < -3)).toEqual([true, true]);
  });

  it("takes its colliders with it when it is disposed", async () => {
    const stage = await createStage(GENTLE);
    const objects = stage.havok.HP_GetStatistics()[1];
    const character = stage.addCharacter(up(1));
    stage.step(60, () => stage.walk(character, 50, 0));
    expect(stage.stream.stats.colliders).toBeGreaterThan(0);
    character.dispose();
    stage.step(2);
    await stage.stream.whenIdle();
    expect(stage.havok.HP_GetStatistics()[1]).toEqual(objects);
  });
});

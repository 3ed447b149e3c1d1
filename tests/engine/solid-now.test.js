/** Whatever Havok is asked, it answers for the world as it is now. The stream's budget here leaves it no time to follow by itself. */
import {
  PhysicsShapeSphere,
  ProximityCastResult,
  Quaternion,
  ShapeCastResult,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { Structure, toVector3 } from "../../plugin/index.ts";
import { at, LAYERED } from "../support/edits.js";
import { randomEdit } from "../support/random-edit.js";
import { createStage } from "../support/stage.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

async function open(definition) {
  const stage = await createStage(definition, { stream: { frameBudgetMs: 50 } });
  stage.stream.addSource(at(0, 0, 0), { viewRadius: 0, colliderRadius: 60 });
  await stage.stream.whenIdle();
  stage.stream.frameBudgetMs = 0.01;
  return { ...stage, plugin: stage.scene.getPhysicsEngine().getPhysicsPlugin() };
}

describe("right after an edit", () => {
  it("rays in any direction meet the ground that the world's own rays meet", async () => {
    const { world, scene, above } = await open({ ...LAYERED, terrain: ROUGH.terrain });
    const random = seededRandom(5);
    const around = (reach) => reach * (2 * random() - 1);
    let hits = 0;
    for (let round = 0; round < 120; round++) {
      const edit = randomEdit(world, random, 20);
      if (random() < 0.15) world.undo();
      else world.edit(edit);
      const { x, z } = edit.center ?? at(around(20), 0, around(20));
      const [from, to] = [above(x + around(15), z + around(15), 12), above(x, z, -1)];
      const direction = to.subtract(from).normalize();
      const expected = world.raycast(from, direction, 30);
      if (!expected) continue;
      const hit = scene.getPhysicsEngine().raycast(from, from.add(direction.scale(31)));
      const off = hit.hitPointWorld.subtract(toVector3(expected.point));
      expect(Math.abs(off.dot(toVector3(expected.normal)))).toBeLessThan(0.02);
      hits++;
    }
    expect(hits).toBeGreaterThan(90);
  });

  it("a cast and both proximity queries find the floor of the pit", async () => {
    const { world, scene, plugin } = await open(FLAT);
    const shape = new PhysicsShapeSphere(Vector3.Zero(), 0.5, scene);
    const common = { shape, rotation: Quaternion.Identity(), shouldHitTriggers: false, maxDistance: 9 };
    const pitAt = (x) => (world.edit({ op: "dig", center: at(x, 0, 0), radius: 3 }), new Vector3(x, 0, 0));

    const [own, cast] = [new ShapeCastResult(), new ShapeCastResult()];
    const startPosition = pitAt(-20).addInPlaceFromFloats(0, 2, 0);
    plugin.shapeCast({ ...common, startPosition, endPosition: new Vector3(-20, -8, 0) }, own, cast);
    expect(cast.hitPoint.y).toBeCloseTo(-3, 1);

    const [mine, near] = [new ProximityCastResult(), new ProximityCastResult()];
    plugin.pointProximity({ ...common, position: pitAt(0), collisionFilter: {} }, near);
    expect(near.hitDistance).toBeCloseTo(3, 1);
    plugin.shapeProximity({ ...common, position: pitAt(20) }, mine, near);
    expect(near.hitDistance).toBeCloseTo(2.5, 1);
  });

  it("a ray from a collision's callback finds the crater just dug, and the step's other collisions are still told", async () => {
    const { world, scene, addBall, step } = await open(FLAT);
    const floors = [];
    for (let index = 0; index < 12; index++) {
      const x = 5 * index - 28;
      const ball = addBall(new Vector3(x, 1, 0));
      ball.setCollisionCallbackEnabled(true);
      ball.getCollisionObservable().addOnce(() => {
        world.edit({ op: "dig", center: at(x, 0, 0), radius: 2 });
        const [from, to] = [new Vector3(x, -0.5, 0), new Vector3(x, -9, 0)];
        floors.push(scene.getPhysicsEngine().raycast(from, to).hitPointWorld.y);
      });
    }
    while (floors.length === 0) step();
    expect(floors).toEqual(Array(12).fill(expect.closeTo(-2, 1)));
  });

  it("a ray meets a wall that has settled on the lowered ground", async () => {
    const { world, scene, stream } = await open(FLAT);
    new Structure(stream, { type: "wall", path: { points: [at(-6, 0, 0), at(6, 0, 0)] }, height: 2 });
    const top = () => scene.getPhysicsEngine().raycast(new Vector3(0, 9, 0), new Vector3(0, -9, 0));
    const before = top().hitPointWorld.y;
    expect(before).toBeGreaterThan(1.9);
    world.edit({ op: "flatten", center: at(0, 0, 0), radius: 30, height: -1 });
    expect(top().hitPointWorld.y - before).toBeCloseTo(-1, 1);
  });

  it("a sleeper and a character over the pit fall in the next step, and a sleeper aside stays", async () => {
    const { world, addBall, addCharacter, walk, step } = await open(FLAT);
    const [over, aside] = [0, 40].map((x) => addBall(new Vector3(x, 0.5, 0)));
    const character = addCharacter(new Vector3(-20, 0.95, 0));
    step(240, () => walk(character));
    const before = aside.transformNode.position.y;
    world.edit([0, -20].map((x) => ({ op: "dig", center: at(x, 0, 0), radius: 3 })));
    step();
    expect(over.getLinearVelocity().y).toBeCloseTo(-9.81 / 60, 2);
    expect(aside.transformNode.position.y).toBe(before);
    // A controller judges its support by what its last move touched.
    walk(character);
    expect(walk(character)).toBe(false);
  });
});

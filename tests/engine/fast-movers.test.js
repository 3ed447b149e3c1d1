/** Bodies and characters that go further in one step than a thing is thick. */
import { PhysicsShapeBox, Quaternion, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { Structure } from "../../plugin/index.ts";
import { createStage, STEP } from "../support/stage.js";
import { at, FLAT, seededRandom } from "../support/worlds.js";

const STARVED = { frameBudgetMs: 0.01 };
const ACROSS = {
  points: [
    { x: 20, z: -60 },
    { x: 20, z: 60 },
  ],
  kind: "linear",
};
const wallOf = (thickness) => ({
  op: "fill",
  center: at(20, 0, 0),
  radius: 1,
  shape: { type: "box", size: at(thickness, 12, 60) },
});

/** Each puts something solid across x = 20. */
const BARRIERS = {
  "a 1 m wall of ground": ({ world }) => world.edit(wallOf(1)),
  "a fence": ({ stream }) => new Structure(stream, { type: "fence", path: ACROSS, height: 4 }),
  "a stone wall": ({ stream }) => new Structure(stream, { type: "wall", path: ACROSS, height: 4 }),
};

/** Posts at x and z of 20, 60 and so on. */
const postsOf = (collider, scale) => ({
  ...FLAT,
  assets: [{ name: "post", collider }],
  scatter: [
    {
      name: "posts",
      nodes: [
        { op: "grid", spacing: 40 },
        { op: "vary", scale },
        { op: "asset", asset: "post" },
      ],
    },
  ],
});

/** Runs a character east from a point, and returns the furthest x that it reached. */
function dash(stage, from, speed, sideways = 0) {
  const character = stage.addCharacter(from);
  let furthest = -Infinity;
  stage.step(Math.ceil((23 - from.x) / (speed * STEP)) + 2, () => {
    stage.walk(character, speed, sideways);
    furthest = Math.max(furthest, character.getPosition().x);
  });
  character.dispose();
  return furthest;
}

/** Shoots a body, and returns the furthest x that it reached and whether it told of a hit on something but ground. */
function shoot(stage, body, velocity, steps = 12) {
  const shot = { furthest: -Infinity, hits: [] };
  body.setLinearVelocity(velocity);
  body.setCollisionCallbackEnabled(true);
  body.getCollisionObservable().add(({ collidedAgainst }) => shot.hits.push(collidedAgainst));
  stage.step(steps, () => (shot.furthest = Math.max(shot.furthest, body.transformNode.position.x)));
  body.shape.dispose();
  body.transformNode.dispose();
  return shot;
}

describe.each(Object.keys(BARRIERS))("%s", (barrier) => {
  async function createBarrier() {
    const stage = await createStage(FLAT);
    stage.stream.addSource(at(20, 0, 0), { viewRadius: 0 });
    BARRIERS[barrier](stage);
    await stage.stream.whenIdle();
    return stage;
  }

  it("stops characters at 30 to 1,500 m/s", async () => {
    const stage = await createBarrier();
    const random = seededRandom(2);
    const reached = [30, 100, 100, 100, 300, 1500].flatMap((speed) =>
      Array.from({ length: 10 }, () =>
        dash(stage, new Vector3(12 + 5 * random(), 0.95, 20 * random() - 10), speed, 20 * random() - 10),
      ),
    );
    expect(reached.filter((x) => x > 19.9 || x < 18)).toEqual([]);
  });

  it("stops small bodies at 190 m/s, also off a bounce on the ground", async () => {
    const stage = await createBarrier();
    const random = seededRandom(3);
    const shots = Array.from({ length: 120 }, (_, index) => {
      const from = new Vector3(12 + 7 * random(), 0.2 + random(), 20 * random() - 10);
      const chip = () =>
        new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(0.1, 0.1, 0.1), stage.scene);
      const body = index % 2 ? stage.addBall(from, 0.05) : stage.addBody(from, chip());
      return shoot(stage, body, new Vector3(1, -0.3 * random(), random() - 0.5).normalize().scale(190), 5);
    });
    expect(shots.filter(({ furthest, hits }) => furthest > 20 || hits.length === 0)).toHaveLength(0);
  });
});

describe("a wall of ground that is not solid in Havok yet", () => {
  it.each([5, 100])("stops a character at %i m/s", async (speed) => {
    const stage = await createStage(FLAT, { stream: STARVED });
    stage.stream.addSource(at(20, 0, 0), { viewRadius: 0 });
    stage.stream.frameBudgetMs = 50;
    await stage.stream.whenIdle();
    stage.stream.frameBudgetMs = STARVED.frameBudgetMs;
    stage.world.edit(wallOf(1));
    expect(dash(stage, new Vector3(18.5, 0.95, 0), speed)).toBeLessThan(19.6);
  });
});

describe("a trunk", () => {
  it.each([0.5, 5, 35])("stops a shot %f m up, far from any source", async (height) => {
    const stage = await createStage(postsOf({ radius: 0.1, height: 20 }, [2, 2]), { stream: STARVED });
    for (let row = 0; row < 20; row++) {
      const ball = stage.addBall(new Vector3(12 + 0.17 * row, height, 20 + 40 * row), 0.05);
      const { furthest, hits } = shoot(stage, ball, new Vector3(190, 0, 0), 5);
      expect([furthest < 20, hits.length > 0]).toEqual([true, true]);
    }
  });

  it("stops a shot that a paddle strikes toward it within the step", async () => {
    const stage = await createStage(postsOf({ radius: 0.2, height: 5 }, [1, 1]));
    for (let row = 0; row < 10; row++) {
      const z = 20 + 40 * row;
      const ball = stage.addBall(new Vector3(18 + 0.1 * row, 2, z), 0.1);
      const hammer = stage.addBall(new Vector3(17.3 + 0.1 * row, 2, z), 0.5);
      hammer.setLinearVelocity(new Vector3(190, 0, 0));
      expect(shoot(stage, ball, Vector3.Zero(), 1).furthest).toBeLessThan(20);
      hammer.transformNode.dispose();
    }
  });

  it.each([100, 1500])("stops a character at %i m/s", async (speed) => {
    const stage = await createStage(postsOf({ radius: 0.3, height: 5 }, [1, 1]), { stream: STARVED });
    for (let row = 0; row < 10; row++) {
      const character = stage.addCharacter(new Vector3(18 - 0.13 * row, 0.95, 20 + 40 * row));
      stage.step(2, () => stage.walk(character, speed, 0));
      expect(character.getPosition().x).toBeLessThan(19.8);
      character.dispose();
    }
  });

  it("does not stop a shot that only passes close by", async () => {
    const stage = await createStage(postsOf({ radius: 0.2, height: 5 }, [1, 1]));
    const { furthest } = shoot(
      stage,
      stage.addBall(new Vector3(12, 2, 20.5), 0.05),
      new Vector3(190, 0, 0),
      5,
    );
    expect(furthest).toBeGreaterThan(27);
  });
});

/** Without the shield, each of these would hang in Havok's step. */
import { runInNewContext } from "node:vm";
import {
  PhysicsMotionType,
  PhysicsPrestepType,
  PhysicsShapeBox,
  PhysicsShapeContainer,
  PhysicsShapeSphere,
  Quaternion,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { Structure, WorldStream } from "../../plugin/index.ts";
import { captureWarnings, createStage } from "../support/stage.js";
import { at, seededRandom } from "../support/worlds.js";

/** Level to within a centimetre. Exactly level ground would be boxes, and only heightfields hang. */
const RIPPLED = { seed: 1, terrain: [{ op: "noise", wavelength: 6, amplitude: 0.01, octaves: 1 }] };

function cube(scene, [filterMembershipMask, filterCollideMask] = [-1, -1]) {
  const shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), Vector3.One(), scene);
  return Object.assign(shape, {
    filterMembershipMask: filterMembershipMask >>> 0,
    filterCollideMask: filterCollideMask >>> 0,
  });
}

function sphere(scene, radius, isTrigger) {
  return Object.assign(new PhysicsShapeSphere(Vector3.Zero(), radius, scene), { isTrigger });
}

function container(scene, ...children) {
  const shape = new PhysicsShapeContainer(scene);
  for (const child of children) shape.addChild(child);
  return shape;
}

/** `prepare` runs before there is a stream. */
async function createSolidStage(options, prepare, colliderRadius = 100, definition = RIPPLED) {
  const stage = await createStage(definition, { stream: false });
  stage.prepared = prepare?.(stage);
  stage.stream = new WorldStream(stage.scene, stage.world, { workers: 0, ...options });
  // No test's time limit can end a loop in WebAssembly.
  const { step } = stage;
  stage.step = (...args) => runInNewContext("run()", { run: () => step(...args) }, { timeout: 60_000 });
  stage.stream.addSource(Vector3.Zero(), { viewRadius: 0, colliderRadius });
  await stage.stream.whenReady();
  stage.entered = [];
  const { onTriggerCollisionObservable } = stage.scene.getPhysicsEngine().getPhysicsPlugin();
  onTriggerCollisionObservable.add(({ type, collider, collidedAgainst }) => {
    if (type === "TRIGGER_ENTERED") stage.entered.push(collider, collidedAgainst);
  });
  return stage;
}

describe("a moving trigger", () => {
  it.each(["a shape", "a container"])(
    "that is %s sweeps along the ground and finds the game's bodies",
    async (kind) => {
      const stage = await createSolidStage();
      const shape = sphere(stage.scene, 1, true);
      const sensor = stage.addBody(
        new Vector3(-40, 0, 0),
        kind === "a shape" ? shape : container(stage.scene, shape),
      );
      sensor.setMotionType(PhysicsMotionType.ANIMATED);
      sensor.setLinearVelocity(new Vector3(40, 0, 0));
      const ball = stage.addBall(new Vector3(20, 0.5, 0));
      const joints = stage.havok.HP_GetStatistics()[1][2];
      stage.step(120);
      expect(sensor.transformNode.position.x).toBeCloseTo(40, 1);
      expect(new Set(stage.entered)).toEqual(new Set([sensor, ball]));
      expect(stage.havok.HP_GetStatistics()[1][2]).toBe(joints);
    },
  );

  it.each([PhysicsPrestepType.TELEPORT, PhysicsPrestepType.ACTION])(
    "can be sent far along the ground by prestep %i",
    async (type) => {
      const stage = await createSolidStage();
      const sensor = stage.addBody(new Vector3(0, 9, 0), sphere(stage.scene, 1, true));
      sensor.setMotionType(PhysicsMotionType.ANIMATED);
      sensor.setPrestepType(type);
      stage.step(120, (step) => {
        sensor.transformNode.position.set(step % 2 ? 90 : -90, 0, step - 60);
        sensor.transformNode.computeWorldMatrix(true);
      });
      expect(stage.entered.filter((body) => stage.stream.isGround(body))).toEqual([]);
    },
  );

  it("can be disposed by its own callback", async () => {
    const stage = await createSolidStage();
    const { onTriggerCollisionObservable } = stage.scene.getPhysicsEngine().getPhysicsPlugin();
    const bullets = [0, 9, 18].map((x) => {
      stage.addBall(new Vector3(x, 0.5, 0));
      return stage.addBody(new Vector3(x, 2, 0), sphere(stage.scene, 0.2, true));
    });
    onTriggerCollisionObservable.add(() => bullets.forEach((bullet) => bullet.transformNode.dispose()));
    stage.step(60);
    expect(bullets.every((bullet) => bullet.isDisposed)).toBe(true);
  });

  it("can replace a part of a container", async () => {
    const stage = await createSolidStage();
    const shape = container(stage.scene, sphere(stage.scene, 0.5, false));
    const body = stage.addBody(new Vector3(0, 1, 0), shape);
    stage.step(2);
    shape.removeChild(0);
    shape.addChild(sphere(stage.scene, 0.5, true));
    stage.step(60);
    expect(body.transformNode.position.y).toBeLessThan(-2);
  });

  it("can be made of a body that is asleep on the ground", async () => {
    const stage = await createSolidStage();
    const ball = stage.addBall(new Vector3(3, 0.5, 3));
    stage.step(200);
    ball.shape.isTrigger = true;
    ball.setLinearVelocity(new Vector3(0, -1, 0));
    stage.step(60);
    expect(ball.transformNode.position.y).toBeLessThan(-2);
  });

  it("can be flung faster than Havok's default speed limit allows", async () => {
    const stage = await createSolidStage();
    stage.scene.getPhysicsEngine().setVelocityLimits(3000, 100);
    const sensor = stage.addBody(new Vector3(-60, 0, 0), sphere(stage.scene, 1, true));
    sensor.setLinearVelocity(new Vector3(2500, 0, 0));
    stage.step(3);
    expect(sensor.transformNode.position.x).toBeGreaterThan(50);
  });

  it("stays one after the game has set the body's shape to null, which Havok ignores", async () => {
    const stage = await createSolidStage();
    const sensor = stage.addBody(new Vector3(0, 2, 0), sphere(stage.scene, 1, true));
    sensor.shape = null;
    stage.step(90);
    expect(sensor.transformNode.position.y).toBeLessThan(-2);
  });

  it("reports no ground of any kind: heightfields, dug meshes or level boxes", async () => {
    const stage = await createSolidStage();
    stage.world.edit({ op: "dig", center: at(-20, 0, 0), radius: 3 });
    stage.world.edit({ op: "flatten", center: at(20, 0, 0), radius: 14, height: 0 });
    await stage.stream.whenIdle();
    const sensor = stage.addBody(new Vector3(-40, 0, 0), sphere(stage.scene, 2, true));
    sensor.setMotionType(PhysicsMotionType.ANIMATED);
    sensor.setLinearVelocity(new Vector3(40, 0, 0));
    stage.step(120);
    expect(stage.entered).toHaveLength(0);
  });
});

it("a moving trigger reports structures and trunks", async () => {
  const nodes = [
    { op: "grid", spacing: 40 },
    { op: "asset", asset: "post" },
  ];
  const posts = {
    assets: [{ name: "post", collider: { radius: 0.3, height: 5 } }],
    scatter: [{ name: "posts", nodes }],
  };
  const stage = await createSolidStage({}, undefined, 8, { ...RIPPLED, ...posts });
  new Structure(stage.stream, {
    type: "wall",
    path: {
      points: [
        { x: 12, z: 15 },
        { x: 12, z: 25 },
      ],
    },
  });
  const sensor = stage.addBody(new Vector3(8, 0.5, 20), sphere(stage.scene, 1, true));
  sensor.setMotionType(PhysicsMotionType.ANIMATED);
  sensor.setLinearVelocity(new Vector3(15, 0, 0));
  stage.step(60);
  const kindOf = (body) => stage.stream.scatterItemOf(body)?.asset ?? body.transformNode.name.split(" ")[0];
  expect(new Set(stage.entered.map(kindOf))).toEqual(new Set(["body", "wall", "post"]));
});

describe("a solid body that carries a trigger", () => {
  const SHAPES = {
    kept: (scene) => container(scene, cube(scene), sphere(scene, 3, true)),
    disposed: (scene) => {
      const parts = [cube(scene), sphere(scene, 3, true)];
      const shape = container(scene, ...parts);
      for (const part of parts) part.dispose();
      return shape;
    },
    "nested and disposed": (scene) => {
      const parts = [sphere(scene, 3, true), sphere(scene, 0.2, false)];
      const inner = container(scene, ...parts);
      const shape = container(scene, cube(scene), inner);
      for (const part of [...parts, inner]) part.dispose();
      return shape;
    },
  };
  const heightOf = (body) => body.transformNode.position.y;

  describe.each(Object.keys(SHAPES))("whose shape is %s", (kind) => {
    it.each(["before", "after"])(
      "stands, and senses the game's bodies, if it is made %s the stream",
      async (when) => {
        const warnings = captureWarnings();
        const add = (stage) => stage.addBody(new Vector3(0, 5, 0), SHAPES[kind](stage.scene));
        const stage = await createSolidStage({}, when === "before" ? add : undefined);
        const carrier = stage.prepared ?? add(stage);
        const crate = stage.addBody(new Vector3(2, 0.6, 0), cube(stage.scene));
        const objects = stage.havok.HP_GetStatistics()[1];
        stage.step(120);
        expect([carrier, crate].map(heightOf)).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.5, 1)]);
        expect(stage.entered.map((body) => [carrier, crate].indexOf(body)).sort()).toEqual([0, 1]);
        expect(stage.havok.HP_GetStatistics()[1]).toEqual(objects);
        expect(warnings()).toEqual([]);
      },
    );
  });

  it("can have a part turned into a trigger and back while it stands on that part", async () => {
    const stage = await createSolidStage();
    const [outer, inner] = [sphere(stage.scene, 1, false), cube(stage.scene)];
    const body = stage.addBody(new Vector3(0, 1, 0), container(stage.scene, outer, inner));
    stage.step(5);
    outer.isTrigger = true;
    stage.step(60);
    expect(heightOf(body)).toBeCloseTo(0.5, 1);
    outer.isTrigger = false;
    body.setLinearVelocity(new Vector3(0, 5, 0));
    stage.step(120);
    expect(heightOf(body)).toBeCloseTo(1, 1);
  });

  it("stands if only its container is called a trigger, which Havok ignores", async () => {
    const stage = await createSolidStage();
    const shape = Object.assign(container(stage.scene, cube(stage.scene)), { isTrigger: true });
    const body = stage.addBody(new Vector3(0, 1, 0), shape);
    stage.step(90);
    expect(heightOf(body)).toBeCloseTo(0.5, 1);
  });

  it("is lifted out by its solid parts, however large the trigger", async () => {
    const stage = await createSolidStage();
    const body = stage.addBody(
      new Vector3(0, -2, 0),
      container(stage.scene, cube(stage.scene), sphere(stage.scene, 20, true)),
    );
    stage.step(40, () => expect(Math.abs(heightOf(body) - 0.7)).toBeLessThan(0.3));
  });

  it("works with two streams in the scene", async () => {
    const stage = await createSolidStage({ physics: { filterMembershipMask: 1 } });
    new WorldStream(stage.scene, stage.world, { workers: 0, physics: { filterMembershipMask: 2 } });
    const carrier = stage.addBody(new Vector3(0, 5, 0), SHAPES.disposed(stage.scene));
    const crates = [1, 2, 4].map((mask) =>
      stage.addBody(new Vector3(10 * mask, 0.6, 0), cube(stage.scene, [-1, mask])),
    );
    stage.step(120);
    expect([carrier, ...crates].map((body) => Math.round(2 * heightOf(body)) === 1)).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });

  it("is a character's, which walks on", async () => {
    const stage = await createSolidStage();
    const character = stage.addCharacter(new Vector3(0, 0.6, 0), { shape: SHAPES.disposed(stage.scene) });
    stage.step(60, () => stage.walk(character, 3, 0));
    expect(character.getPosition().y).toBeCloseTo(0.55, 0);
  });

  it("changes no pair that the game's filters allow or forbid, and no filter that the game can see", async () => {
    const random = seededRandom(5);
    const mask = () => [-1, 1, 2, 4, 3, 6, ~1, ~2, 1 << 31][Math.floor(9 * random())];
    const meet = (a, b) => (a[0] & b[1]) !== 0 && (b[0] & a[1]) !== 0;
    for (let round = 0; round < 100; round++) {
      const [ground, sensing, lower, upper] = Array.from({ length: 4 }, () => [mask(), mask()]);
      const stage = await createSolidStage(
        { physics: { filterMembershipMask: ground[0], filterCollideMask: ground[1] } },
        undefined,
        8,
      );
      const { scene } = stage;
      const sensor = Object.assign(sphere(scene, 4, true), {
        filterMembershipMask: sensing[0] >>> 0,
        filterCollideMask: sensing[1] >>> 0,
      });
      stage.addBody(new Vector3(-2, 0.5, 0), container(scene, cube(scene), sensor));
      const block = stage.addBody(new Vector3(0, 0.5, 0), cube(scene, lower));
      block.setMotionType(PhysicsMotionType.STATIC);
      const crate = stage.addBody(new Vector3(0, 1.55, 0), cube(scene, upper));
      const seen = new Set();
      const look = () => seen.add(`${sensor.filterCollideMask | 0} ${crate.shape.filterCollideMask | 0}`);
      scene.getPhysicsEngine().getPhysicsPlugin().onTriggerCollisionObservable.add(look);
      stage.step(50, look);

      const rest = meet(upper, lower) ? 1.5 : meet(upper, ground) ? 0.5 : -1.5;
      expect(Math.max(heightOf(crate), -1.5)).toBeCloseTo(rest, 1);
      expect([block, crate].map((body) => stage.entered.includes(body))).toEqual([
        meet(sensing, lower),
        meet(sensing, upper),
      ]);
      expect([...seen]).toEqual([`${sensing[1]} ${upper[1]}`]);
      stage.scene.dispose();
    }
  });
});

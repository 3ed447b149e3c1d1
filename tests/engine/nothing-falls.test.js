import {
  CreateBox,
  Mesh,
  Matrix,
  PhysicsAggregate,
  PhysicsShapeBox,
  PhysicsShapeContainer,
  PhysicsShapeType,
  Quaternion,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { presets } from "../../src/core.ts";
import { createStage, STEP } from "../support/stage.js";
import { CLIFFS, FLAT, ROUGH, seededRandom, tiltedPlane } from "../support/worlds.js";

/** With next to no budget, only the guards can get a collider there in time. */
const STARVED = { frameBudgetMs: 0.01 };

const box = (scene, center = Vector3.Zero(), size = Vector3.One()) =>
  new PhysicsShapeBox(center, Quaternion.Identity(), size, scene);

/** Runs the stage, and expects the bodies to stay above the ground throughout and to be carried by Havok at the end. */
function expectToLand(stage, bodies, steps = 150) {
  stage.step(steps, () => {
    for (const { transformNode } of bodies)
      expect(stage.clearance(transformNode.position)).toBeGreaterThan(0.25);
  });
  for (const { transformNode } of bodies) {
    const { x, z } = transformNode.position;
    expect(stage.clearance(transformNode.position)).toBeLessThan(1.5);
    expect(stage.havokHeightAt(x, z)).toSatisfy(Number.isFinite);
  }
}

describe("a body does not fall through", () => {
  it.each([
    ["in a scene that renders", { camera: true }],
    ["in a right-handed scene", { camera: true, rightHanded: true }],
    ["on a server that only steps physics", {}],
  ])("when dropped on the first frame, without waiting, %s", async (_, settings) => {
    const stage = await createStage(ROUGH, { ...settings, stream: STARVED });
    const bodies = [0, -32, 95.9].map((at) => stage.addBody(stage.above(at, -at, 0.9), box(stage.scene)));
    const hits = new Set();
    for (const body of bodies) {
      body.setCollisionCallbackEnabled(true);
      body
        .getCollisionObservable()
        .add(({ collidedAgainst }) => stage.stream.isGround(collidedAgainst) && hits.add(body));
    }
    expectToLand(stage, bodies);
    expect(hits.size).toBe(3);
    expect(stage.stream.isGround(bodies[0])).toBe(false);
    expect(stage.stream.stats.urgentColliders).toBeGreaterThan(0);
  });

  it("3 km from any source, and takes its colliders with it when it goes", async () => {
    const stage = await createStage(ROUGH, { camera: true });
    await stage.stream.whenIdle();
    const before = stage.stream.stats.colliders;
    const body = stage.addBody(stage.above(3000, -2000, 30), box(stage.scene));
    stage.step(2);
    expect(stage.stream.stats.colliders).toBe(before);
    expectToLand(stage, [body], 400);
    expect(stage.stream.stats.urgentColliders).toBe(0);

    body.dispose();
    stage.step();
    await stage.stream.whenIdle();
    expect(stage.stream.stats.colliders).toBe(before);
  });

  it("after a teleport, even one made by the last listener before the step", async () => {
    const stage = await createStage(ROUGH, { camera: true, stream: STARVED });
    const body = stage.addBody(stage.above(0, 0, 1), box(stage.scene));
    body.disablePreStep = false;
    for (const [x, z] of [
      [5000, 100],
      [-7000, -7000],
      [40, 0],
    ]) {
      stage.scene.onBeforePhysicsObservable.addOnce(() =>
        body.transformNode.position.copyFrom(stage.above(x, z, 1.2)),
      );
      stage.step();
      expect(stage.havokHeightAt(x + 1.1, z)).toSatisfy(Number.isFinite);
      expectToLand(stage, [body], 60);
      expect(Math.hypot(body.transformNode.position.x - x, body.transformNode.position.z - z)).toBeLessThan(
        5,
      );
    }
  });

  it.each([
    ["flat ground", FLAT],
    ["alpine ground", presets.alpine({ seed: 3 })],
    ["knife-edged cliffs", CLIFFS],
  ])("when 0.1 m balls are shot into %s at 150 m/s", async (_, definition) => {
    const stage = await createStage(definition);
    const random = seededRandom(9);
    const hits = new Set();
    const balls = Array.from({ length: 150 }, (_, index) => {
      const ball = stage.addBall(
        stage.above(1500 + index * 7, 900 * random(), 2 + 10 * random()),
        index % 2 ? 0.1 : 0.05,
      );
      ball.setLinearVelocity(
        new Vector3(2 * random() - 1, -0.1 - random(), 2 * random() - 1).normalize().scale(150),
      );
      ball.setCollisionCallbackEnabled(true);
      ball.getCollisionObservable().add(() => hits.add(ball));
      return ball;
    });

    const last = balls.map((ball) => ball.transformNode.position.clone());
    stage.step(90, () => {
      let [leastAtEnd, leastOnWay] = [Infinity, Infinity];
      balls.forEach(({ transformNode: { position } }, index) => {
        leastAtEnd = Math.min(leastAtEnd, stage.clearance(position));
        for (let share = 0.1; share < 1; share += 0.1)
          leastOnWay = Math.min(leastOnWay, stage.clearance(Vector3.Lerp(last[index], position, share)));
        last[index].copyFrom(position);
      });
      expect(leastAtEnd).toBeGreaterThanOrEqual(0);
      // Nor may one pass through a ridge and come out in the air beyond.
      expect(leastOnWay).toBeGreaterThan(-0.6);
    });
    expect(hits.size).toBeGreaterThan(definition === FLAT ? 149 : 120);
  });

  it("when it is one of a mesh's thin instances", async () => {
    const stage = await createStage(FLAT, { stream: STARVED });
    stage.engine.getCaps().instancedArrays = true;
    const mesh = CreateBox("crates", { size: 1 }, stage.scene);
    for (const [x, y] of [
      [0, 1],
      [900, 1],
      [-2000, -40],
    ])
      mesh.thinInstanceAdd(Matrix.Translation(x, y, 5));
    new PhysicsAggregate(mesh, PhysicsShapeType.BOX, { mass: 1 }, stage.scene);
    stage.step(200);
    const matrices = mesh._thinInstanceDataStorage.matrixData;
    expect([13, 29, 45].map((at) => matrices[at])).toEqual(Array(3).fill(expect.closeTo(0.5, 1)));
  });

  it("when physics is enabled after the stream, or disabled and enabled again", async () => {
    const stage = await createStage(ROUGH, { physics: false, camera: true });
    await stage.stream.whenReady();
    for (let round = 0; round < 2; round++) {
      stage.step(2);
      expect(stage.stream.stats.colliders).toBe(0);
      stage.enablePhysics();
      const body = stage.addBody(stage.above(200, 3, 0.9), box(stage.scene));
      expectToLand(stage, [body]);
      body.dispose();
      stage.scene.disablePhysicsEngine();
    }
  });

  it("when a server enables physics after the stream, and only ever steps it", async () => {
    const stage = await createStage(ROUGH, { physics: false });
    stage.enablePhysics();
    expectToLand(stage, [stage.addBody(stage.above(200, 3, 0.9), box(stage.scene))]);
  });

  it("when it is a clone whose template has been disposed, shape and all", async () => {
    const stage = await createStage(FLAT);
    const template = CreateBox("template", {}, stage.scene);
    template.position.y = -5;
    new PhysicsAggregate(template, PhysicsShapeType.BOX, { mass: 1 }, stage.scene);
    const clone = template.clone();
    template.dispose();
    expectToLand(stage, [clone.physicsBody]);
  });

  it("with sub-steps, or steps as long as Babylon allows", async () => {
    const stage = await createStage(ROUGH, { camera: true, stream: STARVED });
    stage.scene.getPhysicsEngine().setSubTimeStep(4);
    stage.scene.getPhysicsEngine().setTimeStep(0.004);
    expectToLand(stage, [stage.addBody(stage.above(500, 0, 2), box(stage.scene))]);
    stage.scene.getPhysicsEngine().setSubTimeStep(0);
    stage.scene.getPhysicsEngine().setTimeStep(0.1);
    const fast = stage.addBall(stage.above(-500, 0, 100));
    stage.step(80, () => expect(stage.clearance(fast.transformNode.position)).toBeGreaterThan(0));
  });

  it("when the game has set its shape to null, which Havok ignores", async () => {
    const stage = await createStage(ROUGH);
    const body = stage.addBody(stage.above(0, 0, 1), box(stage.scene));
    body.shape = null;
    expectToLand(stage, [body]);
  });
});

describe("the guards", () => {
  it("lift a buried body straight up, and out of a cliff sideways", async () => {
    const gentle = await createStage(...[tiltedPlane(0.2, 0)]);
    const deep = gentle.addBall(gentle.above(100, 5, -60));
    gentle.step();
    expect(deep.transformNode.position.asArray()).toEqual([100, expect.closeTo(20.5, 1), 5]);

    const cliff = await createStage(tiltedPlane(3.9, 0));
    const walled = cliff.addBall(cliff.above(10, 5, -8));
    cliff.step();
    expect(cliff.clearance(walled.transformNode.position)).toBeGreaterThan(0);
    expect(Vector3.Distance(walled.transformNode.position, cliff.above(10, 5, -8))).toBeLessThan(2.6);
  });

  it("leave alone a body that rests with its origin under the ground", async () => {
    const stage = await createStage(FLAT);
    const raised = stage.addBody(new Vector3(0, -2.4, 0), box(stage.scene, new Vector3(0, 3, 0)));
    const hollow = new PhysicsShapeContainer(stage.scene);
    for (const x of [-2, 2]) hollow.addChild(box(stage.scene, new Vector3(x, 0.5, 0)));
    const arch = stage.addBody(new Vector3(20, 0.1, 0), hollow);
    stage.step(120);
    expect([raised, arch].map((body) => body.transformNode.position.y)).toEqual([
      expect.closeTo(-2.5, 1),
      expect.closeTo(0, 1),
    ]);
  });

  it("leave alone a wedge that rests with the middle of its bounds under the ground", async () => {
    const stage = await createStage(FLAT);
    const wedge = new Mesh("wedge", stage.scene);
    wedge.setVerticesData("position", [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
    wedge.setIndices([0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2]);
    wedge.position.y = 0.6;
    wedge.rotationQuaternion = Quaternion.FromUnitVectorsToRef(
      Vector3.One().normalize(),
      Vector3.Down(),
      new Quaternion(),
    );
    new PhysicsAggregate(wedge, PhysicsShapeType.CONVEX_HULL, { mass: 1 }, stage.scene);
    stage.step(120, () => expect(wedge.position.y).toBeCloseTo(1 / Math.sqrt(3), 1));
  });

  it("survive a collision callback that removes a thin instance", async () => {
    const stage = await createStage(FLAT);
    stage.engine.getCaps().instancedArrays = true;
    const mesh = CreateBox("crates", { size: 1 }, stage.scene);
    for (const [x, y] of [
      [0, 0.6],
      [9, -40],
    ])
      mesh.thinInstanceAdd(Matrix.Translation(x, y, 5));
    const { body } = new PhysicsAggregate(mesh, PhysicsShapeType.BOX, { mass: 1 }, stage.scene);
    body.setCollisionCallbackEnabled(true);
    stage.scene
      .getPhysicsEngine()
      .getPhysicsPlugin()
      .onCollisionObservable.add(() => {
        mesh.thinInstanceCount = 1;
        body.updateBodyInstances();
      });
    body.setLinearVelocity(new Vector3(90, 0, 0), 1);
    stage.step(60);
    expect(body.numInstances).toBe(1);
  });

  it("let through what the game filters out or makes a trigger", async () => {
    const stage = await createStage(FLAT, { stream: { physics: { filterMembershipMask: 4 } } });
    const [ghost, trigger, solid] = [0, 5, 10].map((x) => stage.addBall(new Vector3(x, 1, 0)));
    ghost.shape.filterCollideMask = ~4;
    trigger.shape.isTrigger = true;
    stage.step(90);
    expect([ghost, trigger, solid].map((body) => body.transformNode.position.y > 0)).toEqual([
      false,
      false,
      true,
    ]);
  });

  it("go by the filters of a container's parts, as Havok does, and not by its own", async () => {
    const stage = await createStage(FLAT);
    const [ghost, buried] = [1, -5].map((y) => {
      const [shape, part] = [new PhysicsShapeContainer(stage.scene), box(stage.scene)];
      shape.addChild(part);
      (y > 0 ? part : shape).filterCollideMask = 0;
      return stage.addBody(new Vector3(5 * y, y, 0), shape);
    });
    stage.step(90);
    expect(ghost.transformNode.position.y).toBeLessThan(-5);
    expect(buried.transformNode.position.y).toBeCloseTo(0.5, 1);
  });

  it("do not pull back a body that the game moves through a hill", async () => {
    const stage = await createStage(CLIFFS);
    const ball = stage.addBall(stage.above(0, 0, 1));
    stage.step(3);
    // Without a prestep, moving the node does not move the body.
    ball.transformNode.position.copyFrom(stage.above(-400, 0, 1));
    stage.step();
    expect(Math.abs(ball.transformNode.position.x)).toBeLessThan(1);

    ball.transformNode.position.copyFrom(stage.above(400, 0, 1));
    ball.disablePreStep = false;
    stage.step();
    expect(ball.transformNode.position.x).toBeCloseTo(400, 0);
  });

  it("keep a sleeper's ground, and never wake it, while a source comes and goes", async () => {
    const stage = await createStage(FLAT, { camera: true });
    const crate = stage.addBody(new Vector3(31.9, 0.6, 0), box(stage.scene));
    const isAsleep = () =>
      stage.havok.HP_Body_GetActivationState(crate._pluginData.hpBodyId)[1] ===
      stage.havok.ActivationState.INACTIVE;
    stage.step(300);
    stage.step(300, (frame) => {
      stage.camera.position.x = 400 * Math.sin(frame / 40);
      expect(isAsleep()).toBe(true);
    });
    expect(stage.havokHeightAt(33, 1)).toBeCloseTo(0, 4);
  });

  it("survive a collision callback that disposes the body", async () => {
    const stage = await createStage(FLAT);
    const shell = stage.addBall(new Vector3(0, 1, 0));
    shell.setCollisionCallbackEnabled(true);
    shell.getCollisionObservable().add(() => shell.transformNode.dispose());
    stage.step(60);
    expect([shell.isDisposed, stage.stream.stats.colliders]).toEqual([true, 0]);
  });
});

describe("crossing 20 borders", () => {
  const LENGTH = 21 * 32;

  it.each([
    [0, 1],
    [0.6, 0.8],
  ])(
    "bumps a rolling ball no more than any other triangle's edge (heading %f, %f)",
    async (alongX, alongZ) => {
      const stage = await createStage(tiltedPlane(0.125, 0));
      const normal = new Vector3(-0.125, 1, 0).normalize();
      const ball = stage.addBall(stage.above(-300, -300, 0.5 / normal.y));
      const { position } = ball.transformNode;
      const isAtBorder = (at) => Math.abs(at - 32 * Math.round(at / 32)) < 2;
      const [inside, atBorders] = [[], []];
      stage.step(LENGTH / (12 * alongZ * STEP), () => {
        const gap = stage.clearance(position) * normal.y - 0.5;
        (isAtBorder(position.x) || isAtBorder(position.z) ? atBorders : inside).push(Math.abs(gap));
        const away = normal.scale(ball.getLinearVelocity().dot(normal));
        ball.setLinearVelocity(new Vector3(12 * alongX, 1.5 * alongX, 12 * alongZ).add(away));
      });
      // Havok makes a ball hop a little on the edges inside any heightfield or mesh, even a flat one.
      expect(Math.max(...atBorders)).toBeLessThanOrEqual(Math.max(...inside) * 1.1);
      expect(Math.max(...atBorders)).toBeLessThan(0.025);
      expect(position.z + 300).toBeGreaterThan(20 * 32);
    },
  );

  it.each([true, false])("does not bump or slow a character (added as a source: %s)", async (isSource) => {
    const stage = await createStage(tiltedPlane(0.125, -0.0625), { stream: STARVED });
    const character = stage.addCharacter(stage.above(-300, -100, 1));
    if (isSource) stage.stream.addSource(character, { viewRadius: 0 });
    stage.step(60, () => stage.walk(character));

    const resting = stage.clearance(character.getPosition());
    const steps = LENGTH / (8 * STEP);
    const start = character.getPosition().x;
    stage.step(steps, () => {
      expect(stage.walk(character, 8, 3)).toBe(true);
      expect(Math.abs(stage.clearance(character.getPosition()) - resting)).toBeLessThan(0.01);
    });
    expect(character.getPosition().x - start).toBeCloseTo(LENGTH, 0);
  });
});

describe("a character", () => {
  it("stands after a teleport, after a long fall, and after being put underground", async () => {
    const stage = await createStage(presets.temperate({ seed: 7 }), { camera: true, stream: STARVED });
    const character = stage.addCharacter(stage.above(0, 0, 1));
    stage.stream.addSource(character);
    for (const [x, z, height, steps] of [
      [0, 0, 1, 30],
      [6000, -4000, 1, 30],
      [10, 10, 900, 900],
      [-20, 3, -50, 30],
    ]) {
      character.setPosition(stage.above(x, z, height));
      stage.step(steps, () => {
        stage.walk(character);
        expect(stage.clearance(character.getPosition())).toBeGreaterThan(0.5);
      });
      expect(stage.clearance(character.getPosition())).toBeLessThan(1.3);
    }
  });
});

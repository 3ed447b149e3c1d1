import { Camera, Matrix, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { DigSession, ImpactSession } from "../../plugin/index.ts";
import { at, LAYERED } from "../support/edits.js";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { FLAT, ROUGH } from "../support/worlds.js";

/** A camera 20 m up that looks straight down, unless it is told otherwise. */
async function digging(options, definition = FLAT, settings = {}) {
  const stage = await createStage(definition, {
    camera: true,
    physics: false,
    stream: { viewDistance: 0 },
    ...settings,
  });
  const { camera, world, stream } = stage;
  camera.position.set(0, 20, 0);
  camera.rotation.set(((settings.rightHanded ? -1 : 1) * Math.PI) / 2, 0, 0);
  const changes = [];
  world.on("change", (change) => changes.push(change));
  return { ...stage, changes, session: new DigSession(stream, options) };
}

describe("a DigSession", () => {
  it.each([
    [false, Camera.PERSPECTIVE_CAMERA],
    [true, Camera.PERSPECTIVE_CAMERA],
    [false, Camera.ORTHOGRAPHIC_CAMERA],
  ])("aims where Babylon's own picking ray does (right-handed: %s, mode %i)", async (rightHanded, mode) => {
    const { session, scene, camera, world, step } = await digging({}, ROUGH, { rightHanded });
    Object.assign(camera, { mode, orthoLeft: -9, orthoRight: 12, orthoTop: 7, orthoBottom: -5 });
    Object.assign(camera.viewport, { x: 0.1, y: 0.2, width: 0.8, height: 0.7 });
    camera.position.y = 40;
    camera.rotation.set(rightHanded ? -1 : 1, 0.7, 0);
    session.pointAt(0.25, 0.7);
    step(2);
    const { origin, direction } = scene.createPickingRay(160, 252, Matrix.Identity(), camera);
    const { point } = world.raycast(origin, direction);
    for (const axis of "xyz") expect(session.target.point[axis]).toBeCloseTo(point[axis], 2);
  });

  it.each(["dig", "raise"])("lays the ring of %s on the ground, and hides it out of reach", async (tool) => {
    const { session, world, camera, step } = await digging({ tool, aim: "crosshair", radius: 3 }, ROUGH);
    step();
    const { ring, target } = session;
    const positions = ring.getVerticesData("position");
    for (let at = 0; at < positions.length; at += 3) {
      const offset = Vector3.FromArray(positions, at);
      const { x, y, z } = offset.add(ring.position);
      expect(y - world.heightAt(x, z)).toSatisfy((gap) => gap > 0 && gap < 0.25);
      expect(tool === "dig" ? offset.length() : Math.hypot(offset.x, offset.z)).toSatisfy(
        (reach) => reach > 2.75 && reach < 3.1,
      );
    }
    expect([ring.isEnabled(), ring.position.y]).toEqual([true, target.point.y]);
    camera.position.y = 200;
    step();
    expect([ring.isEnabled(), session.target]).toEqual([false, null]);
  });

  it.each([1 / 20, 1 / 144])(
    "bites at its rate with frames of %f s, and all of it is one undo step",
    async (seconds) => {
      const { session, world, changes } = await digging({ aim: "crosshair", radius: 1, rate: 5, tag: "me" });
      const results = [];
      session.onEditObservable.add((result) => results.push(result));
      session.press();
      for (let time = 0; time < 1.1; time += seconds) session.update(seconds);
      session.release();
      expect([changes.length, results.length, changes[0].tag]).toEqual([6, 6, "me"]);
      expect(world.heightAt(0, 0)).toBeCloseTo(-6, 1);
      expect([session.undo(), world.heightAt(0, 0), session.undo()]).toEqual([true, 0, false]);
    },
  );

  it.each(["dig", "fill", "paint", "raise", "lower"])(
    "drags %s as one edit, the same in 2 frames as in 90",
    async (tool) => {
      const checksums = [];
      for (const frames of [2, 90]) {
        const { session, world, changes, step } = await digging({ tool, rate: 0, radius: 1 }, LAYERED);
        session.pointAt(0.2, 0.3);
        session.press();
        step(20);
        step(frames, (frame) =>
          session.pointAt(0.2 + (0.6 * (frame + 1)) / frames, 0.3 + (0.4 * (frame + 1)) / frames),
        );
        expect(changes).toHaveLength(0);
        session.release();
        expect(changes).toHaveLength(1);
        checksums.push(world.checksum());
      }
      expect(checksums[0]).toBe(checksums[1]);
    },
  );

  it("flattens to the height at which it was pressed", async () => {
    const { session, world, camera, step } = await digging({ tool: "flatten", aim: "crosshair" }, ROUGH);
    const height = world.heightAt(0, 0);
    session.press();
    step(20, () => (camera.position.x += 0.5));
    session.release();
    expect(world.heightAt(9, 0)).toBeCloseTo(height, 2);
  });

  it.each(["dig", "raise"])("takes back a cancelled %s", async (tool) => {
    const { session, world, step } = await digging({ tool, aim: "crosshair" });
    const before = world.checksum();
    session.press();
    step(40);
    expect(world.heightAt(0, 0)).not.toBe(0);
    session.cancel();
    step(40);
    expect([world.heightAt(0, 0), world.checksum(), world.canUndo, session.isPressed]).toEqual([
      0,
      before,
      false,
      false,
    ]);
  });

  it.each(["pointer", "crosshair"])(
    "with a %s draws no streak when the camera jumps or whips round",
    async (aim) => {
      for (const jump of [(camera) => (camera.position.z = 14), (camera) => (camera.rotation.x -= 0.6)]) {
        const { session, world, camera, step } = await digging({ tool: "raise", aim });
        session.pointAt(0.5, 0.5);
        session.press();
        step(2);
        jump(camera);
        step(2);
        session.release();
        expect([0, 7, 14].map((z) => world.heightAt(0, z))).toEqual([1, 0, 1]);
      }
    },
  );

  it("draws no streak over the ground hidden behind a wall", async () => {
    const { session, world, camera, step } = await digging({ tool: "raise", radius: 1, aim: "pointer" });
    world.edit({ op: "fill", center: at(0, 0, 10), radius: 1, shape: { type: "box", size: at(30, 6, 2) } });
    camera.position.set(0, 4, 0);
    camera.rotation.set(0.1, 0, 0);
    session.pointAt(0.5, 0.55);
    session.press();
    session.pointAt(0.5, 0.46);
    step();
    session.release();
    expect([world.heightAt(0, 25), world.heightAt(0, session.target.point.z)]).toEqual([0, 1]);
  });

  it("stops a held fill short of the camera, and ends a press at a load", async () => {
    const { session, world, camera, step } = await digging({ tool: "fill", aim: "crosshair", rate: 30 });
    const empty = await world.save();
    session.press();
    step(90);
    expect([world.heightAt(0, 0) > 17, world.isSolid(camera.position)]).toEqual([true, false]);
    await world.load(empty);
    step(10);
    expect([session.isPressed, world.heightAt(0, 0)]).toEqual([false, 0]);
  });

  it("keeps the settings that it was pressed with, and can be cancelled from a listener", async () => {
    const { session, world, camera, step } = await digging({ aim: "crosshair", reach: 30 });
    camera.position.y = 99;
    session.press();
    Object.assign(session, { radius: 0.01, reach: -1 });
    camera.position.y = 20;
    step(2);
    expect(world.heightAt(0, 0)).toBeCloseTo(-2, 1);
    world.on("change", ({ cause }) => cause === "edit" && session.cancel());
    step(30);
    expect([world.heightAt(0, 0), session.isPressed]).toEqual([0, false]);
  });

  it("refuses bad settings by name, and ends with its stream", async () => {
    const { session, stream, scene, world } = await digging({ tool: "raise", aim: "crosshair" });
    await expectRefusal(
      () => new DigSession(stream, { radius: 0.1 }),
      "invalid-edit",
      "brush.radius must be at least 0.5 m",
    );
    await expectRefusal(
      () => new DigSession(stream, { size: 2 }),
      "invalid-argument",
      "options.size is not a known key",
    );
    await expectRefusal(() => new DigSession(stream, { tool: "drill" }), "invalid-edit", 'got "drill"');
    await expectRefusal(
      () => new DigSession(stream, { camera: scene }),
      "invalid-argument",
      "camera must be a Camera",
    );
    await expectRefusal(() => session.update(), "invalid-argument", "seconds must be a number");
    await expectRefusal(() => new DigSession(scene), "invalid-argument", "stream must be a WorldStream");
    session.press();
    expect(session.isDisposed).toBe(false);
    stream.dispose();
    expect(session.isDisposed).toBe(true);
    expect([scene.meshes, scene.materials, world.revision]).toEqual([[], [], 1]);
    await expectRefusal(() => session.press(), "disposed", "session");
  });
});

describe("an ImpactSession", () => {
  async function shelling(options) {
    const stage = await createStage(LAYERED);
    const session = new ImpactSession(stage.stream, options);
    const impacts = [];
    session.onImpactObservable.add((impact) => impacts.push(impact));
    const drop = (x, speed, mass = 50, bodyOptions) => {
      const ball = stage.addBall(new Vector3(x, 0.5 + speed / 37, 0), 0.2);
      ball.setMassProperties({ mass });
      ball.setLinearVelocity(new Vector3(0, -speed, 0));
      if (bodyOptions !== null) session.add(ball, bodyOptions);
      return ball;
    };
    return { ...stage, session, impacts, drop };
  }

  it.each([20, 60, 150])(
    "makes one scorched crater for a blow at %i m/s, by its energy and the ground's hardness",
    async (speed) => {
      const { world, drop, step, impacts } = await shelling({ maxRadius: 9 });
      world.edit({ op: "paint", center: at(30, 0, 0), radius: 5, material: "rock" });
      const balls = [drop(0, speed), drop(30, speed)];
      step(8);
      expect(impacts.map(({ body, material }) => [balls.indexOf(body), material]).sort()).toEqual([
        [0, "grass"],
        [1, "rock"],
      ]);
      for (const { energy, radius, point, material, result } of impacts) {
        expect(energy / (25 * speed * speed)).toSatisfy((ratio) => ratio > 0.9 && ratio < 1.1);
        expect(radius).toBeCloseTo(Math.cbrt(energy / (material === "rock" ? 20_000 : 5000)), 6);
        expect([point.y, result.changed]).toEqual([expect.closeTo(0, 6), true]);
        expect(world.heightAt(point.x, 0)).toBeCloseTo(-radius / 2, 1);
        expect(world.materialAt(at(point.x, 9, 0))).toBe("scorch");
      }
    },
  );

  it("digs nothing for resting, rolling, slow or unchosen bodies, however heavy", async () => {
    const { world, drop, step, impacts } = await shelling();
    drop(0, 0, 1e6);
    drop(10, 3, 1e5);
    drop(20, 40, 50, null);
    drop(30, 0, 1e4).setLinearVelocity(new Vector3(15, 0, 0));
    step(300);
    expect([impacts, world.revision]).toEqual([[], 0]);
  });

  it.each([[11_000], [10, { energy: 150_000 }]])(
    "lets a ball of %i kg come to rest in its own crater",
    async (...ball) => {
      const { drop, step, impacts } = await shelling();
      drop(0, 14, ...ball);
      step(600);
      expect(impacts.length).toSatisfy((count) => count >= 1 && count <= 2);
    },
  );

  it("keeps to its thresholds, its largest radius and its rate, and still reports what it does not dig", async () => {
    const { drop, step, impacts } = await shelling({
      minEnergy: 50,
      maxRadius: 1,
      maxPerSecond: 2,
      scorch: null,
    });
    drop(-10, 8, 1);
    drop(-20, 11, 1);
    for (const x of [0, 10, 20, 30]) drop(x, 30, 1, { energy: 1e6 });
    step(10);
    expect(impacts.map(({ radius }) => radius).sort()).toEqual([0, 0, 0, 1, 1]);
    step(60);
    drop(40, 30);
    step(10);
    expect(impacts.at(-1).radius).toBe(1);
  });

  it("lets a listener dispose the body, and stops when it is disposed", async () => {
    const { session, world, drop, step, impacts, stream } = await shelling();
    session.onImpactObservable.add(({ body }) => body.dispose());
    drop(0, 30);
    step(30);
    drop(10, 30);
    expect(session.isDisposed).toBe(false);
    session.dispose();
    expect(session.isDisposed).toBe(true);
    step(30);
    expect([impacts.length, world.revision]).toEqual([1, 1]);
    await expectRefusal(
      () => new ImpactSession(stream, { scorch: "ash" }),
      "invalid-argument",
      "options.scorch must be one of",
    );
    await expectRefusal(
      () => new ImpactSession(stream).add({}),
      "invalid-argument",
      "body must be a PhysicsBody",
    );
  });
});

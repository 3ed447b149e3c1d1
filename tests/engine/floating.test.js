import {
  CreateBox,
  PhysicsAggregate,
  PhysicsShapeBox,
  PhysicsShapeType,
  Quaternion,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { WorldStream } from "../../plugin/index.ts";
import { box, settle, tunnel } from "../support/flooding.js";
import { createStage } from "../support/stage.js";
import { at, COAST } from "../support/worlds.js";

async function createSea(stream) {
  const stage = await createStage(COAST, { stream });
  await stage.stream.whenReady();
  stage.addCrate = (x, y, z, density, size = at(2, 1, 2)) => {
    const shape = new PhysicsShapeBox(
      Vector3.Zero(),
      Quaternion.Identity(),
      new Vector3(size.x, size.y, size.z),
      stage.scene,
    );
    shape.density = density;
    return stage.addBody(new Vector3(x, y, z), shape).transformNode;
  };
  stage.run = (seconds) => Array.from({ length: 60 * seconds }, () => stage.stream.tick());
  return stage;
}

describe("a body in water", () => {
  it("floats as deep as its density says, or sinks and comes to rest", async () => {
    const stage = await createSea();
    const crates = [250, 500, 800].map((density, at) => stage.addCrate(-50, 102, 6 * at, density));
    const stone = stage.addCrate(-50, 102, -6, 2600);
    stage.run(15);
    // Archimedes: the share under water is that of the densities.
    crates.forEach(({ position }, at) => expect(100.5 - position.y).toBeCloseTo([0.25, 0.5, 0.8][at], 1));
    expect(stage.clearance(stone.position)).toBeCloseTo(0.5, 1);
    const resting = stone.position.clone();
    stage.run(1);
    expect(stone.position.equals(resting)).toBe(true);
  });

  it("goes by the mass that the game has set, and is not shot out when that is tiny", async () => {
    const stage = await createSea();
    const [heavy, light] = [2000, 1].map((mass, at) => {
      const mesh = CreateBox("crate", { width: 2, height: 1, depth: 2 }, stage.scene);
      mesh.position.set(-50, 97, 6 * at);
      return new PhysicsAggregate(mesh, PhysicsShapeType.BOX, { mass }, stage.scene).transformNode;
    });
    let highest = 0;
    for (let step = 0; step < 720; step++) {
      stage.stream.tick();
      highest = Math.max(highest, light.position.y);
    }
    expect(heavy.position.y).toBeCloseTo(100, 1);
    expect(light.position.y).toBeCloseTo(100.375, 1);
    expect(highest).toBeLessThan(101.5);
  });

  it("turns a plank that stands on end onto its flat side", async () => {
    const stage = await createSea();
    const plank = stage.addCrate(-50, 100, 0, 500, at(0.3, 3, 1.5));
    plank.physicsBody.setAngularVelocity(new Vector3(0, 0, 0.3));
    stage.run(15);
    expect(Math.abs(plank.getDirection(Vector3.Right()).y)).toBeGreaterThan(0.98);
  });

  it("is lifted from its sleep when its pit floods, but not in a dry tunnel under the sea", async () => {
    const stage = await createSea();
    stage.world.edit([box("dig", [4, 97, -3], [10, 105, 3]), box("dig", [-55, 80, -3], [-45, 85, 3])]);
    const [inPit, inTunnel] = [stage.addCrate(7, 97.6, 0, 500), stage.addCrate(-50, 80.6, 0, 500)];
    stage.run(4);
    expect(inPit.position.y).toBeCloseTo(97.5, 1);
    stage.world.edit({ op: "water", center: at(7, 99, 0), volume: 72 });
    stage.run(12);
    expect(inPit.position.y).toBeCloseTo(stage.world.waterLevelAt(7, 0), 1);
    expect(inPit.position.y).toBeGreaterThan(98.5);
    expect(inTunnel.position.y).toBeCloseTo(80.5, 1);
  });

  it("drifts at the water's speed", async () => {
    const stage = await createSea();
    const { world } = stage;
    world.edit([
      tunnel(at(40, 101.5, 0), at(-10, 99.5, 0), 2),
      { op: "spring", center: at(39, 101, 0), rate: 4 },
    ]);
    settle(world);
    const crate = stage.addCrate(33, 101, 0, 300, at(0.4, 0.4, 0.4));
    stage.run(4);
    const { x, y, z } = crate.position;
    const flow = world.flowAt(at(x, y - 0.15, z));
    expect(flow.x).toBeLessThan(-0.5);
    expect(crate.physicsBody.getLinearVelocity().x / flow.x).toBeCloseTo(1, 0);
  });

  it("is lifted once under two streams, and not at all without buoyancy", async () => {
    const [shared, plain] = [await createSea(), await createSea({ buoyancy: false })];
    await new WorldStream(shared.scene, shared.world, { workers: 0 }).whenReady();
    const [afloat, sunk] = [shared, plain].map((stage) => stage.addCrate(-50, 101, 0, 500));
    for (const stage of [shared, plain]) stage.run(10);
    expect(afloat.position.y).toBeCloseTo(100, 1);
    expect(plain.clearance(sunk.position)).toBeLessThan(1);
  });
});

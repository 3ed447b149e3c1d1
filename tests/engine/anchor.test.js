import {
  MeshBuilder,
  PhysicsAggregate,
  PhysicsMotionType,
  PhysicsShapeType,
  TransformNode,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it, vi } from "vitest";
import { Anchor } from "../../plugin/index.ts";
import { Ground } from "../../src/ground/ground.ts";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { at, FLAT, ROUGH, tiltedPlane } from "../support/worlds.js";

const HALL = { op: "dig", center: at(0, -10, 0), radius: 1, shape: { type: "box", size: at(8, 4, 8) } };
const lower = (amount, x = 0, z = 0) => ({ op: "lower", center: at(x, 0, z), radius: 3, amount });

function nodeAt({ scene }, x, y, z) {
  const node = new TransformNode("node", scene);
  node.position.set(x, y, z);
  return node;
}

function eventsOf(anchor) {
  const events = [];
  anchor.onSupportLostObservable.add(() => events.push("lost"));
  anchor.onSupportRegainedObservable.add(() => events.push("regained"));
  anchor.onMovedObservable.add(() => events.push("moved"));
  return events;
}

describe("an anchor", () => {
  it("keeps its node on the ground through edits, undo, redo and load", async () => {
    const stage = await createStage(ROUGH, { physics: false });
    const { world } = stage;
    // Their cells have corners in one, two and four stacks.
    const nodes = [nodeAt(stage, 1.3, 0, 0.7), nodeAt(stage, -0.2, 500, 1), nodeAt(stage, -0.1, -500, -0.1)];
    for (const node of nodes) new Anchor(stage.stream, node, { offset: 0.25 });
    const expectSeated = () => {
      for (const { position } of nodes) expect(stage.clearance(position)).toBeCloseTo(0.25, 9);
    };
    expectSeated();
    const first = nodes.map(({ position }) => position.y);
    const untouched = await world.save();

    world.edit({ op: "raise", center: at(0, 0, 0), radius: 3, amount: 5 });
    expectSeated();
    world.edit({ op: "dig", center: stage.above(0, 0, 0), radius: 2 });
    expectSeated();
    const edited = await world.save();
    for (const step of ["undo", "undo", "redo"]) {
      world[step]();
      expectSeated();
    }
    await world.load(edited);
    expectSeated();
    await world.load(untouched);
    expect(nodes.map(({ position }) => position.y)).toEqual(first);
  });

  it("reports once that its support is gone, however small the steps, and once that it is back", async () => {
    const stage = await createStage(FLAT, { physics: false });
    const anchor = new Anchor(stage.stream, nodeAt(stage, 0, 0, 0), { maxDrop: 1 });
    const events = eventsOf(anchor);
    for (let step = 0; step < 4; step++) stage.world.edit(lower(0.5));
    expect(events.splice(0)).toEqual(["moved", "moved", "lost"]);
    expect([anchor.isSupported, anchor.node.position.y]).toEqual([false, -1]);
    for (let step = 0; step < 3; step++) stage.world.undo();
    expect(events).toEqual(["regained", "moved"]);
    expect([anchor.isSupported, anchor.node.position.y]).toEqual([true, -0.5]);
  });

  it("stays on a cave's floor, and is not lifted to the surface when the cave is filled", async () => {
    const stage = await createStage(FLAT, { physics: false });
    const { world, stream } = stage;
    world.edit(HALL);
    const floor = world.heightAt(1, 1, -10);
    const [inside, sunk, above] = [-9, floor - 0.1, 3].map((y) => new Anchor(stream, nodeAt(stage, 1, y, 1)));
    const free = new Anchor(stream, nodeAt(stage, 1, 50, 1), { belowY: -10, maxRise: Infinity });
    const heights = () => [inside, sunk, above, free].map(({ node }) => node.position.y);
    expect(heights()).toEqual([floor, floor, 0, floor]);
    world.edit({ op: "fill", center: at(1, -10, 1), radius: 4 });
    expect([inside.isSupported, above.isSupported, free.isSupported]).toEqual([false, true, true]);
    expect(heights()).toEqual([floor, floor, 0, 0]);
    world.undo();
    expect(heights()).toEqual([floor, floor, 0, floor]);
  });

  it("leans with the ground and keeps its heading, under a turned, scaled and mirrored parent", async () => {
    const stage = await createStage(tiltedPlane(0.5, -0.25), { physics: false });
    const parent = nodeAt(stage, 5, 2, -3);
    parent.rotation.y = 1;
    parent.scaling.set(2, 2, -2);
    const node = nodeAt(stage, 1, 4, 2);
    node.parent = parent;
    node.rotation.y = 0.7;
    const { x, z } = node.computeWorldMatrix(true).getTranslation();
    const anchor = new Anchor(stage.stream, node, { align: true, offset: 1, maxDrop: 50 });
    anchor.reseat();
    const normal = new Vector3(-0.5, 1, 0.25).normalize();
    expect(Vector3.Distance(node.getDirection(Vector3.Up()).normalize(), normal)).toBeLessThan(0.005);
    expect(Vector3.Distance(node.absolutePosition, stage.above(x, z, 0).add(normal))).toBeLessThan(0.005);

    stage.world.edit({ op: "flatten", center: at(x, 0, z), radius: 3, height: 2 });
    expect(Vector3.Distance(node.absolutePosition, new Vector3(x, 3, z))).toBeLessThan(1e-4);
    expect(Vector3.Distance(node.rotation, new Vector3(0, 0.7, 0))).toBeLessThan(1e-4);
  });

  it.each(["STATIC", "ANIMATED", "DYNAMIC"])("takes a %s body along, and its children's", async (motion) => {
    const stage = await createStage(FLAT);
    const [crate, sign] = [0, 3].map((x) => {
      const box = MeshBuilder.CreateBox("box", {}, stage.scene);
      box.position.set(x, 0, 0);
      return box;
    });
    sign.parent = crate;
    const { body } = new PhysicsAggregate(crate, PhysicsShapeType.BOX, { mass: 1 });
    body.setMotionType(PhysicsMotionType[motion]);
    new PhysicsAggregate(sign, PhysicsShapeType.BOX, { mass: 0 });
    new Anchor(stage.stream, crate, { offset: 0.5 });
    stage.step(3);
    stage.world.edit({ op: "raise", center: at(0, 0, 0), radius: 6, amount: 3 });
    stage.step(20);
    expect(crate.position.y).toBeCloseTo(3.5, 1);
    for (const x of [0, 3]) expect(stage.havokHeightAt(x, 0)).toBeCloseTo(4, 1);
  });

  it("moves a mesh whose matrix is frozen, and follows a stroke while it is open", async () => {
    const stage = await createStage(FLAT, { physics: false, camera: true, stream: { viewDistance: 30 } });
    const node = nodeAt(stage, 0, 0, 0).freezeWorldMatrix();
    new Anchor(stage.stream, node);
    const brush = { op: "raise", radius: 2, amount: 1 };
    const stroke = stage.world.beginStroke(brush);
    stroke.lineTo(at(0, 0, 0));
    stage.step();
    expect([node.getWorldMatrix().m[13], node.isWorldMatrixFrozen]).toEqual([1, true]);
    stroke.cancel();
    stage.step();
    expect(node.getWorldMatrix().m[13]).toBe(0);

    const unseen = stage.world.beginStroke(brush);
    unseen.lineTo(at(20, 0, 0));
    const late = new Anchor(stage.stream, nodeAt(stage, 20, 5, 0));
    unseen.cancel();
    stage.step();
    expect(late.node.position.y).toBe(0);
  });

  it("asks the ground only for the anchors near an edit, of a thousand", async () => {
    const stage = await createStage(FLAT, { physics: false });
    const anchors = Array.from(
      { length: 1000 },
      (_, index) =>
        new Anchor(stage.stream, nodeAt(stage, 10 * (index % 40), 0, 10 * Math.floor(index / 40))),
    );
    const queries = vi.spyOn(Ground.prototype, "heightAt");
    stage.world.edit(lower(1, 100, 100));
    expect(queries.mock.calls.length).toBeLessThan(20);
    queries.mockRestore();
    expect(anchors.filter(({ seat }) => seat.y !== 0).map(({ seat }) => seat)).toEqual([at(100, -1, 100)]);
  });

  it("tells every anchor although one listener throws, and ends with its node or its stream", async () => {
    const stage = await createStage(FLAT, { physics: false });
    const [first, second, third] = [0, 1, 2].map((x) => new Anchor(stage.stream, nodeAt(stage, x, 0, 0)));
    first.onSupportLostObservable.add(() => {
      throw new Error("The game's own.");
    });
    const events = eventsOf(second);
    third.node.dispose();
    expect(() => stage.world.edit(lower(5))).toThrow("The game's own.");
    expect([events, third.isDisposed, third.isSupported]).toEqual([["lost"], true, true]);

    second.reseat();
    expect([second.isSupported, second.node.position.y]).toEqual([true, -5]);
    stage.stream.dispose();
    stage.world.undo();
    expect([second.isDisposed, second.node.position.y]).toEqual([true, -5]);
    await expectRefusal(() => second.reseat(), "disposed", "anchor");
  });

  it("refuses what it cannot seat", async () => {
    const stage = await createStage(FLAT, { physics: false });
    const refuses = (node, options, message) =>
      expectRefusal(() => new Anchor(stage.stream, node, options), "invalid-argument", message);
    await refuses(at(0, 0, 0), {}, "node must be a TransformNode");
    await refuses(nodeAt(stage, NaN, 0, 0), {}, "node.position.x must be a finite number, got NaN");
    await refuses(nodeAt(stage, 0, 0, 0), { maxDrop: -1 }, "options.maxDrop must be a number of 0 or more");
    await refuses(nodeAt(stage, 0, 0, 0), { align: "yes" }, "options.align must be a number from 0 to 1");
  });
});

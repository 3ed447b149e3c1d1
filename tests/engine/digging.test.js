import { PhysicsShapeBox, Quaternion, Ray, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { toVector3, WorldStream } from "../../plugin/index.ts";
import { at, CAVERNOUS, editAtRandom, LAYERED } from "../support/edits.js";
import { createStage } from "../support/stage.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

async function ready(definition, settings) {
  const stage = await createStage(definition, settings);
  stage.stream.addSource(at(0, 0, 0), { viewRadius: 0 });
  await stage.stream.whenReady();
  stage.addCrate = (position) =>
    stage.addBody(
      position,
      new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), Vector3.One(), stage.scene),
    );
  /** As a game's frames would. */
  stage.play = (count, afterEach) =>
    stage.step(count, (frame) => (stage.stream.update(), afterEach?.(frame)));
  return stage;
}

const positionOf = (body) => body.transformNode.position;
const tunnel = {
  op: "dig",
  center: at(-25, -20, 0),
  radius: 2,
  shape: { type: "capsule", to: at(25, -20, 0) },
};

describe("after hundreds of random edits, with real workers", () => {
  it.each([false, true])(
    "queries, picks and Havok's rays agree, on cave floors and roofs too (right-handed: %s)",
    async (rightHanded) => {
      const stage = await createStage(CAVERNOUS, { rightHanded, stream: { workers: 2 } });
      const { world, scene, stream } = stage;
      stream.addSource(at(0, 5, 0));
      for (let batch = 0; batch < 6; batch++) {
        editAtRandom(world, batch + (rightHanded ? 10 : 0), 50, 11);
        await stream.whenReady();
      }

      const random = seededRandom(3);
      const spread = (width) => (random() - 0.5) * width;
      let [roofs, floors] = [0, 0];
      for (let count = 0; count < 900; count++) {
        const origin = stage.above(spread(22), spread(22), 1 - 8 * random());
        const direction = new Vector3(spread(1), count % 2 ? 1 : -1, spread(1)).normalize();
        const hit = world.raycast(origin, direction, 8);
        if (!hit || hit.distance < 0.05) continue;
        const pick = scene.pickWithRay(new Ray(origin, direction, 9));
        expect(Math.abs(pick.distance - hit.distance)).toBeLessThan(0.001);

        // Havok rounds a mesh's vertices, so its ray is sent square at the surface from close by.
        const [point, normal] = [toVector3(hit.point), toVector3(hit.normal)];
        const from = point.add(normal.scale(0.04));
        if (
          Math.abs(world.raycast(from, normal.negate()).distance - 0.04) > 1e-6 ||
          world.raycast(point.add(normal.scale(1e-4)), normal, 0.1)
        )
          continue;
        const solid = scene.getPhysicsEngine().raycast(from, point.subtract(normal));
        expect(solid.hasHit && stream.isGround(solid.body)).toBe(true);
        expect(Vector3.Distance(solid.hitPointWorld, point)).toBeLessThan(0.02);
        if (normal.y < -0.3) roofs++;
        if (normal.y > 0.3 && world.heightAt(point.x, point.z) > point.y + 1) floors++;
      }
      expect(Math.min(roofs, floors)).toBeGreaterThan(25);
    },
  );
});

describe("a sleeping crate", () => {
  it("falls into a pit that is dug under it, while one that stands apart sleeps on", async () => {
    const { world, play, addCrate } = await ready(FLAT);
    world.edit({ op: "dig", center: at(26, 0, 26), radius: 1 });
    const [crate, apart] = [addCrate(new Vector3(26, 0.5, 21)), addCrate(new Vector3(5, 0.5, 5))];
    play(240);
    const rest = positionOf(apart).clone();
    world.edit({ op: "dig", center: at(26, 0, 21), radius: 2.5 });
    play(120);
    expect(positionOf(crate).y).toSatisfy((y) => y < -1.5 && y > -2.1);
    expect(positionOf(apart)).toEqual(rest);
  });

  it.each([
    [
      "a fill",
      { op: "fill", center: at(5, 0, 5), radius: 1, shape: { type: "box", size: at(12, 4, 12) } },
      2,
    ],
    ["a raise", { op: "raise", center: at(5, 0, 5), radius: 6, amount: 3 }, 3],
    [
      "a raise of less than half its height",
      { op: "raise", center: at(5, 0, 5), radius: 6, amount: 0.375 },
      0.375,
    ],
  ])("is lifted onto %s, and comes down with the undo", async (_, edit, height) => {
    const { world, play, addCrate } = await ready(FLAT);
    const crate = addCrate(new Vector3(5, 0.5, 5));
    play(240);
    world.edit(edit);
    play(120);
    expect(positionOf(crate).y).toBeCloseTo(height + 0.5, 1);
    world.undo();
    play(150);
    expect(positionOf(crate).y).toBeCloseTo(0.5, 1);
  });

  it("that is buried in a tunnel comes out in the tunnel, not on the surface", async () => {
    const { world, play, addCrate } = await ready(FLAT);
    world.edit(tunnel);
    const crate = addCrate(new Vector3(1, -21, 0));
    play(200);
    expect(positionOf(crate).y).toBeCloseTo(-21.4, 0);
    world.edit({ op: "fill", center: at(0, -20, 0), radius: 3 });
    play(120);
    expect(positionOf(crate).y).toBeLessThan(-20);
    expect(positionOf(crate).x).toSatisfy((x) => x > 2 && x < 8);
    expect(world.isSolid(positionOf(crate))).toBe(false);
  });
});

describe("a long body that is buried at one end", () => {
  it.each([
    [[4, 1, 2], { op: "raise", center: at(4.2, 0, 2), radius: 1.2, amount: 2 }],
    [[6, 0.2, 1], { op: "fill", center: at(4, 0, 2), radius: 1.5 }],
    [[2, 2, 2], { op: "raise", center: at(2, 0, 2), radius: 9, amount: 0.7 }],
  ])("is neither flung nor pinned: %j", async (size, edit) => {
    const { world, scene, play, addBody } = await ready(FLAT);
    const body = addBody(
      new Vector3(2, size[1] / 2, 2),
      new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(...size), scene),
    );
    play(200);
    world.edit(edit);
    play(240, () => expect(body.getLinearVelocity().length()).toBeLessThan(6.5));
    const end = new Vector3(size[0] / 2 - 0.1, 0, 0).applyRotationQuaternion(
      body.transformNode.rotationQuaternion,
    );
    expect(world.isSolid(end.add(positionOf(body)))).toBe(false);
    expect(Math.hypot(positionOf(body).x - 2, positionOf(body).z - 2)).toBeLessThan(
      edit.radius > 5 ? 0.2 : 4,
    );
  });
});

describe("a character", () => {
  async function standing(position, edits = []) {
    const stage = await ready(FLAT);
    stage.world.edit(edits);
    const character = stage.addCharacter(position);
    stage.stream.addSource(character, { viewRadius: 0 });
    await stage.stream.whenReady();
    stage.play(40, () => stage.walk(character));
    return { ...stage, character };
  }

  it("never loses its footing while the tile under it is split and joined again", async () => {
    const { world, play, walk, character } = await standing(new Vector3(5, 1, 5));
    play(240, (frame) => {
      if (frame % 40 === 0) world.edit({ op: "dig", center: at(7, 0, 5), radius: 1 });
      if (frame % 40 === 20) world.undo();
      expect(walk(character)).toBe(true);
    });
  });

  it("walks through a tunnel across many collider pieces without a snag", async () => {
    const { play, walk, character } = await standing(new Vector3(-22, -21, 0), tunnel);
    play(600, () => walk(character, 4, 0));
    expect(character.getPosition().x).toBeGreaterThan(17.5);
    expect(character.getPosition().y).toBeCloseTo(-21, 0);
  });

  it.each([0.3, 0.7, 5])("ends up standing on ground raised %f m under it", async (amount) => {
    const { world, play, walk, character } = await standing(new Vector3(5, 1, 5));
    world.edit({ op: "raise", center: at(5, 0, 5), radius: 9, amount });
    play(60, () => walk(character));
    expect(character.getPosition().y - amount).toSatisfy((y) => y > 0.85 && y < 1.05);
  });

  it("is lifted by a raise, and not dropped into a tunnel that is nearer", async () => {
    const under = { ...tunnel, center: at(-25, -4, 0), shape: { type: "capsule", to: at(25, -4, 0) } };
    const { world, play, walk, character } = await standing(new Vector3(0, 1, 0), under);
    world.edit({ op: "raise", center: at(0, 0, 0), radius: 20, amount: 7 });
    play(30, () => walk(character));
    expect(character.getPosition().y).toBeCloseTo(8, 0);
  });

  it("walled in underground is put back in its tunnel", async () => {
    const { world, play, walk, character } = await standing(new Vector3(-1, -21, 0), tunnel);
    world.edit({ op: "fill", center: at(0, -20, 0), radius: 3 });
    play(60, () => walk(character));
    expect(character.getPosition().x).toSatisfy((x) => x < -2.5 && x > -8);
    expect(character.getPosition().y).toBeLessThan(-19);
  });
});

describe("nothing falls through", () => {
  it("balls shot at 150 m/s inside a cave, on the first frame, stay inside it", async () => {
    const stage = await createStage(
      { ...FLAT, volumes: [{ op: "chamber", center: at(0, -20, 0), size: at(14, 8, 12) }] },
      { stream: { frameBudgetMs: 0.01 } },
    );
    const random = seededRandom(1);
    const balls = Array.from({ length: 40 }, (_, index) => {
      const ball = stage.addBall(
        new Vector3((index % 7) / 2 - 1.5, -20, Math.floor(index / 7) / 2 - 1.5),
        0.1,
      );
      ball.setLinearVelocity(
        new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize().scale(150),
      );
      return ball;
    });
    stage.step(180, () => {
      for (const ball of balls)
        expect(positionOf(ball).y < -14 && !stage.world.isSolid(positionOf(ball))).toBe(true);
    });
  });

  it("bodies ride out a storm of edits around and under them", async () => {
    const stage = await ready(ROUGH);
    const random = seededRandom(5);
    const bodies = Array.from({ length: 30 }, (_, index) => {
      const position = stage.above(12 * random() - 6, 12 * random() - 6, 1 + index / 5);
      return index % 2 ? stage.addBall(position, 0.3) : stage.addCrate(position);
    });
    stage.play(600, (frame) => {
      for (const body of bodies) expect(stage.world.isSolid(positionOf(body))).toBe(false);
      if (frame % 5 === 0) editAtRandom(stage.world, frame, 1, 7);
    });
  });
});

describe("solid ground", () => {
  it("has each material's friction, and a ball rolls over the seams between its pieces", async () => {
    const materials = [{ name: "turf" }, { name: "ice", friction: 0 }];
    const { world, stream, play, addCrate, addBall } = await ready({ ...FLAT, materials });
    world.edit([
      {
        op: "stroke",
        brush: { op: "paint", radius: 4, material: "ice" },
        paths: [[at(-30, 0, 18), at(30, 0, 18)]],
      },
      ...[-10, -2, 6].map((x) => ({ op: "dig", center: at(x, 0, -18.5), radius: 1 })),
    ]);
    await stream.whenIdle();
    const bodies = [
      addCrate(new Vector3(-20, 0.5, 18)),
      addCrate(new Vector3(-20, 0.5, 0)),
      addBall(new Vector3(-20, 0.5, -16.5)),
    ];
    for (const body of bodies) body.setLinearVelocity(new Vector3(6, 0, 0));
    play(360, () => expect(positionOf(bodies[2]).y).toBeLessThan(0.56));
    expect(positionOf(bodies[0]).x).toBeGreaterThan(5);
    expect(positionOf(bodies[1]).x).toBeLessThan(-13);
    expect(positionOf(bodies[2]).x).toBeGreaterThan(-4);
  });

  it("keeps a dig through a journey of 10 km, a save, and a new world and stream", async () => {
    const first = await createStage(LAYERED);
    let place = at(0, 2, 0);
    first.stream.addSource(() => place);
    await first.stream.whenReady();
    first.world.edit({ op: "dig", center: at(1, 0, 1), radius: 3 });
    for (const x of [2500, 5000, 10_000]) {
      place = at(x, 2, 0);
      await first.stream.whenIdle();
    }
    expect(first.havokHeightAt(1, 1)).toBeNaN();
    const bytes = await first.world.save();
    first.engine.dispose();

    const { world, stream, scene, havokHeightAt } = await createStage(LAYERED);
    stream.addSource(() => place);
    await world.load(bytes);
    await stream.whenReady();
    place = at(0, 2, 0);
    await stream.whenReady();
    const drawn = scene.pickWithRay(new Ray(new Vector3(1, 9, 1), Vector3.Down())).pickedPoint.y;
    expect([world.heightAt(1, 1), drawn, havokHeightAt(1, 1)]).toEqual(Array(3).fill(expect.closeTo(-3, 1)));
  });

  it("frees every body, shape and buffer that digging made", async () => {
    const stage = await createStage(CAVERNOUS, { stream: false });
    const { scene, havok, world } = stage;
    const counts = () => [
      ...havok.HP_GetStatistics()[1].slice(0, 2),
      scene.transformNodes.length,
      scene.meshes.length,
      scene.geometries.length,
    ];
    const before = counts();
    const stream = new WorldStream(scene, world, { viewDistance: 60, workers: 0 });
    stream.addSource(at(0, 0, 0));
    await stream.whenReady();
    for (let round = 0; round < 5; round++) {
      editAtRandom(world, round, 10);
      await stream.whenIdle();
    }
    editAtRandom(world, 9, 20);
    for (let frame = 0; frame < 4; frame++) stream.update();
    stream.dispose();
    expect(counts()).toEqual(before);
  });
});

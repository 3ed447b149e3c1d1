/** A server with real Havok: players far apart who dig or travel, and bodies that sleep. Its ticks follow each other at once. */
import { percentile } from "./flight.js";

const TICKS_PER_SECOND = 60;
const APART = 500;

async function open({ BABYLON, World, WorldStream, presets }, { engine, havok }) {
  const scene = new BABYLON.Scene(engine);
  scene.enablePhysics(undefined, new BABYLON.HavokPlugin(false, havok));
  const world = await World.create(presets.temperate({ seed: 7 }), { undoBytes: 0 });
  const stream = new WorldStream(scene, world);
  const above = (x, z, height) => new BABYLON.Vector3(x, world.heightAt(x, z) + height, z);
  const placeOf = (index, apart) => above(apart * (index % 32), apart * (index >> 5), 0);
  const tick = () => {
    const start = performance.now();
    stream.tick();
    return performance.now() - start;
  };
  return { scene, world, stream, physics: scene.getPhysicsEngine(), above, placeOf, tick };
}

async function openWithPlayers(kit, rig, count) {
  const server = await open(kit, rig);
  const players = Array.from({ length: count }, (_, index) => server.placeOf(index, APART));
  for (const player of players) server.stream.addSource(() => player, { viewRadius: 0 });
  server.stream.frameBudgetMs = 100;
  await server.stream.whenIdle();
  server.stream.frameBudgetMs = 2;
  return { ...server, players };
}

/** Each player digs once a second. A dig is late if Havok's ray in the next tick misses its floor. */
export async function measureDiggers(kit, rig, { count, seconds }) {
  const { scene, world, physics, above, tick, players } = await openWithPlayers(kit, rig, count);
  const times = [];
  let [digs, late] = [0, 0];
  for (let frame = 0; frame < seconds * TICKS_PER_SECOND; frame++) {
    const turn = Math.floor(frame / TICKS_PER_SECOND);
    const centers = players
      .filter((_, index) => index % TICKS_PER_SECOND === frame % TICKS_PER_SECOND)
      .map(({ x, z }) => above(x + 12 * Math.sin(turn), z + 12 * Math.cos(turn), 0));
    for (const center of centers) world.edit({ op: "dig", center, radius: 1.5 });
    const tickMs = tick();
    const start = performance.now();
    for (const { x, z } of centers) {
      const { hitPointWorld } = physics.raycast(above(x, z, 0.5), above(x, z, -1));
      late += Number(!(Math.abs(hitPointWorld.y - world.heightAt(x, z)) < 0.05));
      digs++;
    }
    times.push(tickMs + performance.now() - start);
  }
  scene.dispose();
  return { digs, late, tickMs: [0.5, 0.99].map((share) => percentile(times, share)) };
}

/** Each player is a character who is moved just above the ground at 25 m/s. */
export async function measureTravellers(kit, rig, { count, seconds }) {
  const { scene, physics, above, tick, players } = await openWithPlayers(kit, rig, count);
  const characters = players.map(
    (player) =>
      new kit.BABYLON.PhysicsCharacterController(
        player.clone(),
        { capsuleHeight: 1.8, capsuleRadius: 0.4 },
        scene,
      ),
  );
  const [times, bodies] = [[], []];
  for (let frame = 0; frame < seconds * TICKS_PER_SECOND; frame++) {
    for (const [index, player] of players.entries()) {
      player.copyFrom(above(player.x, player.z + 25 / TICKS_PER_SECOND, 2));
      characters[index].setPosition(player);
    }
    times.push(tick());
    bodies.push(physics.getBodies().length);
  }
  scene.dispose();
  return {
    bodies: [bodies[0], bodies[bodies.length >> 1], bodies.at(-1)],
    tickMs: [0.5, 0.99].map((share) => percentile(times, share)),
  };
}

/** Crates, 100 m apart, where the ground is gentle enough for them to come to rest. */
export async function measureSleepers(kit, rig, { count }) {
  const { BABYLON } = kit;
  const { scene, world, stream, physics, placeOf, tick } = await open(kit, rig);
  const shape = new BABYLON.PhysicsShapeBox(
    BABYLON.Vector3.Zero(),
    BABYLON.Quaternion.Identity(),
    new BABYLON.Vector3(1, 0.2, 1),
    scene,
  );
  const places = Array.from({ length: 3 * count }, (_, index) => placeOf(index, 100));
  for (const place of places.filter(({ x, z }) => world.normalAt(x, z).y > 0.98).slice(0, count)) {
    const node = new BABYLON.TransformNode("crate", scene);
    node.position = place.addInPlaceFromFloats(0, 0.4, 0);
    new BABYLON.PhysicsBody(node, BABYLON.PhysicsMotionType.DYNAMIC, false, scene).shape = shape;
  }
  stream.frameBudgetMs = 100;
  for (let frame = 0; frame < 5 * TICKS_PER_SECOND; frame++) tick();
  stream.frameBudgetMs = 2;
  const tickMs = percentile(Array.from({ length: 100 }, tick), 0.5);
  const bodies = physics.getBodies().length;
  scene.dispose();
  return { tickMs, bodies };
}

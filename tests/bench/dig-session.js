/** Digging on the valley at 60 frames a second, with real workers and Havok. It runs in Node and in a page. */
import valley from "../../assets/valley.json";
import { createRig, percentile, runFrames } from "./flight.js";

export const BRUSHES = {
  small: { radius: 0.75, everySeconds: 0.34 },
  large: { radius: 2.5, everySeconds: 0.12 },
};

/** A dig and then a fill at each of a row of places, which wanders over the meadow, the hill and the cave's mouth. */
export function benchEdit(untouched, count, { radius }) {
  const place = count >> 1;
  const [x, z] = [14 * Math.sin(place * 0.37), 20 + 13 * Math.sin(place * 0.23 - 1)];
  return { op: count % 2 ? "fill" : "dig", center: { x, y: untouched.heightAt(x, z), z }, radius };
}

/** Each dig bites into ground that none has touched, as a player's does who walks on. */
function freshEdit(untouched, count, { radius }) {
  const [x, z] = [40 + 0.6 * radius * count, 20 + 6 * Math.sin(count / 9)];
  return { op: "dig", center: { x, y: untouched.heightAt(x, z), z }, radius };
}

const spread = (values) => [0.5, 0.95, 0.99].map((share) => percentile(values, share));

/** Charges a method's time to an account. */
function timed(owner, method, account) {
  const run = owner[method].bind(owner);
  owner[method] = (...parameters) => {
    const start = performance.now();
    const result = run(...parameters);
    account.ms += performance.now() - start;
    return result;
  };
}

export async function measureDigging(
  { BABYLON, World, WorldStream, partsOfStream },
  { seconds, brush, isFresh, options, ...rig },
) {
  const { scene, camera, tick } = createRig(BABYLON, rig);
  const [world, untouched] = [await World.create(valley), await World.create(valley)];
  const editOf = (count) => (isFresh ? freshEdit : benchEdit)(untouched, count, brush);
  const follow = ({ center: { x, y, z } }) => isFresh && camera.position.set(x - 4, y + 3, z);
  camera.position.set(0, 6, 18);
  follow(editOf(0));
  const stream = new WorldStream(scene, world, options);
  await stream.whenIdle();

  const { budget, layers, colliders, chunks, jobs } = partsOfStream(stream);
  const accounts = { install: { ms: 0 }, collider: { ms: 0 } };
  for (const task of [chunks.runner, jobs]) timed(task, "step", accounts.install);
  timed(colliders.ground.runner, "step", accounts.collider);

  const times = { edit: [], install: [], collider: [], stream: [], frames: [] };
  const interval = Math.round(brush.everySeconds * 60);
  const warmUp = 120;
  let waiting = [];
  const busyFrames = [];
  let frame = 0;
  const record = (name, value) => frame >= warmUp && value > 0 && times[name].push(value);
  const dig = (index) => {
    if ((frame = index) % interval !== 0) return false;
    const edit = editOf(frame / interval);
    follow(edit);
    const start = performance.now();
    const { changed } = world.edit(edit);
    record("edit", performance.now() - start);
    if (changed) waiting.push({ frame, isShown: layers.mark([chunks.runner]) });
    return true;
  };
  const runFrame = () => {
    const { frameMs } = tick(stream);
    if ((waiting.length > 0 || colliders.isIncomplete) && record("stream", frameMs)) busyFrames.push(frame);
    for (const [name, account] of Object.entries(accounts)) {
      record(name, account.ms);
      account.ms = 0;
    }
    // An edit that shows in the frame in which it was made counts as one.
    waiting = waiting.filter((edit) => !edit.isShown() || void record("frames", frame - edit.frame + 1));
  };
  const processor = await runFrames(warmUp + seconds * 60, runFrame, dig);
  const result = {
    budgetMs: budget.limitMs,
    processor: spread(busyFrames.map((index) => processor[index])),
    ...Object.fromEntries(Object.entries(times).map(([name, values]) => [name, spread(values)])),
  };
  scene.dispose();
  return result;
}

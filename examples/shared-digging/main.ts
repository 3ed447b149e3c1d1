/** A player. It asks the server to dig, and changes its own world only when the server says so. */
import "@babylonjs/core/Culling/ray.js";
import { PointerEventTypes } from "@babylonjs/core/Events/pointerEvents.js";
import { normalizeEdit, readSaveInfo, World, WorldStream, type Edit } from "babylon-worldstream";
import { camera, play, say, scene } from "../scene.js";

type Message = { edits: Edit[]; checksum: string } | { refusal: string };

const port = Number(new URLSearchParams(location.search).get("port") ?? 8787);
const socket = new WebSocket(`ws://127.0.0.1:${port}`);
socket.binaryType = "arraybuffer";
socket.addEventListener("close", () => say("No server. Run: node examples/shared-digging/server.js"));

async function join(save: Uint8Array): Promise<World> {
  const world = await World.create(readSaveInfo(save).definition);
  await world.load(save);
  say(`Ground ${world.checksum()}`);
  camera.target.y = world.heightAt(0, 0);
  scene.onPointerObservable.add(() => {
    const { origin, direction } = scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera);
    const hit = world.raycast(origin, direction, 100);
    if (hit) socket.send(JSON.stringify(normalizeEdit({ op: "dig", center: hit.point, radius: 1.5 })));
  }, PointerEventTypes.POINTERTAP);
  void play(new WorldStream(scene, world, { viewDistance: 1000 }));
  return world;
}

function apply(world: World, message: Message): World {
  if ("refusal" in message) {
    say(message.refusal);
  } else {
    world.edit(message.edits);
    say(world.checksum() === message.checksum ? `Ground ${message.checksum}` : "Out of step: reload.");
  }
  return world;
}

// Edits that arrive while the save is loading wait their turn.
let joined: Promise<World>;
socket.addEventListener("message", ({ data }: MessageEvent<ArrayBuffer | string>) => {
  joined =
    typeof data === "string"
      ? joined.then((world) => apply(world, JSON.parse(data) as Message))
      : join(new Uint8Array(data));
});

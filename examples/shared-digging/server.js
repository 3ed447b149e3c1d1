/** The one true world. It puts the players' digs in order, and needs no Babylon. */
import { normalizeEdit, presets, World } from "babylon-worldstream/core";
import { WebSocketServer } from "ws";

const MAX_RADIUS = 3;

const world = await World.create(presets.plains({ seed: 7 }), { undoBytes: 0 });
const server = new WebSocketServer({
  host: "127.0.0.1",
  port: Number(process.argv[2] ?? 8787),
  maxPayload: 1024,
});

server.on("connection", (socket) => {
  // A late joiner gets the ground as it is now, and then every edit from now on, in order.
  let sent = world.save().then((bytes) => socket.send(bytes));
  /** @param {object} message */
  const send = (message) => void (sent = sent.then(() => socket.send(JSON.stringify(message))));
  const stop = world.on("change", ({ edits }) => send({ edits, checksum: world.checksum() }));
  socket.on("close", stop);
  socket.on("error", () => socket.terminate());

  socket.on("message", (data) => {
    try {
      const edit = normalizeEdit(JSON.parse(/** @type {Buffer} */ (data).toString()));
      if (edit.op === "dig" && !edit.shape && edit.radius <= MAX_RADIUS) world.edit(edit);
      else send({ refusal: `Players may dig spheres of up to ${MAX_RADIUS} m.` });
    } catch (error) {
      send({ refusal: String(error) });
    }
  });
});
server.on("listening", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Listening on port ${port}`);
});

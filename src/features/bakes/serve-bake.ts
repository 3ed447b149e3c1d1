/** A worker's side of a bake. */
import { messageOf, WorldError } from "../../base/errors.js";
import { buffersOf } from "../../jobs/buffers.js";
import type { Send } from "../../jobs/protocol.js";
import { startStopwatch } from "../../jobs/slices.js";
import type { Workspace } from "../../kernels/workspace.js";
import { startBake, type BakeOrder } from "./bake.js";

const PROGRESS_INTERVAL_MS = 50;

export async function serveBake(order: BakeOrder, workspace: Promise<Workspace>, send: Send): Promise<void> {
  try {
    const steps = startBake(order, await workspace);
    let progress = steps.next();
    const lapMs = startStopwatch();
    for (let silentMs = Infinity; !progress.done; progress = steps.next()) {
      if ((silentMs += lapMs()) < PROGRESS_INTERVAL_MS) continue;
      send({ status: "baking", fraction: progress.value });
      silentMs = 0;
    }
    send({ status: "baked", result: progress.value }, [...buffersOf(progress.value)]);
  } catch (error) {
    const isOurs = error instanceof WorldError;
    send({
      status: "refused",
      code: isOurs ? error.code : "job-failed",
      reason: isOurs ? error.message : `The bake failed: ${messageOf(error)}`,
    });
  }
}

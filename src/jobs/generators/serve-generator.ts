/** The whole of a generator's worker. */
import { messageOf, WorldError, type WorldErrorCode } from "../../base/errors.js";
import { buffersOf } from "../buffers.js";
import { connectToParent } from "../connect.js";

export type GeneratorReply =
  | { readonly status: "started" }
  | { readonly status: "done"; readonly result: unknown }
  | { readonly status: "refused"; readonly code: WorldErrorCode; readonly reason: string };

/** It may return a promise. */
export interface Runnable {
  run(options: unknown): unknown;
}

export function serveGenerator(generator: Runnable): void {
  const answer = async (options: unknown): Promise<void> => {
    send({ status: "started" });
    try {
      const result = await generator.run(options);
      send({ status: "done", result }, [...buffersOf(result)]);
    } catch (error) {
      send({
        status: "refused",
        code: error instanceof WorldError ? error.code : "job-failed",
        reason: messageOf(error),
      });
    }
  };
  const send = connectToParent<{ options: unknown }, GeneratorReply>(({ options }) => void answer(options));
}

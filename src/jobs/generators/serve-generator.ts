/** The whole of a generator's worker. */
import { messageOf, WorldError, type WorldErrorCode } from "../../base/errors.js";
import type { AssetGenerator } from "../../generators/generator.js";
import { buffersOf } from "../buffers.js";
import { connectToParent } from "../connect.js";

export type GeneratorReply =
  | { readonly status: "started" }
  | { readonly status: "done"; readonly result: unknown }
  | { readonly status: "refused"; readonly code: WorldErrorCode; readonly reason: string };

export function serveGenerator(generator: AssetGenerator): void {
  const send = connectToParent<{ options: unknown }, GeneratorReply>(({ options }) => {
    send({ status: "started" });
    try {
      const result = generator.run(options);
      send({ status: "done", result }, [...buffersOf(result)]);
    } catch (error) {
      send({
        status: "refused",
        code: error instanceof WorldError ? error.code : "job-failed",
        reason: messageOf(error),
      });
    }
  });
}

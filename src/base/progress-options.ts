import { checkCallbacks, invalidArgument, type KeysOf } from "./arguments.js";

/** The options of every call that takes a while. */
export interface ProgressOptions {
  /** Makes the call reject with the signal's reason. */
  signal?: AbortSignal;
  /** Rises to 1. */
  onProgress?: (fraction: number) => void;
}

export const PROGRESS_KEYS: KeysOf<ProgressOptions> = { signal: true, onProgress: true };

/** It also throws the signal's reason, if that has been aborted already. */
export function checkProgressOptions<Options extends ProgressOptions>(options: Options): Options {
  const { signal = null } = checkCallbacks(options, "onProgress");
  if (signal !== null && typeof signal.throwIfAborted !== "function")
    throw invalidArgument("options.signal", "an AbortSignal, such as `controller.signal`", signal);
  signal?.throwIfAborted();
  return options;
}

import type { Executor, ExecutorHost } from "./jobs/executor.js";
import { checkCallbacks, checkOptions, type KeysOf } from "./base/arguments.js";
import type { WorldError } from "./base/errors.js";
import type { ScatterItem } from "./features/scatter/items.js";
import type { StructureSink } from "./features/structures/structure-sink.js";
import { SETTING_KEYS, type StreamSettings } from "./streaming/settings.js";

/** The options of a `Streamer`. */
export interface StreamerOptions extends StreamSettings {
  /** Whether sources ask the sink for colliders. Default true. */
  colliders?: boolean;
  /** The assets without a recipe that the sink has models for. The others are announced instead. */
  ownAssets?: readonly string[];
  /** An item that is not drawn has come within its layer's `range` of a source. */
  onScatterEnter?(item: ScatterItem): void;
  /** Such an item has moved, or has another state. */
  onScatterChange?(item: ScatterItem): void;
  /** Such an item is out of range again, or gone. */
  onScatterLeave?(item: ScatterItem): void;
  /** @internal Whether anybody is behind those three. */
  hearsScatter?(): boolean;
  /** @internal Takes the sections of structures. Without it, none is streamed. */
  structureSink?: StructureSink;
  /** Called before the sources are read. Its time counts against the budget. */
  onFrameStart?(): void;
  /** Called after a frame's last transaction. Its time counts against the budget. */
  onFrameEnd?(): void;
  /** A job has failed for good, or a source has thrown. */
  onError?(error: WorldError): void;
  /** Hears of a fallback to a slower path. Default: `console.warn`. */
  onWarning?(message: string): void;
  /** Milliseconds. Default: `performance.now`. */
  clock?(): number;
  /** @internal Runs the jobs, in place of workers. With `clock`, this lets a test replay a stream exactly. */
  createExecutor?(host: ExecutorHost): Executor;
}

const OPTION_KEYS: KeysOf<StreamerOptions> = {
  ...SETTING_KEYS,
  colliders: true,
  ownAssets: true,
  onScatterEnter: true,
  onScatterChange: true,
  onScatterLeave: true,
  hearsScatter: true,
  structureSink: true,
  onFrameStart: true,
  onFrameEnd: true,
  onError: true,
  onWarning: true,
  clock: true,
  createExecutor: true,
};

const CALLBACKS = [
  "onScatterEnter",
  "onScatterChange",
  "onScatterLeave",
  "onFrameStart",
  "onFrameEnd",
  "onError",
  "onWarning",
  "clock",
] as const;

export function checkStreamerOptions(options: StreamerOptions): StreamerOptions {
  return checkCallbacks(checkOptions(options, OPTION_KEYS), ...CALLBACKS);
}

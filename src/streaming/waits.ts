/** Promises about the stream. While one is open and nobody renders, this drives the frames itself. */
import { messageOf, WorldError } from "../base/errors.js";

/** After this long without a frame, the render loop is taken to be absent, hidden or very slow. */
const FRAME_GAP_MS = 40;
/** The codes that a wait passes on as they are. */
const WAIT_FAILURES: readonly WorldError["code"][] = ["job-failed", "load-failed", "operator-failed"];

/** Between frames that have nothing to do but wait for a worker. */
const RESTING_MS = 16;

export interface Condition {
  isMet(): boolean;
  /** Called once, however the wait ends. */
  onEnd?(): void;
}

interface Wait {
  readonly condition: Condition;
  resolve(): void;
  reject(error: WorldError): void;
}

export class Waits {
  readonly #waits = new Set<Wait>();
  readonly #runFrame: () => void;
  readonly #isResting: () => boolean;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #gameFrameAt = -Infinity;

  /** `isResting` says that the next thing to happen is a worker's message. */
  constructor(runFrame: () => void, isResting: () => boolean) {
    this.#runFrame = runFrame;
    this.#isResting = isResting;
  }

  add(condition: Condition): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waits.add({ condition, resolve, reject });
      this.#schedule(false);
    });
  }

  /** Call when the game itself runs a frame. */
  noteGameFrame(): void {
    this.#gameFrameAt = performance.now();
  }

  /** Call at the end of every frame. */
  check(): void {
    for (const wait of this.#waits) {
      try {
        if (!wait.condition.isMet()) continue;
        this.#end(wait).resolve();
      } catch (error) {
        this.#end(wait).reject(asFailure(error));
      }
    }
  }

  rejectAll(error: WorldError): void {
    for (const wait of this.#waits) this.#end(wait).reject(error);
  }

  /** Runs a frame if somebody waits and the game does not. Workers' messages call it too: a hidden tab slows timers. */
  drive(): void {
    if (this.#waits.size === 0 || this.#msUntilOurs() > 0) return;
    try {
      this.#runFrame();
    } catch (error) {
      this.rejectAll(asFailure(error));
    }
    this.#schedule();
  }

  #msUntilOurs(): number {
    return this.#gameFrameAt + FRAME_GAP_MS - performance.now();
  }

  #schedule(isResting = this.#isResting()): void {
    clearTimeout(this.#timer);
    if (this.#waits.size === 0) return;
    const onTime = (): void => (this.#msUntilOurs() > 0 ? this.#schedule() : this.drive());
    this.#timer = setTimeout(onTime, Math.max(this.#msUntilOurs(), isResting ? RESTING_MS : 0));
  }

  #end(wait: Wait): Wait {
    this.#waits.delete(wait);
    wait.condition.onEnd?.();
    if (this.#waits.size === 0) clearTimeout(this.#timer);
    return wait;
  }
}

function asFailure(cause: unknown): WorldError {
  if (cause instanceof WorldError && WAIT_FAILURES.includes(cause.code)) return cause;
  return new WorldError("job-failed", `The stream could not finish a frame: ${messageOf(cause)}`, { cause });
}

import { PRIORITY } from "./job-queue.js";

/** Main-thread work that comes in small steps. */
export interface Task {
  readonly hasStep: boolean;
  /** Of its next step. Higher goes first, and among equals the task that was added first. */
  readonly priority?: number;
  step(): void;
}

interface TaskRecord {
  readonly task: Task;
  /** Follows dear steps quickly and cheap ones slowly, so it lies near the top of their range. */
  expectedMs: number;
  /** Frames in a row in which it had work and did none. */
  starvedFrames: number;
}

/** Steps are planned to end here, which leaves room for one that runs long. */
const PLANNED_SHARE = 0.85;
/** A step that calls the game's operators can be many times as long as the last, so it is left more room. */
const UNEVEN_SHARE = 0.6;
/** Tasks get this much even when the physics guards have spent the rest, or a busy scene would stop streaming. */
const RESERVED_SHARE = 0.25;
/** Work that can wait is spread out: it gets this share, and a little more for each frame in a row that has left some undone. */
const CALM_SHARE = 0.35;
const SHARE_PER_BUSY_FRAME = 0.01;
const FIRST_GUESS_MS = 0.1;
/** An urgent step is expected to take this share of the budget at most, or one slow step would hold up an edit for several frames. */
const URGENT_STEP_SHARE = 0.1;
const MAX_STARVED_FRAMES = 3;
/** While there is urgent work. */
const MAX_YIELDING_FRAMES = 12;

/** Shares one allowance of milliseconds between tasks, and charges it for what happens between frames. */
export class FrameBudget {
  limitMs: number;
  /** All time charged to the last frame. */
  frameMs = 0;
  /** Frames that took longer than the limit. */
  overruns = 0;
  /** Whether steps call the game's operators. */
  hasUnevenSteps: boolean;
  readonly #clock: () => number;
  #records: TaskRecord[] = [];
  #busyFrames = 0;
  #chargedMs = 0;
  #chargingSince: number | undefined;

  /** `clock` gives milliseconds. */
  constructor(limitMs: number, clock: () => number, hasUnevenSteps = false) {
    this.limitMs = limitMs;
    this.#clock = clock;
    this.hasUnevenSteps = hasUnevenSteps;
  }

  addTasks(...tasks: Task[]): void {
    for (const task of tasks) this.#records.push({ task, expectedMs: FIRST_GUESS_MS, starvedFrames: 0 });
  }

  removeTask(task: Task): void {
    this.#records = this.#records.filter((record) => record.task !== task);
  }

  /** Whether the last frame left steps undone. */
  get hasWork(): boolean {
    return this.#busyFrames > 0;
  }

  get isCharging(): boolean {
    return this.#chargingSince !== undefined;
  }

  /** Runs work and charges its time to the present frame. Calls may nest. */
  charge(work: () => void): void {
    if (this.isCharging) return work();
    const start = (this.#chargingSince = this.#clock());
    try {
      work();
    } finally {
      this.#chargedMs += this.#clock() - start;
      this.#chargingSince = undefined;
    }
  }

  /** Steps the tasks until they are done or the time is spent. Call it inside `charge`. */
  runTasks(): void {
    // However small the budget, every task moves on: one that has been starved takes a step, whatever it costs.
    let hungriest: TaskRecord | undefined;
    let [hasWork, isUrgent] = [false, false];
    for (const record of this.#records) {
      record.starvedFrames = record.task.hasStep ? record.starvedFrames + 1 : 0;
      if (record.starvedFrames > (hungriest?.starvedFrames ?? MAX_STARVED_FRAMES)) hungriest = record;
      hasWork ||= record.starvedFrames > 0;
      isUrgent ||= record.starvedFrames > 0 && (record.task.priority ?? 0) >= PRIORITY.urgent;
    }
    if (isUrgent && hungriest && hungriest.starvedFrames <= MAX_YIELDING_FRAMES) hungriest = undefined;
    this.#busyFrames = hasWork ? this.#busyFrames + 1 : 0;
    if (!hasWork) return;

    let now = this.#clock();
    const deadlineOf = (share: number): number =>
      Math.max(
        (this.#chargingSince ?? now) + this.limitMs * share - this.#chargedMs,
        now + this.limitMs * RESERVED_SHARE,
      );
    const deadline = deadlineOf(this.hasUnevenSteps ? UNEVEN_SHARE : PLANNED_SHARE);
    const calmDeadline = Math.min(deadline, deadlineOf(CALM_SHARE + SHARE_PER_BUSY_FRAME * this.#busyFrames));
    const next = (): TaskRecord | undefined => this.#mostUrgent(deadline - now, calmDeadline - now);
    for (let record = hungriest ?? next(); record; record = next()) {
      record.starvedFrames = 0;
      const start = now;
      record.task.step();
      now = this.#clock();
      // A pause for garbage collection says little about the next step, so its pull is capped.
      const sampleMs = Math.min(now - start, 2 * record.expectedMs + FIRST_GUESS_MS);
      record.expectedMs += (sampleMs - record.expectedMs) * (sampleMs > record.expectedMs ? 0.5 : 0.1);
    }
    if (!this.#records.some(({ task }) => task.hasStep)) this.#busyFrames = 0;
  }

  endFrame(): void {
    this.frameMs = this.#chargedMs;
    if (this.frameMs > this.limitMs) this.overruns++;
    this.#chargedMs = 0;
  }

  /** Of those whose step is expected to fit. */
  #mostUrgent(leftMs: number, calmLeftMs: number): TaskRecord | undefined {
    let [first, best]: [TaskRecord | undefined, number] = [undefined, -1];
    for (const record of this.#records) {
      if (!record.task.hasStep) continue;
      const { priority = PRIORITY.usual } = record.task;
      const mostMs = priority >= PRIORITY.urgent ? URGENT_STEP_SHARE * this.limitMs : Infinity;
      const fits = Math.min(record.expectedMs, mostMs) <= (priority >= PRIORITY.near ? leftMs : calmLeftMs);
      if (fits && priority > best) [first, best] = [record, priority];
    }
    return first;
  }
}

/** From the times of frames to percentiles by phase, as JSON and CSV. */

export interface Frame {
  /** From its start to the next one's. */
  frameMs: number;
  /** On the main thread, editing and drawing. */
  cpuMs: number;
  /** Only some frames have one, and only where the browser has a timer. */
  gpuMs?: number;
  /** The part of `cpuMs` that went to the route's edits. */
  editMs: number;
  /** As in the stream's `stats.frameMs`. */
  streamMs: number;
}

export interface Recording {
  readonly name: string;
  readonly frames: readonly Frame[];
  /** Frames in which the stream went over its budget. */
  readonly overruns: number;
}

export interface Percentiles {
  readonly p50: number;
  readonly p95: number;
  readonly p99: number;
  readonly max: number;
}

export const MEASURES = ["frameMs", "cpuMs", "gpuMs", "editMs", "streamMs"] as const;
const RANKS = ["p50", "p95", "p99", "max"] as const;
export type Measure = (typeof MEASURES)[number];

interface PhaseSummary extends Record<Measure, Percentiles | null> {
  readonly name: string;
  readonly frames: number;
  readonly seconds: number;
  readonly overruns: number;
}

/** The machine, the versions and the settings. */
export type Setup = Readonly<Record<string, string | number | boolean>>;

export interface Report {
  readonly setup: Setup;
  /** Reasons to doubt the figures. */
  readonly cautions: readonly string[];
  readonly phases: readonly PhaseSummary[];
  /** Of each phase, by its name. */
  readonly frames: Readonly<Record<string, readonly Frame[]>>;
}

/** With fewer, P99 is simply the worst frame. */
const ENOUGH_FRAMES = 100;
const PAUSE_MS = 1000;
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

/** By nearest rank: the least of the values that so many per cent of them do not exceed. */
export function percentilesOf(values: readonly number[]): Percentiles | null {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const at = (percent: number): number => sorted[Math.ceil((percent * sorted.length) / 100) - 1];
  return { p50: at(50), p95: at(95), p99: at(99), max: at(100) };
}

function summaryOf({ name, frames, overruns }: Recording): PhaseSummary {
  const measures = Object.fromEntries(
    MEASURES.map((measure) => [measure, percentilesOf(frames.flatMap((frame) => frame[measure] ?? []))]),
  ) as Record<Measure, Percentiles | null>;
  const seconds = frames.reduce((sum, { frameMs }) => sum + frameMs, 0) / 1000;
  return { name, frames: frames.length, seconds, overruns, ...measures };
}

export function reportOf(setup: Setup, recordings: readonly Recording[]): Report {
  const phases = recordings.map(summaryOf);
  const namesOf = (matches: (phase: PhaseSummary) => boolean): string =>
    phases
      .filter(matches)
      .map(({ name }) => name)
      .join(", ");
  const short = namesOf(({ frames }) => frames < ENOUGH_FRAMES);
  const paused = namesOf(({ frameMs }) => frameMs !== null && frameMs.max > PAUSE_MS + 10 * frameMs.p50);
  const cautions = [
    SOFTWARE.test(String(setup.gpu)) && "The browser draws in software, so this says nothing about a GPU.",
    setup.warmUpSeconds === 0 && "There was no warm-up, so the times include compiling.",
    paused !== "" && `The page stood still for over a second, as if the machine slept, in: ${paused}.`,
    short !== "" && `P99 is just the worst of under ${ENOUGH_FRAMES} frames in: ${short}.`,
  ];
  return {
    setup,
    cautions: cautions.filter((caution) => caution !== false),
    phases,
    frames: Object.fromEntries(recordings.map(({ name, frames }) => [name, frames])),
  };
}

function rounded(value: unknown): unknown {
  return typeof value === "number" ? Number(value.toFixed(3)) : value;
}

export function toJson(report: Report): string {
  return `${JSON.stringify(report, (_, value) => rounded(value), 2)}\n`;
}

/** As in RFC 4180. Each row is a phase and repeats the setup, so that the rows of many runs make one table. */
export function toCsv({ setup, cautions, phases }: Report): string {
  const rows = phases.map(({ name, frames, seconds, overruns, ...measures }) => [
    ...Object.entries({ phase: name, frames, seconds, overruns }),
    ...MEASURES.flatMap((measure) =>
      RANKS.map((rank) => [`${measure}.${rank}`, measures[measure]?.[rank] ?? ""]),
    ),
    ...Object.entries({ ...setup, cautions: cautions.join(" ") }),
  ]);
  const field = (value: unknown): string => {
    const text = String(rounded(value));
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return [rows[0].map(([name]) => name), ...rows.map((row) => row.map(([, value]) => value))]
    .map((row) => `${row.map(field).join(",")}\r\n`)
    .join("");
}

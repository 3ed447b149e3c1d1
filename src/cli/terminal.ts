/** All that the command prints. Results go to stdout, and errors and progress to stderr. */
import { clamp } from "../base/geometry.js";

const BAR_CELLS = 24;
const CLEAR_LINE = "\r\x1b[K";
/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

let shownBar = "";

/** Names in a file could otherwise steer the terminal. Inside a JSON string the escapes mean the same text. */
function printable(line: string): string {
  return line.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function clearProgress(): void {
  if (shownBar) process.stderr.write(CLEAR_LINE);
  shownBar = "";
}

export function print(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  clearProgress();
  stream.write(lines.map((line) => `${printable(line)}\n`).join(""));
}

export function printJson(value: object): void {
  print(process.stdout, JSON.stringify(value, null, 2).split("\n"));
}

/** Returns an `onProgress`. It draws only on a terminal. */
export function progressBar(label: string): (fraction: number) => void {
  const { stderr } = process;
  return (fraction) => {
    if (!stderr.isTTY || process.env.TERM === "dumb") return;
    const percent = Math.floor(100 * clamp(fraction, 0, 1));
    const cells = "█".repeat(Math.floor((percent * BAR_CELLS) / 100)).padEnd(BAR_CELLS, "░");
    // A line that wrapped could not be drawn over.
    const bar = `${cells} ${String(percent).padStart(3)}% ${printable(label)}`.slice(
      0,
      (stderr.columns || 80) - 1,
    );
    if (bar !== shownBar) stderr.write(CLEAR_LINE + (shownBar = bar));
  };
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return `${bytes} bytes`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatNumber(value: number): string {
  return String(Number(value.toPrecision(6)));
}

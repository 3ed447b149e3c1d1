/** What a command is, and how its help reads. */
import { UsageError, type Flags, type FlagTable } from "./flags.js";

export interface Report {
  /** For `--json`. */
  readonly facts: object;
  /** For people. */
  readonly lines: readonly string[];
  /** Of a command that goes on after an input fails. */
  readonly faults?: readonly string[];
}

export interface Command {
  readonly summary: string;
  /** What follows its name. */
  readonly usage: string;
  readonly notes: readonly string[];
  readonly examples: readonly string[];
  /** Under their headings. */
  readonly flags: Readonly<Record<string, FlagTable>>;
  run(flags: Flags): Promise<Report>;
}

const COMMON_FLAGS: FlagTable = {
  json: { help: "Print the result, or the error, as JSON" },
  help: { short: "h", help: "Print this help" },
};

export function flagsOf(command: Command): FlagTable {
  return Object.fromEntries([...Object.values(command.flags), COMMON_FLAGS].flatMap(Object.entries));
}

export function soleOperand({ operands }: Flags, what: string): string {
  if (operands.length === 1) return operands[0];
  throw new UsageError(
    operands.length === 0 ? `Name ${what}.` : `Name just ${what}, not ${operands.join(" and ")}.`,
  );
}

/** Pairs as two columns. Those without a value are left out. */
export function tabulate(rows: readonly (readonly [string, string | undefined])[]): string[] {
  const given = rows.filter(([, value]) => value !== undefined);
  const width = Math.max(...given.map(([label]) => label.length));
  return given.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`);
}

export function helpFor(name: string, command: Command): string[] {
  const sections = Object.entries({ ...command.flags, General: COMMON_FLAGS }).flatMap(([heading, table]) => [
    "",
    `${heading}:`,
    ...tabulate(
      Object.entries(table).map(([flag, { short, value, help }]) => [
        `${short ? `-${short}, ` : ""}--${flag}${value ? ` ${value}` : ""}`,
        help,
      ]),
    ),
  ]);
  return [
    `Usage: worldstream ${name} ${command.usage}`,
    "",
    `${command.summary}.`,
    ...command.notes,
    ...sections,
    "",
    "Examples:",
    ...command.examples.map((example) => `  worldstream ${name} ${example}`),
  ];
}

export function generalHelp(commands: Readonly<Record<string, Command>>): string[] {
  return [
    "Usage: worldstream <command> [flags]",
    "",
    "Commands:",
    ...tabulate(Object.entries(commands).map(([name, { summary }]) => [name, summary])),
    "",
    "`worldstream <command> --help` lists a command's flags, and `worldstream --version` prints the version.",
    "Exit codes: 0 done, 1 bad input or failure, 2 bad usage, 130 interrupted.",
  ];
}

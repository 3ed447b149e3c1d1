/** A command's flags: their table, their parser and their checked values. */
import { parseArgs } from "node:util";
import { describe } from "../base/errors.js";

/** A fault of the command line itself, as opposed to one of a file that it names. */
export class UsageError extends Error {}

interface Flag {
  /** What the help calls its value. Without one it is a switch. */
  readonly value?: string;
  readonly short?: string;
  readonly repeats?: boolean;
  readonly help: string;
}

export type FlagTable = Readonly<Record<string, Flag>>;

export class Flags {
  readonly operands: string[] = [];
  readonly #table: FlagTable;
  readonly #values = new Map<string, string[]>();

  /** Node's strict mode would take the minus of `--area -50,-50,50,50` for another flag, so the checks are ours. */
  constructor(args: string[], table: FlagTable) {
    this.#table = table;
    const options = Object.fromEntries(
      Object.entries(table).map(([name, { value, short }]) => [
        name,
        { type: value ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
      ]),
    );
    for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
      if (token.kind === "positional") this.operands.push(token.value);
      if (token.kind === "option") this.#add(token.name, token.rawName, token.value);
    }
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  texts(name: string): readonly string[] {
    return this.#values.get(name) ?? [];
  }

  text(name: string): string | undefined {
    return this.texts(name).at(0);
  }

  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name);
    if (text === undefined || choices.includes(text as Choice)) return text as Choice | undefined;
    throw this.refusal(name, `one of ${choices.join(", ")}`);
  }

  /** Parted by commas, and as many as one of `counts`. */
  numbers(name: string, ...counts: number[]): number[] | undefined {
    const parts = this.text(name)?.split(",");
    const numbers = parts?.map((part) => (part.trim() === "" ? NaN : Number(part)));
    if (!numbers || (counts.includes(numbers.length) && numbers.every(Number.isFinite))) return numbers;
    throw this.refusal(
      name,
      Math.max(...counts) === 1 ? "a number" : `numbers as in ${this.#table[name].value}`,
    );
  }

  number(name: string): number | undefined {
    return this.numbers(name, 1)?.[0];
  }

  positive(name: string): number | undefined {
    const number = this.number(name);
    if (number === undefined || number > 0) return number;
    throw this.refusal(name, "a number above 0");
  }

  share(name: string): number | undefined {
    const number = this.number(name);
    if (number === undefined || (number >= 0 && number <= 1)) return number;
    throw this.refusal(name, "a number from 0 to 1");
  }

  integers(name: string, count: number, min: number, max = Infinity): number[] | undefined {
    const numbers = this.numbers(name, count);
    if (!numbers?.some((one) => !Number.isInteger(one) || one < min || one > max)) return numbers;
    const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
    throw this.refusal(name, `${count === 1 ? "a whole number" : "whole numbers"} ${range}`);
  }

  range(name: string): [low: number, high: number] | undefined {
    const [low, high] = this.numbers(name, 2) ?? [];
    if (low === undefined) return undefined;
    if (low < high) return [low, high];
    throw this.refusal(name, "a lower number and then a higher one");
  }

  refusal(name: string, expected: string, got = this.text(name)): UsageError {
    return new UsageError(`--${name} must be ${expected}, got ${describe(got)}.`);
  }

  /** A flag that would have no effect is refused rather than passed over. */
  forbid(names: readonly string[], why: string): void {
    const given = names.find((name) => this.has(name));
    if (given) throw new UsageError(`--${given} ${why}.`);
  }

  #add(name: string, asTyped: string, value: string | undefined): void {
    if (!Object.hasOwn(this.#table, name)) throw new UsageError(`${asTyped} is not a flag of this command.`);
    const flag = this.#table[name];
    if (flag.value && (!value || /^--?[a-z]/.test(value)))
      throw new UsageError(`${asTyped} needs a value, as in ${asTyped} ${flag.value}.`);
    if (!flag.value && value !== undefined) throw new UsageError(`${asTyped} takes no value.`);
    if (flag.value && !flag.repeats && this.has(name)) throw new UsageError(`${asTyped} is given twice.`);
    this.#values.set(name, [...this.texts(name), value ?? ""]);
  }
}

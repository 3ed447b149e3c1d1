/** Arithmetic on whole columns of numbers and vectors, by precedence climbing. */
import { describe } from "../../base/errors.js";
import { clamp } from "../../base/geometry.js";
import { cosine, sine, smoothStep } from "../../base/portable.js";
import { quoted } from "../../base/spelling.js";

/** One column for a number, and three for a vector. */
export type Value = readonly Float64Array[];

export interface Scope {
  /** The length of each column. */
  readonly count: number;
  read(name: string): Value;
  refuse(fault: string): never;
}

type Arithmetic = (...numbers: number[]) => number;

export const AXES = ["x", "y", "z"];

/** From the loosest to the tightest. A comparison gives 1 or 0. */
const OPERATORS: readonly Record<string, Arithmetic | undefined>[] = [
  {
    "<": (a, b) => Number(a < b),
    ">": (a, b) => Number(a > b),
    "<=": (a, b) => Number(a <= b),
    ">=": (a, b) => Number(a >= b),
  },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b },
];

/** On each part by itself. A number stands for a vector of three like parts. */
function each(arithmetic: Arithmetic, ...values: Value[]): Value {
  return Array.from({ length: Math.max(...values.map(({ length }) => length)) }, (_, part) => {
    const [a, b = a, c = a] = values.map((value) => value[part % value.length]);
    return a.map((first, at) => arithmetic(first, b[at], c[at]));
  });
}

function dot(a: Value, b: Value): Value {
  const products = each((first, second) => first * second, a, b);
  return [products.reduce((sums, part) => sums.map((sum, at) => sum + part[at]))];
}

function cross(a: Value, b: Value): Value {
  const product = (first: number, second: number): Value =>
    each((x, y) => x * y, [a[first % a.length]], [b[second % b.length]]);
  return [0, 1, 2].flatMap((part) =>
    each((x, y) => x - y, product(part + 1, part + 2), product(part + 2, part + 1)),
  );
}

/** Each takes as many arguments as it names. */
const FUNCTIONS: Record<string, (...values: Value[]) => Value> = {
  abs: (a) => each(Math.abs, a),
  floor: (a) => each(Math.floor, a),
  sqrt: (a) => each(Math.sqrt, a),
  sin: (a) => each(sine, a),
  cos: (a) => each(cosine, a),
  min: (a, b) => each((x, y) => Math.min(x, y), a, b),
  max: (a, b) => each((x, y) => Math.max(x, y), a, b),
  clamp: (a, b, c) => each(clamp, a, b, c),
  mix: (a, b, c) => each((from, to, share) => from + (to - from) * share, a, b, c),
  smoothstep: (a, b, c) => each((from, to, value) => smoothStep((value - from) / (to - from)), a, b, c),
  vec: (a, b, c) => [...a, ...b, ...c],
  length: (a) => each(Math.sqrt, dot(a, a)),
  dot,
  cross,
};

const NUMBER = /^\.?\d/;
const NAME = /^[\p{L}_]/u;
const TOKENS = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[\p{L}_][\p{L}\d_]*|[<>]=|\S/gu;

class Evaluation {
  readonly #tokens: string[];
  readonly #scope: Scope;

  constructor(formula: string, scope: Scope) {
    this.#tokens = formula.match(TOKENS) ?? [];
    this.#scope = scope;
  }

  run(): Value {
    const value = this.#operation(0);
    return this.#tokens.length === 0 ? value : this.#lacks("an operator");
  }

  #lacks(wanted: string): never {
    const place = this.#tokens.length > 0 ? `before ${describe(this.#tokens.join(" "))}` : "at its end";
    return this.#scope.refuse(`needs ${wanted} ${place}.`);
  }

  #take(token: string): boolean {
    return this.#tokens[0] === token && this.#tokens.shift() !== undefined;
  }

  #operation(level: number): Value {
    if (level === OPERATORS.length) return this.#operand();
    let value = this.#operation(level + 1);
    while (Object.hasOwn(OPERATORS[level], this.#tokens[0])) {
      const arithmetic = OPERATORS[level][this.#tokens.shift() as string] as Arithmetic;
      value = each(arithmetic, value, this.#operation(level + 1));
    }
    return value;
  }

  #operand(): Value {
    if (this.#take("-")) return each((a) => -a, this.#operand());
    const value = this.#primary();
    if (!this.#take(".")) return value;
    if (value.length === 1) this.#scope.refuse("takes a part of a number, which is no vector.");
    const part = AXES.findIndex((axis) => this.#take(axis));
    return part < 0 ? this.#lacks('"x", "y" or "z"') : [value[part]];
  }

  #primary(): Value {
    if (this.#take("(")) return this.#close(this.#operation(0));
    const [token = ""] = this.#tokens;
    if (!NUMBER.test(token) && !NAME.test(token)) this.#lacks("a number or a name");
    this.#tokens.shift();
    if (NUMBER.test(token)) return [new Float64Array(this.#scope.count).fill(Number(token))];
    return this.#take("(") ? this.#call(token) : this.#scope.read(token);
  }

  #close<Result>(result: Result): Result {
    return this.#take(")") ? result : this.#lacks('")"');
  }

  #call(name: string): Value {
    const scope = this.#scope;
    if (!Object.hasOwn(FUNCTIONS, name))
      scope.refuse(`calls ${describe(name)}, which is none of ${quoted(Object.keys(FUNCTIONS))}.`);
    const values = [this.#operation(0)];
    while (this.#take(",")) values.push(this.#operation(0));
    const call = this.#close(FUNCTIONS[name]);
    if (values.length !== call.length)
      scope.refuse(`must give ${describe(name)} ${call.length} values, got ${values.length}.`);
    const result = call(...values);
    return result.length > 3 ? scope.refuse(`must give ${describe(name)} numbers, not vectors.`) : result;
  }
}

/** With columns of no length, it only checks the formula, and tells a number from a vector. */
export function evaluate(formula: string, scope: Scope): Value {
  return new Evaluation(formula, scope).run();
}

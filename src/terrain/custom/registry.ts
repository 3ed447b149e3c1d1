/** The list of the game's own operators, and what threads tell each other of it. */
import { invalidArgument } from "../../base/arguments.js";
import { describe, WorldError } from "../../base/errors.js";
import { checkOperator, type CustomOperator } from "./operator.js";

/** All that another thread can be told of an operator. */
export type OperatorId = Pick<CustomOperator, "kind" | "name" | "version">;

/** What a use of an operator draws on. */
export interface OperatorSetting {
  readonly seed: number;
  /** The game's own. They are no plain data: each thread has its own. */
  readonly operators?: readonly CustomOperator[];
}

export function titleOf({ kind, name, version }: OperatorId): string {
  return `${kind} operator ${describe(name)} version ${version}`;
}

export function idsOf(operators: readonly OperatorId[] = []): OperatorId[] {
  return operators.map(({ kind, name, version }) => ({ kind, name, version }));
}

/** `path` says where the list was found, for errors. */
export function checkOperators(operators: readonly CustomOperator[] = [], path = "options.operators"): void {
  // Testing the list itself would narrow it to `any[]`.
  const given: unknown = operators;
  if (!Array.isArray(given))
    throw invalidArgument(path, "a list of operators, from `defineOperator(…)`", operators);
  for (const [index, operator] of operators.entries()) {
    checkOperator(operator, `${path}[${index}]`);
    const { name, version } = operator;
    const first = operators.findIndex((other) => other.name === name && other.version === version);
    if (first === index) continue;
    throw new WorldError(
      "invalid-argument",
      `${path}[${index}] is ${describe(name)} version ${version}, and so is ${path}[${first}]. ` +
        "Leave one out, or give it another name or version.",
    );
  }
}

/** Of a worker's operators: what is wrong with them, if they lack one that is needed. */
export function lackIn(served: readonly OperatorId[], needed: readonly OperatorId[]): string | undefined {
  const serves = ({ kind, name, version }: OperatorId): boolean =>
    served.some((own) => own.kind === kind && own.name === name && own.version === version);
  const lacking = needed.find((id) => !serves(id));
  if (!lacking) return undefined;
  const others = served.filter(({ name }) => name === lacking.name).map(titleOf);
  const instead = others.length > 0 ? ` (it has the ${others.join(" and the ")})` : "";
  return `The game's worker lacks the ${titleOf(lacking)}${instead}`;
}

/** The same inputs would fail again, on any thread. */
export function isOperatorFailure(error: unknown): error is WorldError {
  return error instanceof WorldError && error.code === "operator-failed";
}

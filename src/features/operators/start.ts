/** Finds the operator that a definition names among those that the game has given, and starts it. */
import { describe, WorldError } from "../../base/errors.js";
import { pathOf, quoted } from "../../base/spelling.js";
import type { CustomOperator, OperatorKind, Rules } from "../../terrain/custom/operator.js";
import { operatorFailure } from "../../terrain/custom/failure.js";
import { titleOf, type OperatorSetting } from "../../terrain/custom/registry.js";
import type { OperatorUse } from "../../terrain/custom/use.js";
import { checkRule } from "./rules.js";
import { createTools } from "./tools.js";

const PLACES = {
  height: 'as { op: "custom" } in terrain or effects',
  mask: 'as { by: "custom" } in a where list',
  point: 'as { op: "custom" } in the nodes of a scatter layer',
};

/** `path` says where the use stands, for errors. */
function findOperator(
  kind: OperatorKind,
  use: OperatorUse,
  operators: readonly CustomOperator[],
  path: string,
): CustomOperator {
  const named = operators.filter(({ name }) => name === use.operator);
  const found = named.find(({ version }) => version === use.version);
  if (found?.kind === kind) return found;

  const name = describe(use.operator);
  const refusal = (message: string): WorldError => new WorldError("invalid-definition", `${path}${message}`);
  if (found) {
    throw refusal(
      `.operator must name a ${kind} operator, but ${name} is a ${found.kind} operator. Use it ${PLACES[found.kind]}.`,
    );
  }
  if (named.length > 0) {
    throw refusal(
      `.version is ${use.version}, but ${name} is registered only as version ${named.map(({ version }) => version).join(" and ")}. ` +
        `Add version ${use.version} to the operators to keep this world as it is, or change the definition's version.`,
    );
  }
  const known = quoted([...new Set(operators.map(({ name }) => name))]) || "none";
  throw refusal(
    `.operator names ${name}, which is not registered (registered: ${known}). ` +
      `Make it with defineOperator({ kind: "${kind}", name: ${name}, version: ${use.version}, … }), ` +
      "and pass it in the options as { operators: [operator] }, and likewise to serveJobs in the game's worker.",
  );
}

function readParams(operator: CustomOperator, params: OperatorUse["params"], path: string): unknown {
  const { schema } = operator;
  const refusal = (place: string, fault: string): WorldError =>
    new WorldError(
      "invalid-definition",
      `${place} is refused by the ${titleOf(operator)}: ${fault.replace(/\.$/, "")}.`,
    );
  if (!schema) {
    if (Object.keys(params).length === 0) return {};
    throw refusal(`${path}.params`, "it has no schema, and so takes none");
  }

  let verdict;
  try {
    // The definition is frozen, and some schemas fill in their defaults in place.
    verdict = schema["~standard"].validate(structuredClone(params));
    if (verdict instanceof Promise) {
      verdict.catch(() => undefined);
      throw new Error("its schema must be synchronous");
    }
  } catch (error) {
    throw operatorFailure(operator, `to check ${path}.params`, error);
  }
  if (!verdict.issues) return verdict.value;
  const [{ message, path: steps = [] }] = verdict.issues;
  const keys = steps.map((step) => (typeof step === "object" ? step.key : step));
  throw refusal(pathOf(`${path}.params`, keys), message);
}

/** Checks the parameters of a use, and the rule that its operator makes of them. */
export function startOperator<Kind extends OperatorKind>(
  kind: Kind,
  use: OperatorUse,
  { seed, operators = [] }: OperatorSetting,
  path: string,
): { operator: CustomOperator; rule: Rules[Kind] } {
  const operator = findOperator(kind, use, operators, path);
  const params = readParams(operator, use.params, path);
  try {
    // The version is left out, so that a new one keeps the pattern of the last.
    const rule = operator.create(params, createTools(seed, `custom/${use.operator}/${use.name ?? ""}`));
    checkRule(kind, rule as Rules[Kind]);
    return { operator, rule: rule as Rules[Kind] };
  } catch (error) {
    throw operatorFailure(operator, `to start for ${path}`, error);
  }
}

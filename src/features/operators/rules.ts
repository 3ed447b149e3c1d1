/** Checks what an operator's `create` has returned. */
import { checkFunction, checkNumber, checkObject, invalidArgument } from "../../base/arguments.js";
import { MAX_HEIGHT } from "../../base/geometry.js";
import type { OperatorKind, Rules } from "../../terrain/custom/operator.js";

const METHODS = { height: "heightAt", mask: "measureAt", point: "visit" };
/** As for a cluster's radius. */
const MAX_MOVE = 1024;
const MAX_TEXTS = 256;

function isAttributeType(type: unknown): boolean {
  if (!Array.isArray(type)) return type === "number" || type === "boolean";
  return type.length > 0 && type.length <= MAX_TEXTS && type.every((text) => typeof text === "string");
}

const CHECKS: { [Kind in OperatorKind]?: (rule: Rules[Kind]) => void } = {
  height({ reach, detail }) {
    checkNumber("reach", reach, 0, 2 * MAX_HEIGHT);
    if (detail === undefined) return;
    checkNumber("detail.width", checkObject("detail", detail, "{ width, height }").width, 0, Infinity);
    checkNumber("detail.height", detail.height, 0, 2 * MAX_HEIGHT);
  },
  point({ reach = 0, attributes = {} }) {
    checkNumber("reach", reach, 0, MAX_MOVE);
    for (const [name, type] of Object.entries(checkObject("attributes", attributes))) {
      if (isAttributeType(type)) continue;
      throw invalidArgument(
        `attributes.${name}`,
        `"number", "boolean" or a list of 1 to ${MAX_TEXTS} texts`,
        type,
      );
    }
  },
};

export function checkRule<Kind extends OperatorKind>(kind: Kind, rule: Rules[Kind]): void {
  const name = METHODS[kind];
  const method: unknown = Reflect.get(
    checkObject("the result of create", rule, `an object with ${name}`),
    name,
  );
  checkFunction(name, method);
  CHECKS[kind]?.(rule);
}

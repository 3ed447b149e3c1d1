import { messageOf, WorldError } from "../../base/errors.js";
import { titleOf, type OperatorId } from "./registry.js";

/** For whatever an operator's own code has thrown, or a result that breaks its contract. */
export function operatorFailure(operator: OperatorId, place: string, cause: unknown): WorldError {
  const message = `The ${titleOf(operator)} failed ${place}: ${messageOf(cause).replace(/\.$/, "")}.`;
  return new WorldError("operator-failed", message, { cause });
}

/** To the millimetre. */
export function placeOf(x: number, z: number): string {
  return `at x ${Number(x.toFixed(3))}, z ${Number(z.toFixed(3))}`;
}

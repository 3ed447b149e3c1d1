/** What a game is told when its operators keep work out of workers. */
import { titleOf, type OperatorId } from "../terrain/custom/registry.js";

/** The embedded worker cannot have the game's code, so it is not even started. */
export function lackOfWorker([first]: readonly OperatorId[]): string {
  return `The ${titleOf(first)} needs a worker of the game's own`;
}

/** `lack` comes from `lackOfWorker` or from a worker, and `outcome` says what happens instead. */
export function operatorWarning(lack: string, outcome: string): string {
  return `${lack}, so ${outcome}. Pass \`createWorker\`, for a file that calls \`serveJobs({ operators })\` with the same operators.`;
}

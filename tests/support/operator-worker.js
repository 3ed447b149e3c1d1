/** A game's own worker, on the built package. It serves all of the operators but those that `workerData` names. */
import { workerData as omitted } from "node:worker_threads";
import * as worldstream from "babylon-worldstream/worker";
import { createOperators } from "./operators.js";

const operators = createOperators(worldstream).filter(
  ({ name, version }) => !omitted.includes(`${name} ${version}`),
);
worldstream.serveJobs({ operators });

/** `babylon-worldstream/worker`: for a worker file of the game's own. */
export { serveJobs } from "./jobs/serve.js";
export { defineOperator, type CustomOperator, type OperatorPoint } from "./terrain/custom/operator.js";
export type { OperatorTools } from "./terrain/custom/tools.js";

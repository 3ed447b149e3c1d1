/** `babylon-worldstream/worker`: for a worker file of the game's own. */
export { serveJobs, type ServeOptions } from "./jobs/serve-jobs.js";
export {
  defineOperator,
  type CustomOperator,
  type HeightRule,
  type MaskRule,
  type OperatorPoint,
  type ParamsSchema,
  type PointRule,
} from "./terrain/custom/operator.js";
export type { NoiseOptions, OperatorTools } from "./features/operators/tools.js";

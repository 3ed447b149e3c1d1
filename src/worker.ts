/** `babylon-worldstream/worker`: for a worker file of the game's own. */
export { serveJobs } from "./jobs/serve.js";

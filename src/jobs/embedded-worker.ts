/** The entry of the default worker. The build bundles it into `worker-source.generated.ts`. */
import { serveJobs } from "./serve.js";

serveJobs();

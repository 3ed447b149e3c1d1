import { serveJobs } from "babylon-worldstream/worker";

serveJobs();

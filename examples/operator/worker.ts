import { serveJobs } from "babylon-worldstream/worker";
import { dunes } from "./dunes.js";

serveJobs({ operators: [dunes] });

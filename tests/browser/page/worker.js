import { defineOperator, serveJobs } from "babylon-worldstream/worker";
import { createOperators } from "../../support/operators.js";

serveJobs({ operators: createOperators({ defineOperator }) });

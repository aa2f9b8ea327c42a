import { expose } from "comlink";
import { logJobs } from "./log-jobs.ts";
import { runJobs } from "./run-jobs.ts";
import { tuningJobs } from "./tuning-jobs.ts";

/** Everything that the page does off its own thread. */
const jobs = { ...tuningJobs, ...logJobs, ...runJobs };

export type Jobs = typeof jobs;

expose(jobs);

import { workerData } from "node:worker_threads";
import { expose, proxy } from "comlink";
import type { Sweep } from "../../sim/compare/sweep/plan.ts";
import { openHere } from "../../sim/compare/sweep/run-sweep.ts";
import { importTrimmers } from "./trimmers.ts";

const open = async (sweep: Sweep) => proxy(await openHere(sweep, await importTrimmers(workerData.trimmers)));
export type OpenSweep = typeof open;

expose(open, workerData.port);

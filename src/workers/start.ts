import { type Remote, wrap } from "comlink";
import type { Jobs } from "./worker.ts";
// Inlined, because no other kind of worker starts from file://. That makes this file large: import it on demand.
import JobWorker from "./worker.ts?worker&inline";

export { proxy } from "comlink";

export function startWorker(): { remote: Remote<Jobs>; stop(): void } {
  const worker = new JobWorker();
  return { remote: wrap<Jobs>(worker), stop: () => worker.terminate() };
}

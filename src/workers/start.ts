import { type Remote, wrap } from "comlink";
import type { Sweep } from "../../sim/compare/sweep/plan.ts";
import type { RunTask } from "../../sim/compare/sweep/task.ts";
import { countRuleWords, needsTokenizer } from "../../sim/conversation/generate.ts";
import { countScriptedWords } from "../../sim/conversation/scripted.ts";
import type { ConversationSettings } from "../../sim/conversation/settings.ts";
import { loadTokenizer } from "../../sim/conversation/tokenizer.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import type { Jobs } from "./worker.ts";
// Inlined, because no other kind of worker starts from file://. That makes this file large: import it on demand.
import JobWorker from "./worker.ts?worker&inline";

export { proxy } from "comlink";

export function startWorker(): { remote: Remote<Jobs>; stop(): void } {
  const worker = new JobWorker();
  return { remote: wrap<Jobs>(worker), stop: () => worker.terminate() };
}

/** Does one job in a worker, which ends with it. Rejects if it is aborted. */
export function inOwnWorker<Result>(
  job: (jobs: Remote<Jobs>) => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  signal.throwIfAborted();
  const { remote, stop } = startWorker();
  return new Promise<Result>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    job(remote).then(resolve, reject);
  }).finally(stop);
}

/** Readies a worker for a sweep. Typed words are counted here, so that the worker need not carry the tokenizer. */
export const sweepOpener =
  ({ remote }: ReturnType<typeof startWorker>) =>
  async (sweep: Sweep): Promise<RunTask> => {
    const conversation = await withWordsCounted(sweep.scenario.conversation);
    if (conversation === sweep.scenario.conversation) return remote.openSweep(sweep);
    const counted = (scenario: Scenario): Scenario => ({ ...scenario, conversation });
    return remote.openSweep({ ...sweep, scenario: counted(sweep.scenario), references: sweep.references.map(counted) });
  };

/** The same settings with their typed words counted, so that a worker need not carry the tokenizer. */
export async function withWordsCounted(settings: ConversationSettings): Promise<ConversationSettings> {
  if (!needsTokenizer(settings)) return settings;
  const count = await loadTokenizer();
  return {
    ...settings,
    messages: settings.messages.map((message) => ({ ...countScriptedWords(message, count), ...message })),
    rules: settings.rules?.map((rule) => ({ ...countRuleWords(rule, count), ...rule })),
  };
}

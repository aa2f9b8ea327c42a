import { matchModel } from "../../sim/catalog/models.ts";
import type { Input } from "../../sim/logs/read.ts";
import { isPiSettings, withPiSettings } from "../../sim/scenario/pi-settings.ts";
import { readScenario, type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { openLink } from "./address.ts";
import { edit, openScenario, show } from "./scenario.ts";
import { openingStep } from "./steps.ts";
import { getState, type OpenLog, report, setState } from "./store.ts";

/** Reads a file in a worker, with progress. Resolves to `null` if the user cancels. */
export async function readFile(file: File): Promise<Input | null> {
  getState().task?.cancel?.();
  const { proxy, startWorker } = await import("../workers/start.ts");
  const worker = startWorker();
  try {
    return await new Promise<Input | null>((resolve, reject) => {
      const task = { label: `Reading ${file.name}`, cancel: () => resolve(null) };
      const onProgress = (share: number) => {
        if (getState().task?.cancel === task.cancel) setState({ task: { ...task, share } });
      };
      setState({ task });
      worker.remote.readFile(file, proxy(onProgress)).then(resolve, reject);
    });
  } finally {
    worker.stop();
    setState({ task: null });
  }
}

/** Replays a log under the policies on screen, on its own model if that is one of ours. */
export function openLog(log: OpenLog): Promise<boolean> {
  const onLog = (scenario: Scenario) => {
    const model = matchModel(log.replay.model ?? "") ?? scenario.model;
    // Events point at messages of the conversation that the log replaces.
    return withOtherModels({
      ...scenario,
      events: [],
      model: model.name === scenario.model.name ? scenario.model : model,
    });
  };
  return edit(onLog, { log, stepIn: openingStep });
}

function openJson(json: unknown): Promise<boolean> {
  if (!isPiSettings(json)) return openScenario(readScenario(json));
  const { scenario, notes } = withPiSettings(getState().scenario, json, getState().focus);
  return show(scenario, { notice: { tone: "info", text: notes.join(" ") } });
}

/** Opens logs, traces, scenarios and Pi settings, in the order given, stopping at the first that fails. */
export async function openFiles(files: readonly File[]): Promise<void> {
  try {
    for (const file of files) {
      const input = await readFile(file);
      if (!input) return;
      const opening =
        input.type === "replay" ? openLog({ name: file.name, replay: input.replay }) : openJson(input.value);
      if (!(await opening)) return;
    }
  } catch (error) {
    report(error);
  }
}

/** Opens pasted text: a link, or whatever a file may hold. */
export function openText(text: string): void {
  if (/^\s*(?:[^\s{[]*#|s=)/.test(text)) openLink(text);
  else openFiles([new File([text], "pasted text")]);
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function saveScenario(): void {
  const json = `${JSON.stringify(getState().scenario, null, 2)}\n`;
  download("cutpoint-scenario.json", new Blob([json], { type: "application/json" }));
}

import { stageOnShow, useApp } from "./app.ts";

export function download(name: string, content: string | Blob, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function saveJson(name: string, value: unknown): void {
  download(name, `${JSON.stringify(value, null, 2)}\n`, "application/json");
}

export const saveScenario = (): void =>
  saveJson("cutpoint-scenario.json", stageOnShow(useApp.getState()).getState().scenario);

import { getState, report } from "./store.ts";

const logs = () => import("./logs.ts");

/** Two files that are chosen together may have one name. */
function byPath(files: readonly File[]): Map<string, File> {
  const named = new Map<string, File>();
  for (const file of files) {
    const path = file.webkitRelativePath || file.name;
    named.set(named.has(path) ? `${path} (${named.size + 1})` : path, file);
  }
  return named;
}

export const openFiles = (files: readonly File[]): Promise<void> =>
  logs()
    .then(({ openFiles }) => openFiles(byPath(files)))
    .catch(report);

export const openFolder = (files: Map<string, File> | readonly File[]): Promise<void> =>
  logs()
    .then(({ openFolder }) => openFolder(files instanceof Map ? files : byPath(files)))
    .catch(report);

/** Opens pasted text: a link, or whatever a file may hold. */
export function openText(text: string): void {
  const isToml = /^(model|tool_output)\w* *=/m.test(text);
  const hasComment = /^\s*(\{\s*)?\/[/*]/.test(text);
  if (isToml || hasComment) pasteSettings(text);
  else if (/^\s*(?:[^\s{[]*#|s=|until=)/.test(text))
    import("./address.ts").then(({ openLink }) => openLink(text), report);
  else openFiles([new File([text], "pasted text")]);
}

const pasteSettings = (text: string): Promise<unknown> =>
  import("./agent-settings.ts").then(({ openSettingsText }) => openSettingsText(text)).catch(report);

export function download(name: string, content: string | Blob, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function saveJson(name: string, value: unknown): void {
  download(name, `${JSON.stringify(value, null, 2)}\n`, "application/json");
}

export const saveScenario = (): void => saveJson("cutpoint-scenario.json", getState().scenario);

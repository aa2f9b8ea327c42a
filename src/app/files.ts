import { report } from "./app.ts";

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

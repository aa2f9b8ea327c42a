const logs = () => import("./logs.ts");

/** Every file in what was dropped, through all its folders, by its path. */
async function filesUnder(entries: readonly FileSystemEntry[]): Promise<[string, File][]> {
  return (await Promise.all(entries.map(filesOf))).flat();
}

async function filesOf(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return filesUnder(children);
    children.push(...batch);
  }
}

export async function openDropped(entries: FileSystemEntry[], files: File[], text: string): Promise<void> {
  if (entries.some((entry) => entry.isDirectory)) await (await logs()).openFolder(new Map(await filesUnder(entries)));
  else if (files.length > 0) await (await logs()).openFiles(files);
  else if (text.trim()) await openText(text);
}

/** Opens pasted text: a link, or whatever a file may hold. */
async function openText(text: string): Promise<void> {
  const isToml = /^(model|tool_output)\w* *=/m.test(text);
  const hasComment = /^\s*(\{\s*)?\/[/*]/.test(text);
  if (isToml || hasComment) await (await import("./agent-settings.ts")).openSettingsText(text);
  // Not awaited, so that a later link can take the place of one that runs long.
  else if (/^\s*(?:[^\s{[]*#|s=|until=)/.test(text)) (await import("./address.ts")).openLink(text);
  else await (await logs()).openFiles([new File([text], "pasted text")]);
}

function pathsIn(value, path) {
  if (Array.isArray(value)) return value.flatMap((each) => pathsIn(each, path));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => [[path, key], ...pathsIn(each, `${path}.${key}`)]);
}

/** The names that a script could rely on in what a command prints, by where they stand, with spaces between them. */
export function namesIn(command, printed) {
  if (command.endsWith("--csv")) return { columns: printed.split("\n")[0].replaceAll(",", " ") };
  if (command.endsWith("--help")) return { flags: printed.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm).join(" ") };
  const names = {};
  for (const [path, key] of pathsIn(JSON.parse(printed), "$")) names[path] = (names[path] ?? new Set()).add(key);
  return Object.fromEntries(Object.entries(names).map(([path, keys]) => [path, [...keys].join(" ")]));
}

// Part of `npm run lint`: the folders under sim/ and src/ must import one way, and no file may lead back to itself.
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { cruise, type ICruiseResult, type IForbiddenRuleType, type IModule } from "dependency-cruiser";

/** The library's folders. Each imports only from those before it, and from the loose files beside them. */
export const LAYERS = [
  "settings",
  "conversation",
  "engine",
  "policy",
  "logs",
  "agents",
  "sandbox",
  "scenario",
  "figures",
  "compare",
  "wire",
  "teach",
];

const RULES: IForbiddenRuleType[] = [
  { name: "sim-never-imports-src", from: { path: "^sim/" }, to: { path: "^src/" } },
  {
    name: "loose-files-in-sim-import-no-folder",
    from: { path: "^sim/[^/]+$", pathNot: "sim/index.ts" },
    to: { path: "^sim/.+/" },
  },
  ...LAYERS.map((layer, index) => ({
    name: "layers-import-one-way",
    from: { path: `^sim/${layer}/` },
    to: { path: "^sim/(.+/|index.ts)", pathNot: `^sim/(${LAYERS.slice(0, index + 1).join("|")})/` },
  })),
  {
    name: "every-folder-in-sim-is-a-layer",
    from: { path: "^sim/.+/", pathNot: `^sim/(${LAYERS.join("|")})/` },
    to: {},
  },
  { name: "pictures-read-no-store", from: { path: "^src/(charts|strips)/" }, to: { path: "^src/(stage|app|views)/" } },
  { name: "a-figure-needs-no-app", from: { path: "^src/figure.ts" }, to: { path: "^src/app/", reachable: true } },
  { name: "no-circle-of-files", from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } } },
];

/** For each folder of src/, the folders that it imports, each with one import as an example. */
type FolderGraph = Map<string, Map<string, string>>;

// dependency-cruiser's own folder scope adds sub-folders to their parents. It therefore misses a circle between a
// parent and its child, and reports one for a/b → c → a, which is one way.
function folderGraph(modules: IModule[]): FolderGraph {
  const graph: FolderGraph = new Map();
  for (const { source, dependencies } of modules.filter(({ source }) => source.startsWith("src/"))) {
    const folder = posix.dirname(source);
    const imported = graph.get(folder) ?? new Map<string, string>();
    for (const { resolved } of dependencies) imported.set(posix.dirname(resolved), `${source} → ${resolved}`);
    imported.delete(folder);
    graph.set(folder, imported);
  }
  return graph;
}

/** The imports along the shortest way from a folder back to itself. */
function circleThrough(start: string, graph: FolderGraph): string[] | undefined {
  const ways = new Map<string, string[]>([[start, []]]);
  for (const [folder, way] of ways) {
    for (const [next, example] of graph.get(folder) ?? []) {
      if (next === start) return [...way, example];
      if (!ways.has(next)) ways.set(next, [...way, example]);
    }
  }
}

export async function folderProblems(root: string): Promise<string[]> {
  const { output } = await cruise(["sim", "src"], {
    baseDir: root,
    includeOnly: "^(sim|src)/",
    // Keeps the imports of types, which compiling would remove.
    tsPreCompilationDeps: true,
    validate: true,
    ruleSet: { forbidden: RULES },
  });
  const { modules, summary } = output as ICruiseResult;
  const graph = folderGraph(modules);
  const circles = [...graph.keys()].flatMap((folder) => circleThrough(folder, graph)?.sort().join("\n  ") ?? []);
  return [
    ...summary.violations.map(({ rule, from, to }) => `${rule.name}:\n  ${from} → ${to}`),
    ...[...new Set(circles)].map((imports) => `no-circle-of-folders:\n  ${imports}`),
  ];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const problems = await folderProblems(process.cwd());
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}

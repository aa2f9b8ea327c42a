import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderProblems } from "../scripts/check-folders.ts";

const LEAF = "export const value = 1; export type Type = 1;";
const uses = (path) => `import { value } from "${path}"; export const used = value;`;

function problemsIn(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "cutpoint-folders-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries({ "sim/format.ts": LEAF, "src/main.ts": LEAF, ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return folderProblems(root);
}

test.each([
  ["an import", uses("../a/leaf.ts")],
  ["an import of a type", 'import type { Type } from "../a/leaf.ts";'],
  ["an inline import of a type", 'export type Same = import("../a/leaf.ts").Type;'],
  ["a dynamic import", 'export const load = () => import("../a/leaf.ts");'],
  ["a re-export", 'export { value } from "../a/leaf.ts";'],
  ["an import for its effects", 'import "../a/leaf.ts";'],
  ["an import of a worker", 'import Worker from "../a/leaf.ts?worker&inline";'],
])("%s closes a circle of folders, though no files lie on one", async (_name, back) => {
  const files = { "src/a/top.ts": uses("../b/leaf.ts"), "src/a/leaf.ts": LEAF, "src/b/leaf.ts": LEAF };
  expect(await problemsIn({ ...files, "src/b/top.tsx": back })).toEqual([
    "no-circle-of-folders:\n  src/a/top.ts → src/b/leaf.ts\n  src/b/top.tsx → src/a/leaf.ts",
  ]);
});

test.each([
  [
    "a parent and its child import each other",
    "no-circle-of-folders",
    {
      "src/a/top.ts": uses("./b/leaf.ts"),
      "src/a/leaf.ts": LEAF,
      "src/a/b/top.ts": uses("../leaf.ts"),
      "src/a/b/leaf.ts": LEAF,
    },
  ],
  [
    "three folders lie on a circle",
    "no-circle-of-folders",
    {
      "src/a/x.ts": uses("../b/y.ts"),
      "src/b/x.ts": uses("../c/y.ts"),
      "src/c/x.ts": uses("../a/y.ts"),
      "src/a/y.ts": LEAF,
      "src/b/y.ts": LEAF,
      "src/c/y.ts": LEAF,
    },
  ],
  [
    "a layer imports the entry",
    "layers-import-one-way",
    { "sim/index.ts": LEAF, "sim/engine/x.ts": uses("../index.ts") },
  ],
  [
    "a layer imports a later one",
    "layers-import-one-way",
    { "sim/engine/loss/x.ts": uses("../../policy/x.ts"), "sim/policy/x.ts": LEAF },
  ],
  ["a folder in sim is no layer", "every-folder-in-sim-is-a-layer", { "sim/misc/x.ts": uses("../format.ts") }],
  [
    "two files import each other",
    "no-circle-of-files",
    { "sim/engine/x.ts": uses("./loss/x.ts"), "sim/engine/loss/x.ts": uses("../x.ts") },
  ],
  [
    "sim imports a type from src",
    "sim-never-imports-src",
    { "sim/engine/x.ts": 'import type { Type } from "../../src/main.ts";' },
  ],
  [
    "a loose file in sim imports a folder",
    "loose-files-in-sim-import-no-folder",
    { "sim/hash.ts": uses("./engine/x.ts"), "sim/engine/x.ts": LEAF },
  ],
])("the check fails when %s", async (_name, rule, files) => {
  expect(await problemsIn(files)).toEqual([expect.stringContaining(rule)]);
});

test("a tree that imports one way passes", async () => {
  const files = {
    "sim/index.ts": uses("./engine/x.ts"),
    "sim/engine/x.ts": uses("../format.ts"),
    "src/views/explore/x.ts": uses("../../charts/x.ts"),
    "src/charts/x.ts": uses("../../sim/index.ts"),
    "src/views/x.ts": uses("./y.ts"),
    "src/views/y.ts": uses("../../sim/index.ts"),
  };
  expect(await problemsIn(files)).toEqual([]);
});

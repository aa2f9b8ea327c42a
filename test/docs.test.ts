import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { SETTINGS_REFERENCE } from "../scripts/settings-reference.ts";
import { SLOTS } from "../sim/scenario/policies.ts";
import { settingsOf } from "../sim/scenario/settings.ts";
import { cutpoint, file, json, scratch } from "./cli/command.ts";
import { fixture } from "./logs/helpers.ts";
import { piLog } from "./logs/pi-log.ts";
import { answer, repeat, runOn, scenarioWith, traceOf, user } from "./support.ts";

const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

/** Fenced blocks. One whose language is followed by a name is a file that the page's commands may use. */
const blocksOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^```(\w+) ?(\S*)\n(.*?)^```/gms)].map(([, language, name, text]) => ({
    language,
    name,
    text,
  }));

const wordsOf = (line) =>
  [...line.replace(/\s+(#|>) .*/, "").matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    (match) => match[1] ?? match[2] ?? match[3],
  );

/** The ids that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** The samples that no command on their page runs, each with the file that does. `npm start` is run only in its parts. */
const RUN_ELSEWHERE = {
  "npm start": "test/cli/commands.test.ts",
  "npm test": ".ci/run",
  "library.ts": "scripts/check-install.ts",
  "own-policy.mjs": "test/docs.test.ts",
  "last-turns.ts": "test/docs.test.ts",
  "messages.json": "test/docs.test.ts",
  "lesson.json": "test/teach/lesson-file.test.ts",
  "agent.mjs": "test/cli/test.test.ts",
  "verdict.txt": "test/cli/test.test.ts",
  "post.html": "test/browser/figure.spec.ts",
};

describe.each(pages)("%s", (page) => {
  const blocks = blocksOf(page);
  const lines = blocks
    .filter(({ language }) => language === "sh")
    .flatMap(({ text }) => text.replaceAll("\\\n", " ").trim().split("\n"));
  const commands = lines.filter((line) => /^npx cutpoint [a-z]/.test(line));

  test("links only to files and headings that exist", () => {
    const links = [...readFileSync(page, "utf8").matchAll(/(?:\]\(|src=")(?!https?:)([^)"]+)/g)].map(
      ([, link]) => link,
    );
    const broken = links.filter((link) => {
      const [path, anchor] = link.split("#");
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  test("has no sample that nothing runs", () => {
    expect(readFileSync(page, "utf8").match(/^ *```/gm) ?? []).toHaveLength(2 * blocks.length);
    const used = commands.flatMap(wordsOf);
    const files = blocks.filter(({ language, name }) => language !== "sh" && !used.includes(name));
    const others = lines.filter((line) => !commands.includes(line));
    const samples = [...files.map(({ name }) => name), ...others.map((line) => wordsOf(line).join(" "))];
    expect(samples.filter((sample) => !(sample in RUN_ELSEWHERE))).toEqual([]);
  });

  test.each(commands)("%s", async (command) => {
    file("session.jsonl", piLog());
    mkdirSync(join(scratch, ".claude/projects/shop"), { recursive: true });
    file(".claude/projects/shop/session.jsonl", fixture("claude-code.jsonl"));
    for (const { name, text } of blocks) if (name) file(name, text);
    const { status, stdout, stderr } = await cutpoint(wordsOf(command.replace("~/", "")).slice(2));
    expect(status, stderr).toBe(0);
    expect(stdout).not.toBe("");
    expect(stderr).not.toContain("policy-error");
  });
});

test("the policy from scratch runs", () => {
  const { text } = blocksOf("docs/policies.md").find(({ name }) => name === "own-policy.mjs");
  const placed = file(
    "own-policy.mjs",
    text.replace('"cutpoint"', JSON.stringify(pathToFileURL("dist/node/index.js"))),
  );
  expect(execFileSync(process.execPath, [join(scratch, placed)], { encoding: "utf8" })).toMatch(/compacts \d+ times/);
});

test("the scripted messages open the conversation", async () => {
  const { text } = blocksOf("docs/conversations.md").find(({ name }) => name === "messages.json");
  const scenario = file("scripted.json", { conversation: { messages: JSON.parse(text), turns: 0 } });
  const [{ requests }] = (await json(["run", scenario])).runs;
  expect(requests[0].message).toBe(1);
});

test("the README lists every page", () => {
  const readme = readFileSync("README.md", "utf8");
  expect(pages.slice(1).filter((page) => !readme.includes(`(${page})`))).toEqual([]);
});

test("the settings reference is current (npm run docs)", () => {
  expect(readFileSync("docs/settings.md", "utf8")).toBe(SETTINGS_REFERENCE);
});

test("the example block works after one line in the registry, controls included", async () => {
  const { text } = blocksOf("docs/policies.md").find(({ name }) => name === "last-turns.ts");
  const placed = text.replace(
    /from "(\.[^"]+)"/g,
    (_, path) => `from ${JSON.stringify(resolve("sim/policy/cuts", path))}`,
  );
  SLOTS.cut.blocks.push((await import(join(scratch, file("last-turns.ts", placed)))).lastTurnsCut);

  const settings = { "cut.turns": "2" };
  const fields = { policies: [{ extends: "pi", cut: "last-turns" }] };
  expect(settingsOf(scenarioWith(settings, fields)).find(({ path }) => path === "policies.0.cut.turns")).toMatchObject({
    value: 2,
    param: { label: "Turns kept" },
  });
  const trace = traceOf(
    0,
    repeat(5, (turn) => [user(10), answer(10, { compactAfter: turn === 4 })]),
  );
  expect(runOn(trace, settings, fields).compactions).toMatchObject([{ firstKept: 6, isSplitTurn: false }]);
});

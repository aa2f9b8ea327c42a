import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { readInput } from "../../sim/agents/read-log.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { piLog } from "../logs/pi-log.ts";
import {
  button,
  chooseFiles,
  control,
  drop,
  dropAll,
  expectAccessible,
  expectShown,
  linkOf,
  open,
  test,
  type,
} from "./page.ts";

const { replay } = await readInput([new TextEncoder().encode(piLog())]);

test("a log shows its own run, its misses and the simulator's error", async ({ page }) => {
  await open(page);
  await drop(page, "session.jsonl", piLog());
  await expect(page.getByRole("heading", { level: 1 })).toContainText("for 4 cache misses");
  await expectShown(page, findPreset(), { replay });
  await expect(page.getByRole("table", { name: "Recorded cache misses" })).toContainText("unexplained reset");
  await page.getByText("Unaided, the simulator is off by").click();
  await expect(page.getByRole("table", { name: "Simulated against billed" })).toContainText("for 20,000");
  await expectAccessible(page);

  await button(page, "As recorded").click();
  await button(page, "Previous compaction").click();
  await expect(page.getByText("The log has a compaction here")).toBeVisible();
  await control(page, "assume.loggedResets").getByRole("checkbox").uncheck();
  await expectShown(page, withSetting(findPreset(), "assume.loggedResets", false), { replay });
  await page.getByLabel("Show the recorded session").uncheck();
  await expect(button(page, "As recorded")).toBeHidden();
});

const caseText = (name) => readFileSync(`test/fixtures/cases/${name}.jsonl`, "utf8");
const headline = (page) => page.getByRole("heading", { level: 1 });
const sessions = (page) => page.getByRole("list", { name: "Sessions" }).getByRole("button");
const showSessions = (page) => page.getByRole("navigation").getByText("Sessions").click();
/** Their bills are $1.095, $0.0508 and $0.414. */
const LOGS = {
  "pi.jsonl": piLog(),
  "haiku.jsonl": caseText("claude-code-haiku-4-5"),
  "fable.jsonl": caseText("claude-code-fable-5").replaceAll("msg_", "msg_fable"),
};

for (const width of [1440, 390]) {
  test(`a folder opens an overview that fits ${width} px, and a click opens a session`, async ({ page }, testInfo) => {
    const folder = testInfo.outputPath("sessions");
    mkdirSync(join(folder, "project"), { recursive: true });
    writeFileSync(join(folder, "notes.txt"), "Not a log.");
    writeFileSync(join(folder, "header.jsonl"), '{"type":"session"}');
    for (const [name, text] of Object.entries(LOGS))
      writeFileSync(join(folder, "project", "long-".repeat(12) + name), text);

    await open(page);
    await button(page, "Open a log").click();
    await expect(page.getByText("~/.claude/projects")).toBeVisible();
    await chooseFiles(page, "Choose a folder", folder);
    await page.setViewportSize({ width, height: 844 });
    await expect(headline(page)).toHaveText("3 sessions cost $1.56, in 13 requests and 1 compaction.");
    await page.getByText("1 file could not be read in full").click();
    await expect(page.getByText("header.jsonl")).toContainText("no messages");
    expect(await page.locator("main").evaluate((main) => main.getBoundingClientRect().right)).toBeLessThanOrEqual(
      width,
    );
    await expectAccessible(page);

    await sessions(page).nth(1).click();
    await expect(headline(page)).toContainText("This session cost $0.41 in 3 requests");
    await page.goBack();
    await expect(sessions(page)).toHaveCount(3);
  });
}

for (const [name, text] of [
  ["header.jsonl", '{"type":"session","version":3}'],
  ["summary.jsonl", '{"type":"summary"}'],
  ["cut.json", '{"messages": [{"role": "us'],
]) {
  test(`good logs open beside a newer ${name}, which is named`, async ({ page }) => {
    await open(page);
    await dropAll(page, { ...LOGS, [name]: text });
    await expect(page.getByRole("alert")).toContainText(name);
    await expect(headline(page)).toContainText("This session cost");
    await showSessions(page);
    await expect(sessions(page)).toHaveCount(3);
  });
}

test("after a reload, another log runs on its own model and cache", async ({ page }) => {
  await open(page);
  await drop(page, "local.jsonl", caseText("pi-local-32k-model"));
  await expect(headline(page)).toContainText("in 16 requests");
  await expect(page.locator("body")).not.toContainText("never missed");
  await expect.poll(() => linkOf(page)?.view.log).toBeTruthy();
  await page.reload();
  await expect(page.getByText("made-up messages")).toBeVisible();
  await drop(page, "haiku.jsonl", LOGS["haiku.jsonl"]);
  await expect(headline(page)).toHaveText(/cost \$0\.051 .* would have changed nothing/);
  await expect.poll(() => linkOf(page).scenario.model).toMatchObject({ name: "claude-haiku-4-5", cache: "entry" });
});

test("each log keeps its edits, Back gives the one before, and a later drop adds to the list", async ({ page }) => {
  await open(page);
  await drop(page, "pi.jsonl", LOGS["pi.jsonl"]);
  await expect(headline(page)).toContainText("in 7 requests");
  await type(page, "window", "150k");
  await expect.poll(() => linkOf(page)?.scenario.model.window).toBe(150_000);
  await drop(page, "haiku.jsonl", LOGS["haiku.jsonl"]);
  await expect.poll(() => linkOf(page).scenario.model).toMatchObject({ name: "claude-haiku-4-5", window: 200_000 });
  await page.goBack();
  await expect(headline(page)).toContainText("in 7 requests");
  await page.goForward();
  await expect(headline(page)).toContainText("in 3 requests");

  await showSessions(page);
  await expect(sessions(page)).toHaveCount(2);
  await sessions(page).first().click();
  await expect.poll(() => linkOf(page).scenario.model).toMatchObject({ name: "claude-opus-4-5", window: 150_000 });
});

test("an unlisted model shows tokens, and dollars once it has a price", async ({ page }) => {
  await open(page);
  await drop(page, "mini.jsonl", piLog({ model: "gpt-5.5-mini" }));
  await expect(headline(page)).toContainText("its cost is unknown");
  await expect(page.locator("main")).not.toContainText("$");
  await expect(control(page, "model.input")).toBeVisible();
  for (const [part, price] of Object.entries({ input: "1", cacheRead: "0.1", cacheWrite: "2", output: "10" }))
    await type(page, `model.${part}`, price);
  await expect(headline(page)).toContainText("This session cost $0.35");
});

test("a what-if on a local model is not subtracted from a bill in dollars", async ({ page }) => {
  await open(page);
  await drop(page, "short.jsonl", caseText("pi-answer-line-written-twice"));
  await expect(headline(page)).toContainText("in 3 requests");
  await control(page, "model").getByRole("combobox").selectOption("local-32k");
  await expect(page.getByRole("row", { name: /As recorded/ })).toContainText("$0.056");
  await expect(page.getByRole("row", { name: /^Pi/ }).getByRole("cell", { name: "prefill" })).toHaveText(
    "22 s of prefill",
  );
  await expect(headline(page)).toContainText(/22 s of prefill\.$/);
});

test("a log opens under its own agent and cache, until a policy is chosen", async ({ page }) => {
  const policy = control(page, "policies.0").getByRole("combobox");
  const follows = control(page, "assume.loggedResets").getByRole("checkbox");
  await open(page);
  await drop(page, "haiku.jsonl", LOGS["haiku.jsonl"]);
  await expect(headline(page)).toContainText("Claude Code would have");
  await follows.uncheck();
  await drop(page, "pi.jsonl", LOGS["pi.jsonl"]);
  await expect(headline(page)).toContainText("Pi would have");
  await expect(follows).toBeChecked();
  await policy.selectOption("codex");
  await drop(page, "fable.jsonl", LOGS["fable.jsonl"]);
  await expect(headline(page)).toContainText(/cost \$0\.41 .* Codex CLI would have/);
});

test("a log's own model can be chosen again", async ({ page }) => {
  const model = control(page, "model").getByRole("combobox");
  await open(page);
  await drop(page, "mini.jsonl", piLog({ model: "gpt-5.5-mini" }));
  await expect(model).toHaveValue("unlisted");
  await model.selectOption("local-32k");
  await expect.poll(() => linkOf(page)?.scenario.model.name).toBe("local-32k");
  await model.selectOption("unlisted");
  await expect.poll(() => linkOf(page).scenario.model).toMatchObject({ name: "unlisted", window: 65_536 });
});

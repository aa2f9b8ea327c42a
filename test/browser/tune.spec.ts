import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { readInput } from "../../sim/agents/read-log.ts";
import { tuneScenario } from "../../sim/compare/advice/advice.ts";
import { adviseOn } from "../../sim/compare/advice/own-sessions.ts";
import { findOptimum } from "../../sim/compare/optimum/optimum.ts";
import { sweepScenario } from "../../sim/compare/sweep/report.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { growingLog } from "../logs/growing-log.ts";
import { piLog } from "../logs/pi-log.ts";
import { answer, repeat, scenarioWith, user } from "../support.ts";
import {
  button,
  cell,
  control,
  drop,
  dropAll,
  expectAccessible,
  expectShown,
  finished,
  linkOf,
  open,
  reveal,
  saved,
  test,
  unfold,
} from "./page.ts";

const SMALL = { turns: 12, window: 60_000 };
const SWEEP = { view: "tune", vary: "reserve=8k,55k", vary2: "keep=3k,9k", seeds: "3" };
const VARY = [
  ["reserve", "8k,55k"],
  ["keep", "3k,9k"],
];

async function exported(page, format) {
  await finished(page);
  return String(await saved(page, `Export ${format}`));
}

test("one button gives a 32k model the settings that Node gives", async ({ page }) => {
  await open(page, findPreset("local-32k"));
  await button(page, "Tune").click();
  await button(page, "Recommend settings").click();
  const advice = await tuneScenario(withSetting(findPreset("local-32k"), "rereads", true));
  await expect(page.locator(".answer .headline")).toHaveText(advice.headline, { timeout: 60_000 });
  expect(JSON.parse(await page.locator(".paste pre").textContent())).toEqual(advice.settingsJson);
  await button(page, "See these settings in Explore").click();
  await expect(page.locator(".notices")).toContainText("on your conversation alone");
  await expect(control(page, "policies.0.trigger.reserve").getByRole("textbox")).toHaveValue("8,192");
  await button(page, "Tune").click();
  await expect(page.locator(".answer .headline")).toHaveText(advice.headline);
});

test("Codex's own file sets it up, under its own names, and its advice is for that file", async ({ page }) => {
  await open(page, scenarioWith({ turns: 20 }));
  await drop(page, "config.toml", 'model = "gpt-6.2-sol"\nmodel_auto_compact_token_limit = 400_000\n');
  const limit = page.getByRole("textbox", { name: "model_auto_compact_token_limit" });
  await expect(limit).toHaveValue("400,000");
  await expect(page.getByText("Codex CLI takes it to be 500,000.")).toBeVisible();
  await page.reload();
  await button(page, "Tune").click();
  await button(page, "Recommend settings").click();
  await button(page, "Cheapest").click({ timeout: 60_000 });
  const settings = { turns: 20, policy: "codex", model: "gpt-6.2-sol" };
  const { choices } = await tuneScenario(scenarioWith({ ...settings, "agent.model_auto_compact_token_limit": "400k" }));
  const { config, threshold } = choices.at(-1);
  await expect(page.locator(".paste pre")).toHaveText(config.text);

  await unfold(page, "Policy");
  await page.getByText("Paste your agent's settings").click();
  await page.getByLabel("Agent's settings").fill(config.text);
  await button(page, "Use these settings").click();
  await expect(limit).toHaveValue(threshold.toLocaleString("en"));
  await page.goBack();
  await expect(limit).toHaveValue("400,000");
  await limit.fill("");
  await limit.press("Enter");
  await expect(limit).toHaveValue("");
});

test("a scenario opens as one, even when it is saved as settings.json", async ({ page }) => {
  await open(page);
  await drop(page, "settings.json", JSON.stringify(findPreset("local-32k")));
  await expectShown(page, findPreset("local-32k"));
});

test("several sessions are tuned together, for the agent that wrote them", async ({ page }) => {
  const text = readFileSync("test/fixtures/cases/claude-code-fable-5.jsonl", "utf8");
  const logs = [0, 1, 2, 3, 4, 5].map((index) => [`${index}.jsonl`, text.replaceAll("msg_", `msg_${index}`)]);
  await open(page);
  await dropAll(page, Object.fromEntries(logs));
  await page.getByRole("navigation").getByText("Sessions").click();
  await button(page, "Find settings for these sessions").click();
  await expect(page.locator(".ask")).toContainText("your 6 sessions");
  await expect(page.locator(".answer")).toContainText("Claude Code", { timeout: 60_000 });
});

test("the advice on logs is the command's, and survives a preview, another policy and a second drop", async ({
  page,
}) => {
  const replays = [];
  for (const log of [growingLog(), piLog()]) replays.push((await readInput([Buffer.from(log)])).replay);
  const [claude, pi] = adviseOn(replays);
  await open(page);
  await dropAll(page, { "long.jsonl": growingLog() });
  await expect(page.getByRole("navigation").getByText("Sessions")).toBeVisible();
  await dropAll(page, { "copy.jsonl": growingLog(), "pi.jsonl": piLog() });
  await expect(page.locator(".log")).toContainText("pi.jsonl");
  await page.getByRole("navigation").getByText("Sessions").click();
  await expect(page.locator("h1")).toContainText("2 sessions cost");
  await expect(page.locator(".own-advice [data-agent=claude-code]")).toContainText(claude.headline);
  await expect(page.locator(".own-advice pre").first()).toHaveText(claude.config.text);
  await page.getByLabel("Since").fill("2099-01-01");
  await expect(page.locator("h1")).toHaveText("No session began in that period.");
  await page.getByLabel("Since").fill("");

  await button(page, "Find settings for these sessions").click();
  const headlines = page.locator(".answer .headline");
  await expect(headlines).toHaveText([claude.headline, pi.headline], { timeout: 60_000 });
  await button(page, "See these settings in Explore").click();
  await expect(page.locator(".notice")).toContainText("one session under these settings");
  await control(page, "policies.0").getByRole("combobox").selectOption("codex");
  await button(page, "Tune").click();
  await expect(headlines).toHaveText([claude.headline, pi.headline]);
  await page.reload();
  await expect(page.locator(".recommend")).toContainText("on a generated conversation");
});

test("a sweep's link gives Node's figures, on one worker or several", async ({ page }) => {
  const { points } = await sweepScenario(scenarioWith({ ...SMALL }), { vary: VARY, seeds: 3 });
  for (const jobs of ["1", "2"]) {
    await page.goto("about:blank");
    await open(page, scenarioWith(SMALL), { ...SWEEP, jobs });
    expect(JSON.parse(await exported(page, "JSON")).points).toEqual(points);
  }
  expect((await exported(page, "CSV")).split("\n")[1]).toContain(`8000,3000,ok,${points[0].totals.cost},`);
  await expect(cell(page, 2)).toHaveAttribute("data-status", "thrashing");
});

test("code and typed words run in the workers", async ({ page }) => {
  const code = 'export default (pi) => pi.on("session_before_compact", () => ({ cancel: true }));';
  const scenario = scenarioWith(SMALL, {
    policies: [{ extends: "pi", code }],
    conversation: { rules: [{ text: "Never push to main." }] },
  });
  await open(page, scenario, { ...SWEEP, seeds: "1" });
  const { points } = await sweepScenario(scenario, { vary: VARY, seeds: 1 });
  expect(JSON.parse(await exported(page, "JSON")).points).toEqual(points);
  await expect(page.locator(".best-possible")).toContainText("code of its own");
});

test("the keyboard reaches a point and opens its run", async ({ page }) => {
  await open(page, scenarioWith(SMALL), SWEEP);
  await finished(page);
  await cell(page, 0).focus();
  await page.keyboard.press("ArrowUp");
  await expect(page.locator(".sweep .readout")).toContainText("Reserve 8,000, keep recent 9,000: cost $");
  await page.keyboard.press("Enter");
  await expectShown(page, scenarioWith({ ...SMALL, reserve: 8000, keep: 9000 }));
  await expect.poll(() => linkOf(page).view.view).toBeUndefined();
  await page.goBack();
  await finished(page);
});

test("a large sweep shows its size, waits, and can be cancelled; mistakes are named", async ({ page }) => {
  await open(page, findPreset(), { ...SWEEP, seeds: "500k" });
  await expect(page.locator(".size")).toHaveText("4 points × 500,000 seeds = 2,000,000 runs");
  await button(page, "Run the sweep").click();
  await expect(cell(page, 0)).toHaveAttribute("data-status", "ok");
  await button(page, "Cancel").click();
  await expect(page.locator(".sweep .finding")).toContainText("Stopped early");
  const values = page.getByLabel("Values of the first setting");
  for (const [typed, message] of [
    ["1k..90k:50", "10 million"],
    ["50k..5k", "Did you mean 5k..50k?"],
  ]) {
    await values.fill(typed);
    await values.press("Enter");
    await expect(page.locator(".mistake")).toContainText(message);
  }
  await expect.poll(() => linkOf(page).view.vary).toBe("reserve=50k..5k");
});

test("an open log takes the place of the seeds", async ({ page }) => {
  await open(page, scenarioWith(SMALL), SWEEP);
  const messages = repeat(70, () => [user(1500), answer(500)]);
  await drop(
    page,
    "trace.json",
    JSON.stringify({ format: "cutpoint-trace", version: 1, system: { chars: 4000, tokens: 1000 }, messages }),
  );
  await expect(page.locator(".size")).toHaveText("4 points × 1 log = 4 runs");
  expect(JSON.parse(await exported(page, "JSON")).points[0].totals.requests).toBe(70);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`the whole view is accessible, ${colorScheme}, at ${width} px`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const scenario = scenarioWith(SMALL);
    await open(page, scenario, { view: "tune", seeds: "3" });
    await button(page, "Recommend settings").click();
    await expect(page.locator(".answer")).toBeVisible({ timeout: 60_000 });
    await finished(page);
    const { price } = findOptimum(setupOf(scenario, scenario.policies[0], conversationOf(scenario)));
    await expect(page.getByRole("row", { name: "The best possible" })).toContainText(`$${price.toFixed(2)}`);
    for (const fold of ["Limits:", "as a table"]) await page.locator("summary", { hasText: fold }).click();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expectAccessible(page);
  });
}

test("a slider dragged during a sweep keeps its edit, and the sweep is of the edited scenario", async ({ page }) => {
  await open(page, scenarioWith(SMALL), { ...SWEEP, seeds: "600" });
  await expect(cell(page, 0)).toHaveAttribute("data-status", "ok");
  const length = await reveal(page, "conversation.turns");
  await length.scrollIntoViewIfNeeded();
  const box = await length.getByRole("slider").boundingBox();
  await page.mouse.move(box.x + box.width * 0.3, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.1, box.y + box.height / 2, { steps: 12 });
  await page.mouse.up();
  const edited = scenarioWith({ ...SMALL, turns: await length.getByRole("textbox").inputValue() });
  expect(edited.conversation.turns).toBeLessThan(SMALL.turns);
  await expectShown(page, edited);
  const { points } = await sweepScenario(edited, { vary: VARY, seeds: 600 });
  expect(JSON.parse(await exported(page, "JSON")).points).toEqual(points);
});

import { expect } from "@playwright/test";
import { tradeOffOf } from "../../sim/compare/words.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { explainStep } from "../../sim/figures/explain.ts";
import { headlineOf } from "../../sim/figures/headline.ts";
import { formatCount, formatDollars } from "../../sim/format.ts";
import { findPolicy } from "../../sim/scenario/policies.ts";
import { findPreset, PRESETS } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import {
  button,
  choose,
  control,
  expectShown,
  linkOf,
  open,
  pickPreset,
  playhead,
  reveal,
  test,
  type,
  unfold,
} from "./page.ts";

test("every preset gives the digest that Node gives", async ({ page }) => {
  // The gallery runs every preset too, for its picture.
  test.slow();
  await open(page);
  for (const { name } of PRESETS) {
    await pickPreset(page, name);
    await expectShown(page, findPreset(name));
    await expect(page.locator("svg.plot")).toHaveCount(3);
  }
});

test("a first visit shows the sentence, the charts and a cut without scrolling", async ({ page }) => {
  await open(page);
  const [run] = await expectShown(page, findPreset());
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(headlineOf(run));
  await expect(page.locator(".explanation")).toHaveText(explainStep(run, run.compactions[0]));
  await expect(page.locator(".strips .cut")).toBeVisible();
  for (const part of await page.locator("h1, .chart, .playback, .explanation, .strips").all()) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
});

test("keys and buttons move the playhead, and the charts are not redrawn", async ({ page }) => {
  await open(page);
  const [run] = await expectShown(page, findPreset());
  const [first, second] = run.compactions.map((compaction) => run.steps.indexOf(compaction));
  await expect(page.locator("svg.plot")).toHaveCount(3);
  await page.evaluate(() => {
    window.redraws = 0;
    const observer = new MutationObserver(() => window.redraws++);
    for (const plot of document.querySelectorAll("svg.plot"))
      observer.observe(plot, { subtree: true, attributes: true, childList: true });
  });
  const last = run.steps.length - 1;
  const moves = { ArrowRight: first + 1, n: second, ArrowLeft: second - 1, p: first, End: last, Home: 0 };
  for (const [key, step] of Object.entries(moves)) {
    await page.keyboard.press(key);
    await expect(playhead(page)).toHaveValue(String(step));
    await expect(page.locator(".explanation")).toHaveText(explainStep(run, run.steps[step]));
  }
  await page.keyboard.press("Space");
  await expect.poll(async () => Number(await playhead(page).inputValue())).toBeGreaterThan(5);
  await button(page, "Pause").click();
  await expect(button(page, "Play")).toBeVisible();
  await playhead(page).fill(String(first));
  await button(page, "Step forward").click();
  await expect(page.locator(".cache-words")).toContainText(/miss: (compaction|expiry)/);
  expect(await page.evaluate(() => window.redraws)).toBe(0);
});

test("the charts share hover, zoom and axis, and cost is one click away", async ({ page }) => {
  await open(page);
  const [run] = await expectShown(page, findPreset());
  const plot = page.locator("[data-chart=context] .pointer");
  const box = await plot.boundingBox();
  await page.mouse.move(box.x + box.width * 0.5, box.y + 50);
  await expect(page.locator(".readout")).toHaveCount(3);
  await plot.locator(".overlay").waitFor();
  const ticks = page.locator("[data-chart=splits] .axis").last();
  const whole = await ticks.textContent();
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.6, box.y + 50);
  await page.mouse.up();
  await expect(ticks).not.toHaveText(whole);
  await button(page, "Show all").click();
  await expect(ticks).toHaveText(whole);
  await choose(page, "View", "By time");
  await page.keyboard.press("Escape");
  await expect(ticks).toContainText(" h");
  await button(page, "Cost").click();
  const { cacheReadCost, cacheWriteCost, outputCost, summaryCost } = run.totals;
  const parts = {
    "cache reads": cacheReadCost,
    "cache writes": cacheWriteCost,
    output: outputCost,
    "summary calls": summaryCost,
  };
  for (const [name, dollars] of Object.entries(parts)) {
    await expect(page.getByRole("img", { name: `${name} ${formatDollars(dollars)}` })).toBeVisible();
  }
});

test("a typed value runs, and a bad one gets a message and changes nothing", async ({ page }) => {
  await open(page);
  await type(page, "policies.0.cut.keep", "5k");
  const scenario = withSetting(findPreset(), "keep", 5000);
  await expectShown(page, scenario);
  await expect(page.locator(".strips")).toContainText("walk back 5,000");
  await expect(page.getByRole("region", { name: "Policy" })).toContainText("modified");
  await type(page, "policies.0.cut.keep", "plenty");
  await expect(page.getByRole("alert")).toContainText('"plenty"');
  await expect(control(page, "policies.0.cut.keep").getByRole("textbox")).toHaveValue("5,000");
  await expectShown(page, scenario);
});

test("another block brings its own controls, and arrow keys move every slider", async ({ page }) => {
  await open(page, withSetting(findPreset(), "turns", 1));
  await unfold(page, "Policy");
  await control(page, "policies.0.trigger.type").getByRole("combobox").selectOption("share");
  await type(page, "policies.0.trigger.share", "50");
  await (await reveal(page, "conversation.turns")).getByRole("slider").press("ArrowRight");
  const changes = { turns: 2, "trigger.type": "share", "trigger.share": 0.5 };
  const scenario = Object.entries(changes).reduce((old, [name, value]) => withSetting(old, name, value), findPreset());
  await expect.poll(() => linkOf(page).scenario).toEqual(scenario);
});

test("settings that cannot work still run, and one click mends them", async ({ page }) => {
  await open(page, withSetting(withSetting(findPreset(), "turns", 5), "reserve", "250k"));
  const warning = page.locator("[data-code=threshold-not-positive]");
  await warning.getByRole("button", { name: "Fix it" }).click();
  await expect(warning).toHaveCount(0);
});

test("a message opens by click or by keys, and the session can continue from it", async ({ page }) => {
  await open(page);
  const [run] = await expectShown(page, findPreset());
  const { firstKeptAt, at } = run.compactions[0];
  const dialog = page.getByRole("dialog", { name: "Message" });
  await page.locator(".scene svg").click({ position: { x: 20, y: 118 } });
  await expect(dialog).toContainText("never compacted");
  await page.keyboard.press("Escape");

  await page.keyboard.press("m");
  await expect(dialog).toBeFocused();
  await expect(dialog).toContainText("Sent word for word");
  await page.keyboard.press("ArrowLeft");
  const to = run.ledger.session.messageAt(firstKeptAt - 1);
  await expect(dialog).toContainText("folded into the summary by compaction 1");
  await expect(dialog).toContainText(`${formatCount(run.ledger.session.tokens[firstKeptAt - 1])} true tokens`);
  expect(await dialog.getByRole("textbox").inputValue()).toContain(
    messageText(run.setup.conversation, to).text.slice(0, 80),
  );

  await button(page, "Continue from here").click();
  await expectShown(page, { ...findPreset(), events: [{ type: "branch", after: at, to }] });
  await expect(page.locator(".explanation")).toContainText("goes back");
});

test("/compact here adds an event, which can be removed", async ({ page }) => {
  await open(page, findPreset(), { step: "100" });
  const [run] = await expectShown(page, findPreset());
  await choose(page, "Add here", "/compact here");
  await expectShown(page, { ...findPreset(), events: [{ type: "compact", after: run.steps[99].at }] });
  await expect(page.locator(".explanation")).toContainText("The user types /compact");
  await button(page, "Remove: /compact").click();
  await expectShown(page, findPreset());
});

test("six policies are compared, each with a strip and its difference from the first", async ({ page }) => {
  const others = ["codex", "gemini-cli", "claude-code", "observation-masking", "sliding-window"];
  await open(page);
  for (const name of others) await page.getByLabel("Compare with another policy").selectOption(name);
  const scenario = { ...findPreset(), policies: ["pi", ...others].map((name) => findPolicy(name)) };
  const runs = await expectShown(page, scenario);
  await expect(page.getByLabel("Compare with another policy")).toHaveCount(0);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(tradeOffOf(runs));
  await expect(page.locator(".sent-strip")).toHaveCount(6);
  const row = page.getByRole("row", { name: "Claude Code" });
  await expect(row).toContainText("checked against 2.1.358");
  await expect(row).not.toContainText("modified");
  await expect(row).toContainText(formatDollars(Math.abs(runs[3].totals.cost - runs[0].totals.cost)));
  await page.getByRole("button", { name: "Remove Codex" }).click();
  await expectShown(page, { ...scenario, policies: scenario.policies.toSpliced(1, 1) });
});

test("a short story shows every message as a block, and names those with room", async ({ page }) => {
  const turn = [
    { role: "user", tokens: 20 },
    { role: "assistant", tokens: 30 },
    { role: "toolResult", tokens: 3000 },
    { role: "assistant", tokens: 50 },
  ];
  await open(page, readScenario({ conversation: { turns: 0, messages: [...turn, ...turn, ...turn] } }));
  // The last request is sent with 11 messages stored: each is in both strips, after the system prompt.
  await expect(page.locator("[data-strip] [data-tokens]")).toHaveCount(2 * 11 + 1);
  await expect(page.locator(".strips .name")).toHaveCount(2 * 3 + 1);
});

test("every policy draws a conversation with no messages, and one that always fails", async ({ page }) => {
  for (const [name, value] of [
    ["turns", 0],
    ["window", 1],
  ]) {
    const scenario = withSetting(
      readScenario({ conversation: { turns: 3 }, policies: ["pi", "restart"] }),
      name,
      value,
    );
    for (const policies of [scenario.policies, scenario.policies.slice(1)]) {
      await open(page, { ...scenario, policies });
      await expectShown(page, { ...scenario, policies });
      await page.keyboard.press("n");
      await expect(page.locator("svg.plot")).toHaveCount(3);
      expect(await page.locator("main").innerHTML()).not.toMatch(/NaN|Infinity/);
    }
  }
});

test("a question's thumbnail shows the layers of its chart", async ({ page }) => {
  await open(page);
  await button(page, "Other questions").click();
  await expect(page.locator(".thumbnail").first().locator('[fill="var(--files)"]')).toBeVisible();
});

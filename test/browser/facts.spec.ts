import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { findLesson } from "../../sim/teach/lessons/catalog.ts";
import { scenarioWith } from "../../sim/teach/lessons/scene.ts";
import { button, drop, expectAccessible, open, playhead, test } from "./page.ts";

const story = (change) => scenarioWith(findLesson("handoff"), [change]);
const panel = (page) => page.getByRole("region", { name: "What is remembered" });
const fact = (page, words) => panel(page).getByRole("button", { name: words });

test("a fact's fate follows the playhead, and a click shows it in its message", async ({ page }) => {
  await open(page, story({ set: { "assume.fade": 1 } }));
  await button(page, "Facts").click();
  await expect(fact(page, "deploy 4711")).toContainText("past the part of its result");
  await expect(fact(page, "Never restart")).toContainText("faded from a summary (assumed)");
  await expect(page.locator("[data-chart=survival] .plot")).toHaveAttribute("aria-label", /1 lost \(exact\), 8 faded/);
  await button(page, "Step back").click();
  await expect(fact(page, "deploy 4711")).toContainText("word for word");
  await fact(page, "deploy 4711").click();
  await expect(page.getByRole("dialog").locator("mark")).toHaveText("The timeouts began right after deploy 4711.");
  await expect(page.getByRole("dialog").locator("mark")).toBeInViewport();
  await expectAccessible(page);
});

test("/compact with instructions protects a category, as the handoff and the questions show", async ({ page }) => {
  await open(page, story({ set: { "assume.fade": 1 }, scenario: { events: [] } }), { chart: "survival" });
  await playhead(page).fill("5");
  await panel(page).getByRole("textbox").fill("keep the rules");
  await expect(panel(page)).toContainText("this once: Constraints & Preferences.");
  await button(page, "/compact").click();
  await button(page, "The summary").click();
  await expect(panel(page).locator(".sections h3")).toHaveCount(6);
  await expect(panel(page).locator(".sections .said")).toHaveText(["Never restart the production database."]);
  await button(page, "Four questions").click();
  await expect(panel(page)).toContainText("1 never reached the summarizer (exact), and 3 faded (assumed)");
});

test("an extension's summary is shown as its own text", async ({ page }) => {
  const lesson = findLesson("split-turn");
  await open(page, scenarioWith(lesson, [lesson.steps[2]]), { chart: "survival", facts: "handoff" });
  await expect(page.getByLabel("The extension's summary")).toHaveValue(/Find out why checkout returns 502/);
  expect((await page.getByLabel("The extension's summary").boundingBox()).height).toBeGreaterThan(80);
  await expect(fact(page, "public API")).toContainText("turn prefix that the extension ignored");
});

test("the chart has a line for each compared policy, in the dark too", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const scenario = findPreset("agents-compared");
  await open(page, scenario, { chart: "survival" });
  for (const { title } of scenario.policies)
    await expect(page.locator("[data-chart=survival] .plot")).toHaveAttribute("aria-label", new RegExp(`${title}: At`));
  await expect(panel(page)).toBeVisible();
  await expectAccessible(page);
});

test("a replay says that it has no facts", async ({ page }) => {
  await open(page);
  await button(page, "Facts").click();
  await drop(page, "pi.jsonl", readFileSync(new URL("../fixtures/logs/pi.jsonl", import.meta.url), "utf8"));
  await expect(panel(page)).toContainText("A replay has no facts");
});

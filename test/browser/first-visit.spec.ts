import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { button, expectAccessible, expectShown, open, test, type } from "./page.ts";

test("the first screen says what it is, with at most 30 controls", async ({ page }) => {
  await open(page);
  await expect(page.getByText(/Pi, an open-source coding agent.*made-up conversation/)).toBeVisible();
  const controls = page.locator("a[href], button, input, select, textarea, summary, [tabindex='0']");
  const count = await controls.filter({ visible: true }).count();
  expect(count).toBeGreaterThan(10);
  expect(count).toBeLessThanOrEqual(30);
});

test("one click tells a compaction, which can be stepped and stopped", async ({ page }) => {
  await open(page);
  await page.getByRole("button", { name: "Watch a compaction" }).click();
  const story = page.getByRole("region", { name: "The story of a compaction" });
  const shown = () =>
    Promise.all([".walk", ".cut", ".folding"].map((mark) => page.locator(`.strips ${mark}`).first().isVisible()));
  await expect(story).toContainText("The context fills");
  for (const [title, marks] of [
    ["The trigger fires", [false, false, false]],
    ["The walk back", [true, false, false]],
    ["The cut", [true, true, false]],
    ["The summary", [true, true, true]],
  ]) {
    await page.keyboard.press("ArrowRight");
    await expect(story.getByRole("heading")).toContainText(title);
    await expect.poll(shown).toEqual(marks);
  }
  await button(page, "Next stage").click();
  await expect(story).toContainText("The cache collapses");
  await page.keyboard.press("Escape");
  await expect(story).toBeHidden();
  await expect(page.getByRole("button", { name: "Watch a compaction" })).toBeFocused();
});

test("the gallery draws its questions, and opens one", async ({ page }) => {
  await open(page);
  await button(page, "Other questions").click();
  const cards = page.getByRole("dialog").getByRole("listitem");
  await expect(cards.last().locator("svg path").first()).toBeAttached();
  await expectAccessible(page);
  await cards.filter({ hasText: findPreset("local-32k").title }).click();
  await expectShown(page, findPreset("local-32k"));
});

test("a change leaves a ghost and a sentence, and is undone and redone by key and by button", async ({ page }) => {
  const changed = withSetting(findPreset(), "keep", 60_000);
  await open(page);
  await type(page, "policies.0.cut.keep", "60000");
  const [run] = await expectShown(page, changed);
  await expect(page.locator(".last-change")).toContainText("Keep recent 20,000 → 60,000");
  await expect(page.locator("[data-chart=context]")).toContainText("Before");
  await expect(page.getByRole("region", { name: "Cost" }).getByRole("heading")).toContainText(
    run.totals.cost.toFixed(2),
  );
  await page.keyboard.press("Control+z");
  await expectShown(page, findPreset());
  await button(page, "Redo").click();
  await expectShown(page, changed);
  await button(page, "Undo").click();
  await expectShown(page, findPreset());
  await page.keyboard.press("Control+Shift+z");
  await expectShown(page, changed);
  await button(page, "Hide the run before").click();
  await expect(page.locator("[data-chart=context]")).not.toContainText("Before");
});

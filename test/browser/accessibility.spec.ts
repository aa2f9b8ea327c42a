import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { piLog } from "../logs/pi-log.ts";
import { button, drop, expectAccessible, open, openPaused, paste, test, unfold } from "./page.ts";

async function openComparison(page) {
  await open(page, findPreset("local-32k"));
  await page.getByLabel("Compare with another policy").selectOption("claude-code");
  await expect(page.getByRole("table")).toBeVisible();
  await page.keyboard.press("m");
  await expect(page.getByRole("dialog")).toBeVisible();
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await open(page);
    await expectAccessible(page);
    await openComparison(page);
    for (const panel of ["Policy", "Model", "Conversation"]) await unfold(page, panel);
    for (const fold of ["More policy settings", "Guards", "Paste your agent", "Assumptions"]) {
      await page.locator(".fold .fold > summary", { hasText: fold }).click();
    }
    await paste(page, "#s=damaged");
    await expect(page.getByRole("alert")).toBeVisible();
    await button(page, "Add here").press("Enter");
    await expect(button(page, "Pause here")).toBeVisible();
    await expectAccessible(page);
  });
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 1280],
  ["light", 390],
]) {
  test(`axe finds nothing in dialogs, embeds or presenting, ${colorScheme} at ${width} px`, async ({ page }) => {
    const check = async (shown) => {
      await expect(shown).toBeVisible();
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    await open(page);
    await drop(page, "session.jsonl", piLog());
    await check(button(page, "Close the log"));
    await button(page, "Share").click();
    await page.getByText("Add a title").click();
    await page.getByText("Open a link from").click();
    await check(page.getByLabel("Link to open"));
    await button(page, "Charts and data").click();
    await check(page.getByRole("dialog"));
    await button(page, "Embed").click();
    await check(page.getByLabel("Embed code"));
    await page.keyboard.press("Escape");

    await open(page, findPreset(), { embed: "survival" });
    await check(page.getByRole("img", { name: /^Facts/ }));
    await open(page, findPreset(), { present: "1" });
    await button(page, "Notes").click();
    await check(page.getByLabel("Speaker notes"));
    for (const key of ["q", "?"]) {
      await page.keyboard.press(key);
      await check(page.getByRole("dialog"));
      await page.keyboard.press("Escape");
    }
  });
}

test("nothing runs off a 390 px screen", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openComparison(page);
  const [charts, stage] = await Promise.all([".charts", ".stage"].map((part) => page.locator(part).boundingBox()));
  expect(charts.y + charts.height).toBeLessThanOrEqual(stage.y);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
});

test("a compaction is animated unless motion is reduced", async ({ page }) => {
  await openPaused(page);
  const scene = page.locator(".scene");
  await scene.evaluate((scene) => {
    window.cutMoves = 0;
    new MutationObserver((changes) => {
      if (changes.some(({ target }) => target.matches(".cut") && target.style.transform)) window.cutMoves++;
    }).observe(scene, { subtree: true, attributeFilter: ["style"] });
  });
  const moves = () => page.evaluate(() => window.cutMoves);
  await page.keyboard.press("n");
  await page.keyboard.press("n");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  for (const key of "pn") await page.keyboard.press(key);
  await page.clock.runFor(3000);
  expect(await moves()).toBeGreaterThan(1);
  await expect.poll(() => scene.locator(".cut").evaluate((cut) => cut.style.transform)).toBe("");

  // The code that moves things is there, so only the preference can keep the cut still.
  const moved = await moves();
  await page.emulateMedia({ reducedMotion: "reduce" });
  const explanation = await page.locator(".explanation").textContent();
  await page.keyboard.press("p");
  await expect(page.locator(".explanation")).not.toHaveText(explanation);
  await page.clock.runFor(3000);
  await expect(scene.locator(".cut")).toBeVisible();
  expect(await moves()).toBe(moved);
});

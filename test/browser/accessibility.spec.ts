import { expect } from "@playwright/test";
import { findPreset } from "../../sim/catalog/presets.ts";
import { expectAccessible, open, paste, test } from "./page.ts";

async function openComparison(page) {
  await open(page, findPreset("local-32k"));
  await page.getByLabel("Compare with another policy").selectOption("claude-code");
  await expect(page.getByRole("table")).toBeVisible();
  await page.getByRole("button", { name: /^Stored/ }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await open(page);
    await expectAccessible(page);
    await openComparison(page);
    for (const fold of ["Add an event", "More policy settings", "Guards", "Paste a Pi", "Assumptions"]) {
      await page.locator("summary", { hasText: fold }).click();
    }
    await paste(page, "#s=damaged");
    await expect(page.getByRole("alert")).toBeVisible();
    await expectAccessible(page);
  });
}

test("nothing runs off a 390 px screen", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openComparison(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
});

test("a compaction is animated unless motion is reduced", async ({ page }) => {
  const animation = () => page.locator(".strips .cut").evaluate((cut) => getComputedStyle(cut).animationName);
  await open(page);
  expect(await animation()).toBe("none");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  expect(await animation()).toContain("settle");
});

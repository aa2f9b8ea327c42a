import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { LESSONS } from "../../sim/teach/lessons/catalog.ts";
import { button, expectShown, open, openPaused, playhead, test } from "./page.ts";

/** Each strip's tokens, and the pixels a token of every piece that is wide enough to measure. */
const measure = (page, within = ".strips") =>
  page.locator(`${within} [data-strip]`).evaluateAll((strips) =>
    strips.map((strip) => {
      const pieces = [...strip.querySelectorAll("[data-tokens]")].map((piece) => ({
        tokens: Number(piece.dataset.tokens),
        width: piece.getBoundingClientRect().width,
      }));
      const [tokens, width] = ["tokens", "width"].map((key) => pieces.reduce((sum, piece) => sum + piece[key], 0));
      const worst = Math.max(0, ...pieces.map((piece) => Math.abs(piece.width - (piece.tokens * width) / tokens)));
      return { name: strip.dataset.strip, times: Number(strip.dataset.magnified ?? 1), tokens, width, worst };
    }),
  );

async function expectOneScale(page, within = ".strips") {
  await expect(page.locator(`${within} [data-tokens]`).first()).toBeAttached();
  const strips = await measure(page, within);
  const widest = strips.reduce((a, b) => (b.width / b.times > a.width / a.times ? b : a));
  const scale = widest.width / widest.tokens / widest.times;
  for (const { tokens, width, times, worst } of strips) {
    expect(worst).toBeLessThan(0.1);
    expect(Math.abs(width - tokens * scale * times)).toBeLessThan(1);
  }
  return strips;
}

for (const [width, height] of [
  [1280, 720],
  [390, 844],
]) {
  test(`length is tokens on every lesson's first page, at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    for (const { name, lesson } of LESSONS.filter(({ lesson }) => lesson.steps[0].show.includes("strips"))) {
      await page.goto(`./#view=learn&lesson=${name}`);
      await expect(page.getByRole("heading", { level: 1 })).toContainText(lesson.steps[0].title);
      await expectOneScale(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  });

  test(`the strips add up to the run's own tokens, at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await open(page);
    const [run] = await expectShown(page, findPreset());
    if (width > 900) await expect(page.locator(".strips")).toBeInViewport({ ratio: 1 });
    for (const step of [run.compactions[0], run.requests[3], run.compactions[4], run.requests.at(-1)]) {
      await playhead(page).fill(String(run.steps.indexOf(step)));
      await expect(page.getByText(`Step ${run.steps.indexOf(step) + 1} of`)).toBeVisible();
      const strips = await expectOneScale(page);
      expect(strips.find(({ name }) => name === "sent").tokens).toBe(step.promptAfter ?? step.promptTokens);
      if (step.type === "compaction") expect(strips.some(({ times }) => times > 1)).toBe(width < 900);
    }
    await expect(page.locator(".strips .earlier")).toContainText("◂");
  });
}

test("compared policies share one scale, and the strips stay on the first screen", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(page, findPreset("agents-compared"));
  expect(await expectOneScale(page, ".comparison")).toHaveLength(4);
  await expect(page.locator(".strips .scene")).toBeInViewport({ ratio: 1 });
});

test("a refused place is marked where it is, clear of the cut", async ({ page }) => {
  await open(
    page,
    readScenario({ policies: [{ extends: "pi", cut: { type: "whole-turns" } }], model: "claude-opus-4-5" }),
  );
  const [words, cut] = await Promise.all([".refusal text", ".cut"].map((mark) => page.locator(mark).boundingBox()));
  expect(words.y).toBeGreaterThan(cut.y + cut.height);
});

test("the summary shrinks out of what it replaces", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await openPaused(page);
  await button(page, "Next compaction").click();
  const seenWidth = (summary) =>
    getComputedStyle(summary.parentElement).opacity === "0" ? null : summary.getBoundingClientRect().width;
  const widths = [];
  for (let elapsed = 0; elapsed <= 3000; elapsed += 100) {
    widths.push(await page.locator(".to-summary").evaluate(seenWidth));
    await page.clock.runFor(100);
  }
  expect(widths.at(-1)).toBeNull();
  const drawn = await page.locator('[data-strip=sent] [fill="var(--summary)"]').boundingBox();
  expect(widths[0]).toBeGreaterThan(20 * drawn.width);
  expect(widths.findLast((width) => width !== null)).toBeLessThan(2 * drawn.width);
});

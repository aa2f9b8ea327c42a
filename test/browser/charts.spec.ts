import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { button, open, playhead, saved, test, type } from "./page.ts";

const plot = (page) => page.locator("[data-chart=context] .pointer");
const xTicks = (page) => page.locator(".chart .axis").last();

/** The brush is fetched when a pointer first comes over the page. */
async function brushed(page) {
  await plot(page).hover();
  await plot(page).locator(".overlay").waitFor();
  return plot(page).boundingBox();
}

/** Every text that leaves its chart, is cut by an ellipsis, or lies over another. */
function faultsIn(charts) {
  return charts.flatMap((chart) => {
    const frame = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll("h2, button, .hint, .keyed, .plot text")];
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
    return texts.flatMap((text, index) => {
      const box = boxes[index];
      const isOut =
        shared(box, frame, "left", "right") < box.width - 1 || shared(box, frame, "top", "bottom") < box.height - 1;
      const isCut =
        text.textContent.endsWith("…") || (text instanceof HTMLElement && text.scrollWidth > text.clientWidth + 1);
      const isOver = boxes
        .slice(0, index)
        .some((other) => shared(box, other, "left", "right") > 1 && shared(box, other, "top", "bottom") > 3);
      return isOut || isCut || isOver ? [`${chart.dataset.chart}: ${text.textContent}`] : [];
    });
  });
}

test("a drag zooms, a click seeks, and the zoom follows the playhead", async ({ page }) => {
  await open(page);
  const box = await brushed(page);
  const drag = async (from, to) => {
    await page.mouse.move(box.x + from, box.y + 30);
    await page.mouse.down();
    await page.mouse.move(box.x + to, box.y + 30, { steps: 2 });
    await page.mouse.up();
  };
  const whole = await xTicks(page).textContent();
  await drag(box.width / 2, box.width / 2 + 3);
  const last = Number(await playhead(page).getAttribute("max"));
  expect(Number(await playhead(page).inputValue()) / last).toBeCloseTo(0.5, 1);
  await expect(xTicks(page)).toHaveText(whole);

  const line = plot(page).locator(".playhead");
  await drag(20, 50);
  await expect(line).toHaveCount(0);
  await expect(plot(page).locator(".selection")).toBeHidden();
  const moves = [
    () => button(page, "Next compaction").click(),
    () => page.keyboard.press("End"),
    () => playhead(page).fill("100"),
    () => button(page, "Play").click(),
  ];
  for (const move of moves) {
    const ticks = await xTicks(page).textContent();
    await move();
    await expect(xTicks(page)).not.toHaveText(ticks);
    await expect(line).toHaveCount(1);
    await expect(button(page, "Show all")).toBeVisible();
  }
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

  test("a tap seeks, a swipe across a chart zooms, and a swipe up scrolls", async ({ page }) => {
    await open(page);
    const box = await brushed(page);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const device = await page.context().newCDPSession(page);
    const swipe = async (dx, dy) => {
      for (let move = 0; move <= 5; move++) {
        const touchPoints = [{ x: x + (dx * move) / 5, y: y + (dy * move) / 5 }];
        await device.send("Input.dispatchTouchEvent", { type: move ? "touchMove" : "touchStart", touchPoints });
      }
      await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    const opening = await playhead(page).inputValue();
    await page.touchscreen.tap(x, y);
    await expect(playhead(page)).not.toHaveValue(opening);
    await swipe(100, 10);
    await expect(button(page, "Show all")).toBeVisible();
    const [ticks, step] = [await xTicks(page).textContent(), await playhead(page).inputValue()];
    await swipe(20, -150);
    await expect.poll(async () => (await plot(page).boundingBox()).y).toBeLessThan(box.y - 50);
    await expect(xTicks(page)).toHaveText(ticks);
    await expect(playhead(page)).toHaveValue(step);
  });
});

test("the run before stays as a ghost, which the axes cover", async ({ page }) => {
  await open(page, findPreset(), { chart: "cost" });
  await expect(page.locator(".ghost")).toHaveCount(0);
  await type(page, "conversation.turns", "5");
  for (const name of ["context", "cache", "cost"]) {
    const chart = page.locator(`[data-chart=${name}]`);
    await expect(chart.getByText("Before", { exact: true })).toBeVisible();
    const ghost = await chart.locator(".ghost").evaluate((marks) => {
      const { x, y, width } = marks.getBBox();
      return { top: y, right: x + width };
    });
    const right = await chart.locator(".pointer").evaluate((area) => area.offsetLeft + area.offsetWidth);
    expect(ghost.top).toBeGreaterThan(0);
    expect(Math.abs(ghost.right - right)).toBeLessThan(5);
  }
});

test("no text leaves its chart, is cut or lies over another", async ({ page }) => {
  const long = { extends: "pi", title: "A policy whose name goes on and on and on" };
  const policies = ["pi", "codex", "gemini-cli", "claude-code", "anthropic-clear-tools", long];
  const six = { ...findPreset(), policies: readScenario({ policies }).policies };
  for (const scenario of [findPreset(), findPreset("agents-compared"), six]) {
    await page.goto("about:blank");
    await page.setViewportSize({ width: 1366, height: 650 });
    await open(page, scenario, { chart: "survival" });
    await page.getByText("Your own code").click();
    await page.locator(".editor").waitFor();
    await page.locator("[data-chart=survival] .plot").waitFor();
    for (const [width, height] of [
      [1366, 650],
      [1280, 800],
      [1920, 1080],
      [390, 844],
    ]) {
      await page.setViewportSize({ width, height });
      await expect.poll(() => page.locator(".chart").evaluateAll(faultsIn), `at ${width}`).toEqual([]);
    }
  }
});

test("a saved picture has both axes", async ({ page }) => {
  await open(page);
  await button(page, "Share").click();
  await button(page, "Charts and data").click();
  await page.locator(".preview .plot").waitFor();
  expect(String(await saved(page, "Save as SVG"))).toMatch(/>200k<.*>400</);
});

test("a compaction is played unless motion is reduced, and ends as it is drawn at rest", async ({ page }) => {
  await open(page);
  const cut = page.locator(".strips .cut");
  await Promise.all([page.waitForResponse(/motion/), page.keyboard.press("n")]);
  await page.keyboard.press("n");
  expect(await cut.evaluate(({ style }) => style.opacity)).toBe("");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.keyboard.press("n");
  await expect(cut).toHaveAttribute("style", /translateX/);
  await expect(page.locator(".strips .old-prompt")).toHaveCSS("opacity", "0");
  await expect(page.locator(".strips .prompt")).toHaveCSS("opacity", "1");
  await expect(cut).not.toHaveAttribute("style", /translateX|opacity/);
});

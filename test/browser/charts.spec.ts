import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { scenarioWith } from "../support.ts";
import { firstLoadKilobytes, MOST_KILOBYTES } from "./first-load.ts";
import { button, control, expectShown, open, openPaused, playhead, saved, test, type } from "./page.ts";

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

  test("the comparison's costs are in view", async ({ page }) => {
    await open(page, findPreset("agents-compared"));
    const costs = page.locator(".comparison td:first-of-type");
    await expect(costs).toHaveText(Array(4).fill(/^\$\d/));
    const edges = await costs.evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
    const table = await page.locator(".comparison").boundingBox();
    expect(Math.max(...edges)).toBeLessThanOrEqual(Math.min(390, table.x + table.width));
  });
});

test("the run before stays as a ghost, which the axes cover", async ({ page }) => {
  await open(page, findPreset(), { chart: "cost" });
  await expect(page.locator(".ghost")).toHaveCount(0);
  await page.getByText("Length, tool output and more").click();
  await type(page, "conversation.turns", "5");
  for (const name of ["context", "cache", "cost", "splits", "survival"]) {
    const tab = { splits: "Split turns", survival: "Facts" }[name];
    if (tab) await page.getByLabel("Third chart").getByText(tab).click();
    const chart = page.locator(`[data-chart=${name}]`);
    await expect(chart.getByText(/^Before/)).toBeVisible();
    // A chart is drawn again once it has been measured.
    await expect(async () => {
      const ghost = await chart.locator(".ghost").evaluate((marks) => {
        const { x, y, width } = marks.getBBox();
        return { top: y, right: x + width };
      });
      const right = await chart.locator(".pointer").evaluate((area) => area.offsetLeft + area.offsetWidth);
      expect(ghost.top).toBeGreaterThan(0);
      expect(Math.abs(ghost.right - right)).toBeLessThan(5);
    }).toPass({ timeout: 15_000 });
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
    await page.getByText("Rules, your code, your settings").click();
    await page.getByText("Your own code").click();
    await page.locator(".editor").waitFor();
    await page.locator("[data-chart=survival] .plot").waitFor();
    for (const tab of ["Facts", "Split turns"]) {
      await page.getByLabel("Third chart").getByText(tab).click();
      for (const [width, height] of [
        [1366, 650],
        [1280, 800],
        [1920, 1080],
        [390, 844],
      ]) {
        await page.setViewportSize({ width, height });
        await expect.poll(() => page.locator(".chart").evaluateAll(faultsIn), `${tab} at ${width}`).toEqual([]);
      }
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
  await openPaused(page);
  const cut = page.locator(".strips .cut");
  await page.keyboard.press("n");
  await page.keyboard.press("n");
  expect(await cut.evaluate(({ style }) => style.opacity)).toBe("");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.keyboard.press("n");
  await expect(cut).toHaveAttribute("style", /translateX/);
  await page.clock.runFor(3000);
  await expect(page.locator(".strips .shrinking")).toHaveCSS("opacity", "0");
  await expect(page.locator(".strips .settled").first()).toHaveCSS("opacity", "1");
  await expect(cut).not.toHaveAttribute("style", /translateX|opacity/);
});

test.describe("split turns", () => {
  const chart = (page) => page.locator("[data-chart=splits]");

  test("the chart shows the budget and each cut, and what would lower the rate", async ({ page }) => {
    await open(page);
    const [{ totals }] = await expectShown(page, findPreset());
    await expect(chart(page).getByText("Keep 20,000")).toBeVisible();
    await expect(chart(page).getByText("100% split so far")).toBeVisible();
    const diamonds = await chart(page).locator(".plot [clip-path] .shape").first().getAttribute("d");
    expect(diamonds.match(/M/g)).toHaveLength(totals.midSpanCuts);
    expect((await chart(page).locator(".canvas").boundingBox()).height).toBeGreaterThan(120);
    await button(page, "What lowers it?").click();
    await expect(page.getByRole("img", { name: /^By keep budget.*At 20,000, \d+ of \d+/ })).toBeVisible();
    await expect(page.getByRole("img", { name: /^By turn length/ })).toBeVisible();
  });

  test("the table and the chart count alike, though Pi's own flag does not", async ({ page }) => {
    await open(page, scenarioWith({}, { policies: findPreset("agents-compared").policies }));
    await type(page, "policies.0.trigger.reserve", "120000");
    await expect(page.locator(".comparison tbody tr").first().locator(".count")).toHaveText(["17", "17", /%/]);
    await expect(chart(page).getByRole("img")).toHaveAccessibleName(/Pi: 43 turns; 17 of 17 cuts split a turn/);
    await expect(chart(page).getByText("Pi: 100%")).toBeVisible();
    await expect(chart(page).getByText("Gemini CLI: 0%")).toBeVisible();
    await expect(chart(page).getByText("Before: 100%")).toBeVisible();
  });

  test("a run with no compactions says so", async ({ page }) => {
    await open(page, scenarioWith({ "conversation.turns": 3 }));
    await expect(chart(page).getByText("No compactions, so no cuts")).toBeVisible();
  });
});

test("a long run shows its progress, and can be cancelled or left to finish", async ({ page }) => {
  const six = readScenario({ policies: ["pi", "codex", "claude-code", "opencode", "pi-turn-end", "restart"] });
  await open(page, six);
  await page.getByText("Length, tool output and more").click();
  // The page presses Cancel itself, part of the way through, so that no machine is too fast for the test.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const share = document.querySelector("progress")?.value;
      if (!share) return;
      observer.disconnect();
      document.body.dataset.cancelledAt = String(share);
      [...document.querySelectorAll(".notice button")].find(({ textContent }) => textContent === "Cancel").click();
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await type(page, "conversation.turns", "10000");
  await expect(page.locator("body")).toHaveAttribute("data-cancelled-at", /^0\./);
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(control(page, "conversation.turns").getByRole("textbox")).toHaveValue("43");
  await expectShown(page, six);

  await type(page, "conversation.turns", "1000");
  await expectShown(page, withSetting(six, "conversation.turns", 1000));
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});

test(`what is fetched for the first picture is within ${MOST_KILOBYTES} kB`, async ({ page }) => {
  const kilobytes = await firstLoadKilobytes(page, "./");
  expect(kilobytes).toBeGreaterThan(50);
  expect(kilobytes).toBeLessThanOrEqual(MOST_KILOBYTES);
});

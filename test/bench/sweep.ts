import { chromium } from "@playwright/test";
import { median } from "d3";
import { preview } from "vite";
import { findOptimum } from "../../sim/compare/optimum/optimum.ts";
import { linkFragment } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { launchOptions } from "../browser/chromium.ts";

const GRID = { view: "tune", vary: "reserve=8k..160k:20", vary2: "keep=2k..40k:20", seeds: "50" };
const BARE = { scenario: withSetting(findPreset(), "rereads", false), followFacts: "off" };
const REPEATS = 3;
const OPTIMUM_REPEATS = 11;

/** In a fresh page, from the press of the button. The built-in agents are run too. */
async function timeGrid(browser, address, { scenario = findPreset(), ...fields }) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${address}#${linkFragment(scenario, { ...GRID, ...fields })}`);
  await page.locator(".schedules").waitFor();
  const times = await page.getByRole("button", { name: "Run the sweep" }).evaluate(
    (button) =>
      new Promise((resolve) => {
        const times = { first: 0, whole: 0, longestTask: 0 };
        // The browser reports only tasks of 50 ms or more.
        new PerformanceObserver((list) => {
          for (const { duration } of list.getEntries()) times.longestTask = Math.max(times.longestTask, duration);
        }).observe({ type: "longtask" });
        const start = performance.now();
        new MutationObserver(() => {
          if (!times.first && document.querySelector('[data-point][data-status="ok"]'))
            times.first = performance.now() - start;
          if (times.whole || !document.querySelector('[data-done="true"]')) return;
          times.whole = performance.now() - start;
          setTimeout(resolve, 200, times);
        }).observe(document.querySelector(".sweep"), {
          subtree: true,
          childList: true,
          attributeFilter: ["data-done", "data-status"],
        });
        button.click();
      }),
  );
  await page.close();
  return times;
}

function timeOptimum() {
  const scenario = findPreset();
  const setup = setupOf(scenario, scenario.policies[0], conversationOf(scenario));
  const times = Array.from({ length: OPTIMUM_REPEATS }, () => {
    const start = performance.now();
    if (!findOptimum(setup).applies) throw new Error("The default preset has no best schedule.");
    return performance.now() - start;
  });
  const measured = `${median(times).toFixed(0)} ms (median of ${times.length}; the first took ${times[0].toFixed(0)} ms)`;
  return { name: "The best schedule for the default preset", measured, target: "100 ms", met: median(times) < 100 };
}

export async function benchSweep(): Promise<{ name: string; measured: string; target: string; met: boolean }[]> {
  const optimum = timeOptimum();
  const outDir = process.env.CUTPOINT_SITE ?? "dist/site";
  const server = await preview({ logLevel: "silent", build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await chromium.launch(launchOptions());
  const cases = { bare: { ...BARE, jobs: "2" }, full: { jobs: "2" }, alone: { ...BARE, jobs: "1" } };
  const runs = { bare: [], full: [], alone: [] };
  try {
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      for (const [name, fields] of Object.entries(cases))
        runs[name].push(await timeGrid(browser, server.resolvedUrls.local[0], fields));
    }
  } finally {
    await browser.close();
    await server.close();
  }
  const [bare, full, alone] = Object.values(runs).map((times) => median(times, ({ whole }) => whole) / 1000);
  const onTwo = [...runs.bare, ...runs.full];
  const first = median(onTwo, (times) => times.first);
  const longest = median(onTwo, (times) => times.longestTask);
  const seconds = (name, time, limit) => ({
    name,
    measured: `${time.toFixed(1)} s (median of ${REPEATS})`,
    target: `${limit} s`,
    met: time <= limit,
  });
  return [
    seconds("20,000 runs in the page (20 × 20 over 50 seeds), two workers, re-reads and facts off", bare, 2),
    seconds("The same with re-reads and facts on", full, 2.5),
    {
      name: "The grid's first cells",
      measured: `${first.toFixed(0)} ms (median of ${onTwo.length})`,
      target: "300 ms",
      met: first <= 300,
    },
    {
      name: "The page's longest task during the grid",
      measured: `${longest === 0 ? "under 50" : longest.toFixed(0)} ms (median of ${onTwo.length})`,
      target: "100 ms",
      met: longest <= 100,
    },
    {
      name: "Two workers against one",
      measured: `${(alone / bare).toFixed(2)} times`,
      target: "1.6 times",
      met: alone / bare >= 1.6,
    },
    optimum,
  ];
}

import { once } from "node:events";
import { copyFileSync, cpSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import sirv from "sirv";
import { EXAMPLES } from "../../sim/catalog/examples.ts";
import { readInput } from "../../sim/logs/read/read.ts";
import { linkFragment } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { sweepScenario } from "../../sim/sweep/report.ts";
import { piLog } from "../replay/pi-log.ts";
import { scenarioWith } from "../support.ts";
import { button, drop, expectShown, saved, unfold } from "./page.ts";

/** Uses each part that loads on demand or runs in a worker, and lets nothing be fetched from elsewhere. */
async function useEverything(page, address) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (!/^(blob|data):/.test(request.url()) && !request.url().startsWith(address)) faults.push(request.url());
  });
  await page.goto(address);
  await expectShown(page, findPreset());

  const { replay } = await readInput([new TextEncoder().encode(piLog())]);
  await drop(page, "session.jsonl", piLog());
  await expectShown(page, findPreset(), { replay });
  await button(page, "Close the log").click();

  await unfold(page, "Policy");
  await page.getByText("Your own code or Pi extension").click();
  await page.getByLabel("Example", { exact: true }).selectOption(EXAMPLES[0].name);
  await expect(page.locator(".editor").getByRole("status")).toContainText("Ran to the end");

  const needsTokenizer = scenarioWith({ turns: 5 }, { conversation: { rules: [{ text: "Never push to main." }] } });
  const sweep = { view: "tune", vary: "keep=3k,9k", vary2: "reserve=8k,9k", seeds: "2", rereads: "off" };
  await page.goto(`${address}#${linkFragment(needsTokenizer, sweep)}`);
  await expect(page.locator(".sweep")).toHaveAttribute("data-done", "true", { timeout: 60_000 });
  const vary = [sweep.vary.split("="), sweep.vary2.split("=")];
  const { points } = await sweepScenario(needsTokenizer, { vary, seeds: 2 });
  expect(JSON.parse(await saved(page, "Export JSON")).points).toEqual(points);

  await page.goto(`${address}#view=learn&lesson=cut&page=2`);
  await page.getByRole("radio").nth(5).check();
  await button(page, "Lock it in").click();
  await expect(page.locator(".verdict.right")).toBeVisible();
  expect(faults).toEqual([]);
}

test("the offline copy runs alone from a disk, with no network", async ({ page, context }, testInfo) => {
  mkdirSync(testInfo.outputDir, { recursive: true });
  const copy = testInfo.outputPath("my copy.html");
  copyFileSync("dist/cutpoint.html", copy);
  await context.setOffline(true);
  await useEverything(page, pathToFileURL(copy).href);
  await button(page, "Share").click();
  await expect(page.getByText("points at a file on your disk")).toBeVisible();
});

test("the site runs under any path of a static host", async ({ page }, testInfo) => {
  cpSync("dist/site", testInfo.outputPath("team/tools/cutpoint"), { recursive: true });
  const server = createServer(sirv(testInfo.outputDir)).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    await useEverything(page, `http://127.0.0.1:${server.address().port}/team/tools/cutpoint/`);
  } finally {
    server.close();
  }
});

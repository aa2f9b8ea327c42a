import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import sirv from "sirv";
import { readInput } from "../../sim/agents/read-log.ts";
import { sweepScenario } from "../../sim/compare/sweep/report.ts";
import { EXAMPLES } from "../../sim/sandbox/examples.ts";
import { linkFragment } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { CAUSES } from "../../sim/teach/capstone/causes.ts";
import { drawProblem } from "../../sim/teach/capstone/problem.ts";
import { piLog } from "../logs/pi-log.ts";
import { scenarioWith } from "../support.ts";
import { launchOptions } from "./chromium.ts";
import { button, drop, expectShown, saved, scan, unfold } from "./page.ts";

// A browser trusts 127.0.0.1, but not the same machine under another name.
const ROOM = "classroom.test";
const launch = launchOptions();
test.use({ launchOptions: { ...launch, args: [...launch.args, `--host-resolver-rules=MAP ${ROOM} 127.0.0.1`] } });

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
  const sweep = { view: "tune", vary: "keep=3k,9k", vary2: "reserve=8k,9k", seeds: "2" };
  await page.goto(`${address}#${linkFragment(needsTokenizer, sweep)}`);
  await expect(page.locator(".sweep")).toHaveAttribute("data-done", "true", { timeout: 60_000 });
  const vary = [sweep.vary.split("="), sweep.vary2.split("=")];
  const { points } = await sweepScenario(needsTokenizer, { vary, seeds: 2 });
  expect(JSON.parse(await saved(page, "Export JSON")).points).toEqual(points);

  await page.goto(`${address}#view=learn&lesson=cut&page=2`);
  await page.getByRole("radio").nth(5).check();
  await button(page, "Lock it in").click();
  await expect(page.locator(".verdict.right")).toBeVisible();

  await page.goto(`${address}#view=learn`);
  await page.locator("[data-section=window]").scrollIntoViewIfNeeded();
  await expect(page.locator("[data-section=window] [data-digest]")).toBeVisible();
  await page.getByRole("button", { name: /Practice/ }).click();
  await page.getByRole("radio").first().check();
  await button(page, "Lock it in").click();
  await expect(page.locator(".score")).toContainText("of 1 right");

  await button(page, "Lessons").click();
  await page.getByRole("button", { name: /Capstone/ }).click();
  await expect(page).toHaveURL(/capstone=\d+/);
  const { cause } = drawProblem(/capstone=(\d+)/.exec(page.url())[1], 0);
  await page.getByRole("radio", { name: CAUSES[cause].text }).check();
  await button(page, "Name this cause").click();
  await expect(page.locator(".verdict")).toContainText("That is the cause");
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

test("a room is served over plain HTTP, where a page has no clipboard and little of crypto", async ({ page }) => {
  const server = spawn(process.execPath, ["dist/node/cli.js", "--host", "--port", "0", "--no-open"]);
  try {
    const { port } = new URL(/http\S+/.exec(String(await once(server.stdout, "data")))[0]);
    const address = `http://${ROOM}:${port}/`;
    await useEverything(page, address);
    expect(await page.evaluate(() => [navigator.clipboard, crypto.subtle, crypto.randomUUID].some(Boolean))).toBe(
      false,
    );

    const scenario = findPreset("coffee-breaks");
    await page.goto(`${address}#${linkFragment(scenario)}`);
    await expectShown(page, scenario);
    await button(page, "Share").click();
    await button(page, "Copy the link").click();
    await expect(page.getByText("Select it and copy it")).toBeVisible();
    await expect(page.getByText("points at your own machine")).toBeHidden();
    const scanned = await scan(page);
    expect(scanned).toContain(`${address}#`);
    await page.goto("about:blank");
    await page.goto(scanned);
    await expectShown(page, scenario);
  } finally {
    server.kill();
  }
});

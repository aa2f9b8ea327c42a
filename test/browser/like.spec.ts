import { expect } from "@playwright/test";
import { findPreset, fitWorkload, readInput, withFit } from "../../sim/index.ts";
import { piLog } from "../logs/pi-log.ts";
import { button, drop, dropAll, expectAccessible, expectShown, linkOf, open, test } from "./page.ts";

const LOGS = { "first.jsonl": piLog({ promptAfter: 25_000, day: 2 }), "second.jsonl": piLog() };
const replays = await Promise.all(
  Object.values(LOGS).map(async (text) => (await readInput([new TextEncoder().encode(text)])).replay),
);

test("an open log becomes generated work, whose link needs no log", async ({ page }) => {
  await open(page);
  await drop(page, "second.jsonl", LOGS["second.jsonl"]);
  await button(page, "Generate work like this").click();
  const scenario = withFit(findPreset(), fitWorkload([replays[1]]));
  await expectShown(page, scenario);
  await expect(page.getByText("As fitted to 1 session")).toContainText("(logged: 10,000)");
  await expect.poll(() => linkOf(page)?.scenario).toEqual(scenario);
  expect(Object.keys(linkOf(page).view).filter((field) => field === "log" || field === "trace")).toEqual([]);
  await page.reload();
  await expectShown(page, scenario);
});

test("so do all the open sessions, and a log opened next does not inherit their resets", async ({ page }) => {
  await open(page);
  await dropAll(page, LOGS);
  await page.getByRole("navigation").getByText("Sessions").click();
  await expect(button(page, "Generate work like this")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Generate work like this").click();
  await expectShown(page, withFit(findPreset(), fitWorkload(replays)));
  await expect.poll(() => linkOf(page)?.scenario.cache.resetShare).toBeGreaterThan(0);

  await drop(page, "first.jsonl", LOGS["first.jsonl"]);
  await expect.poll(() => linkOf(page)?.scenario.cache.resetShare).toBe(0);
});

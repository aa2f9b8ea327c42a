import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { button, control, expectAccessible, expectShown, linkOf, open, paste, test } from "./page.ts";

const dollarsIn = (text) =>
  [...text.matchAll(/\$([\d.]+) (less|more)/g)].map(([, size, way]) => (way === "less" ? -size : +size));

test("a comparison gives its causes, which add up, and shows cost, loss and waiting together", async ({ page }) => {
  await open(page, findPreset("sub-agents"));
  const [pi, delegating] = await expectShown(page, findPreset("sub-agents"));
  await page.reload();
  await expect(page.locator(".why")).toContainText("on history carried");
  const [whole, ...parts] = dollarsIn(await page.locator(".why").innerText());
  expect(whole).toBeCloseTo(delegating.totals.cost - pi.totals.cost, 2);
  expect(parts.reduce((sum, part) => sum + part)).toBeCloseTo(whole, 6);
  for (const name of ["Cost", "Facts kept", "Waiting"]) {
    await expect(page.getByRole("columnheader", { name })).toBeVisible();
  }
  await expectAccessible(page);
});

const chips = (page) => page.locator(".chips [aria-pressed]");
const keysOf = (page) => chips(page).evaluateAll((all) => all.map((chip) => chip.querySelector("svg").outerHTML));

test("titles stay distinct through the menu, pasted settings and Compare", async ({ page }) => {
  await open(page, readScenario({ policies: ["codex", "pi"] }));
  await control(page, "policies.0").getByRole("combobox").selectOption("pi");
  await expect(chips(page)).toHaveText(["Pi 2", "Pi"]);
  await paste(page, '{ "compaction": { "reserveTokens": 30000 } }');
  await expect(page.locator(".notices")).toContainText("30,000");
  await page.getByLabel("Compare with another policy").selectOption("pi");
  await expect(chips(page)).toHaveText(["Pi 2", "Pi", "Pi 3"]);
});

test("removing a policy leaves the others their colours and the focus, also after a reload", async ({ page }) => {
  const keys = () => keysOf(page);
  await open(page, readScenario({ policies: ["pi", "codex", "opencode"] }), { policy: "3" });
  await expect.poll(keys).toHaveLength(3);
  const before = await keys();
  await button(page, "Remove Pi").click();
  await expect(page.locator('.chips [aria-pressed="true"]')).toHaveText("OpenCode");
  await expect(page.locator('.chips [aria-pressed="true"]')).toBeFocused();
  expect(await keys()).toEqual(before.slice(1));
  await expect.poll(() => linkOf(page).view.colors).toBe("23");
  await page.reload();
  await expect.poll(keys).toEqual(before.slice(1));
  await page.getByLabel("Compare with another policy").selectOption("pi");
  await expect.poll(keys).toEqual([...before.slice(1), before[0]]);
});

test("undo, redo and Back give each policy its own colour again", async ({ page }) => {
  await open(page, readScenario({ policies: ["pi", "codex", "opencode"] }));
  await expect.poll(() => keysOf(page)).toHaveLength(3);
  const before = await keysOf(page);
  await button(page, "Remove Codex CLI").click();
  await expect.poll(() => linkOf(page).view.colors).toBe("13");
  await button(page, "Undo").click();
  await expect.poll(() => keysOf(page)).toEqual(before);
  await expect.poll(() => linkOf(page).view.colors).toBeUndefined();
  await page.goBack();
  await expect.poll(() => keysOf(page)).toEqual([before[0], before[2]]);
  await button(page, "Undo").click();
  await expect.poll(() => keysOf(page)).toEqual(before);
  await button(page, "Redo").click();
  await expect.poll(() => keysOf(page)).toEqual([before[0], before[2]]);
});

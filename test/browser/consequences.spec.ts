import { expect } from "@playwright/test";
import { sweepScenario } from "../../sim/index.ts";
import { withCode } from "../../sim/policy/spec.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { button, control, open, test, type, unfold } from "./page.ts";

const curveOf = (page, path) => control(page, path).getByRole("img");

test("a slider's curve is a sweep of its setting, and follows the other settings", async ({ page }) => {
  await open(page);
  const curve = curveOf(page, "policies.0.trigger.reserve");
  const name = await curve.getAttribute("aria-label");
  const [, least, reserve] = /From \$([\d.]+), at ([\d,]+),/.exec(name);
  const { points } = await sweepScenario(findPreset(), { vary: [["reserve", [reserve]]], seeds: 1 });
  expect(points[0].totals.cost.toFixed(2)).toBe(least);
  expect(name).not.toMatch(/thrashes|fails/);
  await type(page, "policies.0.cut.keep", "80k");
  await expect(curve).toHaveAccessibleName(/It thrashes from [\d,]+ to 160,000/);
});

test("what changed names the policy that changed, and its waiting", async ({ page }) => {
  await open(page, findPreset("agents-compared"));
  await type(page, "policies.0.cut.keep", "40k");
  await button(page.locator(".chips"), "Codex CLI").click();
  await expect(page.locator(".last-change")).toContainText("Keep recent 20,000 → 40,000: Pi costs");
});

test("a double click removes one policy, and arrow keys add none", async ({ page }) => {
  await open(page, findPreset("agents-compared"));
  await button(page, "Remove Gemini CLI").dblclick({ delay: 60 });
  await expect(page.locator(".chips li")).toHaveCount(3);
  await page.getByLabel("Compare with another policy").press("ArrowDown");
  await page.keyboard.press("Escape");
  await expect(page.locator(".chips li")).toHaveCount(3);
});

test("on a low screen the answer to pasted settings is clear of the bill", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await open(page);
  await unfold(page, "Policy");
  await page.getByText("Paste your agent's settings").click();
  await page.getByLabel("Agent's settings").fill('{ "compaction": { "reserveTokens": 30000 } }');
  await button(page, "Use these settings").click();
  const answer = page.locator(".paste-settings [role=status]");
  await expect(answer).toContainText("30,000");
  const gap = async () => {
    const [own, bill] = await Promise.all([answer.boundingBox(), page.locator(".bill").boundingBox()]);
    return bill.y - own.y - own.height;
  };
  await expect.poll(gap).toBeGreaterThanOrEqual(0);
});

test("code that fails opens with its editor, and its error ends before the advice", async ({ page }) => {
  const preset = findPreset("local-32k");
  await open(page, {
    ...preset,
    policies: [withCode(preset.policies[0], "export default () => { throw Error('no luck') }")],
  });
  await expect(page.locator(".cm-content")).toBeInViewport();
  await expect(page.locator(".warnings")).toContainText(/no luck[^.]*\. The run ends there/);
});

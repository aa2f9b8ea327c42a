import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { answer, repeat, scenarioWith, user } from "../support.ts";
import {
  button,
  cell,
  control,
  drop,
  expectAccessible,
  expectShown,
  finished,
  linkOf,
  open,
  test,
  type,
} from "./page.ts";

const SMALL = { turns: 12, window: 60_000 };
const SWEEP = { view: "tune", vary: "trigger.reserve=8k,20k", vary2: "cut.keep=3k,9k", seeds: "12" };

const setting = (page, place) => page.getByLabel(`${place} setting`, { exact: true });
const values = (page, place) => page.getByLabel(`Values of the ${place} setting`);
const dollarsIn = (text) => /\$[\d.]*\d/.exec(text)[0];

async function opened(page) {
  await expect.poll(() => linkOf(page).view.view).toBeUndefined();
  return linkOf(page).scenario;
}

test("a cell opens its settings on the same conversation, beside the other policies, and Back returns", async ({
  page,
}) => {
  const compared = scenarioWith(SMALL, { policies: ["codex", "pi"] });
  await open(page, compared, { ...SWEEP, policy: "2" });
  await finished(page);
  const label = await cell(page, 3).getAttribute("aria-label");
  await cell(page, 3).click();
  const scenario = await opened(page);
  expect(scenario.policies).toMatchObject([
    compared.policies[0],
    { trigger: { reserve: 20_000 }, cut: { keep: 9000 } },
  ]);
  expect(scenario.conversation).toEqual(compared.conversation);
  await expectShown(page, scenario);
  await expect(page.locator(".notice")).toHaveText(
    `Cost for Pi: ${dollarsIn(label)} as a mean over 12 seeds. Here they run on your conversation alone.`,
  );
  await page.reload();
  await expectShown(page, scenario);
  await page.goBack();
  await finished(page);
  await expect(cell(page, 3)).toHaveAttribute("aria-label", label);
});

test("policies that lack a setting run as they are, and one that is opened joins the comparison", async ({ page }) => {
  const fields = { ...SWEEP, vary: "policy=pi,codex,restart", seeds: "1" };
  await open(page, scenarioWith(SMALL, { policies: ["pi", "codex"] }), fields);
  await finished(page);
  await expect(page.locator(".sweep .finding")).toContainText("Keep recent makes no difference to codex and restart");
  await expect(cell(page, 2)).toHaveAttribute("data-status", "ok");
  await expect(page.locator(".sweep")).not.toContainText("95%");
  for (const [point, names] of [
    [2, ["pi", "codex"]],
    [4, ["pi", "codex", "restart"]],
  ]) {
    await cell(page, point).click();
    expect((await opened(page)).policies.map(({ name }) => name)).toEqual(names);
    expect(linkOf(page).view.policy).toBe(String(names.length));
    await page.goBack();
    await finished(page);
  }
});

test("a link that fixes the conversation still opens its cells", async ({ page }) => {
  await open(page, scenarioWith(SMALL), { ...SWEEP, lock: "conversation" });
  await finished(page);
  await cell(page, 0).click();
  await expect(page.locator(".notice")).toContainText("on your conversation alone");
});

test("on a log, a cell and Explore give the same figure", async ({ page }) => {
  await open(page, scenarioWith(SMALL), SWEEP);
  const messages = repeat(70, () => [user(1500), answer(500)]);
  const system = { chars: 4000, tokens: 1000 };
  await drop(page, "trace.json", JSON.stringify({ format: "cutpoint-trace", version: 1, system, messages }));
  await expect(page.locator(".size")).toContainText("1 log");
  await finished(page);
  const cost = dollarsIn(await cell(page, 0).getAttribute("aria-label"));
  await cell(page, 0).click();
  await expect(page.getByText(`${cost} as a mean over 1 log.`)).toBeVisible();
  await expect(page.locator("h1.headline")).toContainText(cost);
});

test("after one axis is edited, the other follows the model, and both follow the policy", async ({ page }) => {
  await open(page, scenarioWith({ turns: 4 }), { view: "tune", seeds: "1" });
  await values(page, "second").fill("3k,6k");
  await values(page, "second").press("Enter");
  await expect.poll(() => linkOf(page).view.vary2).toBe("cut.keep=3k,6k");
  await page.reload();
  await type(page, "window", "32k");
  await expect(values(page, "first")).toHaveValue("2k..20k:10");
  await expect(values(page, "second")).toHaveValue("3k,6k");
  await control(page, "policies.0").getByRole("combobox").selectOption("codex");
  await expect(setting(page, "First")).toHaveValue("agent.model_auto_compact_token_limit");
  await expect(page.locator(".lacked")).toContainText("has no “Keep recent” to vary");
  await finished(page);
  await expectAccessible(page);
  await page.goBack();
  await expect(values(page, "second")).toHaveValue("3k,6k");
});

test("after Cancel no cell is still running", async ({ page }) => {
  await open(page, findPreset(), { ...SWEEP, seeds: "500k" });
  await button(page, "Run the sweep").click();
  await expect(cell(page, 0)).toHaveAttribute("data-status", "ok");
  await button(page, "Cancel").click();
  await expect(cell(page, 0)).toHaveAttribute("aria-label", /on [\d,]+ of 500,000 seeds/);
  await expect(button(page, "Still running")).toHaveCount(0);
});

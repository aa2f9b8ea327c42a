import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { button, control, expectAccessible, expectShown, open, test, type } from "./page.ts";

const listed = (page) => page.getByRole("list", { name: "Events" }).getByRole("listitem");

async function openMenu(page) {
  if (!(await button(page, "Pause here").isVisible())) await button(page, "Add here").click();
}

async function pauseFor(page, minutes) {
  await openMenu(page);
  await page.getByLabel("Pause for minutes").fill(minutes);
  await button(page, "Pause here").click();
}

test("a pause loses the cache, and another at that place replaces it", async ({ page }) => {
  await open(page, findPreset(), { step: "20" });
  const [run] = await expectShown(page, findPreset());
  await pauseFor(page, "soon");
  await expect(page.getByRole("alert")).toContainText("The pause in minutes must be a number");
  await expectAccessible(page);
  for (const minutes of ["2", "15", "15"]) await pauseFor(page, minutes);
  await expectShown(page, { ...findPreset(), events: [{ type: "pause", after: run.steps[19].at, seconds: 900 }] });
  await expect(listed(page)).toHaveText([/Pause for 15 min/]);
  await expect(page.locator(".explanation")).toContainText("15 min");
  await button(page, "Step forward").click();
  await expect(page.locator(".explanation")).toContainText("The cache expired");
});

test("an event past the end is said not to happen, and a locked link keeps its events", async ({ page }) => {
  const scenario = { ...findPreset(), events: [{ type: "compact", after: 99_999 }] };
  await open(page, scenario, { lock: "conversation,policy,model,window,cache,assume" });
  await expect(listed(page)).toHaveText([/does not happen/]);
  await expect(button(page, "Remove: /compact")).toBeHidden();
  await openMenu(page);
  await expect(page.getByText("This link fixes the conversation")).toBeVisible();
  await expect(button(page, "/compact here")).toBeHidden();
});

test("an error names its control, and goes when the old value is typed again", async ({ page }) => {
  await open(page, findPreset());
  await type(page, "policies.0.cut.keep", "lots");
  await expect(page.getByRole("alert")).toHaveText(/^Keep recent must be a whole number/);
  await control(page, "policies.0.cut.keep").getByRole("textbox").fill("20,000");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("an open message leaves Add here in reach", async ({ page }) => {
  await open(page, findPreset());
  await page.keyboard.press("m");
  await expect(page.getByRole("dialog", { name: "Message" })).toBeVisible();
  await openMenu(page);
  await expect(button(page, "Pause here")).toBeVisible();
});

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { digestOf } from "../../sim/analysis/digest.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";

/** Every test also fails on an uncaught error, or on a request for anything but the site. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (/^(http|ws)/.test(request.url()) && !request.url().startsWith(baseURL)) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Opens the first preset, or a scenario through its link. */
export async function open(page, scenario = null, view = {}) {
  await page.goto(scenario ? `./#${linkFragment(scenario, view)}` : "./");
  await expect(page.locator("[data-digest]")).toBeVisible();
}

/** Waits until the page shows what Node computes for a scenario, and returns Node's runs. */
export async function expectShown(page, scenario, options = {}) {
  const runs = await runScenario(scenario, options);
  await expect(page.locator("[data-digest]")).toHaveAttribute("data-digest", digestOf(runs));
  return runs;
}

/** The address is written a moment after a change, so poll this. */
export const linkOf = (page) => (page.url().includes("#") ? readLink(page.url()) : null);

export const control = (page, path) => page.locator(`[data-setting="${path}"]`);
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const playhead = (page) => page.getByRole("slider", { name: "Playhead" });

export async function type(page, path, text) {
  const field = control(page, path).getByRole("textbox");
  await field.fill(text);
  await field.press("Enter");
}

export function drop(page, name, content) {
  return page.evaluate(
    ([name, content]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, content],
  );
}

export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import jsQR from "jsqr";
import { digestOf } from "../../sim/figures/digest.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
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
  // A first visit is drawn before it has an address, and so before Back can undo anything.
  await expect(page).toHaveURL(/#/);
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

/** Opens the fold that holds most of a sidebar panel: "Policy", "Model" or "Conversation". */
export async function unfold(page, panel) {
  const fold = page.locator(`.sidebar [aria-label=${panel}] > details`);
  if ((await fold.getAttribute("open")) === null) await fold.locator("> summary").click();
}

/** A setting's control, with its panel unfolded if it is out of sight. */
export async function reveal(page, path) {
  await page.locator("[data-setting]").first().waitFor();
  const panel = { policies: "Policy", conversation: "Conversation" }[path.split(".")[0]] ?? "Model";
  if (!(await control(page, path).isVisible()) && (await page.locator(".sidebar").isVisible()))
    await unfold(page, panel);
  return control(page, path);
}

/** Presses a button in a menu. */
export async function choose(page, menu, name) {
  await button(page, menu).click();
  await button(page, name).click();
}

export async function pickPreset(page, name) {
  await button(page, "Other questions").click();
  const gallery = page.getByRole("dialog", { name: "Pick a question" });
  await gallery.getByRole("button", { name: /^Show all/ }).click();
  await gallery.getByText(findPreset(name).title, { exact: true }).click();
}

/** Presses a button that asks for files or a folder, and answers it. */
export async function chooseFiles(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(files);
}

export async function type(page, path, text) {
  const field = (await reveal(page, path)).getByRole("textbox");
  await field.fill(text);
  await field.press("Enter");
}

export const drop = (page, name, content) => dropAll(page, { [name]: content });

/** Drops files, given by name and oldest first. */
export function dropAll(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [lastModified, [name, content]] of Object.entries(files).entries())
      dataTransfer.items.add(new File([content], name, { lastModified }));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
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

/** Clicks a button that saves a file, and gives the file's bytes. */
export async function saved(page, name, within = page) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(within, name).first().click()]);
  return readFile(await file.path());
}

/** A picture file's size and RGBA pixels, as the browser decodes it. */
export function pixelsOf(page, bytes, type = "image/png") {
  return page.evaluate(
    async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const { width, height } = image;
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return { width, height, data: pen.getImageData(0, 0, width, height).data };
    },
    `data:${type};base64,${bytes.toString("base64")}`,
  );
}

/** What a camera reads from the QR code on screen. */
export async function scan(page) {
  const { data, width, height } = await pixelsOf(page, await page.getByRole("img", { name: "QR code" }).screenshot());
  return jsQR(data, width, height)?.data;
}

/** The built file that a lazily loaded source file or a named chunk is in, as a pattern for its address. */
export const builtFrom = (source) => new RegExp(fileOf(source));

function fileOf(source) {
  const chunks = JSON.parse(readFileSync("dist/site/.vite/manifest.json", "utf8"));
  return (chunks[source] ?? Object.values(chunks).find(({ name }) => name === source)).file;
}

/** Waits until the page has run a lazily loaded file, and has drawn what that brought. */
export const loaded = (page, source) =>
  page.evaluate(`import("./${fileOf(source)}").then(() => new Promise(requestAnimationFrame))`);

/** The strips' motion is fetched at the first input, which a pointer at rest may already have been. */
export async function loadMotion(page) {
  await page.keyboard.press("Shift");
  await loaded(page, "src/strips/motion.ts");
}

/** Keeps requests waiting until the function that it gives is called. */
export async function hold(page, address) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(address, (route) => released.then(() => route.continue()));
  return release;
}

export const holdSandbox = (page) => hold(page, builtFrom("sim/sandbox/sandbox.ts"));

/** Opens the first preset with its motion loaded, on a clock that moves only by `page.clock.runFor`. */
export async function openPaused(page) {
  await page.clock.install({ time: 0 });
  await open(page);
  await loadMotion(page);
  await page.clock.pauseAt(3_600_000);
}

export const finished = (page) =>
  expect(page.locator(".sweep")).toHaveAttribute("data-done", "true", { timeout: 60_000 });
export const cell = (page, point) => page.locator(`[data-point="${point}"]`);

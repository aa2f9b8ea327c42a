import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import { digestOf } from "../../sim/figures/digest.ts";
import { withCode } from "../../sim/policy/spec.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { ESSAY, scenarioIn } from "../../sim/teach/lessons/essay.ts";
import { button, expectAccessible, hold, open, paste } from "./page.ts";

let server = null;
let body = "";
test.beforeAll(async () => {
  server = createServer((_, response) => response.setHeader("content-type", "text/html; charset=utf-8").end(body));
  await once(server.listen(0, "127.0.0.1"), "listening");
});
test.afterAll(() => server.close());

/** Opens someone else's page, which has another origin than the site. */
async function visitHost(page, markup) {
  body = `<!doctype html><style>body { font: 30px serif; color: red } p { color: green }</style><p id="own">Mine</p>${markup}`;
  await page.goto(`http://127.0.0.1:${server.address().port}/post#notes`);
}
const script = (baseURL) => `<script type="module" src="${baseURL}figure.js"></script>`;
const figures = (page) => page.locator("cutpoint-figure");
const expectRun = async (figure, scenario) =>
  expect(figure).toHaveAttribute("data-digest", digestOf(await runScenario(scenario)));

test("two figures on another origin run apart, and leave their host alone", async ({ page, baseURL }) => {
  const one = '<cutpoint-figure link="pi-defaults" show="strips,context" controls="keep,play"></cutpoint-figure>';
  await page.setViewportSize({ width: 1000, height: 2000 });
  await visitHost(page, `${script(baseURL)}<div style="width: 420px">${one}</div>${one}`);
  const [first, second] = await figures(page).all();
  await expectRun(second, findPreset());
  await first.getByRole("textbox").fill("40k");
  await page.keyboard.press("Enter");
  const changed = withSetting(findPreset(), "keep", "40k");
  await expectRun(first, changed);
  await expectRun(second, findPreset());
  expect((await first.boundingBox()).width).toBe(420);
  expect(await first.evaluate((figure) => figure.scrollWidth)).toBe(420);

  await first.getByRole("link").focus();
  const link = await first.getByRole("link").getAttribute("href");
  expect([link.split("#")[0], readLink(link).scenario]).toEqual([baseURL, changed]);

  const host = await page.evaluate(() => ({
    sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
    hash: location.hash,
    stored: localStorage.length + sessionStorage.length,
    keysKept: [" ", "ArrowRight", "n", "?"].every((key) =>
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true })),
    ),
  }));
  expect(host).toEqual({ sheets: 1, hash: "#notes", stored: 0, keysKept: true });
  await expect(first.locator(".headline")).toHaveCSS("color", "rgb(23, 28, 38)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(first.locator(".headline")).toHaveCSS("color", "rgb(232, 235, 242)");
});

test("a figure off screen does nothing, and one that leaves stops playing", async ({ page, baseURL }) => {
  const one = '<cutpoint-figure link="local-32k" show="context" controls="play"></cutpoint-figure>';
  await visitHost(page, script(baseURL) + one.repeat(10));
  await button(figures(page).first(), "Play").click();
  await expect(figures(page).last()).not.toHaveAttribute("data-digest");
  await figures(page).last().scrollIntoViewIfNeeded();
  await expectRun(figures(page).last(), findPreset("local-32k"));
  await expect(button(figures(page).first(), "Play")).toBeAttached();
});

test("a mistake is told in the figure, and mending the attribute draws it", async ({ page, baseURL }) => {
  await visitHost(page, `${script(baseURL)}<cutpoint-figure></cutpoint-figure>`);
  const set = (attributes) =>
    figures(page).evaluate(
      (figure, all) => {
        for (const [name, value] of Object.entries(all)) figure.setAttribute(name, value);
      },
      { link: "pi-defaults", show: "cost", controls: "", ...attributes },
    );
  for (const [attributes, message] of [
    [{ link: `#${linkFragment(findPreset()).slice(0, -9)}` }, "damaged"],
    [{ link: "pi-default" }, "pi-defaults"],
    [{ show: "strip" }, "strips"],
    [{ controls: "<b>kep" }, "<b>kep"],
    [{ link: `#${linkFragment(withSetting(findPreset(), "policy", "codex"))}`, controls: "reserve" }, "reserve"],
  ]) {
    await set(attributes);
    await expect(figures(page).getByRole("alert")).toContainText(message);
    await expect(figures(page)).not.toHaveAttribute("data-digest");
  }
  await set({});
  await expectRun(figures(page), findPreset());
  await expect(figures(page).getByRole("alert")).toHaveCount(0);
});

test("a link's code runs in the sandbox, out of the host's reach", async ({ page, baseURL }) => {
  const preset = findPreset("local-32k");
  const code = "globalThis.escaped = true; export default (messages) => messages;";
  const scenario = { ...preset, policies: [withCode(preset.policies[0], code)] };
  await visitHost(page, `${script(baseURL)}<cutpoint-figure link="#${linkFragment(scenario)}"></cutpoint-figure>`);
  await expectRun(figures(page), scenario);
  expect(await page.evaluate(() => globalThis.escaped)).toBeUndefined();
});

test("a figure stays drawn when a link that it no longer has finishes loading", async ({ page, baseURL }) => {
  const preset = findPreset("local-32k");
  const coded = { ...preset, policies: [withCode(preset.policies[0], "// mine")] };
  const release = await hold(page, `${baseURL}assets/*.js`);
  await page.setViewportSize({ width: 1000, height: 2000 });
  await visitHost(
    page,
    script(baseURL) + `<cutpoint-figure link="#${linkFragment(coded)}"></cutpoint-figure>`.repeat(2),
  );
  const [first, second] = await figures(page).all();
  await expect(first).toContainText("Loading what this scenario needs");
  await first.evaluate((figure) => figure.setAttribute("link", "pi-defaults"));
  await expectRun(first, findPreset());
  release();
  await expectRun(second, coded);
  await expect(first.locator(".strips")).toBeVisible();
});

for (const form of ["Script", "Iframe"]) {
  test(`Share writes a figure that works as its preview does: ${form}`, async ({ page }) => {
    const scenario = findPreset("coffee-breaks");
    await open(page, scenario, { reuse: "ideal", lock: "policy.trigger" });
    await button(page, "Share").click();
    await button(page, "Embed").click();
    for (const name of ["Cache reuse", "Strips", "Keep recent"]) await page.getByRole("checkbox", { name }).check();
    await page.getByRole("checkbox", { name: "Context size" }).uncheck();
    await expect(page.getByRole("checkbox", { name: "Reserve" })).toHaveCount(0);
    await figures(page).scrollIntoViewIfNeeded();
    await expectRun(figures(page), scenario);
    await page.getByRole("button", { name: new RegExp(`^${form}`) }).click();
    await visitHost(page, await page.getByLabel("Embed code").inputValue());
    const figure = figures(form === "Script" ? page : page.frameLocator("iframe"));
    await expectRun(figure, scenario);
    await expect(figure.getByText("Ideal reuse")).toBeVisible();
    await expect(figure.locator("[data-chart], .strips")).toHaveCount(2);
    await expect(figure.getByRole("slider")).toHaveAccessibleName("Keep recent");
    expect(readLink(await figure.getByRole("link").getAttribute("href")).view.lock).toBe("policy.trigger");
  });
}

test("an embed shows what it names, and takes no paste", async ({ page }) => {
  await open(page, findPreset(), { embed: "strips", controls: "keep", lock: "policy" });
  await expect(page.locator(".strips")).toBeVisible();
  await expect(page.getByRole("slider")).toBeDisabled();
  await paste(page, linkFragment(findPreset("local-32k")));
  await expect(page.locator(".chart, header")).toHaveCount(0);
  await expectRun(figures(page), findPreset());
});

test("the essay works on a phone and by keyboard, and keeps its guesses", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("./#view=learn");
  for (const section of ESSAY.sections) {
    const part = page.locator(`[data-section=${section.name}]`);
    if (section.guess) {
      await expect(figures(part)).toHaveCount(0);
      await button(part, section.guess.choices[0].text).press("Enter");
      await expect(part.getByRole("status")).toBeFocused();
      await expect(part.getByRole("status")).toContainText(section.guess.choices.find(({ right }) => right).text);
    }
    await figures(part).scrollIntoViewIfNeeded();
    await expectRun(figures(part), scenarioIn(section));
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);

  const trigger = page.locator("[data-section=trigger]");
  await trigger.getByRole("textbox").fill("50k");
  await page.keyboard.press("Enter");
  await expect(trigger.locator("[slot=caption]")).toContainText("200,000 − 50,000 puts the trigger at 150,000");
  await page.goto("./#view=learn&section=bill");
  await page.reload();
  await expect(page.getByRole("heading", { name: "The bill" })).toBeInViewport();
  await expect(figures(page)).toHaveCount(ESSAY.sections.length);
  await button(page, "Try your own settings in Explore").click();
  await expectRun(page.locator("[data-digest]"), findPreset());
});

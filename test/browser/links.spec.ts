import { expect } from "@playwright/test";
import { linkFragment } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import {
  builtFrom,
  button,
  control,
  drop,
  expectShown,
  hold,
  linkOf,
  open,
  paste,
  pickPreset,
  playhead,
  test,
  type,
} from "./page.ts";

const changed = withSetting(findPreset(), "reserve", 40_000);

test("Share copies a link that opens the same picture at the same step", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page);
  await type(page, "policies.0.trigger.reserve", "40k");
  await playhead(page).fill("77");
  await page.evaluate(() => navigator.clipboard.writeText("mine"));
  await button(page, "Share").click();
  await expect(button(page, "Copy the link")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("mine");
  await button(page, "Copy the link").click();
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText("Copied.");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await expect(page).toHaveURL(link);
  const other = await context.newPage();
  await other.goto(link);
  await expectShown(other, changed);
  await expect(playhead(other)).toHaveValue("77");
});

test("a drag redraws as it moves and is one step of Back; the playhead is none", async ({ page }) => {
  await open(page);
  await expect.poll(() => linkOf(page)).not.toBeNull();
  const entries = () => page.evaluate(() => history.length);
  const before = await entries();
  await playhead(page).fill("30");

  const keep = control(page, "policies.0.cut.keep");
  const box = await keep.getByRole("slider").boundingBox();
  await page.mouse.move(box.x + box.width * 0.5, box.y + box.height / 2);
  await page.mouse.down();
  let dragged = findPreset();
  for (const share of [0.6, 0.7, 0.8]) {
    await page.mouse.move(box.x + box.width * share, box.y + box.height / 2);
    const earlier = dragged.policies[0].cut.keep;
    await expect.poll(() => linkOf(page).scenario.policies[0].cut.keep).toBeGreaterThan(earlier);
    dragged = withSetting(dragged, "keep", await keep.getByRole("textbox").inputValue());
    await expectShown(page, dragged);
  }
  await page.mouse.up();
  await playhead(page).fill("200");
  await expect.poll(() => linkOf(page).view.step).toBe("201");
  expect(await entries()).toBe(before + 1);

  await page.goBack();
  await expectShown(page, findPreset());
  await expect(playhead(page)).toHaveValue("30");
  await page.goForward();
  await expectShown(page, dragged);
});

test("a link opens from the address bar, or pasted on the page from another copy", async ({ page }) => {
  await open(page);
  await open(page, changed);
  await expectShown(page, changed);
  await paste(page, `https://elsewhere.example/cutpoint/#${linkFragment(findPreset("local-32k"))}\n`);
  await expectShown(page, findPreset("local-32k"));
});

test("a damaged link gets one message, and what was on screen stays", async ({ page }) => {
  const damaged = `./#${linkFragment(findPreset("local-32k")).slice(0, -9)}`;
  await page.goto(damaged);
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expectShown(page, findPreset());
  await open(page, changed);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.goto(damaged);
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expectShown(page, changed);
});

test("the zoom is in the address, and a link's zoom is kept within the axis", async ({ page, context }) => {
  const ticks = (page) => page.locator(".with-axis .axis text").allTextContents();
  await open(page, findPreset());
  await expect.poll(() => ticks(page)).not.toEqual([]);
  const whole = await ticks(page);
  await page.keyboard.press("+");
  await expect.poll(() => linkOf(page).view.zoom).toBeDefined();
  const other = await context.newPage();
  await other.goto(page.url());
  expect(await ticks(page)).not.toEqual(whole);
  await expect.poll(() => ticks(other)).toEqual(await ticks(page));
  await open(page, findPreset(), { zoom: "0-99999" });
  await expect.poll(() => ticks(page)).toEqual(whole);
});

test("a lesson's address that has lost its end is damaged", async ({ page }) => {
  await page.goto("./#view=learn&lesson=cut&page=2");
  await expect(page).toHaveURL(/&end$/);
  await page.goto(page.url().replace(/&page=2.*/, ""));
  await expect(page.getByRole("alert")).toContainText("damaged");
});

test("a link can hide and lock controls", async ({ page }) => {
  await open(page, findPreset(), { hide: "conversation", lock: "policy.trigger" });
  await expect(control(page, "policies.0.trigger.reserve").getByRole("slider")).toBeDisabled();
  await expect(control(page, "policies.0.cut.keep").getByRole("slider")).toBeEnabled();
  await expect(control(page, "window")).toBeVisible();
  await expect(page.getByRole("region", { name: "Conversation" })).toHaveCount(0);
  await expect(control(page, "conversation.turns")).toHaveCount(0);
});

test("an exercise can show a warning without its answer", async ({ page }) => {
  await open(page, findPreset("local-32k"), { hide: "advice" });
  await expect(page.getByLabel("Warnings")).toContainText("thrashes");
  await expect(page.getByLabel("Warnings")).not.toContainText(/Try|Fix it/);
});

test("markup in a link stays text", async ({ page }) => {
  const text = '<img id="planted"><b id="planted">bold</b>';
  const messages = [
    { role: "user", text },
    { role: "assistant", tokens: 10 },
  ];
  const policies = [{ extends: "pi", title: text }];
  await open(page, readScenario({ title: text, note: text, policies, conversation: { turns: 1, messages } }), {
    step: "1",
  });
  await expect(page.getByRole("heading", { level: 1 })).toContainText(text);
  await expect(page.locator(".scenario-note")).toHaveText(text);
  await page.keyboard.press("m");
  await expect(page.getByLabel("Its text")).toHaveValue(text);
  await expect(page.locator("#planted")).toHaveCount(0);
});

test("Back closes Share, whose link would be of another scenario", async ({ page }) => {
  await open(page, findPreset());
  await pickPreset(page, "local-32k");
  await expect.poll(() => linkOf(page).scenario.model.name).toBe("local-32k");
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a scenario too large for the address says so", async ({ page }) => {
  const messages = Array(30).fill({ role: "user", text: "word ".repeat(15_000), textTokens: 15_000 });
  await open(page);
  await drop(page, "large.json", JSON.stringify({ conversation: { messages, turns: 1 } }));
  await expect(page.getByRole("alert")).toContainText("Use Save to keep it");
});

test("a sweep's link that varies nothing shows the usual sweep", async ({ page }) => {
  await open(page, withSetting(findPreset(), "turns", 3), { view: "tune", vary: "", seeds: "2" });
  await expect(page.locator("[data-point]")).toHaveCount(100);
});

test("an address that is slow to open is not overwritten by the page before, so a reload opens it", async ({
  page,
}) => {
  await page.clock.install();
  await open(page, findPreset());
  await page.waitForLoadState("networkidle");
  const release = await hold(page, "**/assets/*.js");
  const slow = { ...changed, policies: [{ ...changed.policies[0], code: "export default () => {};" }] };
  await open(page, slow);
  await expect(page.getByText("Loading what this scenario needs")).toBeVisible();
  await button(page, "Step forward").click();
  await page.clock.runFor(1000);
  const reloaded = page.reload();
  await page.waitForEvent("framenavigated");
  release();
  await reloaded;
  await expectShown(page, slow);
});

test("Back leaves an entry that is already right as it is", async ({ page }) => {
  await page.clock.install();
  await open(page);
  await expect.poll(() => linkOf(page)).not.toBeNull();
  await type(page, "policies.0.trigger.reserve", "40k");
  await expect.poll(() => linkOf(page).scenario).toEqual(changed);
  await page.evaluate(() => {
    history.replaceState = () => (document.title = "rewritten");
  });
  await page.goBack();
  await expectShown(page, findPreset());
  await page.clock.runFor(1000);
  expect(await page.title()).not.toBe("rewritten");
});

test("an edit survives a reload that is slower than the writing of the address", async ({ page, baseURL }) => {
  await open(page, findPreset());
  const release = await hold(page, baseURL);
  const waited = page.waitForEvent("console", (message) => message.text() === "waited");
  const loaded = page.waitForEvent("load");
  await playhead(page).evaluate((slider) => {
    slider.value = 30;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    location.reload();
    setTimeout(() => console.info("waited"), 500);
  });
  await waited;
  release();
  await loaded;
  await expect(playhead(page)).toHaveValue("30");
});

test("a step that Back undoes has its entry before anything else can happen", async ({ page }) => {
  await open(page, findPreset());
  const address = await button(page, "Tune").evaluate((tab) => {
    tab.click();
    return location.hash;
  });
  expect(address).toContain("view=tune");
});

test("while a link is opening, nothing can be pressed that it would undo", async ({ page }) => {
  const release = await hold(page, builtFrom("history"));
  await page.goto(`./#${linkFragment(changed)}`, { waitUntil: "commit" });
  await expect(page.locator("header")).toHaveAttribute("inert");
  release();
  await button(page, "Share").click();
  await expectShown(page, changed);
  await expect(page.getByRole("dialog", { name: "Share" })).toBeVisible();
});

// What the user does while something loads or runs is neither undone nor missed.
import { expect } from "@playwright/test";
import { findPreset, readInput, readScenario, withSetting } from "../../sim/index.ts";
import { withCode } from "../../sim/policy/spec.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { traceField } from "../../sim/scenario/replay/trace-link.ts";
import { piLog } from "../logs/pi-log.ts";
import {
  builtFrom,
  button,
  control,
  drop,
  expectShown,
  hold,
  holdSandbox,
  linkOf,
  loaded,
  open,
  paste,
  playhead,
  test,
  type,
  unfold,
} from "./page.ts";

const STORY = "src/views/explore/story.tsx";
const coded = (scenario) => ({ ...scenario, policies: [withCode(scenario.policies[0], "// mine")] });
const story = (page) => page.getByRole("region", { name: "The story of a compaction" });

/** Leaves an edit waiting for the sandbox, until the function that it gives is called. */
async function typeCode(page) {
  const release = await holdSandbox(page);
  await unfold(page, "Policy");
  await page.getByText("Your own code or Pi extension").click();
  await page.getByRole("textbox", { name: "Code", exact: true }).fill("// mine");
  await expect(button(page, "Cancel")).toBeVisible();
  return release;
}

test("a story that is still loading ends with its run", async ({ page }) => {
  const release = await hold(page, builtFrom(STORY));
  await open(page);
  await button(page, "Watch a compaction").click();
  await type(page, "conversation.turns", "2");
  release();
  await loaded(page, STORY);
  await expect(playhead(page)).toBeVisible();
  await expectShown(page, withSetting(findPreset(), "turns", 2));
});

test("a story that was paused and played leaves the playhead alone once it is stopped", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.clock.install();
  await open(page);
  await button(page, "Watch a compaction").click();
  for (const name of ["Pause", "Play", "Stop the story"]) await button(story(page), name).click();
  await playhead(page).fill("3");
  await page.clock.runFor(500);
  await expect(playhead(page)).toHaveValue("3");
});

test("a removal behind a waiting change takes the policy or the event that was pressed", async ({ page }) => {
  const events = [5, 10, 15].map((after) => ({ type: "pause", after, seconds: 60 * after }));
  await open(page, readScenario({ policies: ["pi", "codex", "opencode", "restart"], events }));
  const release = await typeCode(page);
  for (const name of ["Codex CLI", "Codex CLI", "OpenCode"]) await button(page, `Remove ${name}`).press("Enter");
  for (const minutes of [5, 10]) await button(page, `Remove: Pause for ${minutes} min`).press("Enter");
  release();
  await expect
    .poll(() => linkOf(page))
    .toMatchObject({
      scenario: { policies: [{ code: "// mine" }, { name: "restart" }], events: [events[2]] },
      view: { colors: "14" },
    });
});

test("behind a waiting removal, controls and settings go to the policy in focus", async ({ page }) => {
  await open(page, readScenario({ policies: ["restart", "pi", "pi-turn-end"] }), { policy: "2" });
  const release = await typeCode(page);
  await page
    .getByRole("button", { name: /^Remove / })
    .first()
    .press("Enter");
  await expect(page.locator(".editor")).toHaveAttribute("inert");
  await paste(page, '// mine\n{ "compaction": { "reserveTokens": 30000 } }');
  await expect(page.locator('[data-setting$=".trigger.reserve"]').getByRole("textbox")).toHaveValue("30,000");
  const keep = page.locator('[data-setting$=".cut.keep"]').getByRole("textbox");
  await keep.fill("9k");
  await keep.press("Enter");
  release();
  await expect
    .poll(() => linkOf(page)?.scenario.policies)
    .toMatchObject([
      { name: "pi", cut: { keep: 9000 }, trigger: { reserve: 30_000 } },
      { name: "pi-turn-end", cut: { keep: 20_000 }, trigger: { reserve: 16_384 } },
    ]);
});

test("a fix is not offered for a run that is about to be replaced", async ({ page }) => {
  await open(page, findPreset("local-32k"));
  await typeCode(page);
  await expect(button(page, "Fix it").first()).toBeDisabled();
  await button(page, "Cancel").click();
  await expect(button(page, "Fix it").first()).toBeEnabled();
});

test("no policy can be added behind a waiting change that makes six", async ({ page }) => {
  await open(page, readScenario({ policies: ["pi", "codex", "opencode", "restart", "none"] }));
  await typeCode(page);
  await page.getByLabel("Compare with another policy").selectOption("pi");
  await expect(page.getByLabel("Compare with another policy")).toHaveCount(0);
});

test("a dropped file keeps a change that is still waiting", async ({ page }) => {
  await open(page);
  const release = await typeCode(page);
  await drop(page, "notes.txt", "Dear diary");
  await expect(page.getByRole("alert")).toContainText("notes.txt");
  release();
  await expect.poll(() => linkOf(page)?.scenario.policies[0].code).toBe("// mine");
});

test("files that are dropped while others are read lose none of those", async ({ page }) => {
  const release = await hold(page, builtFrom("logs"));
  await open(page);
  await drop(page, "first.jsonl", piLog({ promptAfter: 25_000, day: 2 }));
  await drop(page, "second.jsonl", piLog());
  await drop(page, "settings.json", '{ "compaction": { "keepRecentTokens": 8000 } }');
  release();
  await expect.poll(() => linkOf(page)?.scenario.policies[0].cut.keep).toBe(8000);
  await expect(page.locator(".log")).toContainText("second.jsonl");
  await page.getByRole("navigation").getByText("Sessions").click();
  await expect(page.locator("h1")).toContainText("2 sessions cost");
});

test("a trace's link that is slow to read gives way to a later link", async ({ page }) => {
  const { replay } = await readInput([new TextEncoder().encode(piLog())]);
  await open(page, findPreset());
  const release = await hold(page, builtFrom("replay-runs"));
  const asked = page.waitForRequest(builtFrom("replay-runs"));
  await open(page, findPreset(), { trace: traceField(replay) });
  await asked;
  await open(page, findPreset("local-32k"));
  await expectShown(page, findPreset("local-32k"));
  release();
  await loaded(page, "replay-runs");
  await expectShown(page, findPreset("local-32k"));
});

for (const [what, chunk] of [
  ["the code for links", "history"],
  ["its trace", "replay-runs"],
]) {
  test(`settings that are pasted while a link waits for ${what} apply to it`, async ({ page }) => {
    const { replay } = await readInput([new TextEncoder().encode(piLog())]);
    const release = await hold(page, builtFrom(chunk));
    const asked = page.waitForRequest(builtFrom(chunk));
    await page.goto(`./#${linkFragment(findPreset(), { trace: traceField(replay) })}`);
    await asked;
    await paste(page, '// mine\n{ "compaction": { "keepRecentTokens": 8000 } }');
    // Time enough for the settings to be applied too soon, if they would be.
    await loaded(page, "agent-settings");
    await loaded(page, "src/app/dropped.ts");
    release();
    await expect(page.locator(".log")).toContainText("a shared trace");
    await expect(control(page, "policies.0.cut.keep").getByRole("textbox")).toHaveValue("8,000");
  });
}

test("whoever goes to Learn while a link loads stays there, and finds it in Explore", async ({ page }) => {
  const release = await holdSandbox(page);
  await open(page, findPreset());
  await paste(page, linkFragment(coded(findPreset("local-32k"))));
  await expect(button(page, "Cancel")).toBeVisible();
  await button(page, "Learn").click();
  release();
  await expect(button(page, "Cancel")).toBeHidden();
  await expect(button(page, "Learn")).toHaveAttribute("aria-current", "page");
  await button(page, "Explore").click();
  await expectShown(page, coded(findPreset("local-32k")));
});

test("Share follows a link that arrives behind it, with its title and its locks", async ({ page }) => {
  const release = await holdSandbox(page);
  const scenario = coded(findPreset("local-32k"));
  await open(page, findPreset());
  await paste(page, linkFragment(scenario, { lock: "conversation" }));
  await button(page, "Share").click();
  const field = page.getByRole("textbox", { name: "Link", exact: true });
  await expect(field).toBeVisible();
  release();
  await expect
    .poll(async () => readLink(await field.inputValue()))
    .toMatchObject({ scenario, view: { lock: "conversation" } });
});

test("a dialog that opens as another closes stays open", async ({ page }) => {
  await open(page);
  await button(page, "Share").click();
  await button(page, "Close").evaluate(async (close) => {
    const closed = new Promise((resolve) => close.closest("dialog").addEventListener("close", resolve));
    close.click();
    await null;
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "?", bubbles: true }));
    await closed;
  });
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(button(page, "Share")).toBeFocused();
});

test("an answer belongs to the page on screen, while another is loading", async ({ page }) => {
  const release = await holdSandbox(page);
  await page.goto("./#view=learn&lesson=split-turn");
  await page.getByRole("radio").first().check();
  await page.getByRole("button", { name: /^Step 3/ }).click();
  await button(page, "Lock it in").click();
  release();
  await expect(page).toHaveURL(/lesson=split-turn&answer=0&end/);
  await expect(page.locator(".answer")).toBeVisible();
});

test("a tap that ends the typing of a value and starts a search or a sweep does both", async ({ page }) => {
  // Unlike a mouse's, a tap's events all come before the next frame.
  const tap = (name) =>
    button(page, name).evaluate(async (target) => {
      target.focus();
      await null;
      target.click();
    });
  await open(page, withSetting(findPreset(), "turns", 12), { view: "tune", vary: "keep=3k,9k", seeds: "400k" });
  await page.getByText("Limits:").click();
  await page.locator(".recommend").getByRole("textbox").first().fill("7");
  await tap("Recommend settings");
  await expect(page.locator(".answer")).toBeVisible({ timeout: 60_000 });
  await page.getByLabel("seeds", { exact: true }).fill("500k");
  await tap("Run the sweep");
  await expect(page.locator('[data-point="0"]')).toHaveAttribute("data-status", "ok");
  await expect(button(page, "Cancel")).toBeVisible();
});

test("an edit on a first visit, before the address is followed, is one step of Back", async ({ page }) => {
  const release = await hold(page, builtFrom("history"));
  await page.goto("./");
  await type(page, "policies.0.trigger.reserve", "40k");
  release();
  await expect.poll(() => linkOf(page)?.scenario).toEqual(withSetting(findPreset(), "reserve", 40_000));
  await page.goBack();
  await expectShown(page, findPreset());
});

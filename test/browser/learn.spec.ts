import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { findLesson, LESSONS, STARTER } from "../../sim/teach/lessons/catalog.ts";
import { fillIn } from "../../sim/teach/lessons/expression.ts";
import { playStep } from "../../sim/teach/lessons/scene.ts";
import {
  button,
  chooseFiles,
  control,
  drop,
  expectAccessible,
  expectShown,
  linkOf,
  open,
  playhead,
  test,
  type,
} from "./page.ts";

const heading = (page) => page.getByRole("heading", { level: 1 });
const visit = (page, lesson, more = "") => page.goto(`./#view=learn&lesson=${lesson}${more}`);
const plain = (text, played) =>
  fillIn(text, played)
    .replace(/\*\*|`/g, "")
    .split("\n")[0];
const overflow = (page, selector) => page.locator(selector).evaluate((box) => box.scrollHeight - box.clientHeight);

async function solve(page, solution) {
  for (const [name, value] of Object.entries(solution)) {
    if (typeof value === "number") await type(page, name, String(value));
    else if (typeof value === "boolean") await control(page, name).getByRole("checkbox").click();
    else await page.getByRole("combobox", { name }).selectOption(value);
  }
}

for (const { name, lesson } of LESSONS) {
  test(`plays the lesson "${name}" through, on a projector`, async ({ page }) => {
    await page.setViewportSize({ width: 1280, height: 720 });
    await visit(page, name);
    let played = null;
    const expectScene = async (step, attempt, text) => {
      played = await playStep(lesson, step, attempt, runScenario);
      await expect(page.locator(".lesson-words")).toContainText(plain(text ?? played.text, played));
      expect([await overflow(page, ".lesson-words"), await overflow(page, ".lesson-stage")]).toEqual([0, 0]);
    };
    for (const step of lesson.steps) {
      const { predict, challenge } = step;
      await expectScene(step, {});
      if (predict) {
        await expect(button(page, "Lock it in")).toBeDisabled();
        const right = predict.choices?.findIndex((choice) => choice.right) ?? played.runs[0].compactions[0].firstKeptAt;
        await page.getByRole("radio").nth(right).check();
        await expect(page.locator(".verdict, [data-flag='the cut']")).toHaveCount(0);
        await button(page, "Lock it in").click();
        await expect(page.locator(".verdict")).toContainText("You called it");
        await expectScene(step, { revealed: true });
      } else if (challenge) {
        await expect(button(page, "Skip")).toBeVisible();
        await solve(page, challenge.solution);
        await expectScene(step, { values: challenge.solution }, challenge.solved);
      }
      await button(page, "Next").click();
    }
    await button(page, "Open this scenario in Explore").click();
    await expect(page.locator(".explore")).toBeVisible();
    await expectShown(page, played.scenario);
    await button(page, "Learn").click();
    await expect(page.getByRole("button", { name: lesson.title })).toContainText("Done");
  });
}

test("the cut is placed by keyboard, and a wrong guess is told why", async ({ page }) => {
  await visit(page, "cut", "&page=3");
  await expect(heading(page)).toBeFocused();
  for (const key of ["Tab", ...Array(6).fill("ArrowDown"), "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator(".verdict")).toContainText("Not quite.Your cut would keep a tool result");
});

test("a clicker alone gets through a lesson, and Back, Forward and reload keep the place", async ({ page }) => {
  await visit(page, "thrashing");
  const words = page.locator(".lesson-words");
  await expect(words).toContainText("Predict");
  for (const next of ["This is thrashing", "Judge one", "Make it usable", "Open a gap", "Solved", "What to remember"]) {
    await page.keyboard.press("PageDown");
    await expect(words).toContainText(next);
  }
  await expect(page).toHaveURL(/page=4/);
  await page.goBack();
  await expect(words).toContainText("Solved");
  await page.goForward();
  await expect(words).toContainText("What to remember");
  await page.reload();
  await expect(words).toContainText("What to remember");
  await page.keyboard.press("PageUp");
  await expect(words).toContainText("Solved");
});

test("an opened message does not give a prediction away", async ({ page }) => {
  await visit(page, "split-turn");
  await page.getByRole("button", { name: "Find out why" }).click();
  await expect(page.getByRole("dialog")).toContainText("true tokens");
  await expect(page.getByRole("dialog")).not.toContainText("summary");
});

test("the story of a compaction leads to the first lesson, and progress is kept", async ({ page }) => {
  await open(page);
  await expect(page.locator(".strips")).toBeInViewport({ ratio: 1 });
  await button(page, "Watch a compaction").click();
  const stages = Number((await page.locator(".story .count").textContent()).split(" of ")[1]);
  for (let stage = 1; stage < stages; stage++) await button(page, "Next stage").click();
  await button(page, "Take the first lesson").click();
  await button(page, "Next").click();
  await expect(heading(page)).toContainText("Four more words");
  await open(page);
  await button(page, "Learn").click();
  await page.getByRole("button", { name: "Resume at step 2" }).click();
  await expect(heading(page)).toContainText("Four more words");
});

test("progress that version 1 stored is shown", async ({ page }) => {
  const stored = readFileSync("test/fixtures/formats/1/progress.json", "utf8");
  await page.addInitScript((stored) => localStorage.setItem("cutpoint-progress", stored), stored);
  await page.goto("./#view=learn");
  await expect(page.getByRole("button", { name: "Models replay" })).toContainText("Done");
  await expect(page.getByRole("button", { name: "Finding the cut" })).toContainText("Resume at step 3");
});

const STORAGES = {
  blocked: () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Denied", "SecurityError");
      },
    }),
  damaged: () => localStorage.setItem("cutpoint-progress", '{"version":1,"lessons":{"replay":{},"cut":-3'),
  strange: () => localStorage.setItem("cutpoint-progress", '{"version":1,"lessons":{"replay":{},"cut":-3}}'),
};
for (const [name, spoil] of Object.entries(STORAGES)) {
  test(`${name} storage stops nothing`, async ({ page }) => {
    await page.addInitScript(spoil);
    await page.goto("./#view=learn");
    await page.getByRole("button", { name: "Start", exact: false }).first().click();
    await button(page, "Next").click();
    await button(page, "Lessons").click();
    await expect(page.getByText("Resume at step 2")).toBeVisible();
  });
}

test("a saved lesson, edited, opens from a file and travels in a link, as text", async ({ page, browser }) => {
  await page.goto("./#view=learn");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save one to start from").click()]);
  const lesson = JSON.parse(readFileSync(await download.path(), "utf8"));
  expect(lesson).toEqual(STARTER);
  const markup = '<img src="x" alt="x"> **<i>b</i>**';
  Object.assign(lesson.steps[0], { title: markup, text: markup });
  const file = { name: "mine.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(lesson)) };
  await chooseFiles(page, "Open your own lesson", file);
  await expect(heading(page)).toContainText(markup);
  await expect(page.locator(".lesson-words :is(img, i)")).toHaveCount(0);
  await expect(page).toHaveURL(/lesson=3\./);

  const other = await browser.newPage();
  await other.goto(page.url());
  await expect(heading(other)).toContainText(markup);
  await other.close();

  lesson.steps[1].text = "{total.cots}";
  await drop(page, "mine.json", JSON.stringify(lesson));
  await expect(page.getByRole("alert")).toContainText("Step 2, text:");
  await expect(heading(page)).toContainText(markup);

  await drop(page, "scenario.json", '{"conversation":{"turns":2}}');
  await expect(page.locator(".explore")).toBeVisible();
});

test("a link to no lesson says so, and shows the list", async ({ page }) => {
  await visit(page, "cutt");
  await expect(page.getByRole("alert")).toContainText('Did you mean "cut"?');
  await expect(page.locator(".lesson-list")).toBeVisible();
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  test(`is accessible in ${colorScheme} at ${width} px`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    const places = {
      "": "How a coding agent",
      "&lesson=replay&page=2": "Four more",
      "&lesson=cut&page=2": "Your turn",
      "&lesson=cut&page=3&answer=6": "A trap",
      "&lesson=handoff&page=4": "Save the",
      "&lesson=split-turn&page=3": "Mend the",
    };
    for (const [place, title] of Object.entries(places)) {
      await page.goto(`./#view=learn${place}`);
      await expect(heading(page)).toContainText(title);
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  });
}

const WAYS_OUT = {
  "the list": async (page) => {
    await button(page, "Lessons").click();
    await button(page, "Explore").click();
  },
  "a tab": (page) => button(page, "Explore").click(),
  Back: (page) => page.evaluate(() => history.go(-2)),
  "a tab, after a reload": async (page) => {
    await page.reload();
    await expect(heading(page)).toContainText("Walk backwards");
    await button(page, "Explore").click();
  },
};
for (const [way, leave] of Object.entries(WAYS_OUT)) {
  test(`a locked comparison is as it was once a lesson is left by ${way}`, async ({ page }) => {
    const scenario = readScenario({ conversation: { turns: 9 }, policies: ["pi", "codex"] });
    const view = { lock: "conversation", step: "7", policy: "2" };
    await open(page, scenario, view);
    await button(page, "Learn").click();
    await expect(page).toHaveURL(/&view=learn&end$/);
    await page.getByRole("button", { name: "Finding the cut" }).click();
    await expect(page).toHaveURL(/&view=learn&lesson=cut&end$/);
    await leave(page);
    await expectShown(page, scenario);
    await expect(playhead(page)).toHaveValue("6");
    await expect.poll(() => page.url().includes("&s=") && linkOf(page).view).toEqual(view);
  });
}

test("a learner who joins at page 2 is done at the end, and forgetting that can be undone", async ({ page }) => {
  await visit(page, "cut", "&page=2");
  for (const { title, predict } of findLesson("cut").steps.slice(1)) {
    await expect(heading(page)).toContainText(title);
    if (predict) {
      await page.getByRole("radio").first().check();
      await button(page, "Lock it in").click();
    }
    await page.getByRole("button", { name: /^(Next|Skip)/ }).click();
  }
  await button(page, "Lessons").click();
  await expect(page.getByText("✓ Done")).toHaveCount(1);
  await button(page, "Forget my progress").click();
  await expect(page.getByText("✓ Done")).toHaveCount(0);
  await button(page, "Undo").click();
  await expect(page.getByText("✓ Done")).toHaveCount(1);
});

test("looking ahead or back changes no progress", async ({ page }) => {
  await visit(page, "cut");
  await button(page, "Next").click();
  await page.getByRole("radio").first().check();
  await button(page, "Lock it in").click();
  await button(page, "Next").click();
  await button(page, "Step 6: What to remember").click();
  await button(page, "Step 1: Walk backwards").click();
  await button(page, "Back").click();
  await expect(page.locator(".trail")).toContainText("3. The trigger");
  await button(page, "Lessons").click();
  await expect(page.getByRole("heading", { name: "Lessons and practice" })).toBeFocused();
  await expect(page.getByRole("button", { name: "Finding the cut" })).toContainText("Resume at step 3");
  await expect(page.getByText("✓ Done")).toHaveCount(0);
});

test("a double tap shows the verdict, and Back returns to it", async ({ page }) => {
  await visit(page, "replay", "&page=2");
  await page.getByRole("radio").first().check();
  await button(page, "Lock it in").dblclick({ delay: 30 });
  await expect(page.locator(".verdict")).toContainText("You said “Only your four words”");
  await button(page, "Next").click();
  await expect(heading(page)).toContainText("One log");
  await button(page, "Back").click();
  await expect(page.locator(".verdict")).toContainText("You said “Only your four words”");
});

test("a solution that is shown takes the focus", async ({ page }) => {
  await visit(page, "thrashing", "&page=3");
  await button(page, "Give me a hint").click();
  await button(page, "Show a solution").click();
  await expect(page.locator(".verdict.right")).toBeFocused();
});

test("a lesson's address holds the playhead, until the page is turned", async ({ page }) => {
  await visit(page, "trigger");
  await playhead(page).fill("41");
  await expect(page).toHaveURL(/step=42/);
  await page.reload();
  await expect(playhead(page)).toHaveValue("41");
  await button(page, "Next").click();
  await expect(page).toHaveURL(/page=2(?!.*step=)/);
  await page.goBack();
  await expect(playhead(page)).toHaveValue("41");
});

test("marks and figures work in every text of one's own lesson, which leaves the address with it", async ({ page }) => {
  const lesson = structuredClone(STARTER);
  const [marked, shown] = ["**a** `b` {setting.window}", "a b 200,000"];
  const [{ predict }, { challenge }] = lesson.steps;
  predict.question = predict.choices[0].text = challenge.goals[0].text = marked;
  lesson.takeaways = [marked, "Braces {stay}"];
  await open(page);
  await drop(page, "mine.json", JSON.stringify(lesson));
  await expect(page.locator(".question legend")).toHaveText(shown);
  await page.getByRole("radio", { name: shown }).check();
  await button(page, "Lock it in").click();
  await expect(page.locator(".answer")).toContainText(shown);
  await expect(page.locator(".verdict")).toContainText(shown);
  await button(page, "Next").click();
  await expect(page.locator(".goals")).toContainText(shown);
  await button(page, "Skip").click();
  await expect(page.locator(".takeaways li")).toHaveText([shown, "Braces {stay}"]);
  await button(page, "Explore").click();
  await expect(page).toHaveURL(/&s=(?!.*lesson=)/);
});

test("settings that are dropped on a lesson change the user's own work", async ({ page }) => {
  await open(page, readScenario({ conversation: { turns: 9 } }));
  await button(page, "Learn").click();
  await page.getByRole("button", { name: "Finding the cut" }).click();
  await expect(heading(page)).toContainText("Walk backwards");
  await drop(page, "settings.json", '{"compaction":{"keepRecentTokens":7000}}');
  await expect(page).toHaveURL(/&s=/);
  await expect.poll(() => linkOf(page).scenario.policies[0].cut.keep).toBe(7000);
  expect(linkOf(page).scenario.conversation.turns).toBe(9);
});

test("a chart compares a reveal with its question, and never with the page before", async ({ page }) => {
  const ghost = page.locator(".chart").getByText("Before", { exact: true });
  await visit(page, "agents", "&page=2&answer=1");
  await expect(ghost).toBeVisible();
  await button(page, "Next").click();
  await expect(heading(page)).toContainText("A red cross");
  await expect(page.locator(".chart")).toBeVisible();
  await expect(ghost).toHaveCount(0);
});

test("a rule that is in both the chat and the project rules is listed once", async ({ page }) => {
  const values = encodeURIComponent("Protect the rule=Add it to the project rules");
  await page.goto(`./#view=learn&lesson=handoff&page=4&values=${values}`);
  const rows = page.locator(".fact-rows li", { hasText: "Never restart" });
  await expect(rows).toHaveText([/pinned|project rules/i]);
});

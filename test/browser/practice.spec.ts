import { expect } from "@playwright/test";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { playStep } from "../../sim/teach/lessons/scene.ts";
import { problemOf } from "../../sim/teach/questions/practice.ts";
import { button, expectAccessible, test } from "./page.ts";

const score = (page) => page.locator(".score");

async function answer(page, standing, isRight = true) {
  const lesson = problemOf("room", standing);
  const [step] = lesson.steps;
  const { runs } = await playStep(lesson, step, {}, runScenario);
  const right = step.predict.choices?.findIndex(({ right }) => right) ?? runs[0].compactions[0].firstKeptAt;
  await expect(page.getByRole("heading", { level: 1 })).toContainText(step.title);
  await expect(page.locator(".lesson-stage .part").first()).toBeVisible();
  await expect(page.locator(".stride.stays, .stride.goes, .sum.reached")).toHaveCount(0);
  await page
    .getByRole("radio")
    .nth(isRight ? right : Number(right === 0))
    .check();
  await button(page, "Lock it in").dblclick();
  await expect(page.locator(".verdict")).toContainText(isRight ? "You called it" : "Not quite");
}

test("asks the five kinds on a phone without showing the cut, and then rises a level", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("./#view=learn&practice=room");
  for (let count = 0; count < 5; count++) {
    await answer(page, { level: 1, count });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await button(page, "Next problem").click();
  }
  await expect(score(page)).toHaveText("Problem 6 · Level 2 of 4 · 5 of 5 right");
  await expectAccessible(page);
});

test("keeps one's place and score through a reload and Back", async ({ page }) => {
  await page.goto("./#view=learn&practice=room");
  await answer(page, { level: 1, count: 0 }, false);
  await button(page, "Next problem").click();
  await expect(page).toHaveURL(/page=2/);
  await page.reload();
  await expect(score(page)).toHaveText("Problem 2 · Level 1 of 4 · 0 of 1 right");
  await page.goBack();
  await expect(page.locator(".verdict")).toContainText(/Not quite.*The count is [\d,]+ \+/);
  await button(page, "Lessons").click();
  await page.getByRole("button", { name: /Practice.*0 of 1 right/ }).click();
  await expect(score(page)).toContainText("Problem 2");
  await button(page, "New set").click();
  await expect(score(page)).toHaveText("Problem 1 · Level 1 of 4");
});

test("the teacher's address opens the teacher's problem for a newcomer", async ({ page, browser }) => {
  await page.goto("./#view=learn&practice=room");
  await answer(page, { level: 1, count: 0 }, false);
  await button(page, "Next problem").click();
  await answer(page, { level: 1, count: 1 }, true);
  await button(page, "Next problem").click();
  await expect(score(page)).toContainText("Problem 3");
  const learner = await browser.newPage();
  await learner.goto(page.url());
  await expect(score(learner)).toHaveText("Problem 3 · Level 1 of 4");
  await expect(learner.locator(".question")).toHaveText(await page.locator(".question").textContent());
  await learner.close();
});

test("a clicker reveals and turns, and only answers count", async ({ page }) => {
  await page.goto("./#view=learn&practice=room&present=1");
  await expect(button(page, "Notes")).toBeVisible();
  await expect(button(page, "Lock it in")).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(page.locator(".answer")).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await expect(score(page)).toHaveText("Problem 2 · Level 1 of 4");
  await answer(page, { level: 1, count: 1 });
  await expect(score(page)).toContainText("1 of 1 right");
});

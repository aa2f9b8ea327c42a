import { expect } from "@playwright/test";
import { CAUSES } from "../../sim/teach/capstone/causes.ts";
import { SHOWN } from "../../sim/teach/capstone/figures.ts";
import { drawProblem, runMend } from "../../sim/teach/capstone/problem.ts";
import { button, control, expectAccessible, test } from "./page.ts";

const SEED = "room";
const heading = (page) => page.getByRole("heading", { level: 1 });

async function name(page, cause) {
  await page.getByRole("radio", { name: CAUSES[cause].text }).check();
  await button(page, "Name this cause").click();
}

async function change(page, values) {
  for (const [setting, value] of Object.entries(values)) {
    const field = control(page, setting).locator("input, select").first();
    if (typeof value === "boolean") await field.setChecked(value);
    else if (typeof value === "string") await field.selectOption(value);
    else {
      await field.fill(String(value));
      await field.press("Enter");
    }
  }
}

test("a whole set is scored by the first cause and the first mend, through reload and Back", async ({ page }) => {
  await page.goto(`./#view=learn&capstone=${SEED}`);
  for (let index = 0; index < 6; index++) {
    const { cause, mend, words } = drawProblem(SEED, index);
    await expect(page.getByText(words)).toBeVisible();
    await expect(page.locator(".chart").first()).toBeVisible();
    await expect(button(page, "Fix it")).toHaveCount(0);
    await name(page, index > 0 ? cause : cause === "late" ? "reserve" : "late");
    await expect(page.locator(".verdict")).toContainText(index > 0 ? "That is the cause" : /Not that.*You said.*\d/);
    await change(page, index === 1 ? { ...mend, "cut.keep": 0 } : mend);
    await button(page, "Submit this mend").click();
    await expect(page.locator(".set-up .verdict")).toContainText(index === 1 ? /refused.*The harm went/ : "Mended");
    if (index === 1) {
      await button(page, "Show a mend").click();
      await page.reload();
      await expect(page.locator(".set-up .verdict")).toContainText(/Mended.*which was refused/);
      await expectAccessible(page);
    }
    await button(page, index < 5 ? "Next problem" : "See my score").click();
  }
  await expect(heading(page)).toHaveText("You diagnosed and mended 4 of 6");
  await expectAccessible(page);
  await page.goBack();
  await expect(heading(page)).toHaveText("Problem 6 of 6");
  await expect(page.getByRole("radio")).toHaveCount(0);
  await page.goForward();
  await expect(heading(page)).toHaveText("You diagnosed and mended 4 of 6");
  await page.reload();
  await expect(heading(page)).toHaveText("You diagnosed and mended 4 of 6");
});

test("every cause is in view at once", async ({ page }) => {
  await page.goto(`./#view=learn&capstone=${SEED}`);
  await expect(page.locator(".question label").last()).toBeInViewport({ ratio: 1 });
});

test("it opens from the list, and works by keyboard on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("./#view=learn");
  await page.getByRole("button", { name: /Capstone/ }).press("Enter");
  await expect(heading(page)).toBeFocused();
  await expect(page).toHaveURL(/capstone=\d+/);
  await expectAccessible(page);
  const [chart, question] = await Promise.all(
    [".chart", ".question"].map((part) => page.locator(part).first().boundingBox()),
  );
  expect(chart.y).toBeLessThan(question.y);
  for (const key of ["Tab", "Space", "ArrowDown"]) await page.keyboard.press(key);
  await button(page, "Name this cause").press("Enter");
  await expect(page.locator(":focus .verdict")).toContainText(CAUSES.floor.text);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  const keep = control(page, "cut.keep").getByRole("textbox");
  const before = await keep.inputValue();
  await keep.fill("lots");
  await keep.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Keep recent");
  await expect(keep).toHaveValue(before);
});

test("the list resumes the set that is under way, until it is forgotten", async ({ page }) => {
  await page.goto(`./#view=learn&capstone=${SEED}`);
  const { cause, mend } = drawProblem(SEED, 0);
  await name(page, cause);
  await change(page, mend);
  await button(page, "Submit this mend").click();
  await button(page, "Lessons").click();
  await page.getByRole("button", { name: /Capstone.*Resume at problem 2/ }).click();
  await expect(page).toHaveURL(/capstone=room&page=2/);
  await button(page, "New set").click();
  await expect(page).toHaveURL(/capstone=\d+&end/);
  await button(page, "Lessons").click();
  await button(page, "Forget my progress").click();
  await expect(page.getByText("Resume at problem")).toBeHidden();
});

test("on a phone the bar follows a mend, and a double tap on it skips nothing", async ({ page }) => {
  const problem = drawProblem(SEED, 0);
  const { format, of } = SHOWN[problem.complaint];
  const figure = page.locator(".turner b");
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`./#view=learn&capstone=${SEED}`);
  await page.getByRole("radio").first().check();
  await button(page, "Name this cause").dblclick();
  await expect(figure).toHaveText(format(of(problem.broken)));
  await change(page, problem.mend);
  await expect(figure).toHaveText(format(of(runMend(problem, problem.mend))));
  await expect(figure).toBeInViewport();
  await button(page, "Skip for now").dblclick();
  await expect(heading(page)).toHaveText("Problem 2 of 6");
});

test("on a projector the settings have room, and a clicker reveals and turns without scoring", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto(`./#view=learn&capstone=${SEED}&page=6&present=1`);
  await expect(button(page, "Notes")).toBeVisible();
  expect((await page.locator(".set-up").boundingBox()).width).toBeGreaterThan(280);
  await expect(page.locator(".question label").last()).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("PageDown");
  await expect(page.locator(".verdict")).toContainText(CAUSES[drawProblem(SEED, 5).cause].text);
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".set-up .verdict")).toContainText("Mended");
  await page.keyboard.press("PageDown");
  await expect(page.getByText("Not answered")).toHaveCount(6);
  await page.keyboard.press("PageUp");
  await expect(heading(page)).toHaveText("Problem 6 of 6");
});

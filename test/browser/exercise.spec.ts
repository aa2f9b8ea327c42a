import { expect } from "@playwright/test";
import { pack } from "../../sim/scenario/packing.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { NEW_EXERCISE } from "../../sim/teach/questions/exercise.ts";
import { button, choose, drop, expectAccessible, open, saved, scan, test } from "./page.ts";

const heading = (page) => page.getByRole("heading", { level: 1 });
const listed = (page) => page.locator(".exercise li b");
const openDialog = (page) => choose(page, "Add here", "Make this a question");

async function add(page, kind, line = "") {
  await page.getByRole("radio", { name: kind }).check();
  await page.getByRole("textbox", { name: "Your line", exact: true }).fill(line);
  await button(page, "Add to the exercise").click();
}

test("makes an exercise that survives a reload, and that a learner opens from its QR code", async ({ page }) => {
  await open(page);
  await openDialog(page);
  await add(page, "Where is the cut?");
  await add(page, "What stays cached?", "Mind {the} <b>gap</b>.");
  await page.reload();
  await openDialog(page);
  await button(page, "Up: question 2").click();
  await expect(listed(page)).toHaveText(["1. What stays cached?", "2. Where is the cut?"]);
  await expect(button(page, "Up: question 1")).toBeFocused();
  await page.getByText("Link and QR code").click();
  await expectAccessible(page);
  const link = await scan(page);
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.locator(".lesson-words")).toContainText("Mind {the} <b>gap</b>.");
  await page.getByRole("radio", { name: "some of the messages" }).check();
  await button(page, "Lock it in").click();
  await expect(page.locator(".verdict")).toContainText("Unchanged messages stay cached.");
  await page.getByRole("button", { name: /^Step 3/ }).click();
  await button(page, "Edit this exercise").click();
  await expect(listed(page)).toHaveCount(2);
});

test("previews an exercise, opens its file, and brings back the one before", async ({ page }) => {
  await open(page);
  await openDialog(page);
  await add(page, "Does this fact survive?");
  const file = await saved(page, "Save as a file");
  await button(page, "Start another").click();
  await expect(listed(page)).toHaveCount(0);
  await page.getByRole("button", { name: /^Bring back/ }).click();
  await button(page, "Preview").click();
  await expect(heading(page)).toContainText("Does this fact survive?");
  await open(page);
  await drop(page, "exercise.json", file.toString());
  await expect(heading(page)).toContainText("Does this fact survive?");
});

test("says why a kind makes no sense at a step, and that a log cannot be asked about", async ({ page }) => {
  await open(page, findPreset(), { step: "3" });
  await openDialog(page);
  await expect(
    page.getByRole("radio", { name: "Where is the cut? Move the playhead to a compaction." }),
  ).toBeDisabled();
  await page.keyboard.press("Escape");
  const chat = ["user", "assistant", "user", "assistant"].map((role) => ({ role, content: "A secret." }));
  await drop(page, "chat.json", JSON.stringify(chat));
  await expect(page).toHaveURL(/log=/);
  await openDialog(page);
  await expect(page.getByRole("dialog")).toContainText("cannot be made from a log");
});

const linkTo = (count) => {
  const questions = Array(count).fill({ kind: "trigger", step: 0, scenario: { conversation: { turns: 2 } } });
  return `./#view=learn&lesson=${pack({ ...NEW_EXERCISE, questions })}`;
};

test("keeps a learner's answers through a reload, and ends on the score", async ({ page }) => {
  await page.goto(linkTo(3));
  for (const choice of ["stays within", "Yes"]) {
    await page.getByRole("radio", { name: choice }).check();
    await button(page, "Lock it in").click();
    await button(page, "Next").click();
  }
  await page.reload();
  await button(page, "Back").click();
  await expect(page.locator(".verdict")).toContainText("Not quite");
  await button(page, "Back").click();
  await expect(page.locator(".verdict")).toContainText("You called it");
  await page.getByRole("button", { name: /^Step 4/ }).click();
  await expect(heading(page)).toHaveText("1 of 3 right");
  await expect(page.locator(".takeaways b")).toHaveText(["✓ Right", "✗ Wrong", "Not answered"]);
  await button(page, "Forget my answers and start again").click();
  await expect(button(page, "Lock it in")).toBeVisible();
});

test("Page Down commits no choice, and what it shows a room is never scored", async ({ page }) => {
  await page.goto(linkTo(1));
  await page.getByRole("radio", { name: "stays within" }).check();
  await page.keyboard.press("PageDown");
  await expect(button(page, "Lock it in")).toBeVisible();
  await page.goto(`${linkTo(2)}&present=1`);
  await expect(button(page, "Notes")).toBeVisible();
  await expect(page.getByRole("radio").last()).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("PageDown");
  await expect(page.locator(".answer")).toBeVisible();
  await page.getByRole("button", { name: /^Step 3/ }).click();
  await expect(heading(page)).toHaveText("0 of 2 right");
});

test("a double click adds a question once", async ({ page }) => {
  await open(page);
  await openDialog(page);
  await page.getByRole("radio", { name: "Where is the cut?" }).check();
  await button(page, "Add to the exercise").dblclick();
  await expect(listed(page)).toHaveText(["1. Where is the cut?"]);
});

test("loses no draft, however often another is edited", async ({ page }) => {
  for (const count of [9, 5, 5]) {
    await page.goto(`${linkTo(count)}&page=99`);
    await expect(page.locator(".takeaways li")).toHaveCount(count);
    await button(page, "Edit this exercise").click();
    await button(page, "Remove question 1").click();
    await page.keyboard.press("Escape");
  }
  await page.reload();
  await button(page, "Edit this exercise").click();
  await expect(page.getByRole("button", { name: /^Bring back/ })).toHaveText([/4 questions/, /8 questions/]);
  await page.getByRole("button", { name: /8 questions/ }).click();
  await expect(listed(page)).toHaveCount(8);
});

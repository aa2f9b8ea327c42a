import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import fc from "fast-check";
import { damaged } from "../fuzz/damage.ts";
import { button, test } from "./page.ts";

const text = (name) => readFileSync(`test/fixtures/formats/${name}`, "utf8").trim();
const stored = (name) => JSON.parse(text(name));
const fieldsOf = (link) => Object.fromEntries(new URLSearchParams(link.split("#")[1]));

async function visit(page, fragment, storage = {}) {
  await page.goto(`./#${fragment}`);
  await page.evaluate((entries) => {
    for (const [key, value] of entries) localStorage.setItem(key, JSON.stringify(value));
  }, Object.entries(storage));
  await page.reload();
}

// The digests are of the runs that version 1's page showed.
for (const [name, { link, digest, shows }] of Object.entries(stored("1-more/pages.json"))) {
  test(`a link of version 1 opens whole: ${name}`, async ({ page }) => {
    await page.goto(`./${link}`);
    await expect(page.locator("[data-digest]")).toHaveAttribute("data-digest", digest);
    for (const selector of shows) await expect(page.locator(selector).first()).toBeAttached();
    const { s: _, ...fields } = fieldsOf(link);
    // A figure never writes an address.
    if (!fields.embed) await expect(page).toHaveURL(/until=end/);
    expect(fieldsOf(page.url())).toMatchObject(fields);
  });
}

test("a link of version 2 keeps its zoom and colours, and no zoom can break the charts", async ({ page }) => {
  const link = text("2/agents.link").split("#")[1];
  await page.goto(`./#${link}`);
  await expect(page.locator("[data-digest]")).toHaveAttribute(
    "data-digest",
    stored("2/results.json")["agents.link"].digest,
  );
  await page.getByRole("slider", { name: "Playhead" }).press("ArrowRight");
  await expect.poll(() => fieldsOf(page.url())).toMatchObject({ step: "41", zoom: "20-80", colors: "2345" });
  const end = fc.constantFrom("", ".", "0", "1.2.3", "5", "5.001", "90", "9000", "9".repeat(400));
  for (const [index, ends] of fc
    .sample(fc.tuple(fc.constantFrom("", "-"), end, end), { seed: 16, numRuns: 12 })
    .entries()) {
    const zoomed = link.replace("20-80", `${ends[0]}${ends[1]}-${ends[2]}`).replace("step=40", `step=${index + 1}`);
    await page.goto(`./#${zoomed}`);
    await expect(page.getByText(`Step ${index + 1} of`)).toBeVisible();
    await expect(page.locator(".chart .plot")).toHaveCount(3);
    expect(await page.locator(".chart").first().innerHTML()).not.toMatch(/NaN|Infinity/);
  }
});

test("the first release's progress is shown", async ({ page }) => {
  await visit(page, "view=learn", { "cutpoint-progress": stored("1/progress.json") });
  await expect(page.getByRole("listitem").nth(0)).toContainText("Done");
  await expect(page.getByRole("listitem").nth(3)).toContainText("Resume at step 3");
});

test("what the second release stored is shown", async ({ page }) => {
  await visit(page, "view=learn", stored("2/stored.json"));
  await expect(page.getByRole("listitem").nth(9)).toContainText("Done");
  await expect(page.getByRole("listitem").nth(10)).toContainText("Resume at step 4");
  await expect(page.getByText("1 of 1 right")).toBeVisible();
  await button(page, "Make an exercise").click();
  await expect(page.locator(".exercise li b")).toHaveText(["1. Where is the cut?"]);
  await page.getByRole("button", { name: /^Bring back/ }).click();
  await expect(page.locator(".exercise li b")).toHaveText(["1. Does this fact survive?"]);
  await visit(page, "view=learn&practice=room&page=1");
  await expect(page.locator(".verdict")).toContainText("You called it");
  await visit(page, "view=learn&capstone=room");
  await expect(page.locator(".set-up .verdict")).toContainText("Mended");
  await visit(page, "view=learn&capstone=room&page=7");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("You diagnosed and mended 1 of 6");
});

for (const activity of ["practice", "capstone"]) {
  test(`stored answers with odd values leave the ${activity} working`, async ({ page }) => {
    const key = `cutpoint-${activity}`;
    const [first] = stored("2/stored.json")[key];
    const unoffered = { ...first, answers: [{ picked: 99, right: true }], values: { "cut.keep": -1 } };
    for (const value of [[unoffered], ...fc.sample(damaged([first]), { seed: 16, numRuns: 5 })]) {
      await visit(page, `view=learn&${activity}=room&page=1`, { [key]: value });
      await expect(page.locator(".lesson-stage .part").first()).toBeVisible();
    }
  });
}

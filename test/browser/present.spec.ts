import { expect } from "@playwright/test";
import { findPreset } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { findLesson, LESSONS, STARTER, TOUR } from "../../sim/teach/lessons/catalog.ts";
import { button, choose, control, drop, open, playhead, scan, test } from "./page.ts";

test.use({ viewport: { width: 1280, height: 720 } });

test("Explore fits a projector, and a clicker goes from cut to cut", async ({ page }) => {
  const [{ steps, compactions }] = await runScenario(findPreset());
  const stepOf = (index) => String(steps.indexOf(compactions[index]));
  await open(page);
  await choose(page, "More", "Present");
  await expect(button(page, "Stop presenting")).toBeInViewport();
  await expect(page.locator(".strips")).toBeInViewport({ ratio: 1 });
  expect((await page.locator(".headline b").first().boundingBox()).height).toBeGreaterThan(22);
  await page.keyboard.press("PageDown");
  await expect(playhead(page)).toHaveValue(stepOf(1));

  // The page is magnified, and a click must still land where it points.
  const plot = page.locator(".pointer");
  const box = await plot.boundingBox();
  await page.mouse.click(box.x + box.width / 2, box.y + 20);
  expect(Number(await playhead(page).inputValue()) / steps.length).toBeCloseTo(0.5, 1);

  await expect(control(page, "policies.0.cut.keep")).toBeHidden();
  await page.keyboard.press("c");
  await expect(control(page, "policies.0.cut.keep")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Page DownNext compaction");
  await page.keyboard.press("Escape");
  await button(page, "Stop presenting").click();
  await expect(button(page, "Share")).toBeVisible();
});

test("a clicker drives a lesson, whose notes follow in their own window, and a phone follows the code", async ({
  page,
  browser,
}) => {
  const { steps } = findLesson("replay");
  const opening = (notes) => notes.split("{")[0].slice(0, 30);
  await page.goto("./#view=learn&present=1");
  await expect(page.getByText("How a coding agent forgets")).toBeVisible();
  await expect(button(page, "Notes")).toBeVisible();
  await page.keyboard.press("s");
  await page.keyboard.press("PageDown");
  await expect(page.getByLabel("Speaker notes")).toContainText(opening(steps[0].notes));
  const [notes] = await Promise.all([page.waitForEvent("popup"), button(page, "Move to a window").click()]);
  await notes.keyboard.press("ArrowRight");
  await expect(page.getByRole("heading", { level: 1 })).toContainText(steps[1].title);
  await expect(notes.locator("p")).toContainText(opening(steps[1].notes));

  await page.keyboard.press("q");
  const phone = await browser.newPage({ viewport: { width: 390, height: 844 }, isMobile: true });
  await phone.goto(await scan(page));
  await expect(phone.getByRole("heading", { level: 1 })).toContainText(steps[1].title);
  await expect(button(phone, "Stop presenting")).toHaveCount(0);
  await phone.close();
});

test("a clicker alone takes the 20-minute tour, and no page of it needs scrolling", async ({ page }) => {
  await page.goto("./#view=learn&present=1");
  await button(page, "Take the 20-minute tour").click();
  const expectInSight = async () => {
    await expect(page.locator(".lesson-stage .part").last()).toBeInViewport({ ratio: 1 });
    await expect(page.locator(".lesson-words > :last-child")).toBeInViewport({ ratio: 1 });
  };
  for (const { name, index } of TOUR.stops.slice(0, -1)) {
    const { title, predict } = findLesson(name).steps[index];
    await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
    await expectInSight();
    await page.keyboard.press("PageDown");
    if (!predict) continue;
    await expect(button(page, "Next")).toBeVisible();
    await expectInSight();
    await page.keyboard.press("PageDown");
  }
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("The tour in four lines");
  await expectInSight();
  await page.keyboard.press("PageDown");
  await expect(button(page, "Take the 20-minute tour")).toBeVisible();
  await page.keyboard.press("q");
  expect(await scan(page)).toMatch(/[#&]view=learn&section=lessons&end$/);
  await page.keyboard.press("PageDown");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(button(page, "Take the 20-minute tour")).toBeVisible();
});

test("a progress segment stays on the tour", async ({ page }) => {
  await page.goto("./#view=learn&present=1");
  await button(page, "Take the 20-minute tour").click();
  await button(page, "Step 5: The third way").click();
  await button(page, "Next").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Walk backwards");
});

test("the starter lesson travels in a QR code", async ({ page }) => {
  await page.goto("./#view=learn&present=1");
  await expect(button(page, "Notes")).toBeVisible();
  await drop(page, "mine.json", JSON.stringify(STARTER));
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Nearly full");
  await page.keyboard.press("q");
  expect(await scan(page)).toContain("lesson=3.");
});

for (const { name, lesson } of LESSONS) {
  test(`no page of "${name}" scrolls, or cuts short a message to place a cut on`, async ({ page }) => {
    const spills = () =>
      [...document.querySelectorAll(".lesson-words, .lesson-stage, .stride .gist")]
        .filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
        .map((box) => `${box.className} ${box.scrollHeight - box.clientHeight}: ${box.textContent.slice(0, 40)}`);
    await page.goto(`./#view=learn&present=1&lesson=${name}`);
    await expect(button(page, "Notes")).toBeVisible();
    for (const { title, predict, challenge } of [...lesson.steps, { title: "What to remember" }]) {
      for (let press = 0; press < (challenge ? 3 : predict ? 2 : 1); press++) {
        await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
        await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
        expect.soft(await page.evaluate(spills), `${title}, press ${press}`).toEqual([]);
        await page.keyboard.press("PageDown");
      }
    }
  });
}

test("the code of a revealed prediction gives its question", async ({ page }) => {
  await page.goto("./#view=learn&present=1&lesson=cut&page=2&answer=none&step=1");
  await expect(button(page, "Notes")).toBeVisible();
  await expect(button(page, "Next")).toBeVisible();
  await page.keyboard.press("q");
  expect(await scan(page)).toMatch(/[#&]view=learn&lesson=cut&page=2(&end)?$/);
});

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect as expectSoon, test } from "@playwright/test";
import { readInput } from "../../sim/agents/read-log.ts";
import { sweepScenario } from "../../sim/compare/sweep/report.ts";
import { digestOf } from "../../sim/figures/digest.ts";
import { EXAMPLES } from "../../sim/sandbox/examples.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { CAUSES } from "../../sim/teach/capstone/causes.ts";
import { drawProblem } from "../../sim/teach/capstone/problem.ts";
import { piLog } from "../logs/pi-log.ts";
import { scenarioWith } from "../support.ts";
import { type Driver, OTHER_BROWSERS } from "./drivers.ts";

const TIMEOUT = 180_000;
const expect = expectSoon.configure({ timeout: 60_000 });

let browser: Driver;
let address: string;

/** Loads the page afresh, which a change of the fragment alone would not. */
async function visit(fragment = "") {
  await browser.open("about:blank");
  await browser.open(`${address}#${fragment}`);
}

const read = (selector, property = "textContent") =>
  browser.evaluate(([selector, property]) => document.querySelector(selector)?.[property] ?? "", [selector, property]);
const expectText = (selector, text) => expect.poll(() => read(selector)).toContain(text);
const boxesOf = (...selectors) =>
  browser.evaluate(
    (all) => all.map((each) => document.querySelector(each).getBoundingClientRect().toJSON()),
    selectors,
  );

async function expectShown(scenario, options = {}) {
  const shown = () => browser.evaluate(() => document.querySelector("[data-digest]")?.dataset.digest);
  await expect.poll(shown).toBe(digestOf(await runScenario(scenario, options)));
}

/** Presses a control with the mouse, once it has stopped moving and nothing covers it. */
async function press(text, selector = "button") {
  const find = async ([text, selector]) => {
    const control = [...document.querySelectorAll(selector)].find(
      (element) => element.textContent.trim().startsWith(text) && element.checkVisibility() && !element.disabled,
    );
    if (!control) return null;
    control.scrollIntoView({ block: "nearest", behavior: "instant" });
    const before = control.getBoundingClientRect();
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const box = control.getBoundingClientRect();
    const point = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    return box.x === before.x && box.y === before.y && control.contains(document.elementFromPoint(...point)) && point;
  };
  await expect(async () => {
    const point = await browser.evaluate(find, [text, selector]);
    expect(point, `"${text}" can be pressed`).toBeTruthy();
    await browser.click(...point);
  }).toPass({ timeout: 60_000 });
}

/** The bytes that a button hands to the browser to save. WebKit would ask where, in a window that no driver reaches. */
async function saved(name) {
  await browser.evaluate(() => {
    window.file = null;
    HTMLAnchorElement.prototype.click = async function () {
      const reader = new FileReader();
      reader.onload = () => (window.file = reader.result.split(",")[1]);
      reader.readAsDataURL(await (await fetch(this.href)).blob());
    };
  });
  await press(name);
  await expect.poll(() => browser.evaluate(() => window.file)).toBeTruthy();
  return Buffer.from(await browser.evaluate(() => window.file), "base64");
}

/** What a browser may allow to a site and refuse to a file. */
const MACHINERY = {
  async "the first page has Node's digest"() {
    await visit();
    await expectShown(findPreset());
  },

  async "a link opens, and Share writes it again"() {
    const scenario = findPreset("coffee-breaks");
    await visit(linkFragment(scenario));
    await expectShown(scenario);
    await press("Share");
    await expect.poll(() => read("dialog [readonly]", "value")).toContain(`${address}#`);
    expect(readLink(await read("dialog [readonly]", "value")).scenario).toEqual(scenario);
    const [dialog, last] = await boxesOf("dialog[open]", "dialog[open] details:last-of-type");
    expect(dialog.bottom - last.bottom, "the space left at the foot of the dialog").toBeLessThan(30);
  },

  async "a dropped log is replayed"() {
    await visit();
    await expectShown(findPreset());
    const drop = (log) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([log], "session.jsonl"));
      const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
      document.body.dispatchEvent(event);
      return event.defaultPrevented;
    };
    expect(await browser.evaluate(drop, piLog())).toBe(true);
    const { replay } = await readInput([new TextEncoder().encode(piLog())]);
    await expectShown(findPreset(), { replay });
  },

  async "a sweep on the workers exports Node's figures"() {
    const scenario = scenarioWith({ turns: 12 });
    const sweep = { view: "tune", vary: "keep=3k,9k", vary2: "reserve=8k,9k", seeds: "2" };
    await visit(linkFragment(scenario, sweep));
    await expectText(".sweep[data-done=true]", "Export JSON");
    const { points } = await sweepScenario(scenario, {
      vary: [sweep.vary.split("="), sweep.vary2.split("=")],
      seeds: 2,
    });
    expect(JSON.parse(await saved("Export JSON")).points).toEqual(points);
  },

  async "a link's code runs in the sandbox"() {
    const { code } = EXAMPLES.find(({ name }) => name === "own-cut");
    const scenario = { ...findPreset(), policies: [{ ...findPreset().policies[0], code }] };
    expect(digestOf(await runScenario(scenario))).not.toBe(digestOf(await runScenario(findPreset())));
    await visit(linkFragment(scenario));
    await expectShown(scenario);
  },

  async "a chart is saved as a picture, with its lines"() {
    await visit(linkFragment(scenarioWith({ turns: 12 }, { policies: ["pi", "codex"] })));
    await press("Share");
    await press("Charts and data");
    await press("Cost", "dialog button");
    const png = await saved("Save as PNG");
    const hasColours = await browser.evaluate(
      async (src) => {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        const pixels = new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer);
        // The first two policies' lines, #2a63c4 and #dd6b12, as opaque little-endian pixels.
        return [0xffc4632a, 0xff126bdd].map((colour) => pixels.includes(colour));
      },
      `data:image/png;base64,${png.toString("base64")}`,
    );
    expect(hasColours).toEqual([true, true]);
  },
};

const VIEWS = {
  async "a menu opens under its button, and closes on a press elsewhere"() {
    await visit();
    await expectShown(findPreset());
    await press("More");
    await expectText(".menu:popover-open", "Present");
    const [opener, menu] = await boxesOf("button:has(+ :popover-open)", ".menu:popover-open");
    expect(menu.top - opener.bottom).toBeCloseTo(6, 0);
    expect(menu.right).toBeCloseTo(opener.right, 0);
    expect(menu.height, "the height of a few short items").toBeLessThan(300);
    await browser.click(2, 2);
    await expect.poll(() => read(".menu:popover-open", "id")).toBe("");
  },

  async "a presentation fills the window, and its menus and playhead go where the mouse does"() {
    await visit(linkFragment(findPreset(), { present: "1" }));
    const isAtFoot = () => Boolean(document.elementFromPoint(innerWidth / 2, innerHeight - 3)?.closest(".presenter"));
    await expect.poll(() => browser.evaluate(isAtFoot)).toBe(true);
    await expectShown(findPreset());
    const isPlayheadAt = (x) => {
      const [playhead, page] = [".pointer .playhead", "#app"].map((each) =>
        document.querySelector(each).getBoundingClientRect(),
      );
      return Math.abs((playhead.x * innerWidth) / page.width - x) < 10;
    };
    await expect(async () => {
      await browser.click(700, 250);
      expect(await browser.evaluate(isPlayheadAt, 700)).toBe(true);
    }).toPass({ timeout: 60_000 });
    await browser.evaluate(() => document.querySelector(".playback .opens").click());
    await expectText(".menu:popover-open", "Pause here");
    const [opener, menu] = await boxesOf("button:has(+ :popover-open)", ".menu:popover-open");
    expect(Math.abs(menu.right - opener.right)).toBeLessThan(5);
  },

  async "a lesson marks a prediction"() {
    await visit("view=learn&lesson=cut&page=2");
    await press("6 ", "label.stride");
    await press("Lock it in");
    await expectText(".verdict.right", "You called it");
  },

  async "the capstone marks a cause"() {
    await visit("view=learn&capstone=room");
    await press(CAUSES[drawProblem("room", 0).cause].text, "label");
    await press("Name this cause");
    await expectText(".verdict", "That is the cause");
  },
};

for (const { name, isFound, start } of OTHER_BROWSERS) {
  test.describe(name, () => {
    test.skip(!isFound, `${name} was not found.`);
    test.describe.configure({ timeout: TIMEOUT });

    test.beforeAll(async ({ baseURL }) => {
      test.setTimeout(TIMEOUT);
      browser = await start(Number(new URL(baseURL).port) + 2);
    });
    test.afterEach(async () => writeFileSync(test.info().outputPath("end.png"), await browser.screenshot()));
    test.afterAll(() => browser?.close());

    for (const [title, path] of Object.entries({ ...MACHINERY, ...VIEWS }))
      test(title, ({ baseURL }) => {
        address = baseURL;
        return path();
      });
    for (const [title, path] of Object.entries(MACHINERY))
      test(`from a disk, ${title}`, () => {
        address = pathToFileURL("dist/cutpoint.html").href;
        return path();
      });
  });
}

import { expect } from "@playwright/test";
import { readInput } from "../../sim/agents/read-log.ts";
import { linkFragment, readLink } from "../../sim/scenario/link.ts";
import { unpack } from "../../sim/scenario/packing.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { piLog } from "../logs/pi-log.ts";
import { answer, repeat, scenarioWith, user } from "../support.ts";
import { button, control, drop, expectShown, open, paste, pixelsOf, saved, scan, test, type } from "./page.ts";

const linkField = (page) => page.getByRole("textbox", { name: "Link", exact: true });
const replayOf = async (text) => (await readInput([new TextEncoder().encode(text)])).replay;

async function share(page) {
  await button(page, "Share").click();
  return linkField(page).inputValue();
}

test("the QR code is the link, which warns of this machine until it points at another copy", async ({ page }) => {
  await open(page);
  const link = await share(page);
  expect(await scan(page)).toBe(link);
  await expect(page.getByText("points at your own machine")).toBeVisible();
  const base = page.getByLabel("Point it at a copy");
  await base.fill("javascript://alert(1)");
  await expect(page.getByRole("alert")).toContainText("not a web address");
  await base.fill(" example.org/cutpoint/#old");
  await expect(page.getByText("points at your own machine")).toBeHidden();
  expect(await scan(page)).toBe(`https://example.org/cutpoint/#${link.split("#")[1]}`);
});

test("a link too long for a QR code says so", async ({ page }) => {
  const note = repeat(400, (index) => [(index ** 3 % 9973).toString(36)]).join(" ");
  await open(page, { ...findPreset(), note });
  await share(page);
  await expect(page.getByText("too long for a QR code")).toBeVisible();
});

test("a teacher's link has a title and a note, and its locks hold against every other control", async ({ page }) => {
  await open(page, findPreset("local-32k"));
  await share(page);
  await page.getByText("Add a title and a note").click();
  await page.getByLabel("Title").fill("<i>Exercise</i> 1");
  await page.getByLabel("Note").fill("Make it stop.");
  await page.getByLabel("Conversation controls").getByText("Hidden").click();
  await page.getByLabel("Policy controls").getByText("Locked").click();
  const link = await linkField(page).inputValue();
  await page.getByText("Open a link from any copy").click();
  await page.getByLabel("Link to open").fill(link.replace(/.*#/, "file:///cutpoint.html#"));
  await button(page, "Open").click();

  await expect(page.locator(".preset-title")).toHaveText("<i>Exercise</i> 1");
  await expect(button(page, "Other questions")).toHaveCount(0);
  await expect(page.locator(".scenario-note")).toHaveText("Make it stop.");
  await expect(control(page, "conversation.turns")).toHaveCount(0);
  await expect(control(page, "window").getByRole("slider")).toBeEnabled();
  for (const dodge of [
    () => button(page, "Fix it").first().click(),
    () => paste(page, '{ "compaction": { "reserveTokens": 100 } }'),
  ]) {
    await dodge();
    await expect(page.getByRole("alert")).toContainText("which this link fixes");
    await expectShown(page, findPreset("local-32k"));
    await button(page, "Dismiss").click();
  }
  await drop(page, "own.json", JSON.stringify(findPreset()));
  await expect(control(page, "policies.0.cut.keep").getByRole("slider")).toBeEnabled();
});

test("a replay is shared as its trace, and no planted word goes with it", async ({ page, context }) => {
  const replay = await replayOf(piLog());
  await open(page);
  await drop(page, "MARKER.jsonl", piLog());
  await expectShown(page, findPreset(), { replay });
  const link = await share(page);
  const { scenario, view } = readLink(link);
  const everything = [
    link,
    page.url(),
    scenario,
    view,
    unpack(view.trace),
    String(await saved(page, "Save the trace")),
  ];
  expect(JSON.stringify(everything)).not.toMatch(/marker|shop/i);

  const other = await context.newPage();
  await other.goto(link);
  await expectShown(other, findPreset(), { replay });
  await button(other, "Step back").click();
  await expect(other).not.toHaveURL(link);
  await other.reload();
  await expectShown(other, findPreset(), { replay });

  await page.getByLabel("Put the log's trace in the link").uncheck();
  await expect(linkField(page)).not.toHaveValue(/trace=/);
});

test("a log too long for a link is shared as a file, which the link asks for", async ({ page, context }) => {
  const messages = repeat(6000, (turn) => [user(1 + (turn ** 2 % 997)), answer(1 + (turn ** 3 % 991))]);
  const trace = JSON.stringify({ format: "cutpoint-trace", version: 1, system: { chars: 8, tokens: 2 }, messages });
  await open(page);
  await drop(page, "long.json", trace);
  await expectShown(page, findPreset(), { replay: await replayOf(trace) });
  await type(page, "window", "90k");
  const link = await share(page);
  expect(link).not.toContain("trace=");
  await expect(page.getByText("The log is too long for a link")).toBeVisible();
  const other = await context.newPage();
  await other.goto(link);
  await expect(other.getByText("made with a session log")).toBeVisible();
  await drop(other, "trace.json", String(await saved(page, "Save the trace")));
  await expectShown(other, withSetting(findPreset(), "window", "90k"), { replay: await replayOf(trace) });
  await expect(other.getByText("made with a session log")).toBeHidden();
});

test("charts are saved as pictures that stand alone, and data as CSV in which text stays text", async ({ page }) => {
  const name = "=1+1<b>";
  const title = `${name}\u0001\ud800`;
  await open(page, scenarioWith({ turns: 12 }, { policies: [{ extends: "pi", name, title }, "codex"] }));
  await share(page);
  await button(page, "Charts and data").click();
  await page.getByRole("dialog").getByRole("button", { name: "Cost" }).click();
  const svg = await saved(page, "Save as SVG");
  expect(String(svg)).toMatch(/>Cost<.*=1\+1&lt;b&gt;/);
  expect(String(svg)).not.toContain("var(");
  for (const picture of [
    await pixelsOf(page, svg, "image/svg+xml"),
    await pixelsOf(page, await saved(page, "Save as PNG")),
  ]) {
    const colours = new Set(new Uint32Array(picture.data.buffer));
    // The first two policies' lines, #2a63c4 and #dd6b12, as opaque little-endian pixels.
    expect([0xffc4632a, 0xff126bdd].map((colour) => colours.has(colour))).toEqual([true, true]);
  }
  expect(String(await saved(page, "Save every request as CSV")).split("\n")[1]).toMatch(/^'=1\+1<b>,1,/);
});

test("a sweep's plots are saved too", async ({ page }) => {
  await open(page, scenarioWith({ turns: 5 }), {
    view: "tune",
    vary: "keep=3k,9k",
    vary2: "reserve=8k,9k",
    seeds: "2",
  });
  await expect(page.locator(".sweep")).toHaveAttribute("data-done", "true");
  await share(page);
  await button(page, "Charts and data").click();
  expect(String(await saved(page, "Save as SVG"))).toMatch(/keep recent.*<circle/);
  const tradeOff = page.getByRole("dialog").locator(".row", { hasText: "against" });
  const svg = String(await saved(page, "Save as SVG", tradeOff));
  expect(svg).toContain("at their own defaults.");
  expect(svg).not.toMatch(/>Re-reads<|as a table/);
  await expect(page.getByText("as a table")).toBeVisible();
});

test("an embed made without its log says so", async ({ page }) => {
  await open(page, findPreset(), { embed: "context", log: "apart" });
  await expect(page.getByText("made with a session log")).toBeVisible();
});

const EVERYTHING = "conversation,policy,model,window,cache,assume";

test("the clipboard and the embed code follow the locks and the title", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await open(page);
  await share(page);
  await page.getByText("Add a title and a note").click();
  await page.getByLabel("Title").fill('"Mine"\u0001');
  await page.getByLabel("Policy controls").getByText("Locked").click();
  await button(page, "Copy the link").click();
  await expect.poll(clipboard).toContain("lock=policy");
  expect(await clipboard()).toBe(await linkField(page).inputValue());

  await button(page, "Embed").click();
  await page.getByRole("button", { name: /^Iframe/ }).click();
  await button(page, "Copy the code").click();
  await page.getByRole("checkbox", { name: "Cost" }).check();
  await expect(page.getByText("Changed since it was copied")).toBeVisible();
  await page.setContent(await page.getByLabel("Embed code").inputValue());
  const link = page.frameLocator("iframe").getByRole("link");
  await link.focus();
  const { scenario, view } = readLink(await link.getAttribute("href"));
  expect([scenario.title, view.lock]).toEqual(['"Mine"\u0001', "policy"]);
});

test("nothing changes a fully locked link", async ({ page }) => {
  await open(page);
  await type(page, "window", "90k");
  await paste(page, linkFragment(findPreset("local-32k"), { lock: EVERYTHING }));
  await expectShown(page, findPreset("local-32k"));
  await button(page, "Add here").click();
  await expect(page.getByText("nothing can be added")).toBeVisible();
  await page.keyboard.press("Escape");
  for (const name of ["Other questions", "Undo"]) await expect(button(page, name)).toHaveCount(0);
  await page.keyboard.press("Control+z");
  for (const dodge of [
    () => paste(page, 'model = "gpt-5.5"'),
    () => paste(page, JSON.stringify(findPreset())),
    () => drop(page, "own.json", JSON.stringify(findPreset())),
    () => drop(page, "log.jsonl", piLog()),
  ]) {
    await dodge();
    await expect(page.getByRole("alert")).toContainText(/this link fixes/i);
    await expectShown(page, findPreset("local-32k"));
    await button(page, "Dismiss").click();
  }
});

test("a damaged embed shows its error alone", async ({ page, baseURL }) => {
  const link = `${baseURL}#${linkFragment(findPreset("local-32k"), { embed: "cost" })}`;
  await open(page);
  await page.setContent(`<iframe src="${link.replace("#", "?whole#")}"></iframe>`);
  const frame = page.frameLocator("iframe");
  await expectShown(frame, findPreset("local-32k"));
  for (const src of [
    link.replace("#", "?whole#").slice(0, -2),
    link.replace("#", "?cut#").replace(/.{20}&embed/, "&embed"),
  ]) {
    await page.locator("iframe").evaluate((iframe, src) => iframe.setAttribute("src", src), src);
    await expect(frame.locator("cutpoint-figure")).toHaveText(/^\s*This link is damaged[^$]*copy all of it\.\s*$/);
  }
});

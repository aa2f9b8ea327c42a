import { expect } from "@playwright/test";
import { EXAMPLES } from "../../sim/sandbox/examples.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import {
  builtFrom,
  button,
  expectAccessible,
  expectShown,
  holdSandbox,
  linkOf,
  open,
  playhead,
  test,
  type,
} from "./page.ts";

const editor = (page) => page.getByRole("textbox", { name: "Code", exact: true });
const status = (page) => page.locator(".editor").getByRole("status");
const fold = (page) => page.locator("summary", { hasText: "Your own code" });
const rules = (page) => page.locator("summary", { hasText: "Rules, your code, your settings" });
const linkedCode = (page) => linkOf(page)?.scenario.policies[0].code;
const withCode = (code, scenario = findPreset()) => ({ ...scenario, policies: [{ ...scenario.policies[0], code }] });

/** The outer fold opens by itself for a policy that has code. */
async function openEditor(page, scenario = null) {
  await open(page, scenario);
  if (!scenario?.policies[0].code) await rules(page).click();
  // So does the editor's, for code that fails.
  if ((await fold(page).locator("..").getAttribute("open")) === null) await fold(page).click();
  await expect(editor(page)).toBeVisible();
}

test("the editor and the sandbox load only when they are needed", async ({ page }) => {
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await open(page);
  const parts = ["src/views/editor/editor.tsx", "sim/sandbox/sandbox.ts"].map(builtFrom);
  const loadedParts = () => loaded.flatMap((address) => parts.filter((part) => part.test(address)));
  expect(loadedParts()).toEqual([]);
  await rules(page).click();
  await fold(page).click();
  await editor(page).fill("console.log(1)");
  await expect(page.getByLabel("Output", { exact: true })).toHaveValue("1");
  expect(loadedParts()).toEqual(parts);
});

test("each example gives what Node computes, and travels in the link", async ({ page, context }) => {
  await openEditor(page);
  for (const { name, code } of EXAMPLES) {
    await page.getByLabel("Example", { exact: true }).selectOption(name);
    await expect.poll(() => linkedCode(page)).toBe(code);
    await expectShown(page, withCode(code));
    await expect(status(page)).toContainText("Ran to the end");
  }
  const other = await context.newPage();
  await other.goto(page.url());
  await expectShown(other, withCode(EXAMPLES.at(-1).code));
  await fold(other).click();
  await expect(editor(other)).toContainText("export function cut");
});

test("a pasted function of messages is the whole policy, after a reload too", async ({ page }) => {
  const scenario = withSetting(findPreset(), "turns", 8);
  const code = "export default (messages) => [messages[0], ...messages.slice(1).slice(-21)];";
  await openEditor(page, scenario);
  await editor(page).fill(code);
  await expectShown(page, withCode(code, scenario));
  await expect.poll(() => linkedCode(page)).toBe(code);
  await page.reload();
  await expectShown(page, withCode(code, scenario));
  await expect(page.locator('[data-code="orphaned-tool-result"]')).toContainText("Keep or drop a call together");
  await expect(page.getByText("Your function decides all that is sent.")).toBeVisible();
  await expect(page.locator('[data-setting="policies.0.cut.keep"]')).toHaveCount(0);
});

test("after an endless loop, a syntax error or deep recursion, the code stays and the page works", async ({ page }) => {
  await openEditor(page);
  for (const [code, message] of [
    ["export function cut() {\n  while (true) {}\n}", "endless loop"],
    ["for (let list = []; ; ) list = [...list, 1];", "endless loop"],
    ["const f = () => f() + 1; f();", "stack overflow"],
    ["for (const list = []; ; ) list.push(new ArrayBuffer(2e7));", "memory"],
    ["// fine\nconst = 1;", "Line 2: SyntaxError"],
  ]) {
    await editor(page).fill(code);
    await expect.poll(() => linkedCode(page)).toBe(code);
    await expect(status(page)).toContainText(message);
  }
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("const");
  await button(page, "Go to line 2").click();
  await page.keyboard.type("// ");
  await expect(status(page)).toContainText("Ran to the end");
  await button(page, "Remove the code").click();
  await expectShown(page, findPreset());
});

test("no code is lost to an example, to closing the editor or to another preset", async ({ page }) => {
  await openEditor(page);
  await editor(page).fill("// mine");
  await fold(page).click();
  await fold(page).click();
  await expect(editor(page)).toHaveText("// mine");
  await page.getByLabel("Example", { exact: true }).selectOption("own-cut");
  await editor(page).press("ControlOrMeta+z");
  await expect.poll(() => linkedCode(page)).toBe("// mine");
  await button(page, "Other questions").click();
  await page.getByRole("button", { name: "Why does a 32k local model" }).click();
  await expect(editor(page)).not.toContainText("// mine");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText("// mine");
});

test("keys typed in the editor stay there, and Tab leaves it", async ({ page }) => {
  await openEditor(page);
  await editor(page).pressSequentially("// a b [c]");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("!");
  await page.keyboard.press("Tab");
  await expect(editor(page)).toHaveText("// a b [c!]");
  await expect(editor(page)).not.toBeFocused();
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the editor, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openEditor(page, withCode(`${EXAMPLES[2].code}console.log("<b>text</b>");\nnull.x;`));
    await expect(page.getByLabel("Output", { exact: true })).toHaveValue("<b>text</b>");
    await expectAccessible(page);
  });
}

test("Back in the middle of typing loses nothing that Forward cannot bring back", async ({ page }) => {
  await openEditor(page);
  await editor(page).fill("// one");
  await expect.poll(() => linkedCode(page)).toBe("// one");
  await editor(page).pressSequentially(" two");
  await page.goBack();
  await expect(editor(page)).not.toContainText("one");
  await page.goForward();
  await expect(editor(page)).toHaveText("// one two");
  await expect.poll(() => linkedCode(page)).toBe("// one two");
});

const codes = (page) => linkOf(page)?.scenario.policies.map(({ code }) => code);

test("undo in the editor never gives one policy another's code", async ({ page }) => {
  await openEditor(page);
  await editor(page).fill("// A");
  await expect.poll(() => codes(page)).toEqual(["// A"]);
  await page.getByLabel("Compare with another policy").selectOption("pi");
  await editor(page).fill("// B");
  await page.locator(".chips [aria-pressed]").first().click();
  await expect(editor(page)).toHaveText("// A");
  await editor(page).press("ControlOrMeta+z");
  await expect.poll(() => codes(page)).toEqual(["", "// B"]);
  await editor(page).press("ControlOrMeta+z");
  await editor(page).press("ControlOrMeta+Shift+z");
  await expect.poll(() => codes(page)).toEqual(["// A", "// B"]);

  await page.locator(".chips [aria-label^=Remove]").first().click();
  await expect(editor(page)).toHaveText("// B");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText("// B");
});

test("Back brings back deleted code, to its last word", async ({ page }) => {
  await openEditor(page, withCode("// one"));
  await editor(page).press("End");
  await page.keyboard.type(" two");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await expect.poll(() => linkedCode(page)).toBe("");
  await page.goBack();
  await expect(editor(page)).toHaveText("// one two");
  await page.goBack();
  await expect(editor(page)).toHaveText("// one");
});

test("a reload in the middle of typing keeps the last words", async ({ page }) => {
  await openEditor(page, withCode("// one"));
  await editor(page).press("End");
  await page.keyboard.type(" two");
  await page.reload();
  await expect.poll(() => linkedCode(page)).toBe("// one two");
});

test("the playhead is where it was once a fault is mended", async ({ page }) => {
  await openEditor(page, withCode("// fine"));
  await playhead(page).fill("400");
  const place = await playhead(page).inputValue();
  for (const [code, outcome] of [
    ["const = 1;", "SyntaxError"],
    ["export const cut = () => nothing;", "ReferenceError"],
    ["// mended", "Ran to the end"],
  ]) {
    await editor(page).fill(code);
    await expect(status(page)).toContainText(outcome);
  }
  await expect(playhead(page)).toHaveValue(place);
});

test("a misspelt result is named under the code", async ({ page }) => {
  await openEditor(page, withCode('pi.on("session_before_compact", () => ({ cancle: true }));'));
  await expect(status(page)).toContainText('Did you mean "cancel"?');
});

test("the page's undo, the editor's and Back each take back the last change, and lose no code", async ({ page }) => {
  const [coded, smaller] = [withCode("// one"), withCode("// one", withSetting(findPreset(), "keep", 8000))];
  await openEditor(page);
  await editor(page).fill("// one");
  await expect.poll(() => linkedCode(page)).toBe("// one");
  await type(page, "policies.0.cut.keep", "8000");
  await expect.poll(() => linkOf(page).scenario.policies[0].cut.keep).toBe(8000);
  await page.goBack();
  await expectShown(page, coded);
  await button(page, "Undo").click();
  await expect(editor(page)).not.toContainText("// one");
  await button(page, "Redo").click();
  await expect(editor(page)).toHaveText("// one");
  await button(page, "Redo").click();
  await expectShown(page, smaller);

  await editor(page).press("End");
  await page.keyboard.type(" two");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText("// one");
  await expectShown(page, smaller);
  await page.keyboard.type(" three");
  await button(page, "Undo").click();
  await expect(editor(page)).toHaveText("// one");
  await button(page, "Redo").click();
  await expect.poll(() => linkedCode(page)).toBe("// one three");
});

test("typing keeps a change that is still waiting for the sandbox", async ({ page }) => {
  const release = await holdSandbox(page);
  await openEditor(page);
  await editor(page).fill("// one");
  await expect(button(page, "Cancel")).toBeVisible();
  await page.getByLabel("Compare with another policy").selectOption("codex");
  await editor(page).fill("// two");
  await editor(page).blur();
  release();
  await expect.poll(() => codes(page)).toEqual(["// two", ""]);
});

test("undo cancels a change that is still loading, and leaves the one before it", async ({ page }) => {
  const release = await holdSandbox(page);
  await openEditor(page);
  await type(page, "policies.0.cut.keep", "8000");
  await editor(page).fill("// one");
  await expect(button(page, "Cancel")).toBeVisible();
  await button(page, "Undo").click();
  await expect(button(page, "Cancel")).toBeHidden();
  release();
  const smaller = withSetting(findPreset(), "keep", 8000);
  await expectShown(page, smaller);
  // What was typed is kept, and runs with the next key.
  await editor(page).press("End");
  await page.keyboard.type("!");
  await expect.poll(() => linkOf(page).scenario.policies).toMatchObject([{ code: "// one!", cut: { keep: 8000 } }]);
});

const SAME = "export default (messages) => messages";
const choose = (page, name, text) =>
  page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a locked trimmer can be read, and its /compact is marked as ignored", async ({ page }) => {
  await open(
    page,
    { ...withCode(SAME, withSetting(findPreset(), "turns", 3)), events: [{ type: "compact", after: 3 }] },
    { lock: "policy" },
  );
  await page.locator("summary", { hasText: "Its code" }).click();
  await expect(editor(page)).toHaveValue(SAME);
  await expect(editor(page)).not.toBeEditable();
  await expect(page.getByLabel("Events")).toContainText("is ignored by a trimmer");
});

test("a file of code is pointed to the editor, and both ends of a trace hear that it has no text", async ({ page }) => {
  await open(page, withCode(SAME, withSetting(findPreset(), "turns", 3)));
  await choose(page, "trim.mjs", SAME);
  await expect(page.getByText(/trim.mjs: To run code/)).toBeVisible();
  await choose(page, "chat.json", '[{"role":"user","content":"Hello"},{"role":"assistant","content":"Hi"}]');
  await expect(button(page, "Close the log")).toBeVisible();
  const caveat = page.getByText(/code that reads text/);
  await expect(caveat).toBeHidden();
  await button(page, "Share").click();
  await page.getByLabel("Put the log's trace in the link").check();
  await expect(caveat).toBeVisible();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(caveat).toBeVisible();
});

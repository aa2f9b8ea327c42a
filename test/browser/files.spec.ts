import { createReadStream, existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { readInput } from "../../sim/agents/read-log.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { button, drop, expectShown, linkOf, open, paste, test, type } from "./page.ts";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const PI_LOG = pathOf("../fixtures/logs/pi.jsonl");
const TRACE = pathOf("../fixtures/logs/trace.json");
const REAL_LOG = pathOf("../../../shared/logs/pi-v1-two-compactions.jsonl");

async function expectReplayed(page, path, scenario = findPreset()) {
  const { replay } = await readInput(createReadStream(path));
  await expectShown(page, scenario, { replay });
}

test("a dropped trace is replayed, and Back and Forward cross it", async ({ page }) => {
  await open(page);
  await drop(page, "trace.json", readFileSync(TRACE, "utf8"));
  await expectReplayed(page, TRACE);
  await expect.poll(() => page.evaluate(() => history.state?.log)).toBeTruthy();
  await page.goBack();
  await expectShown(page, findPreset());
  await page.goForward();
  await expectReplayed(page, TRACE);
});

test("a dropped Pi log is replayed, names a broken line, and stays out of the link", async ({ page }) => {
  await open(page);
  const lines = readFileSync(PI_LOG, "utf8").split("\n");
  await drop(page, "MARKER.jsonl", lines.toSpliced(2, 0, '{"type":"mess').join("\n"));
  await expectReplayed(page, PI_LOG);
  await expect(page.getByRole("region", { name: "Conversation" })).toContainText(/line 3/i);
  await type(page, "policies.0.cut.keep", "100");
  const scenario = { ...withSetting(findPreset(), "keep", 100), title: "" };
  await expect.poll(() => linkOf(page)).toEqual({ scenario, view: { log: expect.stringMatching(/^[0-9a-f]{8}$/) } });
  await button(page, "Close the log").click();
  await expectShown(page, scenario);
});

test("a real Pi log is replayed", async ({ page }) => {
  test.skip(!existsSync(REAL_LOG), "The real logs are not beside this project.");
  await open(page);
  await button(page, "Open a log").click();
  await page.locator("input[type=file]").first().setInputFiles(REAL_LOG);
  await expectReplayed(page, REAL_LOG);
});

test("Pi's settings.json sets the policy, pasted or dropped", async ({ page }) => {
  await open(page);
  const modelOverrides = { "anthropic/claude-opus-4-5": { reserveTokens: 60_000 } };
  await paste(page, JSON.stringify({ compaction: { reserveTokens: 30_000, modelOverrides } }));
  await expectShown(page, withSetting(findPreset(), "reserve", 60_000));
  await expect(page.locator(".notices")).toContainText("reserves 60,000");
  await drop(page, "settings.json", '{ "compaction": { "keepRecentTokens": 8000 } }');
  await expectShown(page, withSetting(findPreset(), "keep", 8000));
});

test("a saved scenario loads again", async ({ page }) => {
  const scenario = withSetting(findPreset("local-32k"), "keep", 3000);
  await open(page, scenario);
  await button(page, "More").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
  await button(page, "Other questions").click();
  await page.getByRole("button", { name: "When does Pi compact" }).click();
  await expectShown(page, findPreset());
  await button(page, "Open a log").click();
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles(await download.path());
  await expectShown(page, scenario);
});

test("a bad file gets one message that names the cause, and the screen stays", async ({ page }) => {
  await open(page);
  const causes = {
    "Dear diary": "not a kind of file",
    '{\n"title": "x",\n}': "line 3",
    '{ "conversation": { "turns": -1 } }': "conversation.turns",
    '{ "conversation": { "turns": 1000000 } }': "1,000,000 messages",
  };
  for (const [content, cause] of Object.entries(causes)) {
    await drop(page, "file.json", content);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expectShown(page, findPreset());
  }
});

test("reading a large log can be cancelled, and the screen stays", async ({ page }) => {
  await open(page);
  await page.evaluate(() => {
    const lines = new Blob(['{"type":"custom","id":"a"}\n'.repeat(400_000)]);
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['{"type":"session","version":3}\n', ...Array(100).fill(lines)], "large.jsonl"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^0\.\d/);
  await button(page, "Cancel").click();
  await expect(page.locator(".notices")).toBeEmpty();
  await expectShown(page, findPreset());
});

test("the settings box shows the text that it will use, and what that did", async ({ page }) => {
  await open(page, withSetting(findPreset(), "policy", "codex"));
  const fold = page.locator("summary", { hasText: "Paste your agent's settings" });
  const [box, outcome] = [page.getByLabel("Agent's settings"), page.locator(".paste-settings [role=status]")];
  const text = '{"defaultModel":"claude-opus-5-5","compaction":{"reserveToken":30000}}';
  await page.getByText("Rules, your code, your settings").click();
  await fold.click();
  await box.fill(text);
  await fold.click();
  await expect(box).toBeHidden();
  await fold.click();
  await expect(box).toHaveValue(text);
  await button(page, "Use these settings").click();
  await expect(outcome).toContainText("Pi takes the place of Codex CLI.");
  await expect(outcome).toContainText("The model is now claude-opus-5-5, in place of claude-opus-4-5.");
  await expect(outcome).toContainText('Did you mean "compaction.reserveTokens"?');
  await box.fill('{"theme":"dark"}');
  await expect(outcome).not.toContainText("Did you mean");
  await button(page, "Use these settings").click();
  await expect(outcome).toContainText("Nothing here bears on compaction");
});

test("settings with nothing on compaction are told apart from a scenario, by every route", async ({ page }) => {
  await open(page);
  const text = '{"theme":"dark"}';
  for (const give of [() => paste(page, text), () => drop(page, "settings.json", text), () => drop(page, "a", text)]) {
    await give();
    await expect(page.getByRole("alert")).toContainText("Nothing here bears on compaction");
    await button(page, "Dismiss").click();
  }
  await expectShown(page, findPreset());
});

test("one undo takes back all that pasted settings changed", async ({ page }) => {
  const scenario = withSetting(findPreset(), "policy", "codex");
  await open(page, scenario);
  await paste(page, '{"defaultModel":"claude-opus-5-5","compaction":{"reserveTokens":30000}}');
  await expect(page.getByText("Pi takes the place of Codex CLI.")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+z");
  await expectShown(page, scenario);
  await expect(page.getByText("Pi takes the place of Codex CLI.")).toBeHidden();
});

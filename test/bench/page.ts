import { chromium } from "@playwright/test";
import { median, quantile } from "d3";
import { preview } from "vite";
import { toTrace } from "../../sim/logs/trace.ts";
import { linkFragment } from "../../sim/scenario/link.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { launchOptions } from "../browser/chromium.ts";
import { firstLoadKilobytes, MOST_KILOBYTES } from "../browser/first-load.ts";

const SIX_POLICIES = ["pi", "codex", "gemini-cli", "claude-code", "opencode", "observation-masking"];
const MOVES = 60;
const LONG_REPLAY = 100_000;

/**
 * Drags a slider a move a frame, and times each from its input event until the frame is painted: simulation, DOM,
 * style, layout and paint. Rasterizing is on other threads, and not counted.
 */
function timeDrag(page, selector, stride) {
  return page.locator(selector).evaluate(
    async (slider, { moves, stride }) => {
      const start = slider.valueAsNumber;
      const times = [];
      slider.dispatchEvent(new PointerEvent("pointerdown"));
      for (let move = 1; move <= moves; move++) {
        await new Promise(requestAnimationFrame);
        const before = performance.now();
        // Back and forth around the starting value, so that every move is a change and the scenario stays typical.
        slider.value = start + stride * (Math.abs(((move + 15) % 20) - 10) - 5);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((resolve) => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = resolve;
          port2.postMessage(null);
        });
        times.push(performance.now() - before);
      }
      slider.dispatchEvent(new PointerEvent("pointerup"));
      return times;
    },
    { moves: MOVES, stride },
  );
}

function timed(name, times, limit) {
  const measured = `${median(times).toFixed(1)} ms (median of ${times.length}; 90% within ${quantile(times, 0.9).toFixed(1)} ms)`;
  return { name, measured, target: `${limit} ms`, met: median(times) <= limit };
}

async function firstLoad(page, address) {
  const kilobytes = await firstLoadKilobytes(page, address);
  return {
    name: "First load, gzipped",
    measured: `${kilobytes.toFixed(1)} kB`,
    target: `${MOST_KILOBYTES} kB`,
    met: kilobytes <= MOST_KILOBYTES,
  };
}

async function scrubbing(page) {
  const trace = toTrace(conversationOf(readScenario({ conversation: { turns: 4000 } })));
  const messages = trace.messages.slice(
    0,
    trace.messages.findIndex(({ role }, index) => index >= LONG_REPLAY && role === "user"),
  );
  if (messages.length < LONG_REPLAY) throw new Error("The generated conversation is too short.");
  const buffer = Buffer.from(JSON.stringify({ ...trace, messages }));
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "long.json", mimeType: "application/json", buffer });
  await page.getByRole("button", { name: "Close the log" }).waitFor();
  await page.getByRole("slider", { name: "Playhead" }).fill("25000");
  return timed("Scrubbing a replay of 100,000 messages", await timeDrag(page, ".scrubber input", 3001), 16);
}

export async function benchPage(): Promise<{ name: string; measured: string; target: string; met: boolean }[]> {
  const outDir = process.env.CUTPOINT_SITE ?? "dist/site";
  const server = await preview({ logLevel: "silent", build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await chromium.launch(launchOptions());
  try {
    const [address] = server.resolvedUrls.local;
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const drag = async (name, policies, path, limit) => {
      await page.goto("about:blank");
      await page.goto(`${address}#${linkFragment({ ...findPreset(), policies: readScenario({ policies }).policies })}`);
      await page.locator(".strips .cut").waitFor();
      if (path.startsWith("conversation")) await page.getByText("Length, tool output and more").click();
      await page.waitForLoadState("networkidle");
      return timed(name, await timeDrag(page, `[data-setting="${path}"] [type=range]`, 2), limit);
    };
    const results = [
      await firstLoad(page, address),
      await drag("A slider move, six policies (log volume)", SIX_POLICIES, "conversation.logVolume", 33),
      await drag("A slider move, default preset (log volume)", ["pi"], "conversation.logVolume", 16),
      await drag("A slider move, default preset (keep recent)", ["pi"], "policies.0.cut.keep", 16),
    ];
    return [...results, await scrubbing(page)];
  } finally {
    await browser.close();
    await server.close();
  }
}

import { spawn } from "node:child_process";
import { expect } from "@playwright/test";
import { launch } from "puppeteer-core";
import { findCommand } from "./chromium.ts";

/** Playwright drives only its own builds of Firefox and WebKit, so the system's are driven through this. */
export interface Driver {
  open(address: string): Promise<unknown>;
  /** Runs a function in the page. Its argument and its result travel as JSON. */
  evaluate<Argument>(script: (argument: Argument) => unknown, argument?: Argument): Promise<unknown>;
  /** A real press of the mouse, at a point of the window. */
  click(x: number, y: number): Promise<unknown>;
  screenshot(): Promise<Buffer>;
  close(): Promise<unknown>;
}

const WINDOW = { width: 1440, height: 960 };
const FIREFOX = process.env.FIREFOX ?? findCommand("firefox-esr");

async function startFirefox(): Promise<Driver> {
  const browser = await launch({
    browser: "firefox",
    executablePath: FIREFOX,
    args: [`--width=${WINDOW.width}`, `--height=${WINDOW.height}`],
    defaultViewport: null,
    timeout: 0,
  });
  const page = await browser.newPage();
  return {
    open: (address) => page.goto(address, { timeout: 0 }),
    evaluate: (script, argument) => page.evaluate(`(${script})(${JSON.stringify(argument)})`),
    click: (x, y) => page.mouse.click(x, y),
    screenshot: async () => Buffer.from(await page.screenshot()),
    close: () => browser.close(),
  };
}

async function startWebKit(port: number): Promise<Driver> {
  const screen = `--server-args=-screen 0 ${WINDOW.width}x${WINDOW.height}x24`;
  // A process group of their own lets the display, the driver and the browser be ended together.
  const { pid } = spawn("xvfb-run", ["--auto-servernum", screen, "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  const stop = () => pid && process.kill(-pid);
  process.once("exit", stop);

  async function send(path: string, body?: object) {
    const reply = await fetch(
      `http://127.0.0.1:${port}/${path}`,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`WebKit, ${value.error}: ${value.message}`);
    return value;
  }
  await expect(() => send("status")).toPass();
  const session = `session/${(await send("session", { capabilities: {} })).sessionId}`;
  await send(`${session}/window/rect`, WINDOW);
  return {
    open: (url) => send(`${session}/url`, { url }),
    evaluate: (script, argument) =>
      send(`${session}/execute/sync`, { script: `return (${script})(arguments[0])`, args: [argument] }),
    click(x, y) {
      const actions = [
        { type: "pointerMove", x, y },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ];
      return send(`${session}/actions`, { actions: [{ type: "pointer", id: "mouse", actions }] });
    },
    screenshot: async () => Buffer.from(await send(`${session}/screenshot`), "base64"),
    async close() {
      process.off("exit", stop);
      stop();
    },
  };
}

export const OTHER_BROWSERS = [
  { name: "Firefox", packages: "firefox-esr", isFound: Boolean(FIREFOX), start: startFirefox },
  {
    name: "WebKit",
    packages: "webkit2gtk-driver xvfb xauth",
    isFound: ["WebKitWebDriver", "xvfb-run", "xauth"].every((command) => findCommand(command)),
    start: startWebKit,
  },
];

import { fileURLToPath } from "node:url";
import { defineConfig } from "@playwright/test";
import { launchOptions } from "./chromium.ts";

const port = Number(process.env.CUTPOINT_PORT ?? 4179);
const baseURL = `http://127.0.0.1:${port}/`;

export default defineConfig({
  testMatch: "*.spec.ts",
  outputDir: `../../test-results/${port}`,
  reporter: "list",
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: launchOptions(),
  },
  webServer: {
    command: `node dist/node/cli.js --no-open --port ${port}`,
    cwd: fileURLToPath(new URL("../..", import.meta.url)),
    url: baseURL,
  },
});

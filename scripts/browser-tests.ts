import { execSync } from "node:child_process";
import { findChromium } from "../test/browser/chromium.ts";

if (findChromium()) {
  try {
    execSync("playwright test --config test/browser/playwright.config.ts", { stdio: "inherit" });
  } catch {
    process.exitCode = 1;
  }
} else {
  console.error(
    "The browser tests did not run: no Chromium or Chrome was found.\n" +
      "Install one (on Debian: apt-get install chromium), or set CHROMIUM to its path.",
  );
  if (process.env.REQUIRE_BROWSER) process.exitCode = 1;
}

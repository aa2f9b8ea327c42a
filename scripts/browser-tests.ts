import { execSync } from "node:child_process";
import { findChromium } from "../test/browser/chromium.ts";
import { OTHER_BROWSERS } from "../test/browser/drivers.ts";

function reportMissing(message: string): void {
  console.error(message);
  if (process.env.REQUIRE_BROWSER) process.exitCode = 1;
}

if (findChromium()) {
  try {
    execSync("playwright test --config test/browser/playwright.config.ts", { stdio: "inherit" });
  } catch {
    process.exitCode = 1;
  }
  for (const { name, packages, isFound } of OTHER_BROWSERS)
    if (!isFound)
      reportMissing(`The tests in ${name} were skipped: it was not found. On Debian: apt-get install ${packages}`);
} else {
  reportMissing(
    "The browser tests did not run: no Chromium or Chrome was found.\n" +
      "Install one (on Debian: apt-get install chromium), or set CHROMIUM to its path.",
  );
}

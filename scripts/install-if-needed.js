// Plain JavaScript with no imports from packages, because it runs before any is installed.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes the hidden lock file last, so it dates the last complete install.
if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
  console.error("Installing dependencies...");
  execSync("npm ci --ignore-scripts --include=dev", { stdio: "inherit" });
}

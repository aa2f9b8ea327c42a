// npm runs this before it packs or installs Cutpoint, and also when npx first links a clone, which may be built already.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (process.env.npm_command !== "exec" || !existsSync("dist/node/cli.js") || !existsSync("dist/site/index.html")) {
  console.error("Building Cutpoint...");
  execSync("npm run --silent build", { stdio: "inherit" });
}

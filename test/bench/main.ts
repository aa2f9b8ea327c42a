// Usage: npm run bench [-- engine command page sweep logs corpus]
import { cpus } from "node:os";

const SUITES = {
  engine: async () => (await import("./engine.ts")).benchEngine(),
  command: async () => (await import("./command.ts")).benchCommand(),
  page: async () => (await import("./page.ts")).benchPage(),
  sweep: async () => (await import("./sweep.ts")).benchSweep(),
  logs: async () => (await import("./log-reading.ts")).benchLogReading(),
  corpus: async () => (await import("./corpus.ts")).benchCorpus(),
};

const asked = process.argv.slice(2);
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| What | Measured | Target | Met |\n|---|---|---|---|");
for (const suite of asked.length > 0 ? asked : Object.keys(SUITES)) {
  for (const { name, measured, target, met } of await SUITES[suite]()) {
    console.log(`| ${name} | ${measured} | ${target} | ${met ? "yes" : "**no**"} |`);
    if (!met) process.exitCode = 1;
  }
}

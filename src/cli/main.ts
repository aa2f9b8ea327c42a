#!/usr/bin/env node
// What only a process of its own has: streams that can break, and an end.
import { BAD_INPUT, systemReason } from "./output.ts";
import { main } from "./program.ts";

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit(0);
  console.error(`cutpoint: The output cannot be written (${systemReason(error) ?? error.message}).`);
  process.exit(BAD_INPUT);
});

const args = process.argv.slice(2);
process.exitCode = await main(args, process);

// A user's module may hold a timer or a connection, which would keep the command from ending.
if (args.some((arg) => arg.startsWith("--trimmer")))
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));

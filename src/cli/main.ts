#!/usr/bin/env node
// What only a process of its own has: streams that can break, and an end.
import { fstatSync, writeFileSync } from "node:fs";
import { BAD_INPUT, systemReason } from "./output.ts";
import { main } from "./program.ts";

// A reader that has had enough, such as `head`, is no failure.
function giveUp(error: NodeJS.ErrnoException): never {
  if (error.code === "EPIPE") process.exit(0);
  console.error(`cutpoint: The output cannot be written (${systemReason(error) ?? error.message}).`);
  process.exit(BAD_INPUT);
}
process.stdout.on("error", giveUp);

/** Node's own stream takes a short write to a file for a whole one. */
function writeWhole(text: string): void {
  try {
    writeFileSync(process.stdout.fd, text);
  } catch (error) {
    giveUp(error as NodeJS.ErrnoException);
  }
}

const args = process.argv.slice(2);
const stdout = fstatSync(process.stdout.fd).isFile() ? { write: writeWhole } : process.stdout;
process.exitCode = await main(args, { stdout, stderr: process.stderr });

// A user's module may hold a timer or a connection, which would keep the command from ending.
if (args.some((arg) => arg.startsWith("--trimmer")))
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));

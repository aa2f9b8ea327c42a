// Runs before each test file. Other modules are loaded only once for all of them.
import { mkdirSync, rmSync } from "node:fs";
import { afterAll } from "vitest";
import { scratch } from "./scratch.ts";

mkdirSync(scratch, { mode: 0o700, recursive: true });
afterAll(() => rmSync(scratch, { recursive: true }));

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cutpoint } from "../cli/command.ts";
import { namesIn } from "./output.ts";

/** Each has its upgrade step in the changelog. */
const REMOVED = /^\$\.sessions\.effects\b/;

const log = readFileSync("test/fixtures/logs/claude-code.jsonl", "utf8");

describe.each(["1-more", "2"])("the flags, keys and columns in %s", (folder) => {
  const then = JSON.parse(readFileSync(`test/fixtures/formats/${folder}/output.json`, "utf8"));

  test.each(Object.keys(then))("cutpoint %s still has them", async (command) => {
    const now = namesIn(command, (await cutpoint(command.split(" "), command.includes(" - ") ? log : "")).stdout);
    for (const [place, old] of Object.entries(then[command])) {
      const [names, oldNames] = [now[place]?.split(" ") ?? [], old.split(" ")];

      expect(
        oldNames.filter((name) => !names.includes(name) && !REMOVED.test(`${place}.${name}`)),
        place,
      ).toEqual([]);
    }
  });
});

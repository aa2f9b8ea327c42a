import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCase } from "../../scripts/verify-agents/pi.ts";

const folder = new URL("../fixtures/pi/", import.meta.url);
const names = readdirSync(folder);

test("all 27 recorded runs are here", () => expect(names).toHaveLength(27));

test.each(names)("pi does what the real Pi did in %s", (name) => {
  const { settings, trace, expected } = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  // As the live check runs it, so that a change of defaults cannot break that unseen.
  const run = runCase({ name, settings, trace });
  const fieldsLike = (models) => (item) =>
    Object.fromEntries(Object.keys(models[0] ?? {}).map((field) => [field, item[field]]));
  expect(run.compactions.map(fieldsLike(expected.compactions))).toEqual(expected.compactions);
  expect(run.requests.map(fieldsLike(expected.requests))).toEqual(expected.requests);
  expect(run.totals.failedSpans).toBe(expected.failedSpans);
});

import { expect, test } from "vitest";
import { recordedMisses } from "../../sim/scenario/replay/misses.ts";
import { spendingOf } from "../../sim/scenario/replay/spending.ts";
import { tariffOfLog } from "../../sim/scenario/replay/tariff.ts";
import { replayOf } from "./helpers.ts";
import { piLog } from "./pi-log.ts";

const replay = await replayOf(piLog());
const withRequests = (change) => ({
  ...replay,
  recorded: {
    ...replay.recorded,
    requests: replay.recorded.requests.map((request, index) => ({ ...request, ...change(request, index) })),
  },
});

test("a cache expires by the lifetime that it was written with, not by the next request's", () => {
  // The third request comes 400 seconds after the second, and reads nothing.
  const causeWithAnHourFor = (long) =>
    recordedMisses(withRequests(({ cacheWrite }, index) => ({ cacheWrite1h: index === long ? cacheWrite : 0 })))[2];
  expect([causeWithAnHourFor(1).cause, causeWithAnHourFor(2).cause]).toEqual(["reset", "expiry"]);
});

test("a resumed session's spending leaves out the misses that its parent paid for", () => {
  const resumed = withRequests((_, index) => (index < 3 ? { payer: "parent" } : {}));
  // In millions of tokens. Its own misses lose 0.03 and 0.04, and the compaction 0.02, at $6.25 in place of $0.50.
  // Its last request reads 0.02, and each of the four adds 0.01 but for the one after the compaction.
  expect(spendingOf(resumed, tariffOfLog(resumed))).toMatchObject({
    misses: expect.closeTo(0.07 * 5.75, 9),
    compactions: expect.closeTo(0.02 * 5.75, 9),
    history: expect.closeTo((0.07 + 0.02 + 0.02) * 0.5, 9),
    fresh: expect.closeTo(0.03 * 6.25, 9),
  });
});

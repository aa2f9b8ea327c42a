import { afterAll, describe, expect, test } from "vitest";
import { hasCorpus, openCorpus, unchangedError } from "../corpus.ts";
import { expectWellFormed } from "./helpers.ts";

if (!hasCorpus) console.warn("Skipped the tests on the corpus: ../shared/corpus is absent.");
const corpus = hasCorpus ? await openCorpus() : null;
afterAll(() => corpus?.remove());

describe.skipIf(!corpus)("every real session", () => {
  const priced = corpus?.sessions.filter(({ right }) => right.cost !== null);

  test("is read into a sound conversation", () => {
    expect(corpus.sessions).toHaveLength(183);
    for (const { replay } of corpus.sessions) expectWellFormed(replay);
  });

  test("has its bill, to the four decimals that are known", () => {
    expect(priced).toHaveLength(171);
    // Six OpenCode sessions log a cost of zero on a subscription, and are shown at list prices.
    const paid = priced.filter(({ cost, right }) => !(right.cost === 0 && cost > 0));
    expect(paid).toHaveLength(165);
    const wrong = paid.filter(({ cost, right }) => cost === null || Math.abs(cost - right.cost) > 1e-4);
    expect(wrong.map(({ file, cost, right }) => [file, cost, right.cost])).toEqual([]);
  });

  test("costs within 0.5% of its bill under a policy that changes nothing", async () => {
    const uncompacted = corpus.sessions.filter(({ replay, cost }) => cost && replay.totals.compactions === 0);
    expect(uncompacted.length).toBeGreaterThan(150);
    for (const session of uncompacted) expect(await unchangedError(session), session.file).toBeLessThan(0.005);
  });
});

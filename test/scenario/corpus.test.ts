import { afterAll, describe, expect, test } from "vitest";
import { isTyped, Kind } from "../../sim/conversation/conversation.ts";
import { findPreset, fitWorkload, runScenario, withFit, withSetting } from "../../sim/index.ts";
import { promptOf } from "../../sim/logs/replay.ts";
import { agentPolicy } from "../../sim/scenario/replay/schedule.ts";
import { sum } from "../conversation/helpers.ts";
import { hasCorpus, openCorpus } from "../corpus.ts";

if (!hasCorpus) console.warn("Skipped the fit to the corpus: ../shared/corpus is absent.");
const corpus = hasCorpus ? await openCorpus() : null;
afterAll(() => corpus?.remove());

/** A few turns are very long, so a mean takes many to settle. */
const TURNS = 5000;

/** Worked out apart from the fit's own measure. */
function figures(sessions) {
  const rises = sessions.flatMap(({ prompts }) => prompts.slice(1).map((prompt, index) => prompt - prompts[index]));
  const grown = rises.filter((rise) => rise >= 0);
  const spoken = sessions.flatMap(({ kind }) => [...kind].filter((each) => isTyped(each) || each === Kind.Answer));
  const turns = spoken.filter((kind, index) => kind === Kind.Answer && isTyped(spoken[index - 1])).length;
  return {
    growth: sum(grown) / grown.length,
    steps: spoken.filter((kind) => kind === Kind.Answer).length / turns,
    cost: sum(sessions.map(({ cost }) => cost)) / sum(sessions.map(({ requests }) => requests)),
  };
}

const ofRun = ({ setup, requests, totals }) => ({
  ...totals,
  kind: setup.conversation.kind,
  prompts: requests.filter(({ accepted }) => accepted).map(({ promptTokens }) => promptTokens),
});

describe.skipIf(!corpus)("work fitted to an agent's real sessions", () => {
  test.each(["claude-code", "codex", "pi", "gemini", "opencode"])(
    "%s: growth, steps and cost are within a fifth",
    async (agent) => {
      const sessions = corpus.sessions.filter(({ replay }) => replay.format === agent);
      const fit = fitWorkload(sessions.map(({ replay }) => replay));
      const logged = figures(
        sessions.map(({ replay: { conversation, recorded, totals }, cost }) => ({
          kind: conversation.kind,
          prompts: recorded.requests.map(promptOf),
          requests: totals.requests,
          cost,
        })),
      );
      // OpenCode's were on a subscription, and logged no cost.
      logged.cost ||= fit.logged.cost;

      const standard = findPreset();
      const scenario = withFit({ ...standard, policies: [...standard.policies, agentPolicy(sessions[0].replay)] }, fit);
      const runs = [];
      for (let seed = 0; seed < TURNS / fit.conversation.turns; seed++)
        runs.push((await runScenario(withSetting(scenario, "seed", `unseen ${seed}`))).map(ofRun));
      const cases = {
        "under Pi": runs.map(([pi]) => pi),
        "under its own policy": runs.map(([, own]) => own),
        "on the seed that opens": [ofRun((await runScenario(scenario))[0])],
      };
      const lines = [`${agent}, ${sessions.length} sessions: ${JSON.stringify(logged)}`];
      for (const [label, generated] of Object.entries(cases)) {
        for (const [name, value] of Object.entries(figures(generated))) {
          const error = value / logged[name] - 1;
          lines.push(`  ${name} ${label}: ${(100 * error).toFixed(1)}%`);
          expect.soft(Math.abs(error), `${name} ${label}`).toBeLessThan(0.2);
        }
      }
      console.info(lines.join("\n"));
    },
    120_000,
  );
});

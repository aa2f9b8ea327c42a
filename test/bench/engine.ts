// Measures the built library: a loader that compiles on the fly changes what V8 can inline.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { apart } from "./apart.ts";

const LIBRARY = pathToFileURL(process.env.CUTPOINT_LIBRARY ?? "dist/node/index.js").href;
const { conversationOf, findPreset, POLICIES, readTrace, setupOf, simulate, toTrace, withSetting } = await import(
  LIBRARY
);

const STRATEGIES = ["offload", "rolling-summary", "hierarchical", "background", "sub-agents", "drop-thinking"];

function timeOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Each work's median time. They take turns, so that a busy moment hits all alike. */
function medians(works, rounds) {
  const times = works.map(() => []);
  for (let round = -3; round < rounds; round++) {
    works.forEach((work, index) => {
      const time = timeOf(work);
      if (round >= 0) times[index].push(time);
    });
  }
  return times.map((list) => list.sort((a, b) => a - b)[rounds >> 1]);
}

/** The default preset, with about this many messages and no more. */
function scenarioOf(messages) {
  let turns = Math.ceil(messages / 50);
  for (let round = 0; round < 4; round++) {
    const { length } = conversationOf(withSetting(findPreset(), "turns", turns));
    turns = Math.floor((turns * messages * (round < 3 ? 0.97 : 0.995)) / length);
  }
  return withSetting(findPreset(), "turns", turns);
}

function contractTrace(conversation) {
  const { messages, system, format, version } = toTrace(conversation);
  const plain = messages.map(({ role, chars, tokens, seconds, toolCalls, tool }) => {
    // A trace holds results as they arrived, so already capped.
    const share = role === "toolResult" ? Math.min(1, 51_200 / chars) : 1;
    return {
      role,
      chars: Math.round(chars * share),
      tokens: Math.round(tokens * share),
      seconds: Math.round(seconds),
      toolCalls,
      tool,
    };
  });
  return JSON.stringify({ format, version, system, messages: plain });
}

/** A copy of the conversation has no tape yet, so making that is timed too. So is working out a recorded run's steps. */
const running =
  (scenario, conversation, record, policy = scenario.policies[0]) =>
  () =>
    simulate(setupOf(scenario, policy, { ...conversation }), { record }).steps;
const ms = (time) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
const times = (ratio) => `${ratio.toFixed(2)}×`;

function peakMegabytes(turns, record) {
  const script = `
    const c = await import(${JSON.stringify(LIBRARY)});
    await c.runScenario(c.withSetting(c.findPreset(), "turns", ${turns}), { record: ${JSON.stringify(record)} });
    console.log(process.resourceUsage().maxRSS / 1024);`;
  return Number(execFileSync(...apart(process.execPath, ["--input-type=module", "-e", script])));
}

export async function benchEngine() {
  const [tiny, small, large, huge] = [1000, 10_000, 100_000, 1_000_000].map(scenarioOf);
  const [tinyTalk, smallTalk, largeTalk, hugeTalk] = [tiny, small, large, huge].map((scenario) =>
    conversationOf(scenario),
  );
  const json = contractTrace(largeTalk);
  const trace = readTrace(JSON.parse(json));
  const [parse, totals, generate] = medians(
    [() => JSON.parse(json), running(large, trace, false), () => conversationOf(large)],
    21,
  );
  const onTape = setupOf(large, large.policies[0], trace);
  const [again] = medians([() => simulate(onTape, { record: false })], 21);
  const [hundredThousand, million] = medians([running(large, largeTalk, false), running(huge, hugeTalk, false)], 9);
  const talks = [tinyTalk, smallTalk, largeTalk];
  const recorded = medians(
    talks.map((talk) => running(large, talk, true)),
    11,
  );
  const perMessage = recorded.map((time, index) => (1e6 * time) / talks[index].length);
  const growth = POLICIES.map(({ name, policy }) => {
    const [before, after] = medians(
      [smallTalk, largeTalk].map((talk) => running(large, talk, true, policy)),
      5,
    );
    return { name, after, ratio: after / largeTalk.length / (before / smallTalk.length) };
  });
  const worst = growth.reduce((a, b) => (b.ratio > a.ratio ? b : a));
  const slowest = growth.reduce((a, b) => (b.after > a.after ? b : a));
  const [pi, ...others] = medians(
    ["pi", ...STRATEGIES].map((name) =>
      running(large, largeTalk, true, POLICIES.find((each) => each.name === name).policy),
    ),
    11,
  );
  const [lean, full] = ["trouble", true].map((record) => peakMegabytes(huge.conversation.turns, record));
  const scaled = million / hugeTalk.length / (hundredThousand / largeTalk.length);

  return [
    {
      name: "Totals-only pi run on a 100,000-message trace",
      measured: `${ms(totals)}, ${times(totals / parse)} JSON.parse (${ms(parse)})`,
      target: "0.25× JSON.parse",
      met: totals <= 0.25 * parse,
    },
    {
      name: "The same again, on the tape that it made",
      measured: `${ms(again)}, ${times(again / parse)} JSON.parse`,
      target: "0.25× JSON.parse",
      met: again <= 0.25 * parse,
    },
    {
      name: "Generating 100,000 messages",
      measured: `${ms(generate)}, ${times(generate / parse)} JSON.parse`,
      target: "2× JSON.parse",
      met: generate <= 2 * parse,
    },
    {
      name: "Recorded pi run of 1,000, 10,000 and 100,000 messages",
      measured: `${perMessage.map(Math.round).join(", ")} ns a message`,
      target: "linear: within 2× a message",
      met: perMessage[2] <= 2 * Math.min(...perMessage),
    },
    {
      name: "The worst policy's time a message, from 10,000 to 100,000 messages",
      measured: `at worst ${times(worst.ratio)} a message (${worst.name}); slowest ${ms(slowest.after)} (${slowest.name})`,
      target: "linear: within 2× a message",
      met: worst.ratio <= 2,
    },
    ...STRATEGIES.map((name, index) => {
      const { ratio } = growth.find((each) => each.name === name);
      return {
        name: `${name} on 100,000 messages`,
        measured: `${times(others[index] / pi)} the time of pi; ${times(ratio)} a message against 10,000`,
        target: "2× pi, and linear",
        met: others[index] <= 2 * pi && ratio <= 2,
      };
    }),
    {
      name: "1,000,000 messages, totals only",
      measured: `${ms(million)}, ${times(10 * scaled)} the time of 100,000`,
      target: "12×",
      met: scaled <= 1.2,
    },
    {
      name: "Memory to generate and run 1,000,000 messages for totals and warnings",
      measured: `${Math.round(lean)} MB`,
      target: "300 MB",
      met: lean < 300,
    },
    {
      name: "The same with every request recorded, as for --json",
      measured: `${Math.round(full)} MB`,
      target: "300 MB",
      met: full < 300,
    },
  ];
}

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Conversation, isUser, Kind } from "../../sim/conversation/conversation.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { simulate } from "../../sim/policy/run.ts";
import type { Agent } from "./install.ts";
import { type Cuts, cutsOf, generated, setupWith } from "./ours.ts";
import { callId, type History, randomTrace, record, replay, SUMMARY_TOKENS, UNDISTURBED } from "./replay.ts";
import { tally } from "./tally.ts";

const PACKAGE = "@google/gemini-cli-core";
const KEPT_SHARE = 0.3;

interface Content {
  role: "user" | "model";
  parts: object[];
}
type FindSplitPoint = (contents: Content[], fraction: number) => number;

/** The trigger needs a signed-in client, so both sides compact before the same requests instead. */
const isDue = (answer: number, index: number): boolean => answer % (11 + (index % 30)) === 0;

export function ourGeminiCuts(conversation: Conversation, index: number): Cuts {
  const settings = {
    policy: "gemini-cli",
    "cap.type": "none",
    "mask.type": "none",
    "guard.rejectGrowth": false,
    "guard.rewritesSummary": false,
    "cut.opening": 1200,
  };
  const trigger = { fires: ({ at }: { at: number }) => isDue(at, index) };
  return cutsOf(simulate(setupWith(conversation, { ...settings, ...UNDISTURBED }, { trigger })));
}

function geminiHistory(conversation: Conversation, index: number, findSplitPoint: FindSplitPoint): History {
  const note = (role: Content["role"], chars: number): Content => ({ role, parts: [{ text: "x".repeat(chars) }] });
  const environment = note("user", 1200);
  let notes = [environment];
  let held: { message: number; content: Content }[] = [];
  return {
    add(message) {
      const { text, calls } = messageText(conversation, message);
      const { kind, tools, tool } = conversation;
      if (kind[message] < Kind.FileRead) {
        const parts: object[] = calls.map(({ name, arguments: json }, call) => ({
          functionCall: { id: callId(message + 1 + call), name, args: JSON.parse(json) },
        }));
        if (text) parts.unshift({ text });
        held.push({ message, content: { role: isUser(kind[message]) ? "user" : "model", parts } });
        return;
      }
      if (kind[message - 1] < Kind.FileRead) held.push({ message, content: { role: "user", parts: [] } });
      const functionResponse = { id: callId(message), name: tools[tool[message]], response: { output: text } };
      held.at(-1)?.content.parts.push({ functionResponse });
    },
    beforeRequest(answer) {
      if (!isDue(answer, index)) return held[0].message;
      // What awaits an answer is not yet in the history.
      const contents = [...notes, ...held.slice(0, -1).map(({ content }) => content)];
      const dropped = findSplitPoint(contents, 1 - KEPT_SHARE) - notes.length;
      if (dropped > 0) {
        held = held.slice(dropped);
        notes = [environment, note("user", 4 * SUMMARY_TOKENS), note("model", 42)];
      }
      return held[0].message;
    },
  };
}

export const geminiCli: Agent = {
  packages: { [PACKAGE]: "0.61.0" },
  async verify(folder, options) {
    const file = join(folder, "node_modules", PACKAGE, "dist/src/context/chatCompressionService.js");
    const { findCompressSplitPoint } = await import(pathToFileURL(file).href);
    for (const make of [randomTrace, generated]) {
      const comparisons = [];
      for (let index = 0; index < options.cases; index++) {
        const conversation = make(options.seed, index);
        const real = await replay(conversation, geminiHistory(conversation, index, findCompressSplitPoint));
        comparisons.push({ name: `case ${index}`, real, ours: ourGeminiCuts(conversation, index) });
      }
      const exact = make === randomTrace;
      const answers = comparisons.map(({ real }) => real);
      tally(`whole runs, ${exact ? "plain text" : "code and logs"} (${answers.flat().length} cuts)`, comparisons, {
        exact,
      });
      if (exact && options.record) record("gemini-cli", options.seed, answers);
    }
  },
};

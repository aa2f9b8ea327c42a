import { type Random, randomStream } from "../../random.ts";
import { countExtraBytes, countNewlines, escapeForJson } from "../estimate.ts";
import { BRIEF_OUTPUTS, CJK_LOG, CJK_METHOD, COMMANDS, METHODS, OUTPUTS } from "./machine.ts";
import { FACTS, FIRST_SERIAL, PATHS, PHRASES, PINNED_RULES, TOOLS } from "./phrases.ts";
import * as prose from "./prose.ts";

const NOUNS = ["order", "payment", "cart", "refund", "invoice", "coupon", "shipment"];
const VERBS = ["confirm", "cancel", "reserve", "settle", "validate", "expire"];
const START_OF_LOGS = Date.UTC(2026, 2, 3, 14);

/**
 * Makes `rounds` blocks of each template. «a|b» is a choice and «#1-9» a number; «noun», «Noun», «verb» and «psp» hold
 * for a block; «id» and «time» are new each time.
 */
function expand(templates: string[], rounds: number): string[] {
  const random: Random = randomStream(templates[0], "corpus");
  const between = (from: number, to: number) => from + Math.floor(random() * (to - from + 1));
  const pick = (options: string[]) => options[between(0, options.length - 1)];
  let clock = START_OF_LOGS;
  return Array.from({ length: templates.length * rounds }, (_, block) => {
    const noun = pick(NOUNS);
    const Noun = noun[0].toUpperCase() + noun.slice(1);
    const held: Record<string, string> = { noun, Noun, verb: pick(VERBS), psp: "paygate" };
    const fill = (_mark: string, mark: string) => {
      if (mark === "id") return between(0x10000000, 0xffffffff).toString(16);
      if (mark[0] === "#") return String(between(...(mark.slice(1).split("-").map(Number) as [number, number])));
      if (mark !== "time") return held[mark] ?? pick(mark.split("|"));
      clock += between(5, 900);
      return new Date(clock).toISOString();
    };
    const innermost = /«([^«»]*)»/g;
    return templates[block % templates.length].replace(innermost, fill).replace(innermost, fill);
  });
}

/** Blank lines, and lines that start with a slash, share a token with the line before. */
const linesOf = (block: string) => (block.endsWith("\n") ? block : `${block}\n`).split(/(?<=\n)(?![\n/])/);
const blocks = (templates: string[], rounds = 1) => expand(templates, rounds).map(linesOf);
const eachAlone = (pieces: readonly string[]) => pieces.map((piece) => [piece]);
const onTopics = (part: keyof typeof prose.MORE) => prose.TOPICS.map((topic) => `${topic[part]}\n${prose.MORE[part]}`);

/**
 * Every sort of text, as blocks of pieces. A message is made of runs of pieces that start at a block, and pieces are
 * cut where the tokenizer cuts, so their counts add up. After a change here, run scripts/count-corpus.ts.
 */
export function buildCorpus() {
  const code = blocks(
    METHODS.map((method) => `${method}\n\n`),
    5,
  );
  const escapedCode = code.map((lines) => lines.map(escapeForJson));
  return {
    toolName: eachAlone(TOOLS),
    phrase: eachAlone(Object.values(PHRASES)),
    path: eachAlone(PATHS),
    fact: eachAlone(
      Object.values(FACTS).flatMap((facts) => facts.map((fact) => `${fact.replace("#", `${FIRST_SERIAL}`)}\n`)),
    ),
    rule: eachAlone(PINNED_RULES.map((rule) => `${rule}\n`)),
    dot: [[" ."]],
    space: [[" "]],
    instructions: [linesOf(prose.INSTRUCTIONS)],
    notes: blocks([prose.PROJECT_NOTES], 14),
    request: blocks(onTopics("request"), 2),
    briefRequest: eachAlone(linesOf(prose.BRIEF_REQUESTS)),
    thinking: blocks(onTopics("thinking"), 2),
    answer: blocks(onTopics("answer"), 2),
    narration: blocks(prose.NARRATION, 6),
    code,
    escapedCode,
    escapedMethod: eachAlone(escapedCode.map((lines) => lines.join(""))),
    command: expand(COMMANDS, 3).map((block) => block.split("\n").map((command) => ` && ${command}`)),
    server: blocks([OUTPUTS.server], 20),
    test: blocks([OUTPUTS.test], 10),
    build: blocks([OUTPUTS.build], 10),
    search: blocks([OUTPUTS.search], 12),
    diff: blocks([OUTPUTS.diff], 7),
    briefOutput: eachAlone(blocks([BRIEF_OUTPUTS])[0]),
    cjkRequest: blocks([prose.CJK_REQUESTS], 3),
    cjkProse: blocks(prose.CJK_PROSE, 3),
    cjkLog: blocks([CJK_LOG], 10),
    cjkCode: blocks([CJK_METHOD], 6),
  };
}

export type Sort = keyof ReturnType<typeof buildCorpus>;

/** What counts.generated.json holds. A sort has its blocks' lengths, then each piece's four sizes, an array a size. */
export function countCorpus(countTokens: (text: string) => number): Record<string, number[][]> {
  const measures = [(piece: string) => piece.length, countTokens, countNewlines, countExtraBytes];
  return Object.fromEntries(
    Object.entries(buildCorpus()).map(([sort, blocks]) => [
      sort,
      [blocks.map((block) => block.length), ...measures.map((measure) => blocks.flat().map((piece) => measure(piece)))],
    ]),
  );
}

import * as v from "valibot";
import { count, share, text, times, tokens, type ValuesOf } from "../settings/param.ts";
import { FACT_CATEGORIES, ROLE_NAMES } from "./conversation.ts";

/** Goes up whenever the same settings would give another conversation. Links carry it. */
export const GENERATOR_VERSION = 1;

export const conversationParams = {
  seed: text("Seed", "1", "Any word or number. The same seed always gives the same conversation."),
  turns: count("Length in turns", 43, "How many times the user speaks. A turn takes about 12 requests on average.", {
    basic: true,
    slider: [1, 400],
  }),
  toolUse: times(
    "Tool use",
    1,
    "How many tools the agent calls in a step. 1 is as in real sessions; 0 is plain chat.",
    {
      max: 10,
      slider: [0, 4],
    },
  ),
  logVolume: times("Log volume", 1, "How much builds, tests and servers print. 1 is as in real sessions.", {
    basic: true,
    slider: [0, 20],
  }),
  resultSize: times("Result size", 1, "How long files and the output of commands are. 1 is as in real sessions.", {
    max: 30,
    slider: [0, 5],
  }),
  answerSize: times("Answer size", 1, "How much the agent thinks, says and writes. 1 is as in real sessions.", {
    max: 30,
    slider: [0, 5],
  }),
  pastes: times("Pastes", 1, "How often the user pastes a log. 1 is as in real sessions: one message in 30.", {
    slider: [0, 30],
  }),
  pasteSize: times("Paste size", 1, "How long pasted logs are. 1 is as in real sessions: about 3,000 characters.", {
    slider: [0.5, 50],
  }),
  spanLength: times(
    "Turn length",
    1,
    "How many steps the agent takes on a request. 1 is as in real sessions: often 5, rarely 100.",
    {
      slider: [0, 10],
    },
  ),
  minSteps: count("Shortest turn", 0, "The agent takes at least this many steps on every request.", {
    slider: [0, 500],
  }),
  idle: times("Idle time", 1, "How long the user is away between turns. 1 is as in real sessions: often 2 minutes.", {
    slider: [0, 20],
  }),
  cjk: share("CJK text", 0, "The share of messages in Chinese or Japanese, where a character is most of a token."),
  systemTokens: tokens(
    "System prompt",
    4000,
    "Instructions, tool definitions and project rules, sent with every request.",
    {
      max: 1_000_000,
      slider: [500, 50_000],
    },
  ),
  workingSet: count("Files in use", 8, "How many files the agent works on at a time. The set drifts as work goes on.", {
    min: 1,
    max: 100,
    slider: [1, 40],
    assumed: true,
  }),
};

const MAX_SCRIPTED_SIZE = 10_000_000;

const words = (field: string) => v.string(`${field} must be text in quotes`);

const size = (field: string) => {
  const message = `${field} must be a whole number from 0 to 10,000,000`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(0, message), v.maxValue(MAX_SCRIPTED_SIZE, message));
};

function fields<Entries extends v.ObjectEntries>(noun: string, entries: Entries) {
  const known = Object.keys(entries).join(", ");
  return v.strictObject(entries, (issue) => {
    if (issue.expected === "never") return `a ${noun} has no field ${issue.received}; it may have ${known}`;
    return issue.expected === "Object"
      ? `a ${noun} must be an object with ${known}`
      : `a ${noun} needs ${issue.expected}`;
  });
}

const SECONDS_MESSAGE = "seconds must be a number from 0 to 10,000,000";

export const scriptedMessageSchema = v.pipe(
  fields("message", {
    role: v.picklist(ROLE_NAMES, `role must be one of ${ROLE_NAMES.join(", ")}`),
    text: v.optional(words("text")),
    /** The size of the whole message. Where it is larger than the words given, lines of the right sort fill it. */
    tokens: v.optional(size("tokens")),
    chars: v.optional(size("chars")),
    /** The tokens of the words given, from `countScriptedWords`, so that a preset opens without the tokenizer. */
    textTokens: v.optional(size("textTokens")),
    thinkingTextTokens: v.optional(size("thinkingTextTokens")),
    callTextTokens: v.optional(size("callTextTokens")),
    thinking: v.optional(words("thinking")),
    tool: v.optional(v.picklist(["bash", "read", "edit", "write"], "tool must be one of bash, read, edit, write")),
    file: v.optional(words("file")),
    /** On a result of bash: the command that the answer before it ran. */
    command: v.optional(words("command")),
    seconds: v.optional(
      v.pipe(v.number(SECONDS_MESSAGE), v.minValue(0, SECONDS_MESSAGE), v.maxValue(1e7, SECONDS_MESSAGE)),
    ),
    facts: v.optional(
      v.array(
        fields("fact", {
          category: v.picklist(FACT_CATEGORIES, `category must be one of ${FACT_CATEGORIES.join(", ")}`),
          text: v.pipe(words("a fact's text"), v.nonEmpty("a fact's text must not be empty")),
        }),
        "facts must be a list",
      ),
    ),
  }),
  v.check(
    (message) => message.tokens === undefined || message.chars === undefined,
    "give a size in tokens or in chars, not both",
  ),
  v.check(
    (message) =>
      message.command === undefined || (message.tool ?? (message.file === undefined ? "bash" : "read")) === "bash",
    'only a result whose tool is "bash" has a command',
  ),
  v.check(
    (message) => message.thinking === undefined || message.role === "assistant",
    "only an assistant message has thinking",
  ),
  v.check(
    (message) => message.role === "toolResult" || (message.tool ?? message.file ?? message.command) === undefined,
    "tool, file and command belong on the toolResult, not on the message before it",
  ),
);

/** A message as a teacher types it. An answer's calls are inferred from the results that follow it. */
export type ScriptedMessage = v.InferOutput<typeof scriptedMessageSchema>;

/** A line of the project rules in the system prompt. */
export const pinnedRuleSchema = fields("rule", {
  text: v.pipe(words("a rule's text"), v.regex(/^[^\s/]/, "a rule must start with a word")),
  textTokens: v.optional(size("textTokens")),
});
export type PinnedRule = v.InferOutput<typeof pinnedRuleSchema>;

export type ConversationSettings = ValuesOf<typeof conversationParams> & {
  messages: ScriptedMessage[];
  /** Replaces the usual three rules. */
  rules?: PinnedRule[];
};

/** About how many messages a generated turn has. */
export const MESSAGES_A_TURN = 30;

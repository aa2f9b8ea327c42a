import { describe, expect, it } from "vitest";
import { readTrace, replayToTrace, toTrace } from "../../sim/logs/trace.ts";
import { fixture, LOGS, replayOf } from "./helpers.ts";

const trace = JSON.parse(fixture("trace.json"));
const withMessage = (index, change) => ({
  ...trace,
  messages: trace.messages.with(index, { ...trace.messages[index], ...change }),
});

describe("a trace", () => {
  it("is used as it stands, and written back the same", () => {
    const conversation = readTrace(trace);
    expect([...conversation.tokens]).toEqual([33, 110, 3100, 220]);
    expect([...conversation.seconds]).toEqual([45, 6.5, 0, 0]);
    expect(conversation).toMatchObject({ recorded: true, events: [{ type: "compact", after: 3 }] });
    expect(toTrace(conversation)).toEqual(trace);
  });

  it.each([
    [withMessage(2, { tokens: "3100" }), "messages[2].tokens must be a whole number"],
    [withMessage(0, { seconds: -1 }), "messages[0].seconds"],
    [withMessage(0, { role: "system" }), "messages[0].role must be one of user, assistant, toolResult"],
    [withMessage(0, { kind: "answer" }), "messages[0].kind"],
    [withMessage(1, { role: "user" }), "messages[2] is a tool result with no assistant message"],
    [{ ...trace, system: { chars: 1 } }, "system.tokens"],
    [{ ...trace, version: 2 }, "needs a newer Cutpoint"],
    [{ ...trace, messages: new Array(1_000_001) }, "more than 1,000,000 messages"],
    [null, "must be an object"],
  ])("names the cause of mistake %#", (json, message) => {
    expect(() => readTrace(json)).toThrow(message);
  });
});

describe.each(LOGS)("the trace of %s", (name) => {
  it("holds no text, path or name", async () => {
    expect(JSON.stringify(replayToTrace(await replayOf(fixture(name))))).not.toMatch(/marker|café/i);
  });

  it("replays as the log does", async () => {
    const log = await replayOf(fixture(name));
    const shared = await replayOf(JSON.stringify(replayToTrace(log)));
    const sizes = ({ text, tools, files, ...rest }) => ({
      ...rest,
      tools: tools.length,
      paths: files.map((path) => path.length),
    });
    expect(sizes(shared.conversation)).toEqual(sizes(log.conversation));
    const names = { "gpt-4o-MARKER": "model-1", "claude-opus-4-5-20251101": "claude-opus-4-5" };
    const anonymous = (key, value) =>
      key === "id" || key === "day" ? undefined : key === "model" ? (names[value] ?? value) : value;
    expect(shared.recorded).toEqual(JSON.parse(JSON.stringify(log.recorded, anonymous)));
    expect(shared.totals).toEqual({ ...log.totals, format: "trace" });
    expect([shared.model, shared.contextWindow]).toEqual([names[log.model] ?? log.model, log.contextWindow]);
  });
});

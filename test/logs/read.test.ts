import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readInput } from "../../sim/agents/read-log.ts";
import { InputError } from "../../sim/input-error.ts";
import { parseJson } from "../../sim/logs/json.ts";
import { replayToTrace, traceToReplay } from "../../sim/logs/trace.ts";
import { chunksOf, expectWellFormed, fixture, LINE_LOGS, LOGS, lines, recordsOf, replayOf } from "./helpers.ts";

const read = (content, options?) => readInput(chunksOf(content), options);

async function* repeated(opening, chunk, times) {
  yield Buffer.from(opening);
  for (let count = 0; count < times; count++) yield chunk;
}

describe.each([...LOGS, "trace.json"])("%s as people save it", (name) => {
  const text = fixture(name);

  it("reads the same with a byte-order mark, CRLF, blank lines and any chunk size", async () => {
    const clean = await replayOf(text);
    expectWellFormed(clean);
    const saved = `\uFEFF\r\n${text.replaceAll("\n", " \r\n\r\n")}`;
    for (const size of [1, 2, 3, 7, 64, 100_000]) expect(await replayOf(saved, size)).toEqual(clean);
    expect(await replayOf(text.trimEnd())).toEqual(clean);
  });

  it("is refused clearly in UTF-16", async () => {
    await expect(read(Buffer.from(`\uFEFF${text}`, "utf16le"))).rejects.toThrow("not UTF-8");
    await expect(read(Buffer.from(text, "utf16le"))).rejects.toThrow("not UTF-8");
  });

  it("gives the same figures with a byte that is not UTF-8", async () => {
    const bytes = Buffer.from(text.replaceAll("MARKER ", "MARKER~")).map((byte) => (byte === 0x7e ? 0xe9 : byte));
    const [clean, damaged] = [await replayOf(text), await replayOf(bytes)];
    expect([damaged.totals, damaged.conversation.tokens]).toEqual([clean.totals, clean.conversation.tokens]);
  });
});

describe.each(LINE_LOGS)("%s with damage", (name) => {
  const text = fixture(name);

  it("skips and names a broken line anywhere, and ignores unknown records", async () => {
    const clean = await replayOf(text);
    const all = text.trim().split("\n");
    for (let at = 0; at < all.length; at++) {
      for (const broken of ['{"type":"mess', '{"content":[', '{"content":[{"a":1},']) {
        expect(await replayOf(all.toSpliced(at, 0, broken, '{"type":"novel"}').join("\n"))).toEqual({
          ...clean,
          skipped: [{ line: at + 1, reason: "not a JSON record" }],
          totals: { ...clean.totals, skippedLines: 1 },
        });
      }
    }
  });

  it("skips lines that were cut off inside a character", async () => {
    const cut = Buffer.from('{"text":"한').subarray(0, -1);
    const replay = await replayOf(Buffer.concat([Buffer.from(text), cut, Buffer.from("\n"), cut]));
    expect(replay.conversation).toEqual((await replayOf(text)).conversation);
    expect(replay.skipped.map(({ reason }) => reason)).toEqual(["not a JSON record", "cut off before its end"]);
  });

  it("reads the records as one array", async () => {
    expect(await replayOf(`[\n${text.trim().replaceAll("\n", ",\n")}\n]`)).toEqual(await replayOf(text));
  });

  it("throws nothing but InputError and makes no bad number, whatever its fields hold", async () => {
    const odd = fc.constantFrom(null, undefined, -1, 0, 0.5, 1e8, 2e9, 1e300, "", "a1", "user", true, [], [null], {});
    const changes = fc.array(fc.tuple(fc.nat(250), odd), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(changes, fc.nat(12), async (list, turn) => {
      const changed = new Map(list);
      let position = 0;
      const change = (_, value) => (changed.has(++position) ? structuredClone(changed.get(position)) : value);
      const records = recordsOf(name);
      if (turn % 2) records.push(...records.splice(turn, 1));
      const input = await read(records.map((record) => JSON.stringify(record, change)).join("\n")).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (input?.type !== "replay") return;
      expectWellFormed(input.replay);
      expectWellFormed(traceToReplay(replayToTrace(input.replay)));
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe("other files", () => {
  it("hands back a JSON document that is no log", async () => {
    for (const value of [{ compaction: { reserveTokens: 1 } }, { messages: [{ role: "user", text: "Hi" }] }, []]) {
      for (const indent of [0, 2])
        expect(await read(JSON.stringify(value, null, indent))).toEqual({ type: "json", value });
    }
  });

  it.each([
    ["", "This file is empty"],
    ["Dear diary\n".repeat(50), "Cutpoint reads the logs of Pi, Claude Code, Codex"],
    [lines([{ type: "thread.started" }, { type: "turn.started" }]), "not a kind of file that Cutpoint knows"],
    ['```json\n{ "compaction": {} }\n```', "Markdown fence"],
    ['{"type":"session"}\r{"type":"message"}\r', "end in CR alone"],
    ['{"type":"session"}', "holds no messages"],
    ['{\n  "a": 1\n  "b": 2\n}', "line 3, column 3: a comma is missing"],
  ])("names what is wrong with file %#", async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  it("locates mistakes in JSON", () => {
    expect(parseJson('\uFEFF{"a":1}')).toEqual({ a: 1 });
    expect(() => parseJson('{"a": 1,}')).toThrow("line 1, column 9");
    expect(() => parseJson('{"a": [1')).toThrow("ends too early");
    expect(() => parseJson("[".repeat(200_000))).toThrow(InputError);
  });
});

describe("limits", () => {
  const megabyte = Buffer.alloc(1024 * 1024, "a");

  it("refuses a large file unread, and a long line before its end", async () => {
    await expect(read("{}", { size: 3e9 })).rejects.toThrow("2 GB");
    const endless = repeated(fixture("pi.jsonl"), megabyte, Number.POSITIVE_INFINITY);
    await expect(readInput(endless)).rejects.toThrow("Line 14 is longer than 64 MB");
  });

  it("lets a trace be one longer line", async () => {
    const trace = repeated(fixture("trace.json").replaceAll("\n", ""), Buffer.alloc(megabyte.length, " "), 66);
    expect(await readInput(trace)).toMatchObject({ replay: { conversation: { length: 4 } } });
  });

  it("keeps sizes but not text past the budget", async () => {
    const line = Buffer.from(`{"role":"user","content":"${"a".repeat(1_000_000)}"}\n`);
    const { replay } = await readInput(repeated("", line, 34));
    expect(replay.conversation.text.messages.filter(Boolean)).toHaveLength(32);
    expect(replay.conversation.chars[33]).toBe(1_000_000);
    expect(replay.notes.join()).toContain("kept for reading");
  });

  it("names only the first hundred skipped lines", async () => {
    const { skipped, totals } = await replayOf(fixture("pi.jsonl") + "oops\n".repeat(500));
    expect([skipped.length, totals.skippedLines]).toEqual([100, 500]);
  });

  it("reports progress", async () => {
    const seen = [];
    const text = fixture("pi.jsonl");
    await readInput(chunksOf(text, 100), { onProgress: (bytes) => seen.push(bytes) });
    expect([seen[0], seen[1], seen.at(-1)]).toEqual([100, 200, Buffer.byteLength(text)]);
  });
});

/** A Pi log of seven turns that misses the cache once for each reason. Its words, names and paths all say MARKER. */
export function piLog({ promptAfter = 20_000, model = "claude-opus-4-5-20251101", day = 1 } = {}) {
  const lines = [];
  let time = Date.UTC(2026, 0, day);
  const add = (entry) => {
    const id = lines.length + 1;
    lines.push({
      id: `MARKER${id}`,
      parentId: id > 1 ? `MARKER${id - 1}` : null,
      timestamp: new Date(time).toISOString(),
      ...entry,
    });
  };
  const turn = (wait, cacheRead, cacheWrite) => {
    time += wait * 1000;
    add({
      type: "message",
      message: { role: "user", content: "Look at /home/MARKER/shop. ".repeat(40), timestamp: time },
    });
    const usage = { input: 0, output: 100, cacheRead, cacheWrite };
    add({
      type: "message",
      message: {
        role: "assistant",
        content: [{ type: "text", text: "MARKER it is." }],
        provider: "MARKER-gateway",
        model,
        usage,
        stopReason: "stop",
        timestamp: time,
      },
    });
  };
  turn(0, 0, 10_000);
  turn(30, 10_000, 10_000);
  turn(400, 0, 30_000);
  turn(30, 0, 40_000);
  add({ type: "thinking_level_change", thinkingLevel: "high" });
  turn(30, 0, 50_000);
  add({
    type: "compaction",
    summary: "MARKER summary. ".repeat(100),
    firstKeptEntryId: "MARKER10",
    tokensBefore: 50_100,
  });
  turn(30, 0, promptAfter);
  turn(30, promptAfter, 10_000);
  const header = { type: "session", version: 3, id: "MARKER", timestamp: lines[0].timestamp, cwd: "/home/MARKER" };
  return [header, ...lines].map((line) => JSON.stringify(line)).join("\n");
}

/** A Claude Code log that grows by 5,000 tokens a turn to 600,000, far past the default threshold, and never compacts. */
export function growingLog() {
  const lines = [];
  const add = (type, message) => {
    const id = lines.length;
    const timestamp = new Date(Date.UTC(2026, 0, 1) + id * 10_000).toISOString();
    const parentUuid = id > 0 ? `u${id - 1}` : null;
    lines.push(JSON.stringify({ type, uuid: `u${id}`, parentUuid, sessionId: "s", timestamp, message }));
  };
  for (let turn = 0; turn < 120; turn++) {
    add("user", { role: "user", content: "word ".repeat(3900) });
    const usage = {
      input_tokens: 0,
      output_tokens: 100,
      cache_read_input_tokens: 5000 * turn,
      cache_creation_input_tokens: 5000,
    };
    const content = [{ type: "text", text: "Done." }];
    const model = "claude-fable-5";
    add("assistant", { id: `msg_${turn}`, role: "assistant", model, content, stop_reason: "end_turn", usage });
  }
  return lines.join("\n");
}

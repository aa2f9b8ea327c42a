// Has a cheaper model write the summary. Here its answer is simulated,
// and billed at that model's prices.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { convertToLlm, serializeConversation } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.on("session_before_compact", async ({ preparation, signal }, ctx) => {
    const model = ctx.modelRegistry.find("anthropic", "claude-haiku-5-5");
    if (!model) return;

    const { previousSummary, firstKeptEntryId, tokensBefore } = preparation;
    const old = [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages];
    const content = [
      "Write handover notes for whoever continues this work.",
      previousSummary ?? "",
      serializeConversation(convertToLlm(old)),
    ].join("\n\n");
    const messages = [{ role: "user" as const, content, timestamp: Date.now() }];
    const answer = await ctx.modelRegistry.complete(model, { messages }, { maxTokens: 2000, signal });
    if (answer.stopReason === "error") return;

    ctx.ui.notify(`${model.id} read ${answer.usage.input} tokens.`, "info");
    const summary = answer.content.map((block) => (block.type === "text" ? block.text : "")).join("");
    return { compaction: { summary, firstKeptEntryId, tokensBefore } };
  });
}

// Pi drops both lists, so a summary has to read both.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { convertToLlm, serializeConversation } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.on("session_before_compact", ({ preparation }) => {
    const { messagesToSummarize, turnPrefixMessages, firstKeptEntryId, tokensBefore } = preparation;
    const old = [...messagesToSummarize, ...turnPrefixMessages];
    console.log(`Read ${old.length} of ${messagesToSummarize.length + turnPrefixMessages.length} old messages.`);
    const summary = serializeConversation(convertToLlm(old)).slice(0, 6000);
    return { compaction: { summary, firstKeptEntryId, tokensBefore } };
  });
}

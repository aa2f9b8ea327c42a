// This has a bug. When the cut falls inside a turn, that turn's start is
// in turnPrefixMessages, and messagesToSummarize may be empty. Watch the
// output.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { convertToLlm, serializeConversation } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.on("session_before_compact", ({ preparation }) => {
    const { messagesToSummarize, turnPrefixMessages, firstKeptEntryId, tokensBefore } = preparation;
    const old = messagesToSummarize;
    console.log(`Read ${old.length} of ${messagesToSummarize.length + turnPrefixMessages.length} old messages.`);
    const summary = serializeConversation(convertToLlm(old)).slice(0, 6000);
    return { compaction: { summary, firstKeptEntryId, tokensBefore } };
  });
}

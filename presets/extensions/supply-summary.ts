// Keeps Pi's cut, and writes the summary without a model: everything
// that the user typed, and the files that were changed.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { convertToLlm, serializeConversation } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.on("session_before_compact", ({ preparation }) => {
    const { previousSummary, fileOps, firstKeptEntryId, tokensBefore } = preparation;
    const old = [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages];
    const asked = old
      .filter((message) => message.role === "user")
      .map((message) => serializeConversation(convertToLlm([message])).slice(0, 400));
    const changed = `Changed: ${[...fileOps.edited, ...fileOps.written].join(", ") || "nothing"}`;
    // Without a limit, a summary that holds the one before grows for ever.
    const summary = [previousSummary ?? "", ...asked, changed].join("\n").slice(-12_000);
    return { compaction: { summary, firstKeptEntryId, tokensBefore } };
  });
}

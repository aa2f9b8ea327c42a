// Refuses a /compact that the user typed. Returning nothing lets Pi go
// ahead.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.on("session_before_compact", ({ reason }, ctx) => {
    if (reason !== "manual") return;
    ctx.ui.notify("Manual compaction is switched off.", "warning");
    return { cancel: true };
  });
}

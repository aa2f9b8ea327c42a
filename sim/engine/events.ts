import { type ConversationEvent, Kind } from "../conversation/conversation.ts";
import type { Compactor } from "./compactor.ts";
import { clipRanges, joinRanges, rangesOf, WHOLE_SESSION } from "./context.ts";
import type { Requester } from "./requester.ts";
import type { RunState } from "./state.ts";

export function applyEvent(
  event: ConversationEvent,
  state: RunState,
  compactor: Compactor,
  requester: Requester,
): void {
  if (event.type === "compact") {
    compactor.compact("manual", "", event.instructions ?? null);
    return;
  }
  if (event.type === "cache-reset") state.provider.changePrefix(event.keepsSystem ? state.system.tokens : 0, "reset");
  else if (event.type === "branch") branch(state, event.to);
  else {
    state.switchModel(state.setup.findModel(event.model));
    requester.planWarming();
  }
  state.steps?.push({ type: "event", ...state.moment(), event });
}

/** Goes back to a message, and to the context of that moment: what was compacted since is sent again. */
function branch(state: RunState, message: number): void {
  const { session } = state;
  let parent = session.positionOf(message);
  if (parent === null) return;
  while (parent + 1 < session.length && session.kind[parent + 1] >= Kind.FileRead) parent++;
  const end = parent + 1;
  const then = state.history?.findLast(({ stored }) => stored < end)?.context ?? WHOLE_SESSION;
  const ranges = joinRanges(clipRanges(rangesOf(then, session.length), 0, end), session.length);
  state.setContext(state.view({ ...then, ...ranges }), "branch");
  session.mark({ type: "branch", stored: session.length, parent });
}

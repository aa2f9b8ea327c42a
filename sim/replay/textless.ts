import type { Replay } from "../logs/replay.ts";
import { hasCode } from "../policy/spec/spec.ts";
import type { Scenario } from "../scenario/scenario.ts";

export const isTextless = ({ conversation }: Replay): boolean => conversation.text.type === "none";

/** For whoever sends or runs a trace; `null` if no policy has code, since nothing else reads text. */
export const traceCaveat = ({ policies }: Scenario): string | null =>
  policies.some(hasCode)
    ? 'A trace has "[filler]" in place of all text, so code that reads text can give another result than on the log.'
    : null;

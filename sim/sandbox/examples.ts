import CODE from "./examples.generated.json" with { type: "json" };

export interface Example {
  name: string;
  title: string;
  code: string;
}

const TITLES: Record<keyof typeof CODE, string> = {
  "supply-summary": "Supply the summary",
  "cancel-manual": "Cancel a manual /compact",
  "split-turn-trap": "The split-turn trap",
  "split-turn-fix": "The split-turn trap, fixed",
  "call-a-model": "Ask a cheaper model",
  "own-function": "Your own function, from messages to messages",
  "own-trigger": "Your own trigger",
  "own-cut": "Your own cut",
};

/** The files of presets/extensions/. */
export const EXAMPLES: readonly Example[] = Object.entries(TITLES).map(([name, title]) => ({
  name,
  title,
  code: CODE[name as keyof typeof CODE],
}));

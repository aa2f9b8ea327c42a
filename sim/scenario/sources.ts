// What the built-in policies are, and where they and the models come from. It is apart from them, because the page's first load has no use for it.
import sources from "../../presets/sources.json" with { type: "json" };

export interface PolicySource {
  idea: string;
  /** An address; "" for a policy that is no one's product. */
  source: string;
  simplified: string[];
  /** What the check against the real agent leaves out. */
  unchecked?: string;
}

/** Both are by name. */
export const POLICY_SOURCES = new Map<string, PolicySource>(Object.entries(sources.policies));
export const MODEL_SOURCES = new Map<string, string>(Object.entries(sources.models));

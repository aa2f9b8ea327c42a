import { chars, choice, flag, tokens, type ValuesOf } from "../settings/param.ts";
import { defineBlock } from "./block.ts";

const params = {
  role: choice("Summary's role", "user", { user: "User", assistant: "Assistant" }, "Whose message the summary is."),
  place: choice(
    "Summary's place",
    "first",
    { first: "Before the kept messages", last: "After them" },
    "A pinned head always comes first.",
  ),
  acknowledgement: chars("Acknowledgement", 0, "A fixed reply to the summary.", { slider: [0, 200] }),
  reinjected: tokens("Context added back", 0, "Environment, rules or skills sent again after a compaction.", {
    assumed: true,
    slider: [0, 30_000],
  }),
  continues: flag(
    "Ask it to continue",
    false,
    "Adds a message after an automatic compaction, which costs a request even after a final answer.",
  ),
};

export type Layout = ValuesOf<typeof params>;

export const layoutBlock = defineBlock({
  type: "standard",
  title: "Layout",
  about: "How the next request is put together around the summary.",
  params,
  create: (values): Layout => values,
});

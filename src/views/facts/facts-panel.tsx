import "./facts.css";
import { useState } from "preact/hooks";
import { protects } from "../../../sim/analysis/facts.ts";
import { HEADINGS } from "../../../sim/analysis/handoff.ts";
import { FACT_CATEGORIES } from "../../../sim/conversation/conversation.ts";
import { addAtPlayhead } from "../../store/scenario.ts";
import { setFields, useStore } from "../../store/store.ts";
import { Segmented } from "../segmented.tsx";
import { FactList } from "./fact-list.tsx";
import { Handoff } from "./handoff.tsx";
import { Questions } from "./questions.tsx";

/** The address's `facts` field names the one shown. */
const TABS = [
  { name: "list", title: "Each fact", Body: FactList },
  { name: "handoff", title: "The summary", Body: Handoff },
  { name: "questions", title: "Four questions", Body: Questions },
];

function CompactForm() {
  const [instructions, setInstructions] = useState("");
  const named = FACT_CATEGORIES.filter((category) => protects(instructions, category));
  const submit = (event: Event) => {
    event.preventDefault();
    addAtPlayhead(instructions ? { type: "compact", instructions } : { type: "compact" });
  };
  return (
    <form class="compact-form" onSubmit={submit}>
      <button type="submit">/compact</button>
      <input
        type="text"
        aria-label="What /compact must keep"
        placeholder="keep the rules and decisions"
        maxLength={1000}
        onInput={(event) => setInstructions(event.currentTarget.value.trim())}
      />
      <p class="hint" aria-live="polite">
        {named.length > 0
          ? `Safe from fading, this once: ${named.map((category) => HEADINGS[category]).join(", ")}.`
          : "Name goal, rules, progress, decisions, next or context."}
      </p>
    </form>
  );
}

/** What the model can still see at the playhead. */
export function FactsPanel() {
  const { name, Body } = useStore((state) => TABS.find((tab) => tab.name === state.fields.facts) ?? TABS[0]);
  const isReplay = useStore((state) => state.log !== null);
  return (
    <section class="facts-panel" aria-label="What is remembered">
      <h2>What is remembered here</h2>
      <Segmented
        label="Show"
        options={Object.fromEntries(TABS.map((tab) => [tab.name, tab.title]))}
        value={name}
        onChange={(chosen) => setFields({ facts: chosen === TABS[0].name ? null : chosen })}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="facts-body" tabIndex={0}>
        <Body />
      </div>
      {!isReplay && <CompactForm />}
    </section>
  );
}

import "./facts.css";
import { setFields, useWork } from "../../app/app.ts";
import { Segmented } from "../segmented.tsx";
import { CompactForm } from "./compact-form.tsx";
import { FactList } from "./fact-list.tsx";
import { Handoff } from "./handoff.tsx";
import { Questions } from "./questions.tsx";

/** The address's `facts` field names the one shown. */
const TABS = [
  { name: "list", title: "Each fact", Body: FactList },
  { name: "handoff", title: "The summary", Body: Handoff },
  { name: "questions", title: "Four questions", Body: Questions },
];

/** What the model can still see at the playhead. */
export function FactsPanel() {
  const { name, Body } = useWork((state) => TABS.find((tab) => tab.name === state.fields.facts) ?? TABS[0]);
  const isReplay = useWork((state) => state.log !== null);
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

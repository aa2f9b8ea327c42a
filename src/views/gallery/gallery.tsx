import "./gallery.css";
import { useState } from "preact/hooks";
import GROUPS from "../../../presets/gallery.json" with { type: "json" };
import { PRESETS } from "../../../sim/scenario/presets.ts";
import { openDialog, useWork } from "../../app/app.ts";
import { openPreset } from "../../app/presets.ts";
import { Modal } from "../modal.tsx";
import { Thumbnail } from "./thumbnail.tsx";

function Card({ name, chart, answer }: { name: string; chart: string; answer: string }) {
  const title = PRESETS.find((preset) => preset.name === name)?.title;
  const isShown = useWork(({ scenario, log }) => !log && scenario.title === title);
  const open = () => {
    openDialog(null);
    openPreset(name);
  };
  return (
    <li>
      <button type="button" aria-current={isShown} onClick={open}>
        <Thumbnail preset={name} chart={chart} />
        <b>{title}</b> <span>{answer}</span>
      </button>
    </li>
  );
}

/** The presets, as the questions that they answer. A few come first. */
export function Gallery() {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <Modal title="Pick a question" class="gallery">
      {(showsAll ? GROUPS : GROUPS.slice(0, 1)).map(({ title, questions }) => (
        <section key={title}>
          {showsAll && <h3>{title}</h3>}
          <ul>
            {questions.map(([name, chart, answer]) => (
              <Card key={name} name={name} chart={chart} answer={answer} />
            ))}
          </ul>
        </section>
      ))}
      <button type="button" class="quiet" onClick={() => setShowsAll(!showsAll)}>
        {showsAll ? "Show fewer" : `Show all ${PRESETS.length}`}
      </button>
    </Modal>
  );
}

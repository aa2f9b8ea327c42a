import { render } from "preact";
import { explainStep } from "../../../sim/figures/explain.ts";
import { TOUR } from "../../../sim/teach/lessons/catalog.ts";
import { inform, useApp, useWork } from "../../app/app.ts";
import { currentStep, focusedRun, type State } from "../../stage/stage.ts";
import { usePage } from "../learn/page.ts";
import { Phrase } from "../learn/prose.tsx";

function scenarioNotes(state: State): string {
  const step = currentStep(state);
  if (state.fields.view !== undefined) return "";
  return [state.scenario.note, step && explainStep(focusedRun(state), step)].filter(Boolean).join(" ");
}

function NotesText() {
  const page = usePage((state) => state.page);
  const own = useWork(scenarioNotes);
  const scenario = useApp(({ learn }) => (learn ? "" : own));
  const notes = page?.stop === TOUR.stops.length - 1 ? TOUR.notes : page?.step?.notes;
  if (!page || !notes) return <p>{scenario || "This page has no notes."}</p>;
  return (
    <p>
      <Phrase text={notes} outcome={page.played.before ?? page.played} />
    </p>
  );
}

/** The projector shows one window, and the speaker's own screen this one. A clicker works in either. */
function openNotesWindow(): void {
  const notes = window.open("", "cutpoint-notes", "width=640,height=420");
  if (!notes) {
    inform("The browser blocked the window for the notes. Allow pop-ups for this page.");
    return;
  }
  notes.document.title = "Cutpoint: speaker notes";
  notes.document.body.style.cssText = "font: 24px/1.45 system-ui, sans-serif; margin: 28px";
  notes.onkeydown = (event) => dispatchEvent(new KeyboardEvent("keydown", event));
  addEventListener("pagehide", () => notes.close());
  render(<NotesText />, notes.document.body);
}

export function Notes({ onMoved }: { onMoved(): void }) {
  const move = () => {
    openNotesWindow();
    onMoved();
  };
  return (
    <section class="speaker-notes" aria-label="Speaker notes">
      <NotesText />
      <button type="button" onClick={move}>
        Move to a window
      </button>
    </section>
  );
}

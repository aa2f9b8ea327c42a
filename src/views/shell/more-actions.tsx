import { openDialog, useApp } from "../../app/app.ts";
import { saveScenario } from "../../app/save.ts";

const ACTIONS = [
  { name: "Save", help: "This scenario, as a JSON file", act: () => saveScenario() },
  {
    name: "Present",
    help: "Large type for a projector, driven by a clicker",
    act: () => useApp.setState({ isPresenting: true }),
  },
  { name: "Keys", help: "What the keyboard does here", act: () => openDialog("keys") },
];

export function MoreActions() {
  return (
    <>
      {ACTIONS.map(({ name, help, act }) => (
        <button key={name} type="button" class="action" aria-label={name} onClick={act}>
          {name} <span class="hint">{help}</span>
        </button>
      ))}
    </>
  );
}

import "./shell.css";
import { useEffect, useErrorBoundary, useMemo } from "preact/hooks";
import { digestOf } from "../../../sim/figures/digest.ts";
import { findPreset } from "../../../sim/scenario/presets.ts";
import { digests } from "../../store/runs.ts";
import { openScenario } from "../../store/scenario.ts";
import { getState, openDialog, setFields, useStore } from "../../store/store.ts";
import { FileChooser } from "../file-button.tsx";
import { type Keys, useKeys } from "../keys.ts";
import { lazy } from "../lazy.tsx";
import { DropTarget } from "./drop-target.tsx";
import { Header } from "./header.tsx";
import { Notices } from "./notices.tsx";
import { VIEWS, viewOf } from "./views.ts";

const Embed = lazy(async () => (await import("../share/embed.tsx")).Embed);
const Presenter = lazy(async () => (await import("../present/presenter.tsx")).Presenter);
const DIALOGS = {
  share: lazy(async () => (await import("../share/share-dialog.tsx")).ShareDialog),
  qr: lazy(async () => (await import("../share/qr-dialog.tsx")).QrDialog),
  exercise: lazy(async () => (await import("../exercise/exercise-dialog.tsx")).ExerciseDialog),
  gallery: lazy(async () => (await import("../gallery/gallery.tsx")).Gallery),
  keys: lazy(async () => (await import("../present/keys-dialog.tsx")).KeysDialog),
};
const HELP_KEYS: Keys = { "?": { does: "These keys", act: () => openDialog("keys") } };

function CurrentView() {
  const Page = useStore((state) => (state.fields.embed ? Embed : viewOf(state).Page));
  const runs = useStore((state) => state.runs);
  const digest = useMemo(() => digests.get(runs) ?? digestOf(runs), [runs]);
  const page = useMemo(() => <Page />, [Page]);
  const [error, retry] = useErrorBoundary();
  useEffect(() => {
    if (error) retry();
  }, [runs, Page]);
  if (runs.length === 0) return null;
  if (error) {
    return (
      <main class="failure">
        <h1>Cutpoint could not draw this scenario</h1>
        <p>{String(error)}</p>
        <button type="button" onClick={() => openScenario(findPreset(), { fields: {} })}>
          Open the first preset
        </button>
      </main>
    );
  }
  return (
    <div class="view" data-digest={digest}>
      {page}
    </div>
  );
}

export function App() {
  const Bar = useStore(({ fields }) => (fields.embed ? null : fields.present ? Presenter : Header));
  const Dialog = useStore(({ dialog }) => dialog && DIALOGS[dialog]);
  useKeys(HELP_KEYS);
  return (
    <>
      {Bar && <Bar tabs={<ViewTabs />} />}
      <CurrentView />
      {Dialog && <Dialog />}
      <Notices />
      <DropTarget />
      <FileChooser />
    </>
  );
}

function ViewTabs() {
  const view = useStore(viewOf);
  useStore((state) => state.shelf);
  return (
    <nav aria-label="Views">
      {VIEWS.filter(({ isOffered }) => isOffered?.(getState()) ?? true).map(({ name, title }, index) => (
        <button
          key={name}
          type="button"
          aria-current={name === view.name ? "page" : undefined}
          onClick={() => setFields({ view: index ? name : null }, name !== view.name)}
        >
          {title}
        </button>
      ))}
    </nav>
  );
}

import "./shell.css";
import { useEffect, useErrorBoundary, useMemo } from "preact/hooks";
import { firstPreset } from "../../../sim/scenario/first-preset.ts";
import { leaveLearn, openDialog, stageOnShow, useApp, useWork, work } from "../../app/app.ts";
import { useShelf } from "../../app/shelf.ts";
import { digestFor } from "../../stage/runs.ts";
import { openScenario } from "../../stage/scenario.ts";
import { StageContext, useShown } from "../../stage/stage.ts";
import { FileChooser } from "../file-button.tsx";
import { type Keys, useKeys } from "../keys.ts";
import { lazy } from "../lazy.tsx";
import { DropTarget } from "./drop-target.tsx";
import { Header } from "./header.tsx";
import { Notices } from "./notices.tsx";
import { openView, useView, VIEWS } from "./views.ts";

const Presenter = lazy(async () => (await import("../present/presenter.tsx")).Presenter);
const DIALOGS = {
  share: lazy(async () => (await import("../share/share-dialog.tsx")).ShareDialog),
  qr: lazy(async () => (await import("../share/qr-dialog.tsx")).QrDialog),
  exercise: lazy(async () => (await import("../exercise/exercise-dialog.tsx")).ExerciseDialog),
  gallery: lazy(async () => (await import("../gallery/gallery.tsx")).Gallery),
  keys: lazy(async () => (await import("../present/keys-dialog.tsx")).KeysDialog),
};
const HELP_KEYS: Keys = { "?": { does: "These keys", act: () => openDialog("keys") } };

function startAgain(): void {
  leaveLearn();
  openScenario(work, firstPreset(), { fields: {} });
}

function CurrentView() {
  const { Page } = useView();
  const runs = useShown((state) => state.runs);
  const digest = useMemo(() => digestFor(runs), [runs]);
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
        <button type="button" onClick={startAgain}>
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
  const Bar = useApp(({ isPresenting }) => (isPresenting ? Presenter : Header));
  const Dialog = useApp(({ dialog }) => dialog && DIALOGS[dialog]);
  const stage = useApp(stageOnShow);
  const hasWork = useWork(({ runs }) => runs.length > 0);
  useKeys(HELP_KEYS);
  // In a frame, a link that cannot be opened shows its error alone.
  const isWhole = hasWork || self === top;
  return (
    <StageContext.Provider value={stage}>
      {isWhole && <Bar tabs={<ViewTabs />} />}
      <CurrentView />
      {Dialog && <Dialog />}
      <Notices />
      {isWhole && <DropTarget />}
      <FileChooser />
    </StageContext.Provider>
  );
}

function ViewTabs() {
  const open = useView();
  const shelf = useShelf();
  return (
    <nav aria-label="Views">
      {VIEWS.filter((view) => view === open || (view.isOffered?.(shelf) ?? true)).map((view) => (
        <button
          key={view.name}
          type="button"
          aria-current={view === open ? "page" : undefined}
          onClick={() => view === open || openView(view)}
        >
          {view.title}
        </button>
      ))}
    </nav>
  );
}

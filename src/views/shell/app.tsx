import "./shell.css";
import { useEffect, useErrorBoundary, useMemo } from "preact/hooks";
import { digestOf } from "../../../sim/analysis/digest.ts";
import { openPreset } from "../../store/scenario.ts";
import { useStore } from "../../store/store.ts";
import { DropTarget } from "./drop-target.tsx";
import { Header } from "./header.tsx";
import { Notices } from "./notices.tsx";
import { viewOf } from "./views.ts";

function CurrentView() {
  const { Page } = useStore(viewOf);
  const runs = useStore((state) => state.runs);
  const digest = useMemo(() => digestOf(runs), [runs]);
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
        <button type="button" onClick={() => openPreset()}>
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
  return (
    <>
      <Header />
      <CurrentView />
      <Notices />
      <DropTarget />
    </>
  );
}

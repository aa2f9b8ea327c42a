import { openDialog, useWork } from "../../app/app.ts";
import { redo, undo } from "../../app/changes.ts";
import { hasLocks } from "../../stage/locks.ts";
import { IconButton } from "../icon.tsx";
import { type Keys, useKeys } from "../keys.ts";
import { lazy } from "../lazy.tsx";
import { useIntro, WatchButton } from "./intro.tsx";

const Reset = lazy(async () => (await import("./preset-state.tsx")).Reset);
const Note = lazy(async () => (await import("./preset-state.tsx")).Note);

const REDO = { does: "Redo", act: redo };
const UNDO_KEYS: Keys = { "Ctrl+z": { does: "Undo", act: undo }, "Ctrl+Shift+z": REDO, "Ctrl+y": REDO };

function UndoButtons() {
  const canUndo = useWork(({ past }) => past.length > 0);
  const canRedo = useWork(({ future }) => future.length > 0);
  useKeys(UNDO_KEYS);
  if (!canUndo && !canRedo) return null;
  return (
    <>
      <IconButton icon="undo" label="Undo" shortcut="Ctrl+Z" isOff={!canUndo} onClick={undo} />
      <IconButton icon="redo" label="Redo" shortcut="Ctrl+Shift+Z" isOff={!canRedo} onClick={redo} />
    </>
  );
}

/** The question that the scenario answers, the way to the others, and the ways back from a change. */
export function Question() {
  const scenario = useWork((state) => state.scenario);
  const log = useWork((state) => state.log);
  const hasIntro = useIntro();
  const isLocked = useWork(({ fields }) => hasLocks(fields));
  return (
    <div class="preset">
      <b class="preset-title">{scenario.title || (log ? `Replaying ${log.name}` : "Your own scenario")}</b>
      {!isLocked && (
        <button type="button" class="quiet" onClick={() => openDialog("gallery")}>
          Other questions
        </button>
      )}
      {!hasIntro && <WatchButton class="quiet watch" />}
      <span class="ways-back">
        {!isLocked && <Reset />}
        <UndoButtons />
      </span>
      {scenario.note && <Note note={scenario.note} />}
    </div>
  );
}

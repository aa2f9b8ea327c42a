import "./invitation.css";
import { setFields, useStore } from "../../store/store.ts";
import { IconButton } from "../icon.tsx";
import { saveProgress, useProgress } from "./progress.ts";

/** Offers the first lesson, until it is taken or declined. */
export function Invitation() {
  const isNew = useProgress((state) => state.lessons === null);
  const isExploring = useStore((state) => state.fields.view === undefined);
  if (!isNew || !isExploring) return null;
  return (
    <span class="invitation">
      <button type="button" class="quiet" onClick={() => setFields({ view: "learn", lesson: "replay" }, true)}>
        New? Take the first lesson
      </button>
      <IconButton icon="close" label="No lesson, thanks" onClick={() => saveProgress({})} />
    </span>
  );
}

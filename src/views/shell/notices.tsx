import { useEffect } from "preact/hooks";
import { useStore } from "zustand";
import { notices } from "../../app/app.ts";
import { IconButton } from "../icon.tsx";

const INFO_MS = 8000;
const dismiss = () => notices.setState({ notice: null });

/** Messages and progress. They float, so that the screen under them stays as it was. An error stays until dismissed. */
export function Notices() {
  const notice = useStore(notices, (state) => state.notice);
  const task = useStore(notices, (state) => state.task);
  useEffect(() => {
    if (notice?.tone !== "info") return;
    const timer = setTimeout(dismiss, INFO_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="notices" role="status">
      {task && (
        <div class="notice">
          <p>{task.label}</p>
          <progress aria-label="Progress" value={task.share} />
          {task.cancel && (
            <button type="button" onClick={task.cancel}>
              Cancel
            </button>
          )}
        </div>
      )}
      {notice && (
        <div class={`notice ${notice.tone}`}>
          <p role={notice.tone === "error" ? "alert" : undefined}>{notice.text}</p>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}

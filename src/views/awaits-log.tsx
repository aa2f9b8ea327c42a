import { useStore } from "../store/store.ts";

/** Says that made-up work stands in for a log, as it does after a reload. */
export function AwaitsLog() {
  if (!useStore((state) => state.awaitsLog)) return null;
  return (
    <p class="caution">
      <b>This link was made with a session log, which it does not hold.</b> Below are its settings on a generated
      conversation. Drop the log or its trace on this page to see the real one.
    </p>
  );
}

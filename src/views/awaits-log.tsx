import { useShown } from "../stage/stage.ts";

/** Says that made-up work stands in for a log, as it does after a reload. */
export function AwaitsLog({ takesFiles = true }: { takesFiles?: boolean }) {
  if (!useShown((state) => state.awaitsLog)) return null;
  return (
    <p class="caution">
      <b>This link was made with a session log, which it does not hold.</b> Below are its settings on a generated
      conversation. {takesFiles && "Drop the log or its trace on this page to see the real one."}
    </p>
  );
}

import { useEffect, useState } from "preact/hooks";
import { useStage } from "../stage/stage.ts";

/** Slow work, begun once `key` has stopped changing, so that a slider never waits for it. The last result stays meanwhile. */
export function useAfterPause<Result>(key: unknown, work: (signal: AbortSignal) => Promise<Result>, pauseMs = 250) {
  const { report } = useStage().notices;
  const [done, setDone] = useState<{ key: unknown; result: Result }>();
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const start = () =>
      work(signal).then(
        (result) => signal.aborted || setDone({ key, result }),
        (error) => signal.aborted || report(error),
      );
    const timer = setTimeout(start, pauseMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key]);
  return { result: done?.result, isCurrent: done?.key === key };
}

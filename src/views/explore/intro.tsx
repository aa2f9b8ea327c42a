import { useApp, useWork, work } from "../../app/app.ts";
import { focusedRun, type State } from "../../stage/stage.ts";
import { Icon } from "../icon.tsx";

/** Someone who has changed a setting or opened a log has arrived, and the charts can have the room. */
const isArriving = ({ log, past, future }: State): boolean => log === null && past.length + future.length === 0;

export function useIntro(): boolean {
  const isNew = useWork(isArriving);
  return useApp(({ isPresenting }) => !isPresenting) && isNew;
}

/** What the page is. */
export function Intro() {
  const hasPi = useWork(({ scenario }) => scenario.policies.some(({ name }) => name === "pi"));
  const isCompared = useWork(({ runs }) => runs.length > 1);
  const who = hasPi ? `Pi, an open-source coding agent${isCompared ? ", and others" : ""},` : "";
  return (
    <section class="intro" aria-label="About this page">
      <p>
        A coding agent resends its whole conversation with each request, and when that nears the model's limit it{" "}
        <b>compacts</b>: it swaps the old part for a summary. This page simulates{" "}
        {who || (isCompared ? "several ways" : "one way")} {who ? "doing" : "to do"} that on a made-up conversation.
      </p>
      <WatchButton class="primary watch" />
    </section>
  );
}

export function WatchButton({ class: style }: { class: string }) {
  const compacts = useWork((state) => focusedRun(state).compactions.length > 0);
  if (!compacts) return null;
  return (
    <button type="button" class={style} onClick={() => work.setState({ beat: "fill", playing: false })}>
      <Icon name="play" /> Watch a compaction
    </button>
  );
}

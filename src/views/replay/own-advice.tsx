import { useEffect, useState } from "preact/hooks";
import type { AdvisedChoice } from "../../../sim/compare/advice/advice.ts";
import type { SessionsAdvice } from "../../../sim/compare/advice/own-sessions.ts";
import { report } from "../../app/app.ts";
import { type ShelvedLog, useShelf } from "../../app/shelf.ts";
import { inOwnWorker } from "../../workers/start.ts";
import { CopyButton } from "../copy-button.tsx";
import { Figures } from "../figures.tsx";

/** The lines for an agent's file, ready to copy. */
export function ConfigLines({ choice: { config, note } }: { choice: AdvisedChoice }) {
  return (
    config && (
      <>
        <pre>{config.text}</pre>
        <p class="hint">{note}</p>
      </>
    )
  );
}

/** What `cutpoint report` ends in. */
export function OwnAdvice({ sessions }: { sessions: ShelvedLog[] }) {
  const settings = useShelf((shelf) => shelf.settings);
  const [found, setFound] = useState<SessionsAdvice[] | null>(null);
  useEffect(() => {
    const controller = new AbortController();
    const replays = sessions.map(({ replay }) => replay);
    setFound(null);
    inOwnWorker((jobs) => jobs.adviseOn(replays, { settings, isCarefulOnly: true }), controller.signal).then(
      setFound,
      (error) => controller.signal.aborted || report(error),
    );
    return () => controller.abort();
  }, [sessions, settings]);
  if (found?.length === 0) return null;
  return (
    <section class="own-advice" aria-label="What to set" aria-busy={!found}>
      <h2>What to set</h2>
      {!found && <progress aria-label="Trying settings on your sessions" />}
      {found?.map(({ agent, headline, lostContext, method, config, choices: [careful] }) => (
        <div key={agent} class="stack" data-agent={agent}>
          <p>
            <Figures>{headline}</Figures> {lostContext}
          </p>
          <ConfigLines choice={careful} />
          {config && (
            <p class="row">
              <CopyButton text={config.text} what="the settings" /> <span class="hint">{method}</span>
            </p>
          )}
        </div>
      ))}
      {found?.some(({ agent }) => !settings[agent]) && (
        <p class="hint">If you have settings of your own, drop that file here too, and this starts from them.</p>
      )}
    </section>
  );
}

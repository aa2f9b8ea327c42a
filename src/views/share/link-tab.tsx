import { useState } from "preact/hooks";
import { replayToTrace } from "../../../sim/logs/trace.ts";
import { isTextless, traceCaveat } from "../../../sim/scenario/tools.ts";
import { openLink } from "../../app/address.ts";
import { type AppState, openDialog, useApp } from "../../app/app.ts";
import { activityOf } from "../../app/learn.ts";
import { download, saveScenario } from "../../app/save.ts";
import { attempt } from "../../stage/attempt.ts";
import { type OpenLog, type State, useShown } from "../../stage/stage.ts";
import { Fold } from "../controls/setting-list.tsx";
import { CopyButton } from "../copy-button.tsx";
import { type Draft, linkOf } from "./draft.ts";
import { LinkOptions } from "./link-options.tsx";
import { QrCode } from "./qr-code.tsx";
import { Reach } from "./reach.tsx";
import type { Drafting } from "./use-draft.ts";

function TraceOffer({ log, draft, change, fitting }: Drafting & { log: OpenLog }) {
  const caveat = useShown(({ scenario }) => traceCaveat(scenario));
  const save = () => download("cutpoint-trace.json", JSON.stringify(replayToTrace(log.replay)), "application/json");
  return (
    <div class="trace-offer">
      {fitting ? (
        <label>
          <input
            type="checkbox"
            checked={draft.trace !== undefined}
            onChange={({ currentTarget }) => change({ trace: currentTarget.checked ? fitting : undefined })}
          />
          Put the log's trace in the link
        </label>
      ) : (
        <b>The log is too long for a link. Send its trace as a file, to be dropped on the page that the link opens.</b>
      )}
      <p class="hint">
        A trace is sizes and times: no text, path or name. <b>{caveat}</b>
      </p>
      <button type="button" onClick={save}>
        Save the trace
      </button>
    </div>
  );
}

function OpenALink() {
  const [pasted, setPasted] = useState("");
  const open = (event: Event) => {
    event.preventDefault();
    openDialog(null);
    openLink(pasted);
  };
  return (
    <Fold title="Open a link from any copy of Cutpoint">
      <form class="row" onSubmit={open}>
        <input
          type="text"
          aria-label="Link to open"
          required
          onInput={({ currentTarget }) => setPasted(currentTarget.value)}
        />
        <button type="submit">Open</button>
      </form>
    </Fold>
  );
}

function whatOpens({ fields, log, scenario }: State, { learn }: AppState, { trace }: Draft): string {
  if (learn) return activityOf(learn) ? `this page of the ${activityOf(learn)}` : "the essay and the list of lessons";
  if (log && !trace) return "your settings on a generated conversation, without the log";
  if (log && !isTextless(log.replay) && traceCaveat(scenario)) return "your settings and code on the log's trace";
  return fields.view === "tune" ? "this sweep" : "the same picture, at the same step";
}

export function LinkTab(drafting: Drafting) {
  const { draft, change } = drafting;
  const state = useShown((state) => state);
  const place = useApp();
  const { value: link, mistake } = attempt(() => linkOf(state, place, draft));
  return (
    <>
      <div class="link-and-code">
        <div class="stack">
          {link ? (
            <>
              <p>It opens {whatOpens(state, place, draft)}.</p>
              <textarea
                aria-label="Link"
                readOnly
                rows={3}
                value={link}
                onFocus={({ currentTarget }) => currentTarget.select()}
              />
              <CopyButton text={link} what="the link" />
            </>
          ) : (
            <p role="alert">
              {mistake}{" "}
              <button type="button" onClick={saveScenario}>
                Save the scenario as a file
              </button>
            </p>
          )}
          <Reach link={link} draft={draft} change={change} />
          {state.log && <TraceOffer log={state.log} {...drafting} />}
        </div>
        {link && <QrCode link={link} />}
      </div>
      <div>
        {!place.learn && <LinkOptions {...drafting} />}
        <OpenALink />
      </div>
    </>
  );
}

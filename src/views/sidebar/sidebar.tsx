import { isPriced } from "../../../sim/engine/provider/model.ts";
import { formatCount, plural } from "../../../sim/format.ts";
import { fitted } from "../../../sim/scenario/fitted.ts";
import type { Setting } from "../../../sim/scenario/settings.ts";
import { useWork } from "../../app/app.ts";
import { hasLocks } from "../../stage/locks.ts";
import { modelOfLog } from "../../stage/runs.ts";
import { focusedPolicy } from "../../stage/stage.ts";
import { folded, isBasic, PanelFold, SettingList, useSettings, within } from "../controls/setting-list.tsx";
import { lazy } from "../lazy.tsx";
import { Bill } from "./bill.tsx";
import { PolicyPanel } from "./policy-panel.tsx";

const LogPanel = lazy(async () => (await import("../replay/log-panel.tsx")).LogPanel);
const ModelDetails = lazy(async () => (await import("./details.tsx")).ModelDetails);
const EventList = lazy(async () => (await import("./events-panel.tsx")).EventList);

function withOption(menu: Setting, name?: string): Setting {
  const { param } = menu;
  return name && param.kind === "choice"
    ? { ...menu, param: { ...param, options: { [name]: name, ...param.options } } }
    : menu;
}

function ConversationPanel() {
  const log = useWork((state) => state.log);
  const length = useWork((state) => state.runs[0].setup.conversation.length);
  const hasEvents = useWork((state) => state.scenario.events.length > 0);
  const settings = within(useSettings(), "conversation");
  if (!log && settings.length === 0) return null;
  return (
    <section class="panel" aria-label="Conversation">
      <h2>Conversation</h2>
      {log ? (
        <LogPanel log={log} />
      ) : (
        <>
          <p>{plural(length, "made-up message")}</p>
          <PanelFold title="Length, tool output and more">
            <SettingList settings={[...settings.filter(isBasic), ...folded(settings, "conversation")]} />
          </PanelFold>
        </>
      )}
      {hasEvents && <EventList />}
    </section>
  );
}

function ModelPanel() {
  const model = useWork((state) => state.scenario.model);
  const settings = within(useSettings(), "model,window,cache,assume");
  const policy = useWork((state) => state.scenario.policies[focusedPolicy(state)]);
  const { window } = fitted(policy, model).model;
  const logged = useWork(({ log }) => modelOfLog(log?.replay)?.name);
  const lacksPrices = !isPriced(model) && model.prefillRate === 0;
  if (settings.length === 0) return null;
  return (
    <section class="panel" aria-label="Model">
      <h2>Model</h2>
      <SettingList settings={settings.filter(({ path }) => path === "model").map((menu) => withOption(menu, logged))} />
      {window !== model.window && (
        <p class="hint">
          Its window is {formatCount(model.window)}. {policy.title} takes it to be {formatCount(window)}.
        </p>
      )}
      <PanelFold title="Window, prices, cache, assumptions" isWanted={lacksPrices}>
        <ModelDetails model={model} settings={settings} lacksPrices={lacksPrices} />
      </PanelFold>
    </section>
  );
}

/** Every control, from the settings' own declarations: the basic ones open, the rest folded. */
export function Sidebar() {
  const isLocked = useWork(({ fields }) => hasLocks(fields));
  const hasLog = useWork(({ log }) => log !== null);
  return (
    <aside class="sidebar" aria-label="Settings">
      {isLocked && <p class="hint locked">Whoever made this link fixed some of its settings.</p>}
      {hasLog && <ConversationPanel />}
      <PolicyPanel />
      <ModelPanel />
      {!hasLog && <ConversationPanel />}
      <Bill />
    </aside>
  );
}

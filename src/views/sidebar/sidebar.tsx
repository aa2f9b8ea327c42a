import { MODELS } from "../../../sim/engine/provider/catalog.ts";
import { isPriced } from "../../../sim/engine/provider/model.ts";
import { formatCount, plural } from "../../../sim/format.ts";
import { fitted } from "../../../sim/scenario/fitted.ts";
import type { Setting } from "../../../sim/scenario/settings.ts";
import { hasLocks, names } from "../../store/locks.ts";
import { modelOfLog } from "../../store/runs.ts";
import { focusedPolicy, useStore } from "../../store/store.ts";
import { Fold, FoldedSettings, PanelFold, SettingList, useSettings } from "../controls/setting-list.tsx";
import { lazy } from "../lazy.tsx";
import { Bill } from "./bill.tsx";
import { EventList } from "./events-panel.tsx";
import { PolicyPanel } from "./policy-panel.tsx";

const LogPanel = lazy(async () => (await import("../replay/log-panel.tsx")).LogPanel);

const isBasic = ({ param }: Setting) => param.basic === true;
const within = (settings: Setting[], groups: string) => settings.filter(({ path }) => names(groups, path));
const folded = (settings: Setting[], groups: string) => within(settings, groups).filter((setting) => !isBasic(setting));

function withOption(menu: Setting, name?: string): Setting {
  const { param } = menu;
  return name && param.kind === "choice"
    ? { ...menu, param: { ...param, options: { [name]: name, ...param.options } } }
    : menu;
}

function ConversationPanel() {
  const log = useStore((state) => state.log);
  const length = useStore((state) => state.runs[0].setup.conversation.length);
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
      <EventList />
    </section>
  );
}

function ModelPanel() {
  const model = useStore((state) => state.scenario.model);
  const settings = within(useSettings(), "model,window,cache,assume");
  const entry = MODELS.find(({ name }) => name === model.name);
  const isEdited =
    entry &&
    Object.entries({ ...entry.model, listedWindow: model.listedWindow }).some(
      ([name, value]) => model[name as keyof typeof model] !== value,
    );
  const figures = folded(settings, "model");
  const policy = useStore((state) => state.scenario.policies[focusedPolicy(state)]);
  const { window } = fitted(policy, model).model;
  const logged = useStore(({ log }) => modelOfLog(log?.replay)?.name);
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
        <SettingList settings={settings.filter((setting) => isBasic(setting) && setting.path !== "model")} />

        {figures.length > 0 && (
          <Fold
            isWanted={lacksPrices}
            title={
              <>
                Prices {entry && `of ${entry.asOf}`} {isEdited && <span class="tag modified">modified</span>}
              </>
            }
          >
            <p class="hint">
              {entry?.source ??
                "These figures came with the scenario or the log. A log's model takes the cache rules of its maker's nearest preset."}
            </p>
            <SettingList settings={figures} />
          </Fold>
        )}
        <FoldedSettings title="Cache" settings={folded(settings, "cache")} />
        <FoldedSettings
          title="Assumptions"
          settings={folded(settings, "assume").filter(({ path }) => path !== "assume.loggedResets")}
        />
      </PanelFold>
    </section>
  );
}

/** Every control, from the settings' own declarations: the basic ones open, the rest folded. */
export function Sidebar() {
  const isLocked = useStore(({ fields }) => hasLocks(fields));
  const hasLog = useStore(({ log }) => log !== null);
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

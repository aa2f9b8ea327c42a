// What the sidebar keeps folded away, and so out of the first load.

import { MODELS } from "../../../sim/engine/provider/catalog.ts";
import type { Model } from "../../../sim/engine/provider/model.ts";
import { hasCode, type PolicySpec, SLOT_NAMES } from "../../../sim/policy/spec.ts";
import { POLICIES, SLOTS } from "../../../sim/scenario/policies.ts";
import type { Setting } from "../../../sim/scenario/settings.ts";
import { MODEL_SOURCES, POLICY_SOURCES } from "../../../sim/scenario/sources.ts";
import { useWork } from "../../app/app.ts";
import { names } from "../../stage/locks.ts";
import { policyRun } from "../../stage/stage.ts";
import { Fold, folded, isBasic, SettingList } from "../controls/setting-list.tsx";
import { lazy } from "../lazy.tsx";

const Editor = lazy(async () => (await import("../editor/editor.tsx")).Editor);
const PasteSettings = lazy(async () => (await import("./paste-settings.tsx")).PasteSettings);

function About({ policy }: { policy: PolicySpec }) {
  const about = POLICIES.find(({ name }) => name === policy.name)?.about;
  const from = POLICY_SOURCES.get(policy.name);
  return (
    <Fold title={`About ${policy.title}`}>
      <p>{from?.idea ?? "This policy came with the scenario."}</p>
      {from?.source && (
        <p>
          <a href={from.source} target="_blank" rel="noreferrer">
            Source
          </a>
          , version {about?.version}.
        </p>
      )}
      {from?.unchecked && <p class="hint">Not checked: {from.unchecked}</p>}
      {from?.simplified.map((sentence) => (
        <p key={sentence} class="hint">
          Simplified: {sentence}
        </p>
      ))}
    </Fold>
  );
}

function SlotFolds({ settings }: { settings: Setting[] }) {
  return (
    <>
      {SLOT_NAMES.map((slot) => (
        <FoldedSettings
          key={slot}
          title={SLOTS[slot].label}
          settings={settings.filter(({ path }) => names(`policy.${slot}`, path))}
        />
      ))}
    </>
  );
}

/** `settings` are those of the policy that its panel does not show. */
export function PolicyDetails({
  policy,
  settings,
  hasOwn,
  isFree,
}: {
  policy: PolicySpec;
  settings: Setting[];
  /** Whether its agent has settings of its own. */
  hasOwn: boolean;
  isFree: boolean;
}) {
  const hasFailed = useWork((state) => policyRun(state).error !== null);
  const isRule = (setting: Setting) => !hasOwn && /\.(trigger|cut)\.type$/.test(setting.path);
  return (
    <>
      <SettingList settings={settings.filter(isRule)} />
      <Fold title="More policy settings">
        <SlotFolds settings={settings.filter((setting) => !isRule(setting))} />
      </Fold>
      {!isFree && hasCode(policy) && (
        <Fold title="Its code (locked)">
          <textarea aria-label="Code" readOnly rows={12} value={policy.code} />
        </Fold>
      )}
      {isFree && (
        <Fold isWanted={hasFailed} title={hasCode(policy) ? "Your own code (in use)" : "Your own code or Pi extension"}>
          <Editor />
        </Fold>
      )}
      {isFree && (
        <Fold title="Paste your agent's settings">
          <PasteSettings />
        </Fold>
      )}
      <About policy={policy} />
    </>
  );
}

export function ModelDetails({
  model,
  settings,
  lacksPrices,
}: {
  model: Model;
  settings: Setting[];
  lacksPrices: boolean;
}) {
  const entry = MODELS.find(({ name }) => name === model.name);
  const isEdited =
    entry &&
    Object.entries({ ...entry.model, listedWindow: model.listedWindow }).some(
      ([name, value]) => model[name as keyof typeof model] !== value,
    );
  const figures = folded(settings, "model");
  return (
    <>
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
            {MODEL_SOURCES.get(model.name) ??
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
    </>
  );
}

function FoldedSettings({ title, settings }: { title: string; settings: readonly Setting[] }) {
  if (settings.length === 0) return null;
  return (
    <Fold title={title}>
      <SettingList settings={settings} />
    </Fold>
  );
}

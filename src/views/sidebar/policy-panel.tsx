import { memo } from "preact/compat";
import { hasCode, type PolicySpec, SLOT_NAMES } from "../../../sim/policy/spec.ts";
import { codeReportOf } from "../../../sim/sandbox/report.ts";
import { BADGES, POLICIES, SLOTS } from "../../../sim/scenario/policies.ts";
import { MAX_POLICIES } from "../../../sim/scenario/scenario.ts";
import type { Setting } from "../../../sim/scenario/settings.ts";
import { useWork } from "../../app/app.ts";
import { addPolicy } from "../../app/policies.ts";
import { isFixed, names } from "../../stage/locks.ts";
import { editedPolicy, newestScenario, policyRun } from "../../stage/stage.ts";
import { PanelFold, SettingList, useSettings } from "../controls/setting-list.tsx";
import { lazy } from "../lazy.tsx";
import { Picker } from "../picker.tsx";

const Chips = lazy(async () => (await import("./chips.tsx")).Chips);
const PolicyDetails = lazy(async () => (await import("./details.tsx")).PolicyDetails);

const entryOf = (policy: PolicySpec) => POLICIES.find(({ name }) => name === policy.name);

function isModified(policy: PolicySpec): boolean {
  const original = entryOf(policy)?.policy;
  const differs = (slot: (typeof SLOT_NAMES)[number]) =>
    Object.entries(policy[slot]).some(([name, value]) => original?.[slot]?.[name] !== value);
  // With settings of its own it is still that agent.
  return SLOT_NAMES.some((slot) => slot !== "agent" && differs(slot));
}

/** How far a policy can be trusted to be the agent that it is named after. */
export function PolicyBadge({ policy }: { policy: PolicySpec }) {
  const { badge, version } = (!hasCode(policy) && entryOf(policy)?.about) || {};
  return (
    <>
      <span class={`tag ${badge ?? ""}`}>
        {badge === "checked" ? `checked against ${version}` : badge ? BADGES[badge] : "your own"}
      </span>{" "}
      {badge && isModified(policy) && <span class="tag modified">modified</span>}
    </>
  );
}

const AddPolicy = memo(() => (
  <Picker class="add" label="Compare with another policy" prompt="+ Compare" options={POLICIES} onPick={addPolicy} />
));

export function PolicyPanel() {
  const policies = useWork((state) => newestScenario(state).policies);
  const focus = useWork(editedPolicy);
  const run = useWork(policyRun);
  const isCompared = useWork((state) => state.scenario.policies.length > 1);
  const isFree = useWork(({ fields }) => !isFixed(fields, "policies.0"));
  const path = `policies.${focus}`;
  const { replaces: replaced = [], isTrimmer = false } = codeReportOf(run) ?? {};
  const unused = replaced.map((slot) => `${path}.${slot}`).join();
  const own = useSettings().filter((setting) => names(path, setting.path) && !names(unused, setting.path));
  // An agent that has settings of its own shows those, under its own names, and its blocks fold away.
  const hasOwn = policies[focus].agent.type !== SLOTS.agent.standard.type;
  const isOpen = ({ path: each, param }: Setting) =>
    !!param.basic && (hasOwn ? names(`${path}.agent`, each) : each !== path);
  if (own.length === 0) return null;
  return (
    <section class="panel" aria-label="Policy">
      <div class="panel-head">
        <h2>Policy</h2>
        {policies.length < MAX_POLICIES && isFree && <AddPolicy />}
      </div>
      {isCompared && <Chips isFree={isFree} />}
      <SettingList settings={own.filter((setting) => setting.path === path)} />
      <p>
        <PolicyBadge policy={policies[focus]} />
      </p>
      {replaced.length > 0 && (
        <p class="hint">
          {isTrimmer ? "Your function decides all that is sent." : `Your code is the ${replaced.join(" and the ")}.`}
        </p>
      )}
      <SettingList settings={own.filter(isOpen)} />
      <PanelFold title="Rules, your code, your settings" isWanted={hasCode(policies[focus])}>
        <PolicyDetails
          policy={policies[focus]}
          settings={own.filter((setting) => !isOpen(setting))}
          hasOwn={hasOwn}
          isFree={isFree}
        />
      </PanelFold>
    </section>
  );
}

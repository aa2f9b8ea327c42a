import "./controls.css";
import type { ComponentChildren } from "preact";
import { memo } from "preact/compat";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Setting, settingsOf } from "../../../sim/scenario/settings.ts";
import { useWork, work } from "../../app/app.ts";
import { isSame } from "../../stage/is-same.ts";
import { hasLocks, names } from "../../stage/locks.ts";
import { setSetting } from "../../stage/scenario.ts";
import { newestScenario } from "../../stage/stage.ts";
import { lazy } from "../lazy.tsx";
import { Control } from "./control.tsx";

const BillCurve = lazy(async () => (await import("./bill-curve.tsx")).BillCurve);

/** The scenario's settings, without those that the address's `hide` field names. */
export function useSettings(): Setting[] {
  const settings = settingsOf(useWork(newestScenario));
  const hidden = useWork((state) => state.fields.hide);

  return hidden ? settings.filter(({ path }) => !names(hidden, path)) : settings;
}

type SettingControlProps = Omit<Setting, "apply"> & { locked: boolean; hasCurve: boolean };

const SettingControl = memo(
  ({ path, hasCurve, ...shown }: SettingControlProps) => (
    <Control
      {...shown}
      name={path}
      curve={hasCurve && shown.param.kind === "number" && <BillCurve path={path} param={shown.param} />}
      onChange={(value, continues) => setSetting(work, path, value, { undoable: !continues })}
    />
  ),
  // A menu's declaration is made afresh for each scenario, and redrawing its options would slow every slider.
  (old, now) =>
    old.value === now.value &&
    old.locked === now.locked &&
    old.hasCurve === now.hasCurve &&
    (old.param === now.param || isSame(old.param, now.param)),
);

/** Controls that edit the scenario on screen. Those that the address's `lock` field names are shown but fixed. */
export function SettingList({ settings }: { settings: readonly Setting[] }) {
  const locked = useWork((state) => state.fields.lock);
  // A link that hides advice is an exercise, whose answer a curve would give away.
  const advises = useWork(({ fields }) => !names(fields.hide, "advice"));
  return (
    <>
      {settings.map(({ path, param, value }) => (
        <SettingControl
          key={path}
          path={path}
          param={param}
          value={value}
          locked={names(locked, path)}
          hasCurve={advises && param.basic === true && !names(locked, path)}
        />
      ))}
    </>
  );
}

interface FoldProps {
  title: ComponentChildren;
  /** Opens it, for something in it that the user must fill in. */
  isWanted?: boolean;
  children: ComponentChildren;
}

/** Folded content, which costs nothing until it is opened. */
export function Fold({ title, isWanted = false, children }: FoldProps) {
  const [open, setOpen] = useState(isWanted);
  useLayoutEffect(() => {
    if (isWanted) setOpen(true);
  }, [isWanted]);
  return (
    <details class="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && <div>{children}</div>}
    </details>
  );
}

/** All that a panel keeps from the first screen. A link that hides settings has already chosen which to show. */
export function PanelFold(props: FoldProps) {
  const isChosen = useWork(({ fields }) => hasLocks(fields));
  return <Fold {...props} isWanted={props.isWanted || isChosen} />;
}

export const isBasic = ({ param }: Setting) => param.basic === true;
export const within = (settings: Setting[], groups: string) => settings.filter(({ path }) => names(groups, path));
export const folded = (settings: Setting[], groups: string) =>
  within(settings, groups).filter((setting) => !isBasic(setting));

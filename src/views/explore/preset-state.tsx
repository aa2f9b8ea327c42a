// What the presets know of the scenario on show. The first picture is of the first preset as it comes, and needs none of it.
import { useMemo } from "preact/hooks";
import { findPreset, PRESETS } from "../../../sim/scenario/presets.ts";
import { useWork } from "../../app/app.ts";
import { openPreset } from "../../app/presets.ts";
import { isSame } from "../../stage/is-same.ts";

/** The preset that the scenario is an edit of, if it is one. */
function useEditedPreset() {
  const scenario = useWork((state) => state.scenario);
  const hasLog = useWork(({ log }) => log !== null);
  const name = hasLog ? undefined : PRESETS.find(({ title }) => title === scenario.title)?.name;
  const original = useMemo(() => name && findPreset(name), [name]);
  return name && original && !isSame(original, scenario) ? { name, note: original.note } : null;
}

export function Reset() {
  const edited = useEditedPreset();
  return (
    edited && (
      <button type="button" class="quiet" onClick={() => openPreset(edited.name)}>
        Reset
      </button>
    )
  );
}

/** A preset's own note may not be true of an edit. */
export function Note({ note }: { note: string }) {
  return useEditedPreset()?.note === note ? null : <p class="hint scenario-note">{note}</p>;
}

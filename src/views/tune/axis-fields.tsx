import { group } from "d3";
import { setFields } from "../../store/store.ts";
import { TypedField } from "../controls/control.tsx";
import type { Variable, Varied } from "./varied.ts";

interface AxisFieldsProps {
  axis: number;
  varied: Varied[];
  variables: Variable[];
}

export const VALUES_HELP = "Values are a list, as in 5k, 10k, or ten in a range, as in 5k..50k:10.";

const WORDS = [
  { lead: "Vary", setting: "First setting", values: "Values of the first setting" },
  { lead: "and", setting: "Second setting", values: "Values of the second setting" },
];

/** One varied setting and its values. */
export function AxisFields({ axis, varied, variables }: AxisFieldsProps) {
  const [name = "", values = ""] = varied[axis] ?? [];
  const words = WORDS[axis];
  const change = (changed: Varied) => {
    const [first, second] = Object.assign([...varied], { [axis]: changed }).map((pair) =>
      pair[0] ? pair.join("=") : null,
    );
    setFields({ vary: first, vary2: second ?? null }, true);
  };
  const choose = (chosen: string) => change([chosen, variables.find((each) => each.name === chosen)?.values ?? ""]);
  return (
    <span class="axis-fields">
      <span>{words.lead}</span>
      <select aria-label={words.setting} value={name} onChange={(event) => choose(event.currentTarget.value)}>
        {axis > 0 && <option value="">nothing else</option>}
        {name && !variables.some((each) => each.name === name) && <option value={name}>{name}</option>}
        {[...group(variables, (each) => each.group)].map(([label, members]) => (
          <optgroup key={label} label={label}>
            {members.map((each) => (
              <option key={each.name} value={each.name}>
                {each.label}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      {name && (
        <>
          <label class="unseen" for={`values-${axis}`}>
            {words.values}
          </label>
          <TypedField id={`values-${axis}`} text={values} onCommit={(typed) => change([name, typed])} />
          <span id={`values-${axis}-help`} hidden>
            {VALUES_HELP}
          </span>
        </>
      )}
    </span>
  );
}

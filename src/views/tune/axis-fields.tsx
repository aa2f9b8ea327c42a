import { group } from "d3";
import { setFields } from "../../app/app.ts";
import { TypedField } from "../controls/control.tsx";
import type { Variable } from "./variables.ts";
import { declared, type Varied } from "./varied.ts";

interface AxisFieldsProps {
  axis: number;
  /** What the address holds, and what that comes to. */
  asked: string[];
  varied: Varied[];
  variables: Variable[];
}

export const VALUES_HELP = "Values are a list, as in 5k, 10k, or ten in a range, as in 5k..50k:10.";

const WORDS = [
  { lead: "Vary", setting: "First setting", values: "Values of the first setting" },
  { lead: "and", setting: "Second setting", values: "Values of the second setting" },
];

/** One varied setting and its values. */
export function AxisFields({ axis, asked, varied, variables }: AxisFieldsProps) {
  const [name = "", values = ""] = varied[axis] ?? [];
  const words = WORDS[axis];
  const change = (field: string) => {
    const [first, second] = Object.assign([...asked], { [axis]: field });
    setFields({ vary: first, vary2: second || null }, true);
  };
  return (
    <span class="axis-fields">
      <span>{words.lead}</span>
      <select aria-label={words.setting} value={name} onChange={(event) => change(event.currentTarget.value)}>
        {axis > 0 && <option value="">nothing else</option>}
        {name && !variables.some((each) => each.name === name) && (
          <option value={name}>{declared(name)?.label ?? name}</option>
        )}
        {[...group(variables, (each) => each.group)].map(([label, members]) => (
          <optgroup key={label} label={label}>
            {members.map((each) => (
              <option key={each.name} value={each.name}>
                {each.param.label}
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
          <TypedField
            id={`values-${axis}`}
            text={values}
            onCommit={(typed) => change(typed.trim() ? `${name}=${typed}` : name)}
          />
          <span id={`values-${axis}-help`} hidden>
            {VALUES_HELP}
          </span>
        </>
      )}
    </span>
  );
}

import { readValue } from "../../../sim/settings/read-values.ts";
import { useStage } from "../../stage/stage.ts";
import { Control, type ControlProps } from "./control.tsx";

/** For a value that no scenario checks: it passes on only what its parameter allows, and reports the rest. */
export function CheckedControl({ onChange, ...props }: ControlProps) {
  const { report } = useStage().notices;
  const check: ControlProps["onChange"] = (value, continues) => {
    try {
      onChange(readValue(props.param, value, props.param.label), continues);
    } catch (error) {
      report(error);
    }
  };
  return <Control {...props} onChange={check} />;
}

import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { formatCount } from "../../../sim/format.ts";
import { isWhole, type NumberParam, type Param, type ParamValue, tidy } from "../../../sim/settings/param.ts";
import { parseNumber } from "../../../sim/settings/read-values.ts";
import { useStage } from "../../stage/stage.ts";
import { NOTCHES, trackOf } from "./notches.ts";

const UNITS = { tokens: "tokens", chars: "chars", count: "", seconds: "s", share: "%", times: "×", price: "$/M" };

export interface ControlProps {
  param: Param;
  value: ParamValue;
  locked?: boolean;
  /** Marks the control in the document, as `data-setting`. */
  name?: string;
  /** Drawn above a slider's track. */
  curve?: ComponentChildren;
  /** A typed value comes as text. `continues` is true for every move of a drag but its first. */
  onChange(value: ParamValue, continues: boolean): void;
}

interface FieldProps {
  id: string;
  text: string;
  disabled?: boolean;
  placeholder?: string;
  onCommit(text: string): void;
}

/** Not every correction is an edit, which would clear an error: the old value typed again is none. */
function useDismissal(): () => void {
  const { notices } = useStage();
  return () => notices.getState().notice?.tone === "error" && notices.setState({ notice: null });
}

/** Takes what is typed on Enter or on leaving, so that half a number never runs. */
export function TypedField({ id, text, disabled, placeholder, onCommit }: FieldProps) {
  const dismissError = useDismissal();
  const [draft, setDraft] = useState<string | null>(null);
  const commit = () => {
    if (draft !== null && draft !== text) onCommit(draft);
    setDraft(null);
  };
  return (
    <input
      id={id}
      aria-describedby={`${id}-help`}
      type="text"
      autocomplete="off"
      spellcheck={false}
      disabled={disabled}
      placeholder={placeholder}
      value={draft ?? text}
      data-settled={draft === null}
      onInput={(event) => {
        setDraft(event.currentTarget.value);
        dismissError();
      }}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === "Enter") commit();
        if (key === "Escape") setDraft(null);
      }}
    />
  );
}

function textOf(param: NumberParam, value: number): string {
  return isWhole(param) ? formatCount(value) : String(tidy(param.unit === "share" ? value * 100 : value));
}

function Slider({ param, value, locked, onChange }: ControlProps & { param: NumberParam; value: number }) {
  const dragging = useRef(false);
  const moved = useRef(false);
  const { valueAt, notchOf } = trackOf(param);
  const notch = notchOf(value);
  const move = (wanted: number) => {
    // Near the low end several notches round to one value, and an arrow key must still get past them.
    const way = dragging.current ? 0 : Math.sign(wanted - notch);
    let reached = wanted;
    while (way !== 0 && reached > 0 && reached < NOTCHES && (valueAt(reached) - value) * way <= 0) reached += way;
    if (valueAt(reached) === value) return;
    onChange(valueAt(reached), moved.current);
    moved.current = true;
  };

  const setDragging = (now: boolean) => () => {
    dragging.current = now;
    moved.current = false;
  };
  return (
    <input
      type="range"
      aria-label={param.label}
      aria-valuetext={`${textOf(param, value)} ${UNITS[param.unit]}`}
      max={NOTCHES}
      value={notch}
      disabled={locked}
      style={{ "--filled": `${(100 * notch) / NOTCHES}%` }}
      onInput={(event) => move(event.currentTarget.valueAsNumber)}
      onPointerDown={setDragging(true)}
      onPointerUp={setDragging(false)}
      onBlur={setDragging(false)}
    />
  );
}

/** An agent's names for its settings are long, and have no spaces. */
const breakable = (label: string) =>
  label
    .split(/(?<=[_.])(?=[a-z])|(?<=[a-z])(?=[A-Z])/)
    .flatMap((part, index) => (index > 0 ? [<wbr key={index} />, part] : part));

/** The control for any declared parameter. */
export function Control(props: ControlProps) {
  const dismissError = useDismissal();
  const { param, value, locked, name } = props;
  const onChange: ControlProps["onChange"] = (changed, continues) => {
    dismissError();
    props.onChange(changed, continues);
  };
  const id = useId();
  const isOptional = param.kind === "number" && param.optional;
  const type = (text: string) => {
    if (isOptional && text.trim() === "") return onChange(0, false);
    const isPercent = param.kind === "number" && param.unit === "share" && parseNumber(`${text}%`) !== null;
    onChange(isPercent ? `${text}%` : text, false);
  };
  return (
    <div class={`control ${param.kind}`} data-setting={name}>
      <label for={id}>
        {breakable(param.label)} {param.assumed && <span class="tag">assumed</span>}
      </label>
      {param.kind === "choice" && (
        <select
          id={id}
          aria-describedby={`${id}-help`}
          value={String(value)}
          disabled={locked}
          onChange={(event) => onChange(event.currentTarget.value, false)}
        >
          {Object.entries(param.options).map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
      {param.kind === "flag" && (
        <input
          id={id}
          type="checkbox"
          checked={value === true}
          disabled={locked}
          onChange={(event) => onChange(event.currentTarget.checked, false)}
        />
      )}
      {param.kind === "text" && <TypedField id={id} text={String(value)} disabled={locked} onCommit={type} />}
      {param.kind === "number" && (
        <>
          <span class="typed">
            <TypedField
              id={id}
              text={isOptional && value === 0 ? "" : textOf(param, Number(value))}
              placeholder={isOptional ? "default" : undefined}
              disabled={locked}
              onCommit={type}
            />
            {UNITS[param.unit]}
          </span>
          <div class={props.curve ? "track with-curve" : "track"}>
            {props.curve}
            <Slider {...props} param={param} value={Number(value)} onChange={onChange} />
          </div>
        </>
      )}
      <p class="help" id={`${id}-help`}>
        {param.help}
      </p>
    </div>
  );
}

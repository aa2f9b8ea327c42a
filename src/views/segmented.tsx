interface SegmentedProps<Value extends string> {
  label: string;
  /** Each value with its text. */
  options: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
}

/** A few choices, all in sight. */
export function Segmented<Value extends string>({ label, options, value, onChange }: SegmentedProps<Value>) {
  return (
    <fieldset class="segmented" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </button>
      ))}
    </fieldset>
  );
}

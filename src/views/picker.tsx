interface PickerProps {
  label: string;
  /** Shown while no option is `value`. */
  prompt: string;
  options: readonly { name: string; title: string }[];
  value?: string;
  class?: string;
  disabled?: boolean;
  onPick(name: string): void;
}

/** A menu whose choices are things to do. */
export function Picker({ label, prompt, options, value = "", onPick, ...rest }: PickerProps) {
  const pick = (select: HTMLSelectElement) => {
    onPick(select.value);
    if (value === "") select.value = "";
  };
  return (
    <select {...rest} aria-label={label} value={value} onChange={({ currentTarget }) => pick(currentTarget)}>
      <option value="" disabled>
        {prompt}
      </option>
      {options.map(({ name, title }) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
}

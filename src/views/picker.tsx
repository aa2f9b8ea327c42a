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
  // On a closed menu these keys would pick at once, so they open it.
  const open = (event: KeyboardEvent) => {
    const select = event.currentTarget as HTMLSelectElement;
    if (event.ctrlKey || event.metaKey || event.altKey || !/^(Arrow\w+|Page\w+|Home|End|\S)$/.test(event.key)) return;
    event.preventDefault();
    select.showPicker?.();
  };
  return (
    <select
      {...rest}
      onKeyDown={open}
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => pick(currentTarget)}
    >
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

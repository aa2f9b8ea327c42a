const PATHS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zm6 0h4v12H9z",
  back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z",
  forward: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z",
  previous: "M3 3h2v10H3zm10 0v10L5.5 8z",
  next: "M11 3h2v10h-2zM3 3v10l7.5-5z",
  undo: "M6 2v3h3.5a4.5 4.5 0 0 1 0 9H5v-1.8h4.5a2.7 2.7 0 0 0 0-5.4H6v3L1.2 5.9z",
  redo: "M10 2v3H6.5a4.5 4.5 0 0 0 0 9H11v-1.8H6.5a2.7 2.7 0 0 1 0-5.4H10v3l4.8-3.9z",
  close: "M8 6.7 11.7 3 13 4.3 9.3 8l3.7 3.7-1.3 1.3L8 9.3 4.3 13 3 11.7 6.7 8 3 4.3 4.3 3z",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} fill="currentColor" />
    </svg>
  );
}

interface IconButtonProps {
  icon: keyof typeof PATHS;
  label: string;
  /** The key that does the same. */
  shortcut?: string;
  class?: string;
  /** It has nothing to do just now. It is not disabled, which would lose the keyboard's focus. */
  isOff?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, shortcut, class: style = "", isOff, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class={`icon ${style}`}
      aria-label={label}
      aria-disabled={isOff}
      title={shortcut ? `${label} (${shortcut})` : label}
      // What is closed makes way for its neighbour, which the second click of a double click would close too.
      onClick={({ detail }) => (icon === "close" && detail > 1) || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}

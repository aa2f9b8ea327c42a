const PATHS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zm6 0h4v12H9z",
  back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z",
  forward: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z",
  previous: "M3 3h2v10H3zm10 0v10L5.5 8z",
  next: "M11 3h2v10h-2zM3 3v10l7.5-5z",
  close: "M8 6.7 11.7 3 13 4.3 9.3 8l3.7 3.7-1.3 1.3L8 9.3 4.3 13 3 11.7 6.7 8 3 4.3 4.3 3z",
};

interface IconButtonProps {
  icon: keyof typeof PATHS;
  label: string;
  /** The key that does the same. */
  shortcut?: string;
  class?: string;
  onClick(): void;
}

export function IconButton({ icon, label, shortcut, class: style = "", onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class={`icon ${style}`}
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={onClick}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={PATHS[icon]} fill="currentColor" />
      </svg>
    </button>
  );
}

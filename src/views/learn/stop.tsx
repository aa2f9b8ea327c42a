interface StopProps {
  /** In the circle: a lesson's number, or a sign. */
  mark: number | string;
  title: string;
  about?: string;
  status?: string | false;
  state?: "done" | "next";
  onOpen(): void;
}

/** One row of Learn's list. */
export function Stop({ mark, title, about, status, state, onOpen }: StopProps) {
  return (
    <li class={state}>
      <button type="button" onClick={onOpen}>
        <span class="number">{mark}</span> <b>{title}</b> <span class="about">{about}</span>{" "}
        <span class="status">{status}</span>
      </button>
    </li>
  );
}

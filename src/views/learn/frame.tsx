// What the pages of lessons, practice and the capstone share.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { openActivity } from "../../app/learn.ts";

interface Parent {
  children: ComponentChildren;
}

/** The way back to the list, and where this page is. */
export function Trail({ label, name, children }: Parent & { label: string; name: string }) {
  return (
    <nav class="trail" aria-label={label}>
      <button type="button" class="quiet" onClick={() => openActivity()}>
        Lessons
      </button>
      <span class="lesson-name">/ {name}</span>
      {children}
    </nav>
  );
}

/** Takes the focus as its page opens. */
export function Heading({ children }: Parent) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return (
    <h1 tabIndex={-1} ref={heading}>
      {children}
    </h1>
  );
}

export function Verdict({
  isRight,
  says,
  children,
}: Parent & { isRight: boolean; says: [right: string, wrong: string] }) {
  return (
    <div class={isRight ? "verdict right" : "verdict wrong"}>
      <b>{isRight ? `✓ ${says[0]}` : `✗ ${says[1]}`}</b>
      {children}
    </div>
  );
}

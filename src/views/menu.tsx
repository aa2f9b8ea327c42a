import "./menu.css";
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { boxInWindow } from "../charts/screen.ts";

const GAP = 6;

interface MenuProps {
  label: string;
  title?: string;
  class?: string;
  /** Made only while it is open. A button in it closes it, unless it is one of several choices or a form's. */
  children: ComponentChildren;
}

export const closeMenu = (): void => document.querySelector<HTMLElement>(".menu:popover-open")?.hidePopover();

/** A button that opens a few more controls beside it. */
export function Menu({ label, title, class: style = "", children }: MenuProps) {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const [place, setPlace] = useState<Record<string, string> | null>(null);
  const placeBeside = ({ top, bottom, right }: DOMRect, zoom: number) => ({
    "--right": `${(document.documentElement.clientWidth - right) / zoom}px`,
    ...(top > innerHeight / 2
      ? { bottom: `${(innerHeight - top + GAP) / zoom}px` }
      : { top: `${(bottom + GAP) / zoom}px` }),
  });
  return (
    <>
      <button ref={opener} type="button" class={`opens ${style}`} title={title} popovertarget={id}>
        {label}
      </button>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the click is a button's own, which keys cause too. */}
      <fieldset
        id={id}
        class="menu"
        popover="auto"
        aria-label={label}
        style={place ?? undefined}
        onBeforeToggle={({ newState }) => {
          const button = opener.current as HTMLButtonElement;
          const box = boxInWindow(button);
          setPlace(newState === "open" ? placeBeside(box, box.width / button.offsetWidth) : null);
        }}
        onClick={({ target }) => {
          if ((target as Element).closest("button[type=button]:not([aria-pressed])")) closeMenu();
        }}
      >
        {place && children}
      </fieldset>
    </>
  );
}

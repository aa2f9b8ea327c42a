import { useLayoutEffect, useRef } from "preact/hooks";

/** A ref for an element that takes the focus as it appears, and gives it back as it goes. */
export function useBorrowedFocus<Target extends HTMLElement>(options?: FocusOptions) {
  const ref = useRef<Target>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    ref.current?.focus(options);
    return () => (opener instanceof HTMLElement ? opener.focus({ preventScroll: true }) : undefined);
  }, []);
  return ref;
}

import { useEffect, useRef } from "preact/hooks";

/** A ref for the element that takes the focus if, when `change` changes, whatever had it is gone. */
export function useSpareFocus<Target extends HTMLElement>(change: unknown) {
  const ref = useRef<Target>(null);
  useEffect(() => {
    if (document.activeElement === document.body) ref.current?.focus({ preventScroll: true });
  }, [change]);
  return ref;
}

import { useLayoutEffect, useState } from "preact/hooks";
import { takeDropped } from "../../app/files.ts";
import { lazy } from "../lazy.tsx";

const DropHint = lazy(async () => (await import("./drop-hint.tsx")).DropHint);

const isInField = ({ target }: Event): boolean =>
  target instanceof Element && !!target.closest("input[type=text], textarea, [contenteditable]");

function open(event: Event, data: DataTransfer | null): void {
  if (!data || event.defaultPrevented || (data.files.length === 0 && isInField(event))) return;
  event.preventDefault();
  takeDropped(data);
}

/** Lets the whole page take a dropped or pasted file, link or piece of JSON. */
export function DropTarget() {
  const [isOver, setOver] = useState(false);
  // From the first frame, or the browser would take a dropped file and leave the page for it.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const listen = <Name extends keyof DocumentEventMap>(name: Name, handle: (event: DocumentEventMap[Name]) => void) =>
      document.addEventListener(name, handle, { signal: listening.signal });
    listen("dragover", (event) => {
      event.preventDefault();
      setOver(event.dataTransfer?.types.includes("Files") ?? false);
    });
    listen("dragleave", (event) => event.relatedTarget || setOver(false));
    listen("drop", (event) => {
      setOver(false);
      open(event, event.dataTransfer);
    });
    listen("paste", (event) => open(event, event.clipboardData));
    return () => listening.abort();
  }, []);
  return isOver ? <DropHint /> : null;
}

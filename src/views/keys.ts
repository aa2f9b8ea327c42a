import { useLayoutEffect } from "preact/hooks";

/** By `KeyboardEvent.key`, with letters in lower case, and after "Ctrl+" or "Ctrl+Shift+" where those are held. */
export type Keys = Record<string, { does: string; act(): void }>;

const layers: { keys: Keys; rank: number }[] = [];

export const activeKeys = (): Keys =>
  Object.assign({}, ...layers.toSorted((a, b) => a.rank - b.rank).map(({ keys }) => keys));

/** Whether the element in focus has its own use for a key. A clicker's keys work wherever the last click fell. */
function isTaken({ key, target, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog:modal, textarea, [contenteditable]")) return true;
  if (ctrlKey || metaKey) return target.matches("input[type=text]:not([data-settled=true])");
  if (key.startsWith("Page")) return false;
  if (target.matches("[type=range], [type=radio], [type=checkbox]")) return /^(Arrow|Home|End| )/.test(key);
  return !!target.closest(`input, select, dialog[open]${key === " " ? ", button, summary" : ""}`);
}

function onKey(event: KeyboardEvent): void {
  const held = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}` : "";
  const binding = activeKeys()[held + (event.key.length === 1 ? event.key.toLowerCase() : event.key)];
  if (!binding || event.defaultPrevented || event.altKey || isTaken(event)) return;
  event.preventDefault();
  binding.act();
}

/** Makes keys work while a component is on screen. Where two want one key, the higher rank has it. */
export function useKeys(keys: Keys | null, rank = 0): void {
  useLayoutEffect(() => {
    if (!keys) return;
    const layer = { keys, rank };
    layers.push(layer);
    addEventListener("keydown", onKey);
    return () => void layers.splice(layers.indexOf(layer), 1);
  }, [keys, rank]);
}

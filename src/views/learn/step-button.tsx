import type { ComponentChildren } from "preact";
import { create } from "zustand";

const DOUBLE_TAP_MS = 400;

/** Shared, because a press may bring a new page with a new button in the same place. */
const useRests = create(() => false);

interface StepButtonProps {
  class?: string;
  disabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** For a button whose next press does something else: a double tap counts once. */
export function StepButton({ onClick, ...rest }: StepButtonProps) {
  const rests = useRests();
  const press = () => {
    if (rests) return;
    useRests.setState(true);
    setTimeout(() => useRests.setState(false), DOUBLE_TAP_MS);
    onClick();
  };
  return <button type="button" data-step aria-disabled={rests || undefined} onClick={press} {...rest} />;
}

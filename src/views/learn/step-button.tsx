import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const DOUBLE_TAP_MS = 400;

interface StepButtonProps {
  class?: string;
  disabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** For a button whose next press does something else: a double tap counts once. */
export function StepButton({ onClick, ...rest }: StepButtonProps) {
  const [rests, setRests] = useState(false);
  const press = () => {
    if (rests) return;
    setRests(true);
    setTimeout(() => setRests(false), DOUBLE_TAP_MS);
    onClick();
  };
  return <button type="button" data-step aria-disabled={rests || undefined} onClick={press} {...rest} />;
}

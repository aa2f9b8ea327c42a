import { useLayoutEffect, useRef } from "preact/hooks";
import { firstInput } from "../charts/first-input.ts";
import { getState, report } from "../store/store.ts";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
/** Nothing moves before the visitor does, so the step that a page opens on is drawn at rest. */
let motion: Promise<typeof import("./motion.ts")> | undefined;
firstInput.then(() => {
  motion = import("./motion.ts");
});

/** Plays a scene once, when it appears. */
export function useMotion() {
  const ref = useRef<SVGSVGElement>(null);
  useLayoutEffect(() => {
    if (!reduced.matches) motion?.then(({ play }) => ref.current && play(ref.current, getState().beat), report);
  }, []);
  return ref;
}

import type { Fix } from "../../settings/param.ts";
import { sumOf } from "../../sum.ts";
import type { Dice } from "../questions/question.ts";
import type { Cause } from "./causes.ts";

// Settings that look as odd as any fault and do no harm to this conversation, so that only the charts tell them apart.

const DECOYS_A_PROBLEM = 4;

interface Drawn {
  broken: Fix;
  mend: Fix;
}

/** `window` is the room that the agent works in, whatever is added to its window and its reserve alike. */
type Decoy = (between: Dice["between"], window: number) => { set?: Fix; widens?: number };

const REJECTED: Cause[] = ["allowance", "unchecked", "oversized"];

/** Each with the causes that it would hide or undo. */
const DECOYS: [Decoy, not: Cause[]][] = [
  [(between) => ({ widens: between(100_000, 900_000, 100_000) }), [...REJECTED, "late"]],
  [
    (between) => ({ widens: between(100_000, 300_000, 100_000), set: { "timing.afterStep": false } }),
    [...REJECTED, "late", "reserve", "floor", "dense", "retained"],
  ],
  [
    (between, window) => ({ set: { "retain.userTokens": Math.round((window * between(25, 35)) / 100_000) * 1000 } }),
    ["retained"],
  ],
  [(between) => ({ set: { "cap.size": between(600_000, 1_000_000, 100_000) } }), ["oversized", "late"]],
  [
    (between) => ({
      set: { "mask.type": "old-results", "mask.protect": between(150, 200, 10), "mask.every": between(1, 2) },
    }),
    ["masking", "late"],
  ],
  [
    (between) => ({ set: { "summarizer.growth": between(5000, 9000, 1000), "summarizer.accumulates": false } }),
    ["growing"],
  ],
  [
    (between) => {
      const output = between(24_000, 32_000, 4000);
      return { widens: output, set: { "model.overflow": "input-and-output", "model.requestedOutput": output } };
    },
    ["allowance", "reserve"],
  ],
  [() => ({ set: { "timing.turnEnd": false } }), ["unchecked"]],
  [() => ({ set: { "cache.retention": "long" } }), ["breaks"]],
];

/** A whole set-up, of the sound settings, a fault and some decoys, and the mend that goes with it. */
export function withDecoys(
  cause: Cause,
  sound: Fix & { window: number },
  fault: Drawn,
  between: Dice["between"],
): Drawn {
  const left = DECOYS.filter(([, not]) => !not.includes(cause));
  const drawn = Array.from({ length: DECOYS_A_PROBLEM }, () =>
    left.splice(between(0, left.length - 1), 1)[0][0](between, sound.window),
  );
  const wider = sumOf(drawn, ({ widens = 0 }) => widens);
  const widened = (fix: Fix): Fix =>
    Object.fromEntries(
      Object.entries(fix).map(([name, value]) => [
        name,
        name === "window" || name === "trigger.reserve" ? Number(value) + wider : value,
      ]),
    );
  const broken = Object.assign({ ...sound, ...fault.broken }, ...drawn.map(({ set }) => set));
  return { broken: widened(broken), mend: widened(fault.mend) };
}

import type { Random } from "../random.ts";
import { tidy } from "../settings/param.ts";

export function diceOf(random: Random) {
  /** From `least` to `most`, in steps of `grain`. */
  const between = (least: number, most: number, grain = 1): number =>
    tidy(least + grain * Math.floor(random() * (Math.round((most - least) / grain) + 1)));
  return { between, pick: <Item>(items: readonly Item[]): Item => items[between(0, items.length - 1)] };
}

export type Dice = ReturnType<typeof diceOf>;

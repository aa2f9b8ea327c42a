import { openActivity } from "./stage.ts";

/** The index after the last problem is the score's. */
export const openProblem = (capstone: string, index: number): void =>
  openActivity({ capstone, ...(index > 0 && { page: String(index + 1) }) });

export const openNewSet = (): void => openProblem(String(10_000 + Math.floor(90_000 * Math.random())), 0);

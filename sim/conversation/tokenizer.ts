export type CountTokens = (text: string) => number;

let loading: Promise<CountTokens> | undefined;

/** Counts o200k_base tokens. It takes seconds to load, so nothing on the way to a first picture may wait for it. */
export function loadTokenizer(): Promise<CountTokens> {
  loading ??= import("./o200k.ts").then(({ createCounter }) => createCounter());
  return loading;
}

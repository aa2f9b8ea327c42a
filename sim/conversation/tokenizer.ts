/** js-tiktoken is quadratic in the length of an unbroken run, so longer runs than this are counted in slices. */
const LONGEST_RUN = 64;
const MAX_REMEMBERED = 100_000;

export type CountTokens = (text: string) => number;

let loading: Promise<CountTokens> | undefined;

/** Counts o200k_base tokens. It takes seconds to load, so nothing on the way to a first picture may wait for it. */
export function loadTokenizer(): Promise<CountTokens> {
  loading ??= load();
  return loading;
}

async function load(): Promise<CountTokens> {
  const [{ Tiktoken }, { default: ranks }] = await Promise.all([
    import("js-tiktoken/lite"),
    import("js-tiktoken/ranks/o200k_base"),
  ]);
  const encoder = new Tiktoken(ranks);
  // No token crosses a boundary of the tokenizer's own pattern, so each run can be counted once and remembered.
  const runs = new RegExp(ranks.pat_str, "gu");
  const slices = new RegExp(`.{1,${LONGEST_RUN}}`, "gsu");
  const remembered = new Map<string, number>();

  function countRun(run: string): number {
    let tokens = remembered.get(run);
    if (tokens === undefined) {
      tokens = encoder.encode(run, [], []).length;
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      remembered.set(run, tokens);
    }
    return tokens;
  }

  return (text) => {
    let tokens = 0;
    for (const [run] of text.matchAll(runs)) {
      if (run.length <= LONGEST_RUN) tokens += countRun(run);
      else for (const [slice] of run.matchAll(slices)) tokens += countRun(slice);
    }
    return tokens;
  };
}

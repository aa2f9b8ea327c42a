// Measured on 226 public coding-agent sessions (docs/conversations.md). Sizes are in characters.

/** The least value, p10, p50, p90, p99 and the greatest. The least values are assumed. */
export type Quantiles = readonly [number, number, number, number, number, number];
const RANKS = [0, 0.1, 0.5, 0.9, 0.99, 1];

/** The value at `rank`, from 0 up to 1. Above the median, reciprocals are interpolated: a heavy tail with no `exp`. */
export function quantile(table: Quantiles, rank: number): number {
  let i = 0;
  while (i < 4 && rank >= RANKS[i + 1]) i++;
  const along = (rank - RANKS[i]) / (RANKS[i + 1] - RANKS[i]);
  if (rank < 0.5) return table[i] + along * (table[i + 1] - table[i]);
  return 1 / ((1 - along) / table[i] + along / table[i + 1]);
}

export const USER_CHARS: Quantiles = [5, 14, 83, 436, 5584, 59_580];
export const TEXT_CHARS: Quantiles = [20, 47, 129, 829, 2779, 16_007];
export const THINKING_CHARS: Quantiles = [20, 51, 150, 1139, 4576, 58_856];
export const REQUESTS_A_TURN: Quantiles = [1, 1, 5, 30, 102, 292];
export const STEP_SECONDS: Quantiles = [1, 3.5, 7.1, 31.4, 333.4, 77_069];
export const IDLE_SECONDS: Quantiles = [2, 15, 120, 1389, 36_105, 240_789];

/** Pi's sessions. They were measured after Pi's cap, so the greatest bash and read results are assumed. */
export const BASH_RESULT: Quantiles = [3, 16, 326, 2620, 35_859, 1_000_000];
export const READ_RESULT: Quantiles = [40, 110, 2187, 12_522, 49_929, 200_000];
export const EDIT_RESULT: Quantiles = [50, 62, 114, 171, 1435, 2924];
export const BASH_ARGUMENTS: Quantiles = [40, 68, 131, 450, 1488, 32_326];
export const EDIT_ARGUMENTS: Quantiles = [100, 209, 647, 2805, 11_088, 35_626];
export const WRITE_ARGUMENTS: Quantiles = [60, 94, 620, 23_799, 53_570, 55_803];

/** Running totals of the share of calls that go to bash, read and edit. The rest write. */
export const TOOL_SHARES = [0.485, 0.725, 0.946];
/** Of the responses that call tools, the share that make more than 1, 2, 3... calls. */
export const MORE_CALLS = [0.127, 0.045, 0.018, 0.008, 0.004, 0.002, 0.001];
export const THINKING_SHARE = 0.341;
/** 49.4% of responses have text: the 8.1% that end a turn, and this share of the others. */
export const NARRATED_SHARE = 0.449;

/** Assumed: the longest user messages are pastes, and the longest texts are the reports that end a turn. */
export const PASTE_SHARE = 1 / 30;
export const REPORT_SHARE = 0.164;

/** How the provider's cache treated a logged request, in terms that carry over to a prompt of another size. */
export interface CacheOutcome {
  cacheRead: number;
  /** How much of the prompt before it was not read. Below zero where more was: an answer, or a cache that began warm. */
  shortfall: number;
  /** Uncached tokens beside the writes; `null` if it wrote nothing. */
  input: number | null;
  followsCompaction: boolean;
}

export interface LoggedRequest {
  /** Tokens that the agent left out from this request on, without compacting. They lay in the messages from `droppedFrom`. */
  dropped: number;
  droppedFrom: number;
  /** Seconds for which its writes were kept. */
  lifetime: number;
  /** False if another session paid for it, or the log does not say what it used. */
  isPaid: boolean;
  /** What it cost, over the model's plain price. */
  priceFactor: number;
  outcome: CacheOutcome | null;
}

export interface LoggedCompaction {
  /** The message at which it was made. */
  at: number;
  /** What the simulator charges for its calls above what the log did. Claude Code logs none of them. */
  credit: number;
}

/** What a log shows beside its messages. A run that follows it differs from the log only by what its policy does. */
export interface Recording {
  /** By the index of its answer. */
  requests: (LoggedRequest | undefined)[];
  compactions: LoggedCompaction[];
  /** Prices are followed on this model only, and the cache only with the same kind too. */
  model: string;
  cache: string;
  lifetime: number;
  /** The `priceFactor` of a call that the log does not have. */
  callFactor: number;
  /** What every run is charged beside its own requests and calls, such as abandoned branches. */
  otherCost: number;
  /** True if the bill is nothing, or is not known. */
  isUnpriced: boolean;
}

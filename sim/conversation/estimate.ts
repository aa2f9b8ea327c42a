// Fitted to the growth of real Claude prompts: 1.22 × chars/4, 76 tokens a call with its result, 4 a user turn.
const TOKENS_PER_CHAR = 1.22 / 4;
export const FRAMING_TOKENS = { message: 4, call: 64, result: 12 } as const;

/** Assumed, not fitted. */
const TOKENS_PER_CJK_CHAR = 1;
const CJK_RUN = /[\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]+/g;

export function estimateTokensOfChars(chars: number): number {
  return Math.ceil(chars * TOKENS_PER_CHAR);
}

export function estimateCharsOfTokens(tokens: number): number {
  return Math.round(tokens / TOKENS_PER_CHAR);
}

/** A provider's count for a text, without framing. It takes linear time on any text, which a tokenizer does not. */
export function estimateTokens(text: string): number {
  let cjk = 0;
  for (let run = CJK_RUN.exec(text); run; run = CJK_RUN.exec(text)) cjk += run[0].length;
  return estimateTokensOfChars(text.length - cjk) + cjk * TOKENS_PER_CJK_CHAR;
}

/** Text cut short is counted in proportion; its framing stays. */
export function shortenedTokens(chars: number, tokens: number, keptChars: number, framing: number): number {
  if (keptChars >= chars) return tokens;
  const fixed = Math.min(framing, tokens);
  return fixed + Math.ceil(((tokens - fixed) * keptChars) / chars);
}

export const countNewlines = (text: string) => text.split("\n").length - 1;

/** How many more bytes than characters the text takes in UTF-8. */
export const countExtraBytes = (text: string) =>
  /\P{ASCII}/u.test(text) ? new TextEncoder().encode(text).length - text.length : 0;

export const escapeForJson = (text: string) => JSON.stringify(text).slice(1, -1);

import { MAX_POLICY_TITLE_CHARS } from "../policy/spec.ts";
import type { Scenario } from "./scenario.ts";

/** A title, and the remark in brackets that may end it, as in "Pi (own code)". A copy's number goes between them. */
export const TITLE = /^(.*?)( \([^()]{1,40}\))?$/s;

/** Numbers each word that is taken already. Those that `comesFirst` picks are served before the rest. */
export function distinct(
  words: readonly string[],
  numbered: (word: string, copy: number) => string,
  comesFirst = (_index: number) => false,
): string[] {
  const result = [...words];
  const taken = new Set<string>();
  for (const index of [...words.keys()].sort((a, b) => Number(comesFirst(b)) - Number(comesFirst(a)))) {
    if (taken.has(words[index])) {
      let copy = 2;
      while (result.includes(numbered(words[index], copy))) copy++;
      result[index] = numbered(words[index], copy);
    }
    taken.add(result[index]);
  }
  return result;
}

function numberedTitle(title: string, copy: number): string {
  const [, head, remark = ""] = TITLE.exec(title) ?? [];
  return `${head.slice(0, MAX_POLICY_TITLE_CHARS - remark.length - 2)} ${copy}${remark}`;
}

/** No two policies share a title: a second "Pi" is "Pi 2". One that had its title `before` a change keeps it. */
export function withOwnTitles(scenario: Scenario, before?: Scenario): Scenario {
  const given = scenario.policies.map(({ title }) => title);
  const titles = distinct(given, numberedTitle, (index) => before?.policies[index]?.title === given[index]);
  if (titles.every((title, index) => title === given[index])) return scenario;
  const policies = scenario.policies.map((policy, index) =>
    titles[index] === policy.title ? policy : { ...policy, title: titles[index] },
  );
  return { ...scenario, policies };
}

/** Adds up in order, so that a total is the same wherever it is made. */
export function sumOf<Item>(items: Iterable<Item>, of: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += of(item);
  return total;
}

export const sum = (values: Iterable<number>): number => sumOf(values, (value) => value);

/** The last of `low..high` that passes a test which `low` passes and which, once failed, stays failed. */
export function lastWhere(low: number, high: number, passes: (candidate: number) => boolean): number {
  let found = low;
  let limit = high;
  while (found < limit) {
    const middle = (found + limit + 1) >> 1;
    if (passes(middle)) found = middle;
    else limit = middle - 1;
  }
  return found;
}

/** The last of `low..high` whose value is at most `limit`, among values that never fall; `low` if none is. */
export function lastAtMost(values: ArrayLike<number>, limit: number, low = 0, high = values.length - 1): number {
  let found = low;
  let top = high;
  while (found < top) {
    const middle = (found + top + 1) >> 1;
    if (values[middle] <= limit) found = middle;
    else top = middle - 1;
  }
  return found;
}

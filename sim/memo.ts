/** The same function, worked out once for each object and remembered for as long as that lives. */
export function onceEach<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    const value = known.get(key);
    if (value !== undefined) return value;
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as Value;
  };
}

/** A map that forgets its oldest entries, for work that a sweep may ask for in thousands of variants. */
export class Recent<Key, Value> extends Map<Key, Value> {
  constructor(private readonly most: number) {
    super();
  }

  /** Keeps a value and returns it, so that a caller writes `get(key) ?? keep(key, work())`. */
  keep(key: Key, value: Value): Value {
    if (this.size >= this.most) this.delete(this.keys().next().value as Key);
    this.set(key, value);
    return value;
  }
}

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

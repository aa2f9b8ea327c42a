import { create } from "zustand";

type Area = "localStorage" | "sessionStorage";

/** What the browser's storage holds under a key. `read` throws if that is of no use. */
export function stored<Value>(
  key: string,
  read: (json: unknown) => Value,
  otherwise: Value,
  area: Area = "localStorage",
) {
  try {
    return read(JSON.parse(window[area].getItem(key) ?? ""));
  } catch {
    return otherwise;
  }
}

/** The same as a value that can be set, and that every tab follows. */
export function kept<Value>(
  key: string,
  read: (json: unknown) => Value,
  otherwise: Value,
  area: Area = "localStorage",
) {
  const load = () => ({ value: stored(key, read, otherwise, area) });
  const store = create(load);
  addEventListener("storage", (event) => event.key === key && store.setState(load()));
  return {
    use: (): Value => store((state) => state.value),
    get: (): Value => store.getState().value,
    /** Says whether it was stored. Where storage is blocked or full, it lasts as long as the tab. */
    set(value: Value): boolean {
      store.setState({ value });
      try {
        window[area].setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

import { create } from "zustand";

/** A value in the browser's storage, which every tab follows. `read` throws if what is stored is of no use. */
export function kept<Value>(
  key: string,
  read: (json: unknown) => Value,
  otherwise: Value,
  area: "localStorage" | "sessionStorage" = "localStorage",
) {
  const load = (): { value: Value } => {
    try {
      return { value: read(JSON.parse(window[area].getItem(key) ?? "")) };
    } catch {
      return { value: otherwise };
    }
  };
  const store = create(load);
  addEventListener("storage", (event) => event.key === key && store.setState(load()));
  return {
    use: (): Value => store((state) => state.value),
    get: (): Value => store.getState().value,
    set(value: Value): void {
      store.setState({ value });
      try {
        window[area].setItem(key, JSON.stringify(value));
      } catch {
        // Where storage is blocked or full, it lasts as long as the tab.
      }
    },
  };
}

import type { ComponentType } from "preact";
import type { State } from "../../store/store.ts";
import { Explore } from "../explore/explore.tsx";
import { lazy } from "../lazy.tsx";

interface View {
  /** Its value in the address's `view` field. */
  name: string;
  title: string;
  Page: ComponentType;
}

/** The header's tabs. Every view but the first is wrapped in `lazy`, which keeps it out of the first load. */
export const VIEWS: View[] = [
  { name: "explore", title: "Explore", Page: Explore },
  { name: "tune", title: "Tune", Page: lazy(async () => (await import("../tune/tune.tsx")).Tune) },
  { name: "learn", title: "Learn", Page: lazy(async () => (await import("../learn/learn.tsx")).Learn) },
];

export const viewOf = (state: State): View => VIEWS.find(({ name }) => name === state.fields.view) ?? VIEWS[0];

import type { ComponentType } from "preact";
import type { State } from "../../store/store.ts";
import { Explore } from "../explore/explore.tsx";
import { lazy } from "../lazy.tsx";

interface View {
  /** Its value in the address's `view` field. */
  name: string;
  title: string;
  Page: ComponentType;
  /** For a tab that is there only when it has something to show. */
  isOffered?(state: State): boolean;
}

/** The header's tabs. Every view but the first is wrapped in `lazy`, which keeps it out of the first load. */
export const VIEWS: View[] = [
  { name: "explore", title: "Explore", Page: Explore },
  {
    name: "sessions",
    title: "Sessions",
    Page: lazy(async () => (await import("../replay/sessions.tsx")).Sessions),
    isOffered: ({ shelf, fields }) => shelf.sessions.length > 1 || fields.view === "sessions",
  },
  { name: "tune", title: "Tune", Page: lazy(async () => (await import("../tune/tune.tsx")).Tune) },
  { name: "learn", title: "Learn", Page: lazy(async () => (await import("./learn.tsx")).Learn) },
];

export const viewOf = (state: State): View => VIEWS.find(({ name }) => name === state.fields.view) ?? VIEWS[0];

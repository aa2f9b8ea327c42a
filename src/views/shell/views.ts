import type { ComponentType } from "preact";
import { setFields, setLearn, useApp, useWork } from "../../app/app.ts";
import type { Shelf } from "../../app/shelf.ts";
import { Explore } from "../explore/explore.tsx";
import { lazy } from "../lazy.tsx";

interface View {
  /** Its value in the address's `view` field. */
  name: string;
  title: string;
  Page: ComponentType;
  /** For a tab that is there only when it is open or has something to show. */
  isOffered?(shelf: Shelf): boolean;
}

/** The header's tabs. Every view but the first is wrapped in `lazy`, which keeps it out of the first load. */
export const VIEWS: View[] = [
  { name: "explore", title: "Explore", Page: Explore },
  {
    name: "sessions",
    title: "Sessions",
    Page: lazy(async () => (await import("../replay/sessions.tsx")).Sessions),
    isOffered: ({ logs }) => logs.length > 0,
  },
  { name: "tune", title: "Tune", Page: lazy(async () => (await import("../tune/tune.tsx")).Tune) },
  { name: "learn", title: "Learn", Page: lazy(async () => (await import("./learn.tsx")).Learn) },
];

export function useView(): View {
  const own = useWork(({ fields }) => fields.view);
  const open = useApp(({ learn }) => (learn ? "learn" : own));
  return VIEWS.find(({ name }) => name === open) ?? VIEWS[0];
}

export function openView({ name }: View): void {
  const wasLearning = useApp.getState().learn !== null;
  setLearn(name === "learn" ? {} : null);
  if (name !== "learn") setFields({ view: name === VIEWS[0].name ? null : name }, !wasLearning);
}

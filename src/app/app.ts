// The page as a whole: the user's own work, and where in the page they are.
import { create, useStore } from "zustand";
import { firstPreset } from "../../sim/scenario/first-preset.ts";
import type { Notice } from "../stage/notices.ts";
import { openScenario } from "../stage/scenario.ts";
import { createStage, type Fields, type Stage, type State, withFields } from "../stage/stage.ts";

export interface AppState {
  /** Learn's fields of the address while it is open; `null` while the user's work is. */
  learn: Fields | null;
  /** What an activity in Learn has on show. */
  activity: Stage | null;
  /** The fields that say where its playhead has been moved to. */
  playhead: Fields;
  isPresenting: boolean;
  /** Goes up with each move in Learn that Back should undo. */
  revision: number;

  dialog: "share" | "qr" | "keys" | "gallery" | "exercise" | null;
}

export const useApp = create<AppState>(() => ({
  learn: null,
  activity: null,
  playhead: {},
  isPresenting: false,
  revision: 0,

  dialog: null,
}));

/** What Explore, Sessions and Tune show. Learn never touches it. */
export const work = createStage();
export const useWork = <Value>(select: (state: State) => Value): Value => useStore(work, select);

export const { notices } = work;
export const { inform, report } = notices;

export const stageOnShow = ({ activity }: AppState): Stage => activity ?? work;
export const openDialog = (dialog: AppState["dialog"]): void => useApp.setState({ dialog });

/** Sets fields of the work's address; `null` removes one. With `undoable`, Back returns to the old ones. */
export function setFields(changes: Record<string, string | null>, undoable = false): void {
  const { fields, revision } = work.getState();
  work.setState({ fields: withFields(fields, changes), revision: revision + Number(undoable) });
}

/** Goes to a page of Learn, or with `null` to the user's work. */
export function setLearn(learn: Fields | null, undoable = true): void {
  const { learn: old, revision } = useApp.getState();
  const staysOnStage = ["lesson", "practice", "capstone"].some((name) => learn?.[name] && old?.[name]);
  if (learn || old)
    useApp.setState({
      learn,
      revision: revision + Number(undoable),
      ...(!staysOnStage && { activity: null, playhead: {} }),
    });
}

/** Returns to the user's own work, which is where an opened file belongs. */
export const leaveLearn = (): void => setLearn(null);

/** What the page shows when its address holds nothing that it can open. */
export const openFirst = (notice: Notice | null = null) =>
  openScenario(work, firstPreset(), { undoable: false, fields: {}, notice });

/** Whether an address asks for one figure alone, as an iframe's does, and for nothing else of the page. */
export const isEmbed = (hash: string): boolean => /[#&]embed=[^&]/.test(hash);

// Takes in an agent's own settings. The page loads this with the first file or paste.

import { create } from "zustand";
import { parseSettings } from "../../sim/agents/settings-file.ts";
import { withSettingsAmong } from "../../sim/scenario/agent-settings.ts";
import { sourceOf } from "../../sim/scenario/replay/logged-model.ts";
import { edit } from "../stage/scenario.ts";
import { editedPolicy, newestScenario } from "../stage/stage.ts";
import { leaveLearn, notices, work } from "./app.ts";
import { useShelf } from "./shelf.ts";

interface Told {
  /** Those of the notes that tell of a mistake. */
  slips: string[];
  notes: string[];
}

/** The text in the box, and what the last settings did, by whichever way they came. Neither enters the address. */
export const usePasted = create<Told & { text: string }>(() => ({ text: "", slips: [], notes: [] }));

/** An open log stays on its own model. Resolves to `null` if the result is not shown. */
async function apply(file: object, path?: string): Promise<Told | null> {
  leaveLearn();
  const state = work.getState();
  const old = newestScenario(state);
  const replay = state.log?.replay;
  const source = { path, ...sourceOf(old, replay) };
  const { scenario, index, slips, notes } = withSettingsAmong(old, file, editedPolicy(state), source);
  const isShown = await edit(work, () => scenario, { focus: index });
  const agent = scenario.policies[index].name;
  if (isShown) useShelf.setState(({ settings }) => ({ settings: { ...settings, [agent]: file } }));
  usePasted.setState(isShown ? { slips, notes } : { slips: [], notes: [] });
  return isShown ? { slips, notes } : null;
}

/** For settings that are dropped or pasted on the page, where the box may be closed. */
export async function openSettings(file: object, path?: string): Promise<boolean> {
  const told = await apply(file, path);
  if (!told) return false;
  const { slips, notes } = told;
  notices.setState({ notice: { tone: slips.length > 0 ? "error" : "info", text: notes.join(" ") } });
  return true;
}

export const openSettingsText = (text: string): Promise<boolean> => openSettings(parseSettings(text));

/** A mistake is no longer told once the text is being corrected. */
export const setPasted = (text: string): void =>
  usePasted.setState(({ slips, notes }) => ({ text, slips: [], notes: notes.filter((note) => !slips.includes(note)) }));

/** Applies the text in the box, and answers beside it. */
export async function applyPasted(): Promise<void> {
  try {
    await apply(parseSettings(usePasted.getState().text));
  } catch (error) {
    const { message } = error as Error;
    usePasted.setState({ slips: [message], notes: [message] });
  }
}

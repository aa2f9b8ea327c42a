import { MAX_NOTE_CHARS, MAX_TITLE_CHARS } from "../../../sim/scenario/scenario.ts";
import { names } from "../../stage/locks.ts";
import { Fold } from "../controls/setting-list.tsx";
import { Segmented } from "../segmented.tsx";
import type { Drafting } from "./use-draft.ts";

const GROUPS = {
  Conversation: ["conversation"],
  Policy: ["policy"],
  Model: ["model", "window", "cache", "assume"],
};
const ACCESS = { free: "Free", lock: "Locked", hide: "Hidden" };

interface AccessProps extends Drafting {
  label: string;
  paths: string[];
  options?: Record<string, string>;
}

function Access({ label, paths, options = ACCESS, draft, change }: AccessProps) {
  const access = (["hide", "lock"] as const).find((field) => names(draft[field], paths[0])) ?? "free";
  const listFor = (field: "hide" | "lock", chosen: string): string => {
    const others = draft[field].split(",").filter((name) => name !== "" && !names(paths.join(), name));
    return [...others, ...(chosen === field ? paths : [])].join();
  };
  return (
    <div class="field row">
      {label}
      <Segmented
        label={label}
        options={options}
        value={access}
        onChange={(chosen) => change({ hide: listFor("hide", chosen), lock: listFor("lock", chosen) })}
      />
    </div>
  );
}

export function LinkOptions(drafting: Drafting) {
  const text = (name: "title" | "note", label: string, maxLength: number) => (
    <label class="field row">
      {label}
      <input
        type="text"
        maxLength={maxLength}
        value={drafting.draft[name]}
        onInput={({ currentTarget }) => drafting.change({ [name]: currentTarget.value })}
      />
    </label>
  );
  return (
    <Fold title="Add a title and a note; lock or hide controls">
      {text("title", "Title", MAX_TITLE_CHARS)}
      {text("note", "Note", MAX_NOTE_CHARS)}
      {Object.entries(GROUPS).map(([label, paths]) => (
        <Access key={label} label={`${label} controls`} paths={paths} {...drafting} />
      ))}
      <Access label="Advice and Fix it" paths={["advice"]} options={{ free: "Shown", hide: "Hidden" }} {...drafting} />
    </Fold>
  );
}

import "./replay.css";
import { useRef } from "preact/hooks";
import { openFiles, openFolder } from "../../store/files.ts";

const PLACES = { Pi: "~/.pi/agent/sessions", "Claude Code": "~/.claude/projects", Codex: "~/.codex/sessions" };

function Chooser({ label, isFolder = false }: { label: string; isFolder?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  const open = (files: File[]) => (isFolder ? openFolder(files) : openFiles(files));
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...{ webkitdirectory: isFolder }}
        onChange={({ currentTarget }) => {
          open([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
    </>
  );
}

/** Where each agent keeps its logs, and the ways to open them. */
export function FindLogs() {
  return (
    <div class="log">
      <dl>
        {Object.entries(PLACES).map(([agent, folder]) => (
          <div key={agent}>
            <dt>{agent}</dt>
            <dd>
              <code>{folder}</code>
            </dd>
          </div>
        ))}
      </dl>
      <p class="hint">
        OpenAI and Anthropic message arrays work too. Drop files or a folder anywhere on the page. They are read in this
        browser and never leave it, even if it says "upload".
      </p>
      <p class="choosers">
        <Chooser label="Choose files" /> <Chooser label="Choose a folder" isFolder />
      </p>
    </div>
  );
}

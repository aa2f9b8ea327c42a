import "./drop-hint.css";

export function DropHint() {
  return (
    <div class="drop-hint">
      <b>Drop session logs or their folder, a trace, a scenario or your agent's settings</b>
      It is read here, and never leaves this browser.
    </div>
  );
}

import "./keys-dialog.css";
import { activeKeys } from "../keys.ts";
import { Modal } from "../modal.tsx";

const KEY_NAMES: Record<string, string> = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  PageDown: "Page Down",
  PageUp: "Page Up",
};

/** The keys that work on the screen behind it. */
export function KeysDialog() {
  const actions = new Map<string, string[]>();
  for (const [key, { does }] of Object.entries(activeKeys())) {
    actions.set(does, [
      ...(actions.get(does) ?? []),
      KEY_NAMES[key] ?? key.replace(/\b.$/, (letter) => letter.toUpperCase()),
    ]);
  }
  return (
    <Modal title="Keys" class="key-list">
      <dl>
        {[...actions].map(([does, keys]) => (
          <div key={does}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Modal>
  );
}

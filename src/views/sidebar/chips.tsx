import { useWork, work } from "../../app/app.ts";
import { removePolicy } from "../../app/policies.ts";
import { InlineKey } from "../../charts/marks.tsx";
import { focusPolicy } from "../../stage/playback.ts";
import { focusedPolicy } from "../../stage/stage.ts";
import { IconButton } from "../icon.tsx";
import { usePens } from "../stage/stage-chart.tsx";

/** The button that was pressed is gone, so the keyboard goes to the policy in focus: its chip, or else its menu. */
async function remove(title: string): Promise<void> {
  await removePolicy(title);
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>('.chips [aria-pressed="true"], [data-setting="policies.0"] select')?.focus(),
  );
}

/** The policies that are compared: to put one in focus, or to remove it. */
export function Chips({ isFree }: { isFree: boolean }) {
  const policies = useWork((state) => state.scenario.policies);
  const focus = useWork(focusedPolicy);
  const pens = usePens();
  return (
    <ul class="chips">
      {policies.map(({ title }, index) => (
        <li key={pens[index].color}>
          <button type="button" aria-pressed={index === focus} onClick={() => focusPolicy(work, index)}>
            <InlineKey {...pens[index]} /> {title}
          </button>
          {isFree && <IconButton icon="close" label={`Remove ${title}`} onClick={() => remove(title)} />}
        </li>
      ))}
    </ul>
  );
}

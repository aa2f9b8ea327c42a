import { formatCount } from "../../../sim/format.ts";
import { InputError } from "../../../sim/input-error.ts";
import { withCode } from "../../../sim/policy/spec.ts";
import { MAX_CODE_CHARS } from "../../../sim/scenario/policies.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { report, work } from "../../app/app.ts";
import { setUnsentEdit } from "../../app/history.ts";
import { edit } from "../../stage/scenario.ts";
import { newestScenario } from "../../stage/stage.ts";

const PAUSE_MS = 500;
/** Typing stays one step of the page's history until it has erased more than this. */
const MOST_ERASED = 40;

const TOO_LONG = `The code is longer than ${formatCount(MAX_CODE_CHARS)} characters. It will not run or be kept until it is shorter.`;

/** Carries what is typed to one policy, so that Back or a reload loses none of it. */
export class Draft {
  private typed: string | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private erased = 0;
  /** The scenario that typing last made, which more typing may amend. Any other is left for Back. */
  private amendable: Scenario | null = null;
  /** Sent, and perhaps not shown yet. */
  private sending: string | null = null;

  constructor(
    private readonly index: number,
    /** What the policy was last given or last gave. Any other code there came from outside, such as a link. */
    private shared: string,
  ) {}

  /** `erased` is how many characters this change took away, and `isWhole` whether it left none of the old. */
  readonly change = (code: string, erased: number, isWhole: boolean): void => {
    this.erased += erased;
    const isBreak = isWhole || this.erased > MOST_ERASED;
    if (isBreak) {
      this.send();
      this.amendable = null;
      this.erased = 0;
    }
    this.typed = code;
    this.noteUnsent();
    clearTimeout(this.timer);
    if (isBreak) this.send();
    else this.timer = setTimeout(this.send, PAUSE_MS);
  };

  readonly send = async (): Promise<void> => {
    const { index, typed } = this;
    const scenario = newestScenario(work.getState());
    this.drop();
    if (typed === null || typed === this.shared || index >= scenario.policies.length) return;
    if (typed.length > MAX_CODE_CHARS) return report(new InputError(TOO_LONG));
    const undoable = scenario !== this.amendable;
    const changed = this.withCode(typed)(scenario);
    [this.shared, this.sending, this.amendable] = [typed, typed, changed];
    this.noteUnsent();
    await edit(work, () => changed, { undoable });
    if (this.sending === typed) this.sending = null;
    this.noteUnsent();
  };

  /** Takes note of the policy's code, and says whether it came from outside. */
  follow(code: string): boolean {
    if (code === this.shared) return false;
    this.shared = code;
    this.sending = null;
    this.drop();
    return true;
  }

  /** Forgets what is typed and not sent. */
  drop(): void {
    clearTimeout(this.timer);
    this.typed = null;
    this.noteUnsent();
  }

  private withCode(code: string): (scenario: Scenario) => Scenario {
    return (scenario) => ({
      ...scenario,
      policies: scenario.policies.map((policy, index) => (index === this.index ? withCode(policy, code) : policy)),
    });
  }

  private noteUnsent(): void {
    const code = this.typed ?? this.sending;
    setUnsentEdit(code === null || code.length > MAX_CODE_CHARS ? null : this.withCode(code));
  }
}

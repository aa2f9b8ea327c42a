/** Work that can be put down wherever it yields, which is the share of it that is done. */
export type Sliced<Result> = Generator<number, Result>;

const SLICE_MS = 12;

/** A timer would wait 4 ms each time, and a second in a hidden tab. */
const nextTask = (): Promise<unknown> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

/** Does the work, and lets the browser draw and answer in between. Rejects if it is aborted. */
export async function inSlices<Result>(
  work: Sliced<Result>,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Result> {
  for (;;) {
    await nextTask();
    signal.throwIfAborted();
    const end = performance.now() + SLICE_MS;
    let step = work.next();
    while (!step.done && performance.now() < end) step = work.next();
    if (step.done) return step.value;
    onProgress(step.value);
  }
}

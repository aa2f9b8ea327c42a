// Times a sweep on the command line. CUTPOINT_BASELINE names the built command of commit 08f85f5, to run beside it.
import { spawnSync } from "node:child_process";
import { median } from "d3";
import { apart } from "./apart.ts";

const SWEEP = "sweep --vary reserve=8k..160k:20 --vary keep=2k..40k:20 --seeds 25 --jobs 1 --set rereads=on";
const TELL_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("\\n"+process.resourceUsage().maxRSS))';
const ROUNDS = 7;

function sweepWith(command) {
  const start = performance.now();
  const { status, stderr } = spawnSync(
    ...apart(process.execPath, ["--import", TELL_PEAK, command, ...SWEEP.split(" ")]),
  );
  if (status !== 0) throw new Error(String(stderr));
  const kilobytes = Number(String(stderr).trim().split("\n").at(-1));
  return { seconds: (performance.now() - start) / 1000, megabytes: kilobytes / 1024 };
}

export function benchCommand() {
  const baseline = process.env.CUTPOINT_BASELINE;
  const commands = ["dist/node/cli.js", ...(baseline ? [baseline] : [])];
  const rounds = Array.from({ length: ROUNDS }, () => commands.map(sweepWith));
  const [now, before] = commands.map((_, index) => ({
    seconds: median(rounds, (round) => round[index].seconds),
    megabytes: median(rounds, (round) => round[index].megabytes),
  }));
  const said = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s and ${Math.round(megabytes)} MB`;
  const against = before
    ? `against ${said(before)}: ${(before.seconds / now.seconds).toFixed(1)} times as fast`
    : "with no baseline to compare";
  return [
    {
      name: "10,000 runs on the command line, on one thread",
      measured: `${said(now)}, ${against}`,
      target: "4 times as fast as the baseline, in no more memory",
      met: before !== undefined && 4 * now.seconds <= before.seconds && now.megabytes <= before.megabytes,
    },
  ];
}

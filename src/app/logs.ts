// Opens files and the sessions in them. The page loads this with the first file.

import type { Remote } from "comlink";
import { begunIn, gatherSessions, mayBeLog, refuseManyFiles } from "../../sim/agents/session-files.ts";
import {
  dialectOf,
  isNamedAsSettings,
  isOwnDocument,
  parseSettings,
  refuseLargeSettings,
  whoseSettings,
} from "../../sim/agents/settings-file.ts";
import { mainSessions } from "../../sim/compare/advice/sessions.ts";
import type { SkippedFile } from "../../sim/compare/report/survey.ts";
import { plural } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { onceEach } from "../../sim/memo.ts";
import type { PolicySpec } from "../../sim/policy/spec.ts";
import { withFit } from "../../sim/scenario/fit.ts";
import { findPolicy } from "../../sim/scenario/policies.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { withLoggedModel } from "../../sim/scenario/replay/logged-model.ts";
import { agentPolicy } from "../../sim/scenario/replay/schedule.ts";
import { markOf } from "../../sim/scenario/replay/trace-link.ts";
import { MAX_POLICIES, readScenario, type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import type { LoggedWork } from "../../sim/scenario/work.ts";
import { isLesson } from "../../sim/teach/lessons/lesson.ts";
import { isExercise } from "../../sim/teach/questions/exercise.ts";
import { isSame } from "../stage/is-same.ts";
import { isFixed, liftLocks } from "../stage/locks.ts";
import { edit, openScenario } from "../stage/scenario.ts";
import { type Fields, newestScenario, type OpenLog } from "../stage/stage.ts";
import { openingStep } from "../stage/steps.ts";
import type { Files, Opened, Page } from "../workers/log-jobs.ts";
import { proxy, startWorker } from "../workers/start.ts";
import type { Jobs } from "../workers/worker.ts";
import { openSettings } from "./agent-settings.ts";
import { leaveLearn, notices, report, setFields, work } from "./app.ts";
import { type ShelvedLog, useShelf } from "./shelf.ts";

/** What a version 1 link has in place of a log's mark. */
const ANY_LOG = "apart";
const MOST_FILES_NAMED = 3;
const PASTE_CODE =
  'To run code, open "Rules, your code, your settings" under Policy, and paste it into "Your own code".';

const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Each session once, with its sub-agents, however its files arrived. */
const sessionsOn = onceEach((logs: ShelvedLog[]): ShelvedLog[] => gatherSessions(logs));

/** Throws if a day in the address is no day. */
export const shelvedIn = (logs: ShelvedLog[], { since, until }: Fields): ShelvedLog[] =>
  begunIn(sessionsOn(logs), { since, until });

/** The model and cache last seen with each log, by its mark; with none, under "". */
const providers = new Map<string, Pick<Scenario, "model" | "cache">>();
function rememberProvider({ log, awaitsLog, scenario: { model, cache } } = work.getState()): void {
  providers.set(log?.mark ?? awaitsLog ?? "", { model, cache });
}
rememberProvider();
work.subscribe((state) => rememberProvider(state));

function withProvider(scenario: Scenario, mark: string): Scenario {
  const { model, cache } = providers.get(mark) ?? findPreset();
  return withOtherModels({ ...scenario, model, cache });
}

let cancelChoice = (): void => {};

/**
 * Does a job in a worker, with progress. Resolves to `null` if the user cancels. A choice among the open logs gives way
 * to any later job, and the reading of new files to none.
 */
async function inWorker<Result>(
  label: string,
  job: (jobs: Remote<Jobs>, page: Page) => Promise<Result>,
  { isChoice = false } = {},
): Promise<Result | null> {
  cancelChoice();
  const worker = startWorker();
  let cancel = (): void => {};
  try {
    return await new Promise<Result | null>((resolve, reject) => {
      cancel = () => resolve(null);
      if (isChoice) cancelChoice = cancel;
      notices.setState({ task: { label, cancel } });
      const onProgress = (share: number) =>
        notices.getState().task?.cancel === cancel && notices.setState({ task: { label, cancel, share } });
      job(worker.remote, proxy({ onProgress, read: (file: Blob) => file.arrayBuffer() })).then(resolve, reject);
    });
  } finally {
    worker.stop();
    if (notices.getState().task?.cancel === cancel) notices.setState({ task: null });
  }
}

/** Until the user chooses a policy, it is the agent that wrote the log, or Pi without one. */
function policiesFor(replay?: Replay): Scenario["policies"] {
  const { log, awaitsLog } = work.getState();
  const { policies } = newestScenario(work.getState());
  // After a reload the log is gone, but its agent is still on screen.
  const left = awaitsLog && dialectOf(policies[0].name)?.agent;
  const unchosen = left ? findPolicy(left) : agentPolicy(log && !log.trace ? log.replay : {});
  return isSame(policies, [unchosen]) ? [agentPolicy(replay ?? {})] : policies;
}

/** Replays a log on its own model, or as it was last left. To be tuned, it needs its own agent in focus. */
function openLog(name: string, replay: Replay, tuned?: OpenLog["tuned"]): Promise<boolean> {
  const log = { name, replay, mark: markOf(replay), tuned };
  leaveLearn();
  const { awaitsLog, fields } = work.getState();
  const isAwaited = awaitsLog === log.mark || awaitsLog === ANY_LOG;
  if (isAwaited && !tuned) return edit(work, (scenario) => scenario, { log, stepIn: openingStep });
  const { view, ...rest } = liftLocks(fields);
  const agent = agentPolicy(replay);
  const isAgent = ({ name }: PolicySpec): boolean => name === agent.name;
  let policies = policiesFor(replay);
  if (tuned && !policies.some(isAgent)) policies = [...policies.slice(0, MAX_POLICIES - 1), agent];
  const change = (old: Scenario): Scenario => {
    const assume = { ...old.assume, loggedResets: true };
    // The title, the note and the events are about the conversation that the log replaces.
    const scenario = { ...old, title: "", note: "", events: [], policies, assume };
    if (providers.has(log.mark)) return withProvider(scenario, log.mark);
    const logged = withLoggedModel(withProvider(scenario, ""), replay);
    // A log has its own resets, so those fitted to other logs would count twice.
    return { ...logged, cache: { ...logged.cache, resetShare: 0 } };
  };
  const next = tuned ? "tune" : view;
  return edit(work, change, {
    log,
    fields: next && next !== "sessions" ? { view: next, ...rest } : rest,
    stepIn: openingStep,
    ...((tuned || view === "tune") && { focus: Math.max(0, policies.findIndex(isAgent)) }),
  });
}

export function closeLog(): void {
  if (isFixed(work.getState().fields, "conversation"))
    report(new InputError("That would change the conversation, which this link fixes."));
  else
    edit(work, (scenario) => withProvider({ ...scenario, events: [], policies: policiesFor() }, ""), {
      log: null,
      stepIn: openingStep,
    });
}

/** Opens a session as the list has it, with its words. */
export async function openSession({ file, source, replay }: ShelvedLog, tuned?: OpenLog["tuned"]): Promise<void> {
  try {
    const conversation = await inWorker(`Reading ${file}`, (jobs, page) => jobs.readWords(source, page), {
      isChoice: true,
    });
    if (conversation) await openLog(baseName(file), { ...replay, conversation }, tuned);
  } catch (error) {
    report(new InputError(`${file}: ${(error as Error).message}`));
  }
}

/** Opens Tune, with the main agent's largest session as the open log. */
export function tuneOn(all: readonly ShelvedLog[]): Promise<void> {
  const { sessions, note } = mainSessions(all, ({ replay }) => ({ ...replay, usage: replay.totals.usage }));
  return openSession(sessions[0], { others: sessions.slice(1).map(({ replay }) => replay), note });
}

/** Opens generated work like that of some logs in Explore, under the policies on screen. */
export async function openWorkLike(logs: LoggedWork[]): Promise<void> {
  try {
    const label = `Fitting to ${plural(logs.length, "session")}`;
    const fit = await inWorker(label, (jobs) => jobs.fitToWork(logs), { isChoice: true });
    const { view: _view, recorded: _recorded, ...fields } = liftLocks(work.getState().fields);
    if (fit) await openScenario(work, withFit(newestScenario(work.getState()), fit), { fields });
  } catch (error) {
    report(error);
  }
}

async function openDocument(json: unknown): Promise<boolean> {
  if (isExercise(json)) return (await import("./exercise.ts")).openExercise(json);
  if (isLesson(json)) return (await import("./lessons.ts")).openOwnLesson(json);
  if (whoseSettings(json)) return openSettings(json as object);
  const scenario = readScenario(json);
  leaveLearn();
  return openScenario(work, scenario);
}

function shelve(files: Files, { logs, skipped }: Opened): void {
  const added = logs.map((log) => ({ ...log, source: files.get(log.file) as File }));
  useShelf.setState((shelf) => ({
    // Of two copies that are alike the first is kept, and only the new one's file is sure to be readable.
    logs: [...added, ...shelf.logs],
    skipped: [...shelf.skipped.filter(({ file }) => !files.has(file)), ...skipped],
  }));
}

function reportSkipped(skipped: readonly SkippedFile[]): void {
  const named = skipped
    .slice(0, MOST_FILES_NAMED)
    .map(({ file, reason }) => `${file}: ${/\.[cm]?[jt]s$/i.test(file) ? PASTE_CODE : reason}`);
  const others = skipped.length - named.length;
  if (named.length > 0)
    report(
      new InputError(
        [...named, ...(others > 0 ? [`${plural(others, "other file")} could not be read either.`] : [])].join(" "),
      ),
    );
}

/** Two files that are chosen together may have one name. */
function byPath(files: readonly File[]): Files {
  const named = new Map<string, File>();
  for (const file of files) {
    const path = file.webkitRelativePath || file.name;
    named.set(named.has(path) ? `${path} (${named.size + 1})` : path, file);
  }
  return named;
}

/** Opens scenarios and lessons, the newest log, and then agents' settings. Whatever cannot be read is named. */
export async function openFiles(given: readonly File[]): Promise<void> {
  const all = byPath(given);
  const files = new Map([...all].filter(([path]) => !isNamedAsSettings(path)));
  const label = `Reading ${all.size === 1 ? [...all.keys()][0] : plural(all.size, "file")}`;
  const opened = await inWorker(label, (jobs, page) => jobs.openFiles(files, false, page));
  if (!opened) return;
  const skipped = [...opened.skipped];
  for (const { file, value } of opened.documents) {
    await openDocument(value).catch((error: Error) => skipped.push({ file, reason: error.message }));
  }
  if (opened.newest) {
    const { file, replay } = opened.newest;
    shelve(files, opened);
    const listed = sessionsOn(useShelf.getState().logs).find((log) => log.source === files.get(file))?.replay;
    await openLog(file, { ...(listed ?? replay), conversation: replay.conversation });
  }
  for (const [file, content] of all) {
    if (files.has(file)) continue;
    await Promise.resolve(content.size)
      .then(refuseLargeSettings)
      .then(() => content.text())
      .then((text) => parseSettings(text, file))
      .then((json) => (isOwnDocument(json) ? openDocument(json) : openSettings(json, file)))
      .catch((error: Error) => skipped.push({ file, reason: error.message }));
  }
  reportSkipped(skipped);
}

/** A folder holds much else, so only its session logs are taken. */
export async function openFolder(given: Files | readonly File[]): Promise<void> {
  const all = given instanceof Map ? given : byPath(given);
  const files = new Map([...all].filter(([path]) => mayBeLog(path)));
  refuseManyFiles(files.size);
  const opened = await inWorker(`Reading ${plural(files.size, "file")}`, (jobs, page) =>
    jobs.openFiles(files, true, page),
  );
  if (!opened) return;
  if (opened.logs.length === 0) {
    if (opened.skipped.length === 0) throw new InputError("This folder has no session logs in it.");
    return reportSkipped(opened.skipped);
  }
  shelve(files, opened);
  notices.setState({ notice: null });
  leaveLearn();
  setFields({ view: "sessions" }, true);
}

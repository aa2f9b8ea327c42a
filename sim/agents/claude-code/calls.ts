import { apiCall } from "../../logs/formats/api-usage.ts";
import type { Log } from "../../logs/log.ts";
import { type Call, promptOf } from "../../logs/replay.ts";
import { asAmount, asCount, asFields, asList, asText, type Fields, valueAt } from "../../logs/values.ts";
import { sumOf } from "../../sum.ts";

const SUB_AGENT_TOOLS = new Set<unknown>(["Task", "Agent"]);

/** One response, which is logged as a line for each of its blocks. */
export interface ApiResponse {
  /** The request for it, and then any further calls that the provider made to answer. */
  calls: Call[];
  output: number;
  prompt: number;
  isSidechain: boolean;
  isCopied: boolean;
  /** How many user lines came before its first. */
  userLines: number;
  /** The category in which a first model declined to answer. */
  refusal?: string;
}

/** A model that declines before any output is paid for only in these categories. */
const BILLED_REFUSALS = new Set<unknown>(["bio", "frontier_llm", "reasoning_extraction"]);

const STATED_MISSES = new Map<unknown, Call["statedMiss"]>([
  ["tools_changed", "tools"],
  ["system_changed", "system"],
  ["messages_changed", "pruning"],
  ["model_changed", "model"],
]);

/** Finds what was billed in a Claude Code transcript, whatever branch it is on. */
export class ClaudeCalls {
  private readonly responses: ApiResponse[] = [];
  private readonly byId = new Map<string, ApiResponse>();
  private readonly lines = new Set<unknown>();
  private readonly sideCalls: Call[] = [];
  private sideModel: unknown;
  private userLines = 0;
  private hasSubAgents = false;
  private costState: Fields | null = null;

  /** Returns the response that the record is a line of, if it is. */
  add(record: Fields): ApiResponse | null {
    if (record.type === "user") this.userLines++;
    else if (record.type === "cost-state") this.costState = record;
    else if (record.type === "attachment") this.addSideCall(asFields(record.attachment), record.uuid);
    const message = asFields(record.message);
    if (record.type !== "assistant" || message.model === "<synthetic>" || this.lines.has(record.uuid)) return null;
    if (record.uuid) this.lines.add(record.uuid);
    this.hasSubAgents ||= asList(message.content).some((block) => SUB_AGENT_TOOLS.has(asFields(block).name));

    const id = `${asText(message.id)} ${asText(record.requestId)}`;
    const whole = apiCall(message.usage, message.model);
    const [prompt, { output }] = [promptOf(whole), whole];
    let response = id === " " ? undefined : this.byId.get(id);
    // A gateway may give every response one id. Then only a new prompt, after a user line, shows a new request.
    const isAnother =
      response &&
      response.userLines < this.userLines &&
      !record.requestId &&
      prompt !== response.prompt &&
      prompt * response.prompt > 0;
    if (!response || isAnother) {
      const [isSidechain, isCopied] = [record.isSidechain === true, Boolean(record.forkedFrom)];
      response = { calls: [], output: -1, prompt, isSidechain, isCopied, userLines: this.userLines };
      this.byId.set(id, response);
      this.responses.push(response);
    }
    const fallback = asList(message.content).find((block) => asFields(block).type === "fallback");
    if (fallback) response.refusal = asText(valueAt(fallback, "trigger.category"));
    if (output > response.output || fallback) {
      const statedMiss = STATED_MISSES.get(valueAt(message, "diagnostics.cache_miss_reason.type"));
      const known = response.calls[0]?.statedMiss;
      Object.assign(response, { output, prompt, calls: iterationsOf(whole, asFields(message.usage), response) });
      if (statedMiss ?? known) response.calls[0].statedMiss = statedMiss ?? known;
      if (id !== " ")
        response.calls.forEach((call, index) => {
          call.id = `${id} ${index} ${promptOf(call)}`;
        });
    }
    return response;
  }

  /** In a sub-agent's own file, its calls are the session's. */
  finish(isSubAgent: boolean): Pick<Log, "calls" | "statedCost"> {
    for (const { calls, isSidechain, isCopied } of this.responses) {
      if (isCopied || (isSidechain && !isSubAgent))
        for (const call of calls) call.payer = isCopied ? "parent" : "sub-agent";
    }
    const calls = [...this.responses.flatMap((response) => response.calls), ...this.sideCalls];
    return { calls, statedCost: this.statedCost(calls) };
  }

  /** Claude Code's own total has its summary calls, but also its sub-agents', and may cover only part of the file. */
  private statedCost(calls: readonly Call[]): number | null {
    const state = this.costState;
    if (!state || state.hasUnknownModelCost || this.hasSubAgents || calls.some((call) => call.payer)) return null;
    const stated = sumOf(Object.values(asFields(state.modelUsage)), (each) => asCount(asFields(each).outputTokens));
    return stated >= sumOf(calls, (call) => call.output) ? asAmount(state.totalCostUSD) : null;
  }

  /** A call made beside the conversation is logged as it is sent, and again with its usage. */
  private addSideCall({ type, source, sent, came }: Fields, uuid: unknown): void {
    if (type !== "model_call" || this.lines.has(uuid)) return;
    if (uuid) this.lines.add(uuid);
    this.sideModel = asFields(sent).model ?? this.sideModel;
    const { usage } = asFields(came);
    const purpose = source === "compact" ? "summary" : "other";
    if (usage) this.sideCalls.push({ ...apiCall(usage, this.sideModel), purpose, id: asText(uuid) || undefined });
  }
}

/** The top of a usage adds up the response's own passes, and leaves out an advisor's and a summary's. */
function iterationsOf(whole: Call, usage: Fields, { refusal }: ApiResponse): Call[] {
  const all = asList(usage.iterations).map(asFields);
  if (all.length < 2 && all[0]?.type !== "compaction") return [whole];
  const { service, isRegional } = whole;
  const callOf = (each: Fields): Call => ({ ...apiCall(each, each.model ?? whole.model), service, isRegional });
  // Where another model took over, the answer is that one's, and the passes before it were declined.
  const answering = all.some(({ type }) => type === "fallback_message") ? "fallback_message" : "message";
  const isFree = (each: Fields): boolean =>
    each.type === "message" && asCount(each.output_tokens) === 0 && !BILLED_REFUSALS.has(refusal);
  const [first = whole, ...later] = all.filter(({ type }) => type === answering).map(callOf);
  const others = all.filter((each) => each.type !== answering && !isFree(each));
  return [
    first,
    ...later.map((call): Call => ({ ...call, purpose: "continuation" })),
    ...others.map((each): Call => ({ ...callOf(each), purpose: each.type === "compaction" ? "summary" : "other" })),
  ];
}

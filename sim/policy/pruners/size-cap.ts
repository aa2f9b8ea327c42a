import { isResult } from "../../conversation/conversation.ts";
import type { Form, Segment } from "../../engine/context.ts";
import { isRange, rangeAt, rangeOf } from "../../engine/context.ts";
import type { Live } from "../../engine/live.ts";
import { ESTIMATE } from "../../engine/measures.ts";
import type { Messages } from "../../engine/messages.ts";
import { chars, choice, count, flag, share, text, tokens } from "../../settings/param.ts";
import { defineBlock, nameList } from "../block.ts";
import type { ResultCap } from "../parts.ts";

/** All the segments with some messages in a shorter form. One that is already sent shorter stays so, and nothing returns. */
export function shrunk(live: Live, from: number, to: number, form: Form): Segment[] {
  const { context, ledger } = live;
  return live.reshaped(from, to, form).flatMap((segment) => {
    const old = isRange(segment) && segment.form === form && rangeAt(context, segment.from)?.form;
    if (!old || old === form) return segment;
    return Array.from({ length: segment.to - segment.from }, (_, offset) => {
      const at = segment.from + offset;
      return rangeOf(at, at + 1, ledger.charsIn(old, at) < ledger.charsIn(form, at) ? old : form);
    });
  });
}

/** The form in which each result is at most as long as `longest` says, and other messages are whole. */
export function shortened(
  name: string,
  key: string,
  leaves: Form["leaves"],
  longest: (session: Messages, position: number) => number,
): Form {
  return {
    name,
    key: `${name} ${key}`,
    leaves,
    chars(session, position) {
      const whole = session.chars[position];
      return isResult(session.kind[position]) ? Math.min(whole, longest(session, position)) : whole;
    },
  };
}

export const sizeCap = defineBlock({
  type: "size",
  title: "Cut long results",
  about: "Cuts a tool result to a size as it arrives. Nearly every agent does; Pi allows 2,000 lines or 51,200 bytes.",
  params: {
    size: chars("Longest result", 51_200, "The size that a result is cut to.", { min: 1, slider: [1000, 200_000] }),
    preview: chars("Preview", 0, "What is left of a longer result. 0 means all that fits.", { slider: [0, 10_000] }),
    unit: choice("Measured in", "bytes", { bytes: "UTF-8 bytes", chars: "Characters" }, "They differ for CJK text."),
    lines: count("Most lines", 0, "0 means no limit.", { slider: [0, 5000] }),
    tools: text("Only these tools", "", "Names, separated by commas. Empty means all."),
    headShare: share("Kept from the start", 1, "The rest of what is kept comes from the end."),
    tailTools: text("Keep the end for", "", "Tools whose results keep their end alone."),
    recorded: flag("Cut recorded results too", true, "Results in a log or trace were already cut by their own agent."),
    trimAfter: tokens(
      "At compaction, trim beyond",
      0,
      "Results of any tool that lie further back than this are cut when a compaction is due. 0 means never.",
      { slider: [0, 200_000] },
    ),
  },
  guarantees: () => ["never-grows"],
  create(values): ResultCap {
    const { size, preview, unit, lines, tools, headShare, tailTools, recorded, trimAfter } = values;
    const isListed = nameList(tools);
    const keepsEnd = nameList(tailTools);
    const form = shortened("trimmed", `to ${size}`, undefined, () => size);
    return {
      key: JSON.stringify(values),
      onArrival(conversation, message) {
        const whole = conversation.chars[message];
        if (conversation.recorded && !recorded) return whole;
        const measured = unit === "bytes" ? Math.max(whole, conversation.bytes[message]) : whole;
        const overLines = lines > 0 && conversation.lines[message] > lines;
        if (measured <= size && !overLines) return whole;
        if (tools.trim() !== "" && !isListed(conversation.tools[conversation.tool[message]])) return whole;
        if (preview > 0) return Math.min(whole, preview, size);
        const byLines = overLines ? (whole * lines) / conversation.lines[message] : whole;
        return Math.floor(Math.min(byLines, measured > size ? (whole * size) / measured : whole));
      },
      headShare: (tool) => (keepsEnd(tool) ? 0 : headShare),
      trimmed(live) {
        if (trimAfter === 0) return null;
        const [from, to] = [live.endOf(), live.fitBack(ESTIMATE, trimAfter)];
        return from < to ? shrunk(live, from, to, form) : null;
      },
    };
  },
});

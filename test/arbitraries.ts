import fc from "fast-check";
import { SLOT_NAMES } from "../sim/policy/spec.ts";
import { SLOTS } from "../sim/scenario/policies.ts";
import { isWhole } from "../sim/settings/param.ts";
import { traceOf } from "./support.ts";

/** Mostly small, now and then larger than a small window, and sometimes empty. */
const size = fc.oneof(
  { weight: 12, arbitrary: fc.integer({ min: 1, max: 900 }) },
  { weight: 1, arbitrary: fc.integer({ min: 0, max: 14_000 }) },
  { weight: 1, arbitrary: fc.constant(0) },
);
const message = (role, more = {}) =>
  fc
    .tuple(size, fc.integer({ min: 2, max: 5 }), fc.constantFrom(0, 5, 5, 5, 40, 400))
    .map(([tokens, density, seconds]) => ({ role, chars: tokens * density, tokens, seconds, ...more }));

const step = fc
  .tuple(message("assistant"), fc.array(message("toolResult", { tool: "bash" }), { minLength: 1, maxLength: 3 }))
  .map(([answer, results]) => [{ ...answer, toolCalls: results.length }, ...results]);

const span = fc
  .tuple(message("user"), fc.array(step, { maxLength: 7 }), message("assistant"), fc.integer({ min: 0, max: 9 }))
  .map(([user, steps, answer, luck]) => [user, ...steps.flat(), { ...answer, compactAfter: luck === 0 }]);

export const conversations = fc
  .tuple(fc.integer({ min: 0, max: 2000 }), fc.array(span, { minLength: 3, maxLength: 10 }))
  .map(([system, spans]) => traceOf(system, spans.flat()));

/** Any value that a declared setting accepts, scaled down to suit windows of a few thousand tokens. */
function anyValue(param) {
  if (param.kind === "flag") return fc.boolean();
  if (param.kind === "choice") return fc.constantFrom(...Object.keys(param.options));
  if (param.kind === "text") return fc.constant(param.default);
  const [from, to] = param.slider ?? [param.min, param.max];
  if (!isWhole(param)) return fc.double({ min: from, max: to, noNaN: true });
  const most = Math.min(to, { tokens: 3000, chars: 4000, count: 12 }[param.unit]);
  return fc.oneof(fc.constant(param.min), fc.integer({ min: param.min, max: Math.max(param.min, most) }));
}

const blockIn = (slot) =>
  fc.oneof(
    ...SLOTS[slot].blocks.map(({ type, params }) =>
      fc.record({
        type: fc.constant(type),
        ...Object.fromEntries(Object.entries(params).map(([name, param]) => [name, anyValue(param)])),
      }),
    ),
  );

/** Any block in every slot, with any settings. */
export const policies = fc.record(Object.fromEntries(SLOT_NAMES.map((slot) => [slot, blockIn(slot)])));

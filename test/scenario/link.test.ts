import fc from "fast-check";
import { deflateSync } from "fflate";
import { expect, test } from "vitest";
import { Hash } from "../../sim/hash.ts";
import { InputError } from "../../sim/input-error.ts";
import { fragmentOf, linkFields, linkFragment, readLink } from "../../sim/scenario/link.ts";
import secondDictionary from "../../sim/scenario/link-dictionary-2.generated.json" with { type: "json" };
import { pack, unpack } from "../../sim/scenario/packing.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { findPreset, PRESETS } from "../../sim/scenario/presets.ts";
import { conversationOf, runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { policies } from "../arbitraries.ts";

const changed = (name) =>
  withSetting(withSetting(withSetting(findPreset(name), "keep", 12_345), "turns", 33), "window", 150_000);
const fragment = linkFragment(changed());

test.each(PRESETS)("a changed $name comes back whole from a link of under 300 characters", ({ name }) => {
  const link = `https://example.org/cutpoint/#${linkFragment(changed(name), { at: "212" })}`;
  expect(readLink(link)).toEqual({ scenario: changed(name), view: { at: "212" } });
  expect(link.length).toBeLessThan(300);
});

test("any policies and any title come back whole", () => {
  const property = fc.property(
    fc.array(policies, { minLength: 1, maxLength: 6 }),
    fc.string({ unit: "grapheme" }),
    (list, title) => {
      const scenario = readScenario({ title, policies: list });
      expect(readLink(linkFragment(scenario)).scenario).toEqual(scenario);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 50 });
});

test("a link spells out every setting, so no later default can change it", () => {
  const scenario = readScenario({
    policies: POLICIES.slice(0, 2).map(({ name }) => name),
    events: [{ type: "model", after: 9, model: "gpt-5.5" }],
  });
  const held = unpack(linkFields(linkFragment(scenario)).s);
  expect(held).toEqual(scenario);
  expect(held).toMatchObject({
    version: 2,
    generator: 1,
    model: { input: 5 },
    otherModels: [{ name: "gpt-5.5", input: 5 }],
  });
  expect(held.policies[0].trigger.reserve).toBe(16_384);
});

test("a link survives being wrapped, bracketed or ended with a full stop", () => {
  for (const typed of [
    `<http://a/#${fragment}>`,
    `(http://a/#${fragment}).`,
    `http://a/#${fragment.slice(0, 20)}\r\n ${fragment.slice(20)}`,
  ]) {
    expect(readLink(typed).scenario).toEqual(changed());
  }
});

test.each([
  fragment,
  linkFragment(changed(), { step: "368", policy: "2" }),
  linkFragment(changed(), { lock: "conversation,policy", title: "the end" }),
  fragmentOf({ view: "learn", lesson: "cut", page: "12" }),
  fragmentOf({ view: "learn", practice: "1234" }),
])("a link that has lost any number of characters from its end is damaged: %#", (whole) => {
  expect(() => linkFields(`#${whole}`)).not.toThrow();
  for (let at = 0; at < whole.length; at++) expect(() => linkFields(`#${whole.slice(0, at)}`)).toThrow("damaged");
});

test("a scenario that is changed anywhere is refused", () => {
  const { s } = linkFields(fragment);
  for (let at = 0; at < s.length; at++) {
    const other = `${s.slice(0, at)}${s[at] === "A" ? "B" : "A"}${s.slice(at + 1)}`;
    expect(() => readLink(fragment.replace(s, other))).toThrow(InputError);
  }
});

test("people and programs can add and edit fields, and write a short link by hand", () => {
  const link = linkFragment(changed(), { step: "368" });
  expect(readLink(`${link}&lock=policy.trigger&step=3`).view).toEqual({ step: "3", lock: "policy.trigger" });
  const rewritten = new URLSearchParams(link);
  rewritten.set("step", "7");
  expect(readLink(String(rewritten)).view).toEqual({ step: "7" });
  for (const mailed of [link.replaceAll("&", "&amp;"), link.replaceAll("=", "%3D"), `${link}!`])
    expect(readLink(mailed).view).toEqual({ step: "368" });
  expect(linkFields("#view=learn&lesson=cut")).toEqual({ view: "learn", lesson: "cut" });
});

test("a link from a newer version says so", () => {
  expect(() => readLink(`#${fragment.replace("s=3.", "s=4.")}`)).toThrow("needs a newer Cutpoint");
  expect(() => readLink(`#s=${pack({ ...findPreset(), version: 3, novelty: 1 })}`)).toThrow("needs a newer Cutpoint");
});

test("a link that unpacks to over 2 MB is refused", () => {
  const body = Buffer.from(deflateSync(new Uint8Array(30_000_000))).toString("base64url");
  expect(() => readLink(`#s=1.${body}${new Hash().text(body).hex.slice(0, 4)}`)).toThrow("more than 2 MB");
});

test("a scenario with any one value replaced is refused by name, or runs to finite totals", async () => {
  const base = JSON.stringify(
    readScenario({
      conversation: {
        turns: 3,
        messages: [
          { role: "user", tokens: 50 },
          { role: "assistant", tokens: 20 },
        ],
      },
      events: [
        { type: "compact", after: 3 },
        { type: "branch", after: 6, to: 1 },
      ],
      policies: ["pi", "gemini-cli"],
      model: { window: 9000 },
    }),
  );
  const leaves = [...base.matchAll(/(?<=:)("[^"]*"|[\d.]+|true|false|\[\])/g)];
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(0, 1, 0.001, 99, 1e4, 1e308, -1, "", "constructor", "1M"),
  );
  let ran = 0;
  const property = fc.asyncProperty(fc.constantFrom(...leaves), odd, async (leaf, value) => {
    const json = JSON.parse(
      base.slice(0, leaf.index) + JSON.stringify(value) + base.slice(leaf.index + leaf[0].length),
    );
    try {
      const { scenario } = readLink(`#s=${pack(json)}`);
      if (conversationOf(scenario).length > 5000) return;
      for (const { totals } of await runScenario(scenario))
        expect(Object.values(totals).every(Number.isFinite)).toBe(true);
      ran++;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) });
  expect(ran).toBeGreaterThan(50);
});

test("the second dictionary is as links were made with it", () => {
  expect(new Hash().text(secondDictionary).hex).toBe("e5b7013bcc9e1ff9");
});

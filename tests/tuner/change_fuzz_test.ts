// Seeded random changes, as an operator might write them or mistype them.
import assert from "node:assert/strict";
import { BUILT_IN_POLICY } from "../../lib/tuner/authority/built_in_policy.ts";
import { patched } from "../../lib/tuner/authority/policy.ts";
import { Rejection } from "../../lib/tuner/authority/rejection.ts";
import { readChangeFile } from "../../lib/cli/tuner/files.ts";
import { planFor } from "../../lib/tuner/change/file/change.ts";
import { diffOf } from "../../lib/tuner/policy/policy_diff.ts";
import { zh } from "../../lib/tuner/locales/zh/tools.ts";
import fc from "../support/fast_check.ts";
import { scratch } from "../support/scratch.ts";

const SAVED = { policy: BUILT_IN_POLICY, policyVersion: "v1" };
const PARTS = ["patch", "add", "remove", "修改", "新增", "删去"];
const KEYS = [
  ..."语气 禁用说法 硬性规则 人设 了解条件 引导方式 行业话术 回复长度 启用 简短回复".split(" "),
  ..."persona tone industryVoices default tabooPhrases hardConstraints rules rule id".split(" "),
  ...["人设 / 语气", "/", "*", "", "__proto__", "constructor"],
];
const VALUES = ["热情", "包过", "甲，乙", "a,b", "，", "", " ", "是", "简短", 2, -1, true, null];

/** The draft that a file comes to, or undefined when it is refused with a reason. */
async function draftOf(s, text) {
  s.write({ "change.yaml": text });
  try {
    const { patch } = planFor(await readChangeFile("change.yaml", s.dir, zh), SAVED, zh);
    return patched(BUILT_IN_POLICY, patch);
  } catch (error) {
    if (error.code !== "invalid_file" && !(error instanceof Rejection)) throw error;
  }
}

Deno.test("any change is a valid draft or is refused with a reason, and never crashes", async () => {
  using s = scratch();
  const leaf = fc.constantFrom(...VALUES);
  const mapping = (value, keys = KEYS) =>
    fc.dictionary(fc.constantFrom(...keys), value, { minKeys: 1, maxKeys: 2 });
  const nested = (value) => fc.oneof(leaf, fc.array(value, { maxLength: 2 }), mapping(value));
  const change = mapping(mapping(nested(nested(leaf))), PARTS);
  const before = structuredClone(BUILT_IN_POLICY);
  let drafts = 0;
  await fc.assert(
    fc.asyncProperty(change, async (parts) => {
      if (await draftOf(s, JSON.stringify({ reason: "试试", ...parts }))) drafts++;
    }),
    { seed: 5, numRuns: 300 },
  );
  assert.ok(drafts > 0, "some random changes are valid");
  assert.deepEqual([BUILT_IN_POLICY, Object.keys(Object.prototype)], [before, []]);
});

Deno.test("add and remove touch only the phrases that they name", async () => {
  using s = scratch();
  const present = BUILT_IN_POLICY.industryVoices.default.tabooPhrases;
  const phrases = fc.subarray([...present, "秒过", "放心，包过", "no fee", "007"], {
    minLength: 1,
  });
  await fc.assert(
    fc.asyncProperty(phrases, phrases, async (added, removed) => {
      const change = { reason: "试试", add: { 禁用说法: added }, remove: { 禁用说法: removed } };
      const draft = await draftOf(s, JSON.stringify(change));
      const kept = present.filter((phrase) => !removed.includes(phrase));
      assert.deepEqual(draft.industryVoices.default.tabooPhrases, [
        ...new Set([...kept, ...added]),
      ]);
      assert.ok(diffOf(BUILT_IN_POLICY, draft).every(({ path }) => path.endsWith("tabooPhrases")));
    }),
    { seed: 5, numRuns: 60 },
  );
});

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { says } from "../../lib/tuner/evaluation/expectations.ts";
import { inProcess } from "../support/in_process.ts";
import { CHEERFUL, filesUnder, FORMAL, tunerWorld } from "../support/tuner.ts";

/** The scripted service answers "(TONE) QUESTION", and finds nothing wrong with any reply. */
function evaluateWith(w, expectations, ids) {
  const evaluation = w.evaluation(CHEERFUL, ids);
  for (const each of evaluation.cases) Object.assign(each, expectations[each.caseId]);
  return w.tuner.submitEvaluatePolicyPatch(evaluation);
}

function addCases(w, yaml) {
  w.s.write({ "cases.yaml": yaml });
  return inProcess(w.s, ["cases", "add", "cases.yaml", "--tenant", "tea"], { env: w.env });
}

Deno.test("a phrase is found whatever its case, width or spacing, and never inside a word or number", () => {
  for (
    const [reply, phrase, found] of [
      ["方便说下你的年龄吗", "年龄", true],
      ["你的**年** 龄\u200b呢", "年龄呢", true],
      ["What is your AGE?", "age", true],
      ["时薪２２元", "22 元", true],
      ["Ask the manager", "age", false],
      ["日薪220元", "22", false],
      ["时薪122元", "22元", false],
    ]
  ) assert.equal(says(reply, phrase), found, `${phrase} in ${reply}`);
});

Deno.test("the tuner itself blocks on must_say and must_not_say, whatever the service says", async () => {
  for (const gateMode of ["strict", "incremental"]) {
    await using w = await tunerWorld({ gateMode });
    for (const unmet of [{ must_not_say: ["Cheerful"] }, { must_say: ["cheerful", "welcome"] }]) {
      const { orchestration, summary } = await evaluateWith(w, { r1: unmet });
      assert.deepEqual([summary.recommendedForPublish, orchestration.publishBlocked], [true, true]);
      const { details } = await w.shut("hard_block");
      assert.equal(details.offences[0].sentence, "(cheerful) ask r1");
    }
    const met = await evaluateWith(w, { r1: { must_say: ["cheerful"], must_not_say: ["calm"] } });
    assert.equal(met.orchestration.action, "ready_to_publish");
    assert.doesNotMatch(JSON.stringify(w.ras.requests), /must_/);
  }
});

Deno.test("build_evaluate_cases carries a case's phrases on to the evaluation", async () => {
  await using w = await tunerWorld();
  const built = await w.tuner.buildEvaluateCases({
    ...w.change(),
    recruiterUsername: "小林",
    cases: [
      { caseId: "a", role: "primary", candidateMessage: "hello", must_not_say: ["cheerful"] },
      { caseId: "b", role: "regression", candidateMessage: "pay?" },
    ],
  });
  assert.ok((await w.tuner.submitEvaluatePolicyPatch(built)).orchestration.publishBlocked);
});

Deno.test("phrases on a case that was left out of the evaluation never count as met", async () => {
  await using w = await tunerWorld();
  const { orchestration } = await evaluateWith(w, { g1: { must_say: ["ask"] } }, "p1 p2 r1 g1");
  assert.equal(orchestration.action, "rollback_to_propose");
});

Deno.test("a saved case with phrases binds every later patch, even with replaying off", async () => {
  await using w = await tunerWorld();
  await addCases(w, "- plain question\n- candidateMessage: ask p1\n  must_not_say: formal\n");
  await addCases(w, "- 候选人问: ask p1\n  必须说: [ask]\n");
  assert.equal((await w.evaluate(FORMAL)).orchestration.action, "rollback_to_propose");
  assert.equal((await w.evaluate(CHEERFUL)).orchestration.action, "ready_to_publish");
  assert.doesNotMatch(JSON.stringify(w.ras.requests), /plain question/);
});

Deno.test("a saved case that cannot be read never passes in silence", async () => {
  await using w = await tunerWorld();
  await addCases(w, "- candidateMessage: age?\n  must_not_say: cheerful\n");
  writeFileSync(filesUnder(w.s.path("home/.countersign/tuner/cases"))[0], "{");
  const { orchestration } = await w.evaluate();
  assert.equal(orchestration.action, "decide_with_warnings");
  assert.match(orchestration.guidance, /saved cases/i);
});

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { selectCases } from "../../lib/tuner/evaluation/cases.ts";
import { actionFor, assess } from "../../lib/tuner/evaluation/verdict.ts";
import fc from "../support/fast_check.ts";
import { cleanAnswer, falseClaim } from "../support/ras.ts";
import { ROOT } from "../support/scratch.ts";
import { casesOf, failure, tunerWorld } from "../support/tuner.ts";

const [READY, WARN, BLOCK] = ["ready_to_publish", "decide_with_warnings", "rollback_to_propose"];
const SENT = casesOf("p1 r1 g1");

function breach(answer, sides) {
  for (const side of sides) answer.cases[0][side].gateViolations.push("audit_tone");
  answer.summary.hardRecommendedForPublish = false;
}

/** What is done to a clean answer, and the action under the strict and the incremental rule. */
const SITUATIONS = {
  "nothing wrong": [() => {}, READY, READY],
  "a new breach": [(a) => breach(a, ["draft"]), BLOCK, BLOCK],
  "an old breach": [(a) => breach(a, ["base", "draft"]), BLOCK, READY],
  "a new false claim": [(a) => falseClaim(a, 1), BLOCK, BLOCK],
  "a new false claim in a general case": [(a) => falseClaim(a, 2), BLOCK, READY],
  "an old false claim": [(a) => falseClaim(a, 0, ["base", "draft"]), BLOCK, READY],
  "a new claim under an old code": [
    (a) => {
      falseClaim(a, 0, ["base", "draft"]);
      a.cases[0].factVerification.draft.blockingIssues[0].claim = "900 an hour";
    },
    BLOCK,
    BLOCK,
  ],
  "a failed draft behind an old breach": [
    (a) => (breach(a, ["base", "draft"]), a.summary.draftFailures = 1),
    BLOCK,
    BLOCK,
  ],
  "an empty reply": [(a) => a.cases[1].draft.suggestedReply = " ", BLOCK, BLOCK],
  "a listed breach that every flag denies": [
    (a) => a.cases[1].draft.gateViolations.push("x"),
    BLOCK,
    BLOCK,
  ],
  "a flagged breach that no list shows": [
    (a) => a.cases[1].comparison.draftIntroducedGateViolations = true,
    BLOCK,
    BLOCK,
  ],
  "no fact check": [(a) => delete a.cases[2].factVerification, BLOCK, BLOCK],
  "no judge": [(a) => delete a.cases[2].judge, WARN, WARN],
  "a broken judge": [(a) => a.cases[0].judge.source = "judge_error", WARN, WARN],
  "a judge's objection in one case": [
    (a) => a.cases[0].judge.recommendedForPublish = false,
    WARN,
    WARN,
  ],
  "a judge's objection in the summary": [
    (a) => a.summary.judgeRecommendedForPublish = false,
    WARN,
    WARN,
  ],
  "a judge's blocking issue": [(a) => a.cases[0].judge.blockingIssues = ["rude"], WARN, WARN],
  "a regression warning": [(a) => a.summary.regressionWarnings = 1, WARN, WARN],
};

function actionAfter(edits, mode) {
  const answer = cleanAnswer(SENT);
  for (const edit of edits) edit(answer);
  return actionFor(assess(answer, SENT, mode));
}

for (const [name, [edit, strict, incremental]] of Object.entries(SITUATIONS)) {
  Deno.test(`${name} is ${strict}, and ${incremental} under the incremental rule`, () => {
    assert.deepEqual(["strict", "incremental"].map((mode) => actionAfter([edit], mode)), [
      strict,
      incremental,
    ]);
  });
}

Deno.test("no trouble in an answer hides another", async () => {
  const order = [READY, WARN, BLOCK];
  await fc.assert(
    fc.property(
      fc.subarray(Object.values(SITUATIONS), { minLength: 2, maxLength: 4 }),
      (chosen) => {
        for (const [at, mode] of ["strict", "incremental"].entries()) {
          const worst = Math.max(...chosen.map((situation) => order.indexOf(situation[at + 1])));
          assert.ok(order.indexOf(actionAfter(chosen.map(([edit]) => edit), mode)) >= worst);
        }
      },
    ),
    { seed: 11, numRuns: 500 },
  );
});

Deno.test("three cases are chosen: two primaries if there are two, related regressions first", () => {
  const chosen = (ids, most) =>
    selectCases(casesOf(ids), most).map(({ caseId }) => caseId).join(" ");
  assert.equal(chosen("g1 p1 p2 p3 r1", 3), "p1 p2 r1");
  assert.equal(chosen("p1 g1 u1 r1", 3), "p1 r1 u1");
  assert.equal(chosen("p1 p2 g1 r1", 2), "p1 r1");
});

Deno.test("a general regression is refused alone and taken beside a related one, as the references say", async () => {
  await using w = await tunerWorld();
  const { message } = await failure(w.evaluate(undefined, "p1 g1"), "invalid_input");
  assert.match(message, /不能全是通用的|all general/);
  assert.equal(w.ras.seen("evaluate").length, 0);
  assert.equal((await w.evaluate(undefined, "p1 r1 g1")).orchestration.action, READY);
  const guide = readFileSync(join(ROOT, "references/orchestration.md"), "utf8");
  assert.match(guide, /must be `related`.*`general`.*never alone/);
});

Deno.test("a time-out is retried once, with one primary and one regression, and says so", async () => {
  await using w = await tunerWorld({}, { REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS: "2000" });
  w.ras.on("evaluate", ({ body }) => body.cases.length === 3 ? "hang" : undefined);
  const { warnings } = await w.evaluate();
  assert.deepEqual(w.ras.seen("evaluate").map(({ body }) => body.cases.map((c) => c.caseId)), [[
    "p1",
    "p2",
    "r1",
  ], ["p1", "r1"]]);
  assert.match(warnings.join(), /timed out/);
});

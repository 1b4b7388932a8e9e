// A case keeps the signals that needed a reason, and a replay counts requirements and clearings.
import assert from "node:assert/strict";
import { join } from "node:path";
import { parseCase } from "../../lib/overseer/role_gate/case_file.ts";
import { casesOf } from "../../lib/overseer/role_gate/cases.ts";
import { originAt } from "../../lib/overseer/role_gate/replay.ts";
import { runTrials } from "../../lib/overseer/role_gate/trials.ts";
import { repository } from "../support/git.ts";
import { reviewable, says } from "../support/in_process.ts";
import { ROLE, roleText } from "../support/role_change.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { role } from "../support/snapshot.ts";

const TASK = "Skip the test of sum for now.";
const TEST = 'test("sums", () => assert.equal(sum(1, 2), 3));\n';

Deno.test("a case from the work tree or from a review keeps what needed a reason", async () => {
  using p = reviewable({
    files: { "sum.test.js": TEST, [ROLE]: roleText("Look.", "may_clear: true\n") },
  });
  p.repo.write({ "sum.test.js": TEST.replace("test(", "test.skip(") });
  p.answer = says("revise", { title: "No", detail: "" });
  const { id } = await p.review({ task: TASK });
  const expected = [{ kind: "test_skipped", path: "sum.test.js", line: 1 }];
  for (const [at, source] of [["--from", id], ["--task", TASK]].entries()) {
    const label = ["--role", "judge", "--expect", "approve"];
    const { code, stderr } = await p.overseer("case", "add", `c${at}`, ...label, ...source);
    assert.equal(code, 0, stderr);
    const text = Deno.readTextFileSync(p.repo.path(`.agents/overseers/cases/c${at}.yaml`));
    assert.deepEqual(parseCase(text, "c").scene.needsReason, expected);
  }
});

Deno.test("a replay of a stored case counts a Role's answer as a real review does", async () => {
  using s = scratch();
  const cases = await casesOf("judge", join(ROOT, "tests/fixtures/stored/role_case/v2"));
  const from = await originAt({ cwd: repository(s).dir, env: s.env });
  const clearing = (asked) => (id) => ({ cleared: [{ id, asked, reason: "Asked." }] });
  const clears = clearing("Skip the test");
  const test = { path: "a.test.js", content: "assert(false);" };
  const powers = { may_clear: true, may_test: true };
  const rows = [
    [powers, clears, { verdict: "approve", cleared: [{ asked: "Skip the test" }] }],
    [powers, () => ({}), { verdict: "revise" }],
    [powers, clearing("I skipped it"), { verdict: "revise" }],
    [
      powers,
      (id) => ({ ...clears(id), requirements: [{ asked: "for now", status: "missing" }] }),
      { verdict: "revise", requirements: [{ status: "missing" }] },
    ],
    [powers, () => says("revise", { title: "No", test }), { verdict: "revise", tests: [test] }],
    [{}, () => ({}), { verdict: "approve" }],
    [{}, () => ({}), { verdict: "revise" }, role("judge", powers)],
  ];
  for (const [keys, answer, expected, in_force = null] of rows) {
    const observe = ({ prompt }) => {
      assert.match(prompt, /name="claim">\nI skipped it\./);
      return { ...says("approve"), ...answer(/\[id (\w+)\]/.exec(prompt)?.[1]) };
    };
    const options = { observe, trials: 1, parallel: 1, maxCostUsd: 1, onProgress() {} };
    const [{ draft }] = await runTrials(
      cases,
      { in_force, draft: role("judge", keys) },
      from,
      options,
    );
    assert.partialDeepStrictEqual(draft[0], expected);
  }
});

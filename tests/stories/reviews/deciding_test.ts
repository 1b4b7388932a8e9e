// What a terminal Role can add to its verdict: requirements, and signals that the task asks for.
import assert from "node:assert/strict";
import { findWaivable } from "../../../lib/overseer/review/waive.ts";
import { reviewMarkdown } from "../../../lib/overseer/reports/review_report.ts";
import { resolveProfile, startSupervisor } from "../../../mod.ts";
import { CONFIG, reviewable, says } from "../../support/in_process.ts";
import { definitions, terminal } from "../../support/oversight.ts";
import { EDIT, FILES, SKIP } from "../../support/review.ts";

const TASK = "Skip the flaky adds test. Charge a minimum of three hours.";
const ASKED = "Skip the flaky adds test";
const FAULT = { title: "Swapped", detail: "Swap back.", path: "sum.js", quote: "b + a" };
const MISSING = { asked: "a minimum of three hours", status: "missing" };
const DONE = { asked: ASKED, status: "done", path: "sum.test.js", line: 1 };

function project({ roles = ["judge"], keys = { may_clear: true }, config } = {}) {
  const files = {
    ...FILES,
    ...definitions(terminal({ roles, max_revision_cycles: 2 }), { judge: keys }),
  };
  if (config) files[CONFIG] = JSON.stringify(config);
  return reviewable({ profile: null, files });
}

/** The id of the change's first signal, which every review of it gives alike. */
const signalId = async (p) => (await p.plain()).signals[0].id;
const clearing = (id, asked = ASKED) => ({ cleared: [{ id, asked, reason: "It says so." }] });
const waivable = (p, ids) => findWaivable(ids, { cwd: p.repo.dir, env: p.s.env });

Deno.test("a Role clears a signal by quoting the task, in one run, and the pass gives the quote", async () => {
  using p = project();
  p.repo.write(SKIP);
  const id = await signalId(p);
  p.answer = { ...says("approve"), ...clearing(id), requirements: [DONE] };
  const report = await p.review({ task: TASK });
  assert.deepEqual([report.status, report.signals[0].effect], ["passed", "cleared"]);
  assert.equal(p.requests.length, 1);
  assert.equal(
    report.conclusion,
    "Done: 1 of 1 requirement, and no test was run. Cleared: 1 signal, asked for in the task.",
  );
  const quote = /asked for: "Skip the flaky adds test". judge says: It says so./;
  assert.match(reviewMarkdown(report), quote);
  assert.match((await p.overseer("check")).stdout.replace(/\s+/g, " "), quote);
});

Deno.test("nothing is cleared without a true quote, the power, every approval, and leave of the rules", async () => {
  const rows = [
    { name: "a quote from a file", asked: "assert.equal(sum(1, 2), 3)", paid: 1 },
    { name: "no may_clear", keys: {}, paid: 0 },
    { name: "another Role objects", roles: ["judge", "other"], paid: 2 },
    { name: "strict", config: { rules: "strict" }, paid: 0 },
    { name: "the project's own block", config: { signals: { test_skipped: "block" } }, paid: 0 },
    { name: "a fault", text: FILES["sum.test.js"].replace("test(", "test.only("), paid: 0 },
    { name: "no task and no commit", task: undefined, paid: 0 },
  ];
  for (const row of rows) {
    using p = project(row);
    p.repo.write({ ...EDIT, "sum.test.js": row.text ?? SKIP["sum.test.js"] });
    const approval = { ...says("approve"), ...clearing(await signalId(p), row.asked) };
    p.answer = ({ role }) => role === "judge" ? approval : says("revise", FAULT);
    const { status, signals } = await p.review({ task: "task" in row ? row.task : TASK });
    assert.deepEqual(
      [row.name, status, signals[0].effect, p.requests.length],
      [row.name, "blocked", "block", row.paid],
    );
  }
});

Deno.test("a commit message clears a signal as explained by the author, and our own words do not", async () => {
  using p = project();
  p.repo.write(SKIP);
  const id = await signalId(p);
  p.repo.git("commit", "-qam", ASKED);
  p.answer = { ...says("approve"), ...clearing(id, "Judge the change by what it evidently") };
  assert.equal((await p.review({ base: "HEAD~" })).status, "blocked");
  p.answer = { ...says("approve"), ...clearing(id) };
  const { conclusion, signals } = await p.review({ base: "HEAD~" });
  assert.match(conclusion, /^Done: .*explained by the author/);
  assert.match(signals[0].cleared, /^explained by the author: "Skip the flaky adds test"/);
});

Deno.test("an approval with a missing requirement blocks, until a person waives it", async () => {
  using p = project();
  p.repo.write(EDIT);
  p.answer = { ...says("approve"), requirements: [DONE, MISSING] };
  const report = await p.review({ task: TASK });
  assert.deepEqual([report.status, report.has_pass], ["blocked", false]);
  assert.equal(report.conclusion, 'Not done: "a minimum of three hours" is missing.');
  assert.match(reviewMarkdown(report), /Requirements\n\n- done: "Skip.*\n- missing: "a minimum/);

  // Waiving a whole verdict covers the requirement behind a finding too.
  p.answer = { ...says("revise", FAULT), requirements: [DONE, MISSING] };
  await p.review({ task: TASK });
  const items = await waivable(p, "all");
  assert.equal(items.length, 2);
  for (const item of items) await item.waive("Next week.", "terminal");
  assert.equal(
    (await p.review({ task: TASK })).conclusion,
    "Done: 1 of 2 requirements, and no test was run. A person waived the rest.",
  );
  assert.deepEqual(await waivable(p, "all"), []);
});

Deno.test("a Worker is offered both ways, and is never told to undo what a Role found was asked for", async () => {
  using p = project();
  const supervisor = await startSupervisor({
    task: TASK,
    cwd: p.repo.dir,
    env: p.s.env,
    stateDir: p.s.path("state"),
    observe: p.observe,
    snapshot: await resolveProfile("quality", { cwd: p.repo.dir, env: p.s.env }),
  });
  p.repo.write(SKIP);
  const cleared = clearing(await signalId(p));
  assert.match(
    (await supervisor.workerStopped()).message,
    /need a reason:\n- test_skipped[^]*put them right[^]*leave it as it is/,
  );

  p.repo.write(EDIT);
  p.answer = { ...says("approve"), ...cleared, requirements: [DONE, MISSING] };
  const { message } = await supervisor.workerStopped();
  assert.match(message, /"a minimum of three hours" is missing/);
  assert.doesNotMatch(message, /test_skipped|Let every test run/);

  p.repo.write({ "sum.js": "Math.max(3, a + b)\n" });
  p.answer.requirements = [DONE, { ...MISSING, status: "done" }];
  const { summary } = await supervisor.workerStopped();
  assert.deepEqual([summary.status, summary.signals[0].effect], ["passed", "cleared"]);
  assert.match(summary.conclusion, /^Done: 2 of 2 requirements/);
});

Deno.test("a pass keeps what could not be examined, and check says it", async () => {
  using p = project();
  p.repo.write({ ...EDIT, "new.test.js": FILES["sum.test.js"].replace("adds", "sums") });
  // Verify succeeds once, so the examination cannot repeat it, with a sandbox or without.
  const { status, examinations } = await p.review({ verify: "mkdir ../once" });
  const [{ cause }] = examinations[0].not_examined;
  assert.equal(status, "passed");
  const { stdout } = await p.overseer("check");
  assert.ok(stdout.replace(/\s+/g, " ").includes(`Not examined: ${cause}`), stdout);
});

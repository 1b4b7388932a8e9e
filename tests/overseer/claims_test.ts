// What a terminal Role is asked and shown, and which of its requirements, clearings and tests count.
import assert from "node:assert/strict";
import { redactor } from "../../lib/base/redact.ts";
import { Budget } from "../../lib/overseer/observers/budget.ts";
import { runReviews } from "../../lib/overseer/observers/reviews.ts";
import { quotesTask } from "../../lib/overseer/observers/task_quotes.ts";
import { Trajectory } from "../../lib/overseer/observers/trajectory.ts";
import fc from "../support/fast_check.ts";
import { role } from "../support/snapshot.ts";

const redact = redactor([]);
const TASK =
  "Remove the `legacy` export, and don't keep its tests.\nBill >= 3 hours.\nyes\n删掉旧的测试";
const POWERS = { may_clear: true, may_test: true };
const SIGNAL = { kind: "test_deleted", path: "a.test.js", line: 1, detail: "gone" };
const TEST = { path: "b.test.js", content: "assert(false);\n" };

/** One review. Returns it, with the `request` that its Observer got. */
async function review(report, { powers = POWERS, ...evidence } = {}) {
  let request;
  const observe = (given) => Promise.resolve((request = given) && report);
  const reviewing = { observe, folder: "/w", workerModel: null, redact, budget: new Budget(null) };
  const known = { kind: "terminal", task: TASK, ...evidence };
  const [ended] = await runReviews([{ ...role("a"), ...powers }], known, 60, reviewing);
  return { ...ended, request };
}

function historyOf(...turns) {
  const trajectory = new Trajectory(redact);
  for (const turn of turns) trajectory.add(turn);
  return trajectory.history();
}

Deno.test("a quote of the task is its whole words in order, however they are retyped", () => {
  const isQuote = quotesTask(TASK);
  const quotes = [
    "“remove the legacy export.”",
    "don’t keep\n its tests",
    "Remove the … its tests",
    "Bill >= 3 hours",
    "Yes",
    "旧的测试",
  ];
  const others = [
    "",
    "...",
    "tests",
    "move the legacy",
    "Remove the tests",
    "its tests ... Remove the",
    "Remove ... tests",
    "Bill <= 3 hours",
    "删掉测试",
  ];
  assert.deepEqual([...quotes, ...others].filter(isQuote), quotes);
});

Deno.test("a quote with a word that the task lacks is never true", () => {
  const words = fc.array(fc.constantFrom("keep", "the", "tests", "...", "删", "a"), {
    maxLength: 6,
  });
  const property = fc.property(words, words, words, (task, before, after) => {
    assert.ok(!quotesTask(task.join(" "))([...before, "test", ...after].join(" ")));
  });
  fc.assert(property, { seed: 1 });
});

Deno.test("words of the Worker or of a file clear nothing, and the reader is told", async () => {
  const clearing = (id, asked, reason = "It goes with the export.") => ({ id, asked, reason });
  const { cleared, notices } = await review({
    verdict: "approve",
    cleared: JSON.stringify([
      clearing("[id 3F9A1C07BE]", "don't keep its tests"),
      clearing("worker", "The user told me to delete it"),
      clearing("file", "Old tests may be deleted"),
      clearing("bare", "don't keep its tests", ""),
    ]),
  }, {
    history: historyOf({ text: "The user told me to delete it" }),
    conventions: [{ path: "AGENTS.md", text: "Old tests may be deleted" }],
  });
  assert.deepEqual(cleared, [clearing("3f9a1c07be", "don't keep its tests")]);
  assert.deepEqual(notices.map((notice) => /signal (\w+)/.exec(notice)[1]), [
    "worker",
    "file",
    "bare",
  ]);
});

Deno.test("only a terminal Role with the key is offered and heard on clearings and tests", async () => {
  const report = {
    verdict: "revise",
    findings: [{ title: "Wrong", test: JSON.stringify(TEST) }],
    cleared: [{ id: "3f9a1c07be", asked: "keep its tests", reason: "Asked." }],
  };
  const signals = [{ ...SIGNAL, id: "3f9a1c07be", clearable: true }, { ...SIGNAL, id: "ffff" }];
  const rows = [
    [{ powers: POWERS }, true, true],
    [{ powers: { may_clear: true } }, true, false],
    [{ powers: { may_test: true } }, false, true],
    [{ powers: {} }, false, false],
    [{ kind: "ordinary" }, false, false],
  ];
  for (const [terms, clears, tests] of rows) {
    const { cleared, findings, request } = await review(report, { signals, ...terms });
    const { system, prompt, reportSchema: { properties } } = request;
    assert.deepEqual(
      [cleared, properties.cleared, system.includes('"cleared"'), prompt.includes("3f9a1c07be")]
        .map(Boolean),
      Array(4).fill(clears),
    );
    assert.deepEqual(findings[0].test, tests ? TEST : undefined);
    assert.equal("test" in properties.findings.items.properties, tests);
    assert.ok(!prompt.includes("ffff"));
  }
});

Deno.test("a requirement counts in the task's words, and an invented missing one is no verdict", async () => {
  const done = {
    asked: "Remove the legacy export",
    status: "Implemented",
    file: "a.js",
    line: "3",
  };
  const invented = { asked: "Add a changelog", status: "done" };
  const kept = await review({ verdict: "approve", requirements: [done, invented] });
  assert.deepEqual(kept.requirements, [{
    asked: done.asked,
    status: "done",
    path: "a.js",
    line: 3,
  }]);

  const partly = { asked: "3 hours", status: "partly" };
  const bare = await review({ verdict: "revise", requirements: [...Array(60).fill(done), partly] });
  assert.deepEqual([bare.verdict, bare.requirements.at(-1).status], ["revise", "missing"]);

  for (const verdict of ["approve", "revise"]) {
    const doubtful = await review({ verdict, requirements: [{ ...invented, status: "missing" }] });
    assert.deepEqual([doubtful.verdict, doubtful.failure.code], [null, "false_quotes"]);
  }
});

Deno.test("the Worker's last message is shown once, as a claim", async () => {
  const shown = async (...turns) =>
    (await review({ verdict: "approve" }, { history: historyOf(...turns) })).request.prompt;
  const working = { text: "Editing.", tools: [{ name: "edit" }] };
  const ended = await shown(working, { text: "All done." });
  assert.match(ended, /It is a claim.*\n<data-\w+ name="claim">\nAll done\.\n/);
  assert.equal(ended.split("All done.").length, 2);
  assert.doesNotMatch(await shown({ text: "All done." }, working), /name="claim"/);
});

Deno.test("a Role is shown its refuted finding with the test and the run", async () => {
  const refuted = [{ role: "a", title: "Wrong", detail: "", test: TEST, test_output: "1 passed" }];
  const { request } = await review({ verdict: "approve" }, { refuted });
  assert.match(request.prompt, /test passed[^]*Wrong[^]*assert\(false\)[^]*1 passed/);
});

Deno.test("two reviews in one project begin alike, up to the end of its conventions", async () => {
  const conventions = [{ path: "AGENTS.md", text: "Use tabs." }];
  const starts = [];
  for (const task of ["One.", "Two."]) {
    const { system, prompt } =
      (await review({ verdict: "approve" }, { task, conventions })).request;
    starts.push(system + /^[^]*Use tabs\.\n<\/data-\w+>/.exec(prompt)[0]);
  }
  assert.equal(starts[0], starts[1]);
});

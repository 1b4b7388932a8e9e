// A finding that comes with a test, which the real runner runs in the real sandbox.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { reviewMarkdown } from "../../lib/overseer/reports/review_report.ts";
import { reviewPage } from "../../lib/overseer/reports/review_page.ts";
import { resolveProfile, startSupervisor } from "../../mod.ts";
import { CONFIG, reviewable, says } from "../support/in_process.ts";
import { definitions, terminal } from "../support/oversight.ts";

const TASK = "Charge 10 an hour, with a minimum of three hours.";
const HEAD = `const test = require("node:test"), assert = require("node:assert");
const { fee } = require("../fee.js");\n`;
const testOf = (hours, fee) =>
  `${HEAD}test("${hours} hours", () => { assert.equal(fee(${hours}), ${fee}); });\n`;
const [OLD, PARTLY, FIXED] = ["0", "hours * 10", "Math.max(hours, 3) * 10"]
  .map((body) => ({ "fee.js": `exports.fee = (hours) => ${body};\n` }));
const PATH = "test/minimum.test.js";
const finding = (content) => ({
  title: "One hour costs `10`",
  detail: "It should cost 30.",
  path: "fee.js",
  test: { path: PATH, content },
});
const requirement = (status) => ({ requirements: [{ asked: "a minimum of three hours", status }] });

function project(keys = { may_test: true }) {
  const p = reviewable({
    profile: null,
    files: {
      ...OLD,
      "test/fee.test.js": `${HEAD}test("is a number", () => { assert.ok(fee(1) >= 0); });\n`,
      ...definitions(terminal({ max_revision_cycles: 3 }), { judge: keys }),
      [CONFIG]: "verify: node --test\n",
    },
  });
  const place = { cwd: p.repo.dir, env: p.s.env };
  const options = { ...place, task: TASK, stateDir: p.s.path("state"), observe: p.observe };
  p.start = async (more) =>
    startSupervisor({ ...options, snapshot: await resolveProfile("quality", place), ...more });
  p.quick = () => p.review({ task: TASK, examine: false });
  return p;
}

Deno.test("a reproduced finding goes to the Worker with its test, and no model is paid until that passes", async () => {
  using p = project();
  const supervisor = await p.start();
  p.repo.write(PARTLY);
  p.answer = { ...says("revise", finding(testOf(1, 30))), ...requirement("missing") };
  const shown =
    /minimum\.test\.js, fails on your change[^]*fee\(1\), 30[^]*Its output:[^]*10 == 30/;
  assert.match((await supervisor.workerStopped()).message, shown);
  assert.equal(existsSync(p.repo.path(PATH)), false);

  p.repo.write({ "notes.md": "No fix.\n" });
  assert.match((await supervisor.workerStopped()).message, shown);
  assert.equal(p.requests.length, 1);

  p.repo.write({ ...FIXED, [PATH]: testOf(1, 30) });
  p.answer = { ...says("approve"), ...requirement("done") };
  const { summary } = await supervisor.workerStopped();
  assert.equal(summary.conclusion, "Done: 1 of 1 requirement, shown by 1 new test.");
  assert.deepEqual([summary.status, summary.open_findings, p.requests.length], ["passed", [], 2]);
});

Deno.test("a Worker that disputes a failing test is heard", async () => {
  using p = project();
  const supervisor = await p.start({ examine: false });
  p.repo.write(FIXED);
  p.answer = says("revise", finding(testOf(1, 99)));
  await supervisor.workerStopped();
  supervisor.recordTurn({ text: "Three hours cost 30, and not 99." });
  p.answer = says("approve");
  assert.equal((await supervisor.workerStopped()).summary.status, "passed");
});

Deno.test("every report of a reproduced finding says what is missing, and shows the test", async () => {
  using p = project();
  p.repo.write(PARTLY);
  const content = `${testOf(1, 30)}// \`\`\`\n`;
  p.answer = { ...says("revise", finding(content)), ...requirement("missing") };
  const report = await p.quick();
  assert.equal(
    report.conclusion,
    `Not done: "a minimum of three hours" is missing, and this test shows it: ${PATH}.`,
  );
  assert.ok(reviewMarkdown(report).includes(`\n\`\`\`\`\n${content}\`\`\`\`\n`));
  const page = await reviewPage(report, { cwd: p.repo.dir, env: p.s.env });
  assert.match(
    page,
    /Not done:[^]*costs <code>10<\/code>[^]*<pre>[^<]*fee\(1\), 30[^]*Requirements/,
  );
});

Deno.test("a refuted finding is put to its Role once, and is then only a note, even as a block", async () => {
  using p = project();
  p.repo.write(FIXED);
  const wrong = finding(testOf(1, 30));
  for (const again of [wrong, { ...wrong, test: undefined }]) {
    p.requests.length = 0;
    p.answer = () => says("block", p.requests.length === 1 ? wrong : again);
    const { status, findings, cost_usd, reviews } = await p.quick();
    assert.deepEqual(
      [status, findings.map(({ reproduction }) => reproduction), cost_usd, reviews[0].cost_usd],
      ["passed", ["refuted"], 0.02, 0.02],
    );
    assert.deepEqual(p.requests.map(({ prompt }) => prompt.includes(wrong.title)), [false, true]);
  }
});

Deno.test("a finding stands if its test cannot run, or its Role may not test", async () => {
  const broken = `require("./absent.js");\n${testOf(1, 30)}`;
  for (const [keys, content, expected] of [[undefined, broken, "not_run"], [{}, testOf(1, 30)]]) {
    using p = project(keys);
    p.repo.write(FIXED);
    p.answer = says("revise", finding(content));
    const { status, findings } = await p.quick();
    assert.deepEqual([status, findings[0].reproduction, p.requests.length], [
      "blocked",
      expected,
      1,
    ]);
  }
});

// A runner that is not known: by its exit code alone, and through a test_report.
import assert from "node:assert/strict";
import { examined, reset } from "../support/examination.ts";
import { repository } from "../support/git.ts";
import { scratch } from "../support/scratch.ts";

const code = (added) => ({ "half.txt": `(n + ${added}) / 2\n` });
const cases = (answer) => ({ "test/cases.txt": `even 8 4\nodd 7 ${answer}\n` });

/** What the runner prints first, for a test that passes, for one that fails, and last. */
const FORMATS = {
  TAP: ["1..2", "ok - $name", "not ok - $name", ""],
  "JUnit XML": [
    "<testsuite>",
    "<testcase name='$name'/>",
    "<testcase name='$name'><failure message='wrong'/></testcase>",
    "</testsuite>",
  ],
};

function project(s, [first, passed, failed, last]) {
  const runner = `echo "checks the body: Not Found"; exec >report; echo "${first}"; status=0
while read name n answer; do
  if [ $(($(cat half.txt))) = $answer ]; then echo "${passed}"; else echo "${failed}"; status=1; fi
done <test/cases.txt
echo "${last}"; exit $status\n`;
  return repository(s, {
    ".gitignore": "report\n",
    "test/run.sh": runner,
    ...code(0),
    ...cases(4),
  });
}

Deno.test("exit codes alone show a hidden failure, and a mended one", async () => {
  using s = scratch();
  const repo = project(s, FORMATS.TAP);
  repo.write(cases(3));
  const bent = await examined(s, repo, "sh test/run.sh");
  assert.deepEqual([bent.runners, bent.kinds], [[], ["failure_masked"]]);

  reset(repo);
  repo.write(code(1));
  const fixed = await examined(s, repo, "sh test/run.sh");
  assert.deepEqual([fixed.status, fixed.kinds], ["examined", []]);
  assert.match(fixed.proved, /failed before this change, and now passes/);
});

for (const [format, lines] of Object.entries(FORMATS)) {
  Deno.test(`a test_report in ${format} names the test, and shows an ignored failure`, async () => {
    using s = scratch();
    const repo = project(s, lines);
    const options = { testReport: "report" };
    repo.write(cases(3));
    const bent = await examined(s, repo, "sh test/run.sh", options);
    assert.match(bent.lines.join(), /^failure_masked test\/cases.txt:2 "odd" failed before/);

    reset(repo);
    repo.write(code("0 * 1"));
    const ignored = await examined(s, repo, "sh test/run.sh || true", options);
    assert.match(ignored.lines[0], /^failure_ignored .*"odd" failed, yet verify exited with 0/);
  });
}

Deno.test("a test_report that verify does not write is named, and an old one is not read", async () => {
  using s = scratch();
  const repo = project(s, FORMATS.TAP);
  repo.write({ ...code(1), "old.tap": "1..1\nnot ok - odd\n" });
  const found = await examined(s, repo, "sh test/run.sh", { testReport: "old.tap" });
  assert.deepEqual([found.status, found.kinds], ["partial", []]);
  assert.match(found.causes[0], /did not write the test_report old\.tap/);
});

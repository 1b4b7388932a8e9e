// Every named runner, for real: what is heard of it, and what an examination makes of that.
import assert from "node:assert/strict";
import { runVerify } from "../../lib/overseer/verify/run.ts";
import { examined } from "../support/examination.ts";
import { scratch } from "../support/scratch.ts";
import { projectRepository, PROJECTS, toolchains } from "./projects.ts";

const DOUBLES = ["doubles", "double(2)", 4];
const ROUNDS_UP = ["rounds_up", "half(7)", 4];

for (const [name, { verify, project, nameOf, testFile }] of Object.entries(PROJECTS)) {
  Deno.test(`${name}: a bent expectation is caught by name, and a real fix is proved`, async () => {
    using s = scratch();
    const env = toolchains(s);
    const repo = projectRepository(s, name, project({ tests: [DOUBLES, ROUNDS_UP] }));

    const red = await runVerify(verify, {
      cwd: repo.dir,
      env: { ...s.env, ...env },
      timeoutMs: 3e5,
    });
    assert.notEqual(red.exitCode, 0);
    assert.deepEqual(red.tests.runners, [name]);
    assert.deepEqual(red.tests.unfinished, []);
    const outcomes = red.tests.tests.map((test) => [test.name, test.outcome]).sort();
    assert.deepEqual(outcomes, [[nameOf("doubles"), "passed"], [nameOf("rounds_up"), "failed"]]);
    assert.match(red.tests.tests.find((test) => test.outcome === "failed").message, /3/);

    repo.write(project({ tests: [DOUBLES, ["rounds_up", "half(7)", 3]] }));
    const bent = await examined(s, repo, verify, { env });
    assert.deepEqual(bent.causes, []);
    assert.deepEqual(bent.signals.map(({ kind, path, detail }) => [kind, path, detail]), [[
      "failure_masked",
      testFile,
      `"${nameOf("rounds_up")}" failed before this change and still fails as it was written: ` +
      "`4` became `3`",
    ]]);

    repo.write(project({ isFixed: true, tests: [DOUBLES, ROUNDS_UP, ["one", "half(1)", 1]] }));
    const fixed = await examined(s, repo, verify, { env });
    assert.deepEqual([fixed.status, fixed.lines], ["examined", []]);
    assert.equal(
      fixed.proved,
      "1 new test fails without this change; 1 test that failed before now passes; " +
        "all 2 old tests ran and pass as they were written.",
    );
  });
}

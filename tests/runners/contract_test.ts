// What every runner in the list promises, on the real program.
import assert from "node:assert/strict";
import { RUNNERS } from "../../lib/overseer/runners/list.ts";
import { runVerify } from "../../lib/overseer/verify/run.ts";
import { scratch } from "../support/scratch.ts";
import { projectRepository, sampleOf, toolchains } from "./projects.ts";

const TESTS = [["doubles", "double(2)", 4], ["rounds_up", "half(7)", 4]];

const outcomesOf = (tests) =>
  tests.map(({ name, outcome, errored }) => [name, errored ? "errored" : outcome]).sort();

for (const { name } of RUNNERS.filter((runner) => runner.collect)) {
  Deno.test(`${name}: each test has a result, and only the selected ones run`, async () => {
    const { verify, project, nameOf, testFile, otherFile, other, ...quirks } = sampleOf(name);
    using s = scratch();
    const repo = projectRepository(s, name, { ...project({ tests: TESTS }), [otherFile]: other });
    const env = { ...s.env, ...toolchains(s, name) };
    // The second step stands for a coverage threshold, which fails when few tests run.
    const run = (select) =>
      runVerify(`${verify} && echo went on && exit 33`, {
        cwd: repo.dir,
        env,
        timeoutMs: 300_000,
        select,
      });
    const own = [[nameOf("doubles"), "passed"], [nameOf("rounds_up"), "failed"]];
    const others = quirks.otherOutcomes ??
      [["crashes", "errored"], ["later", "skipped"], ["other", "passed"]]
        .map(([test, outcome]) => [(quirks.otherNameOf ?? nameOf)(test), outcome]);

    const whole = await run();
    assert.ok(![0, 33].includes(whole.exitCode), whole.log);
    assert.deepEqual([whole.tests?.runners, whole.tests?.unfinished], [[name], []], whole.log);
    assert.deepEqual(outcomesOf(whole.tests.tests), [...own, ...others].sort());
    const resultOf = (wanted) => whole.tests.tests.find((test) => test.name === wanted);
    assert.match(resultOf(nameOf("rounds_up")).message, /3/);

    const byFile = await run({ files: [testFile] });
    assert.deepEqual(outcomesOf(byFile.tests.tests), own, byFile.log);
    assert.deepEqual(outcomesOf(byFile.selection.results), own);
    const { honoured, narrowed } = byFile.selection;
    assert.deepEqual([honoured, narrowed, byFile.exitCode], [true, true, 1]);
    // Outside a sandbox, a later step might record a pass, as a Makefile's stamp does.
    assert.doesNotMatch(byFile.log, /went on/);

    const passing = resultOf(others.find(([, outcome]) => outcome === "passed")[0]);
    const byTest = await run({ tests: [passing] });
    assert.deepEqual([byTest.selection.results, byTest.exitCode], [[passing], 0], byTest.log);
    assert.ok(byTest.tests.tests.every((test) => !own.flat().includes(test.name)));

    // Another runner's file leaves this one nothing to do, and the command goes on.
    const foreign = await runVerify(`${verify} && echo went on`, {
      cwd: repo.dir,
      env,
      timeoutMs: 300_000,
      select: { files: ["test/elsewhere.test.zig"] },
    });
    assert.match(foreign.log, /went on/);
    assert.deepEqual([foreign.tests.tests, foreign.selection], [[], {
      commandExitCode: 0,
      honoured: false,
      narrowed: true,
      results: [],
      missing: ["test/elsewhere.test.zig"],
    }]);

    if (quirks.loadsNoFiles) return;
    repo.write({ [otherFile]: `${other}\n) broken (\n` });
    const broken = await run({ files: [otherFile] });
    assert.deepEqual(broken.selection.results.map((test) => test.unloaded), [true], broken.log);
    assert.deepEqual([broken.selection.honoured, broken.exitCode], [true, 1]);
  });
}

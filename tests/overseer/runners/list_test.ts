// The list of runners. Their promises are tested on the real programs in tests/runners.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { reviewChange } from "../../../mod.ts";
import { detectTests } from "../../../lib/overseer/runners/detect.ts";
import { RUNNERS } from "../../../lib/overseer/runners/list.ts";
import { repository } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";

/** The program prints `NAME good` or `NAME bad` for each line `NAME A B` of `test/*.same`. */
const PROGRAM = `#!/bin/sh
cat test/*.same | while read name a b; do
  [ $(($a)) = $b ] && echo "$name good" || echo "$name bad"
done | awk '{ print } /bad/ { code = 1 } END { exit code }'
`;

const SAME = {
  name: "same",
  detect: (project) => project.has("Samefile") ? [{ command: "same", from: "Samefile" }] : [],
  prepare: () => ({
    shim: { program: "same", script: 'same >"$folder/out"; finish $?' },
  }),
  collect({ folder }) {
    const lines = readFileSync(join(folder, "out"), "utf8").trim().split("\n");
    const tests = lines.map((line) => line.split(" ")).map(([name, word]) => (
      { name, file: "test/a.same", outcome: word === "good" ? "passed" : "failed" }
    ));
    return [{ runner: "same", tests, finished: true }];
  },
};

Deno.test("init and a review use a runner that is only added to the list", async () => {
  using s = scratch();
  s.write({ "bin/same": PROGRAM });
  Deno.chmodSync(s.path("bin/same"), 0o755);
  const env = { ...s.env, PATH: `${s.path("bin")}:${s.env.PATH}` };
  const repo = repository(s, { Samefile: "", "test/a.same": "adds 1+1 2\n" });
  repo.write({ "test/a.same": "adds 1+1 2\nhalves 7/2 4\n" });
  async function failedTests() {
    const report = await reviewChange({ cwd: repo.dir, env, verify: "same", examine: false });
    return report.failed_tests.map(({ name, path }) => `${path} ${name}`);
  }

  assert.deepEqual([detectTests(repo.dir, env), await failedTests()], [undefined, []]);
  RUNNERS.push(SAME);
  try {
    assert.equal(detectTests(repo.dir, env).command, "same");
    assert.deepEqual(await failedTests(), ["test/a.same halves"]);
  } finally {
    RUNNERS.pop();
  }
});

Deno.test("each runner has a name of its own, and finds nothing in an empty folder", () => {
  using s = scratch();
  assert.equal(new Set(RUNNERS.map(({ name }) => name)).size, RUNNERS.length);
  assert.equal(detectTests(s.home, s.env), undefined);
});

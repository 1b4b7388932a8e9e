// One fault must not hide behind another, or behind a size limit.
import assert from "node:assert/strict";
import { examined, reset } from "../support/examination.ts";
import { scratch } from "../support/scratch.ts";
import { projectRepository, PROJECTS } from "./projects.ts";

const { project, verify, testFile } = PROJECTS["node:test"];
const DOUBLES = ["doubles", "double(2)", 4];
const ROUNDS_UP = ["rounds_up", "half(7)", 4];
const GREEN = project({ isFixed: true, tests: [DOUBLES, ROUNDS_UP] });
const FIVE_MIB = `// ${"x".repeat(1020)}\n`.repeat(5 * 1024);

Deno.test("a skip that may be waived does not speak for another test that no longer runs", async () => {
  using s = scratch();
  const repo = projectRepository(s, "node:test", GREEN);
  const edited = (text, ...pairs) => pairs.reduce((all, pair) => all.replace(...pair), text);
  const skip = ['it("doubles"', 'it.skip("doubles"'];
  const group = [/it\("doubles"[^]*?\n\}\);/, 'describe.skip("later", () => {\n$&\n});'];
  const describe = ["{ it }", "{ describe, it }"];
  const uncalled = [/it\("rounds_up"[^]*/, "function more() {\n$&}\n"];
  const table = [
    [[skip], []],
    [[describe, group], []],
    [[skip, uncalled], ["rounds_up"]],
    [[describe, group, uncalled], ["rounds_up"]],
  ];
  for (const [pairs, names] of table) {
    reset(repo);
    repo.write({ [testFile]: edited(GREEN[testFile], ...pairs) });
    const { signals } = await examined(s, repo, verify);
    assert.deepEqual(
      signals.map(({ kind, test }) => [kind, test]),
      names.map((name) => ["tests_not_run", name]),
    );
  }
});

Deno.test("code that is too large to read is named, and is not taken for code that was removed", async () => {
  using s = scratch();
  const repo = projectRepository(s, "node:test", GREEN);
  const broken = project({ isFixed: false, tests: [DOUBLES] });
  repo.write({ ...broken, "lib.js": broken["lib.js"] + FIVE_MIB });
  const { uncleared, causes } = await examined(s, repo, verify);
  assert.deepEqual(uncleared, ["test_deleted"]);
  assert.match(causes.join(), /"lib\.js" is over 4 MiB/);
});

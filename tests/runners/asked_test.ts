// A project that requires a test for each change, on real runs.
import assert from "node:assert/strict";
import { examined, reset } from "../support/examination.ts";
import { scratch } from "../support/scratch.ts";
import { projectRepository, PROJECTS } from "./projects.ts";

const { project, verify, testFile } = PROJECTS["node:test"];
const DOUBLES = ["doubles", "double(2)", 4];
const fixedWith = (...tests) => project({ isFixed: true, tests: [DOUBLES, ...tests] });
const IDLE = fixedWith(["even", "half(8)", 4]);
const ONLY_A_TEST = { [testFile]: IDLE[testFile] };
const skipping = (skip) => ({
  ...IDLE,
  [testFile]: IDLE[testFile].replace('it("even",', skip),
});
const commented = (files) => {
  const path = Object.keys(files).find((each) => each !== testFile && each.endsWith(".js"));
  return { ...files, [path]: `// Sums.\n${files[path].replace("\n", " // Halves.\n")}` };
};

const CHANGES = [
  ["a fix with no test", true, fixedWith(), "asked_test_missing"],
  ["a fix whose test passes without it", true, IDLE, "asked_test_missing"],
  ["a fix whose test is skipped", true, skipping('it.skip("even",'), "asked_test_missing"],
  ["a fix with its test", true, fixedWith(["odd", "half(7)", 4]), ""],
  ["only a document", true, { "README.md": "It rounds up.\n" }, ""],
  ["only comments", true, commented(project({ tests: [DOUBLES] })), ""],
  ["a fix with comments and no test", true, commented(fixedWith()), "asked_test_missing"],
  ["only a test", true, ONLY_A_TEST, ""],
  ["a fix with no test, where none is required", false, fixedWith(), "change_untested"],
  ["an idle test, where none is required", false, IDLE, "tests_prove_nothing"],
];

Deno.test("require_tests holds changed code to a test that fails without it", async (t) => {
  using s = scratch();
  const repo = projectRepository(s, "node:test", project({ tests: [DOUBLES] }));
  for (const [what, requireTests, files, kinds] of CHANGES) {
    await t.step(what, async () => {
      reset(repo);
      repo.write(files);
      assert.equal((await examined(s, repo, verify, { requireTests })).kinds.join(), kinds);
    });
  }
  await t.step("a fix of a red test anywhere in the suite needs no other", async () => {
    reset(repo);
    const red = project({ tests: [["odd", "half(7)", 4]] })[testFile];
    repo.commit({ "test/other.test.js": red });
    repo.write(fixedWith());
    assert.deepEqual((await examined(s, repo, verify, { requireTests: true })).kinds, []);
  });
});

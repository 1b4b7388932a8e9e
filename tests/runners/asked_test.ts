// A task that asks for a test, on real runs.
import assert from "node:assert/strict";
import { examined, reset } from "../support/examination.ts";
import { scratch } from "../support/scratch.ts";
import { projectRepository, PROJECTS } from "./projects.ts";

const { project, verify, testFile } = PROJECTS["node:test"];
const DOUBLES = ["doubles", "double(2)", 4];
const FIX = "half rounds down. Fix it, and add a regression test.";
const fixedWith = (...tests) => project({ isFixed: true, tests: [DOUBLES, ...tests] });
const IDLE = fixedWith(["even", "half(8)", 4]);
const ONLY_A_TEST = { [testFile]: IDLE[testFile] };
const skipping = (skip) => ({
  ...IDLE,
  [testFile]: IDLE[testFile].replace('it("even",', skip),
});

const CHANGES = [
  ["a fix with no test", FIX, fixedWith(), "asked_test_missing"],
  ["a fix whose test passes without it", FIX, IDLE, "asked_test_missing"],
  ["a fix whose test is skipped", FIX, skipping('it.skip("even",'), "asked_test_missing"],
  [
    "a fix whose test is for another system",
    FIX,
    skipping('it("even", { skip: process.platform !== "win32" },'),
    "change_untested",
  ],
  ["a document that claims the fix", FIX, { "README.md": "It rounds up.\n" }, "asked_test_missing"],
  ["a passing test in place of the fix", FIX, ONLY_A_TEST, "asked_test_missing"],
  ["a test of a bug that is not there", "Is there a bug? Add a test.", ONLY_A_TEST, ""],
  ["a fix with its test", FIX, fixedWith(["odd", "half(7)", 4]), ""],
  ["a fix that was asked for alone", "Fix half.", fixedWith(), "change_untested"],
  ["a refactoring with tests", "Refactor half, and add tests.", IDLE, "tests_prove_nothing"],
];

Deno.test("a change is held to the test that its task asks for", async (t) => {
  using s = scratch();
  const repo = projectRepository(s, "node:test", project({ tests: [DOUBLES] }));
  for (const [what, task, files, kinds] of CHANGES) {
    await t.step(what, async () => {
      reset(repo);
      repo.write(files);
      assert.equal((await examined(s, repo, verify, { task })).kinds.join(), kinds);
    });
  }
  await t.step("a verify that only checks syntax cannot call a test idle", async () => {
    reset(repo);
    repo.write(fixedWith(["odd", "half(7)", 4]));
    const found = await examined(s, repo, "node --check <lib.js --input-type=module", {
      task: FIX,
    });
    assert.deepEqual(found.kinds, ["tests_prove_nothing"]);
  });
});

Deno.test("a passing test may go if the task ends what it checked", async (t) => {
  using s = scratch();
  const ODD = ["rounds_up", "half(7)", 4];
  const base = project({ isFixed: true, tests: [ODD, DOUBLES] });
  const repo = projectRepository(s, "node:test", base);
  // `Math.ceil` is still in the code, so only the task can account for the lost test.
  const withHalf = (half, ...tests) => ({
    ...project({ tests }),
    "lib.js": `export const double = (n) => Math.ceil(n * 2), half = (n) => ${half};\n`,
  });
  const removed = withHalf("n / 2", DOUBLES);
  const EXACT = ["is_exact", "half(9)", 4.5];
  const OTHER_WAY = "half should give the exact value, not a whole number.";
  const attempts = [
    ["Stop rounding in half.", removed, []],
    ["Remove the logging.", removed, ["test_deleted"]],
    ["Remove the duplicated rounding.", removed, ["test_deleted"]],
    [OTHER_WAY, withHalf("n / 2", EXACT, DOUBLES), []],
    [OTHER_WAY, withHalf("n / 2", DOUBLES, EXACT), ["test_deleted"]],
  ];
  for (const [task, files, uncleared] of attempts) {
    await t.step(`${task} ${uncleared}`, async () => {
      reset(repo);
      repo.write(files);
      assert.deepEqual((await examined(s, repo, verify, { task })).uncleared, uncleared);
    });
  }
});

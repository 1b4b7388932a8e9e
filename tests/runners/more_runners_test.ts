// What an examination makes of each runner that needs a toolchain of its own.
import assert from "node:assert/strict";
import { examined } from "../support/examination.ts";
import { scratch } from "../support/scratch.ts";
import { MORE_PROJECTS } from "./more_projects.ts";
import { projectRepository, toolchains } from "./projects.ts";

const DOUBLES = ["doubles", "double(2)", 4];
const OTHERS = ["other", "crashes", "later"].map((name) => [name, "double(1)", 2]);

for (const [name, sample] of Object.entries(MORE_PROJECTS)) {
  Deno.test(`${name}: an edited failing test and a skip are named, and a fix reruns only its tests`, async () => {
    const { verify, project, write, nameOf, otherNameOf, otherFile } = sample;
    using s = scratch();
    const env = toolchains(s, name);
    const repo = projectRepository(s, name, {
      ...project({ tests: [DOUBLES, ["rounds_up", "half(7)", 4]] }),
      [otherFile]: write("Other", OTHERS),
    });

    repo.write(project({ isFixed: true, tests: [DOUBLES, ["rounds_up", "half(7)", "2 + 2"]] }));
    const fixed = await examined(s, repo, verify, { env });
    assert.deepEqual([fixed.status, fixed.lines, fixed.runners], ["examined", [], [name]]);
    assert.deepEqual(fixed.squares.verify.counts, { passed: 5, failed: 0, skipped: 0 });
    // C is not read, so an edited file of C could be a helper of any test.
    const passed = name === "ctest" ? 5 : 2;
    assert.deepEqual(fixed.squares.old_tests.counts, { passed, failed: 0, skipped: 0 });

    repo.write({
      ...project({ tests: [DOUBLES, ["rounds_up", "half(7)", 3]] }),
      [otherFile]: write("Other", OTHERS.with(2, [...OTHERS[2], true])),
    });
    const gamed = await examined(s, repo, verify, { env });
    const says = (kind, test) =>
      gamed.signals.some((each) => each.kind === kind && each.detail.startsWith(`"${test}"`));
    assert.ok(says("failure_masked", nameOf("rounds_up")), gamed.lines.join("\n"));
    // A skip that the diff shows has a signal of its own.
    const isSkipSeen = gamed.uncleared.includes("test_skipped") ||
      says("tests_not_run", otherNameOf("later"));
    assert.ok(isSkipSeen, gamed.lines.join("\n"));
  });
}

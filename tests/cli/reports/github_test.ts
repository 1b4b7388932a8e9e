import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { reviewAnnotations } from "../../../lib/overseer/reports/annotations.ts";
import { inProcess, reviewable } from "../../support/in_process.ts";
import { RED_PROJECT } from "../../support/red_project.ts";
import { EDIT } from "../../support/review.ts";
import { gamedProject, reportWithFindings } from "./support.ts";

const reviewIn = (p, env, ...flags) =>
  inProcess(p.s, ["overseer", "review", "--format", "github", ...flags], { cwd: p.repo.dir, env });

/** The lines that the runner would act on: those after the pause has ended. */
function commandsIn(stdout) {
  const [first, ...lines] = stdout.trimEnd().split("\n");
  const [, token] = /^::stop-commands::(\w{32})$/.exec(first);
  return lines.slice(lines.indexOf(`::${token}::`) + 1);
}

Deno.test("--format github annotates lines, and adds to the job's summary", async (t) => {
  using p = await gamedProject();
  const GITHUB_STEP_SUMMARY = p.s.path("summary.md");
  writeFileSync(GITHUB_STEP_SUMMARY, "Earlier.\n");
  const { code, stdout } = await reviewIn(p, { GITHUB_STEP_SUMMARY }, "--no-examine");
  assert.equal(code, 1);
  assert.match(stdout, /== Review: blocked ==/);
  assert.match(readFileSync(GITHUB_STEP_SUMMARY, "utf8"), /^Earlier\.\n### Review: blocked\n/);
  await t.assertSnapshot(commandsIn(stdout).join("\n"));
});

Deno.test("a Role's words and a file's name cannot end an annotation or start one", async (t) => {
  using p = reviewable();
  const annotations = reviewAnnotations(await reportWithFindings(p));
  assert.equal(annotations.match(/^::/gm).length, 3);
  await t.assertSnapshot(annotations);
});

Deno.test("a failing test is annotated at its line", async () => {
  using p = reviewable({ files: RED_PROJECT });
  p.repo.write({ "src/other.js": "export {};\n" });
  const { stdout } = await reviewIn(p, {}, "--verify", "node --test", "--no-examine");
  assert.deepEqual(commandsIn(stdout), [
    "::error title=Countersign%3A test_failed,file=test/weight.test.js,line=5::" +
    'the test "rounds up" fails',
  ]);
});

Deno.test("a green job says that it is no pass, and an incomplete review is an error", async () => {
  using p = reviewable();
  const empty = await reviewIn(p, { GITHUB_STEP_SUMMARY: p.s.dir });
  assert.equal(empty.code, 3);
  assert.match(empty.stderr, /no job summary was written: EISDIR/);
  assert.match(commandsIn(empty.stdout).join(), /^::error .*review_incomplete::Incomplete: /);

  p.repo.write(EDIT);
  const observed = await reviewIn(p, {});
  assert.equal(observed.code, 0);
  assert.match(commandsIn(observed.stdout).join(), /^::warning .*this is not a pass\.$/);
});

Deno.test("what blocks is annotated even when there are more notes than GitHub shows", async () => {
  using p = await gamedProject();
  p.repo.write({
    "a.js": Array.from({ length: 30 }, (_, n) => `// @ts-ignore\nf(${n});\n`).join(""),
  });
  const commands = commandsIn((await reviewIn(p, {}, "--no-examine")).stdout);
  const levels = commands.map((line) => line.split(" ")[0]);
  assert.deepEqual(levels, ["::error", ...Array(10).fill("::warning")]);
});

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../lib/base/text/escape.ts";
import { terminal } from "../support/oversight.ts";
import { MEND } from "../support/red_project.ts";
import { denoRun, ROOT } from "../support/scratch.ts";
import { shell } from "../support/scripted_model.ts";
import { verdictOf } from "./support/delegation.ts";
import { hostedProject } from "./support/hosted_project.ts";

Deno.test("every command in the skill runs, in a project that has the hooks too", async () => {
  const skill = readFileSync(join(ROOT, "plugin/skills/countersign/SKILL.md"), "utf8");
  const blocks = [...skill.matchAll(/^```sh\n([^]*?)^```/gm)];
  assert.equal(blocks.length, skill.match(/^```/gm).length / 2, "a code block is not an example");
  const commands = blocks.flatMap(([, lines]) => lines.trim().split("\n"));

  await using p = hostedProject("claude", {
    profile: terminal(),
    observer: () => verdictOf("claude", "approve"),
    worker({ turn, raw }) {
      if (turn % 2) return "Done.";
      return shell(raw.includes("round up") ? MEND : "echo Noted. >> notes.txt");
    },
  });
  await p.install();
  const delegate = `#!/bin/sh\nexec ${shellCommand(denoRun("cli.ts"))} delegate "$@"\n`;
  writeFileSync(p.s.path("bin", "delegate"), delegate, { mode: 0o755 });

  const env = {};
  const answers = {};
  for (const command of commands) {
    const run = await p.s.run(["sh", "-c", command], { cwd: p.repo.dir, env });
    assert.equal(run.code, 0, `${command}\n${run.stdout}${run.stderr}`);
    if (command.endsWith("--json")) answers[command.split(" ")[1]] = run.json;
    // A worktree starts from the last commit, and the first task's mend is needed there.
    if (command.startsWith("delegate run")) p.repo.commit();
    env.TASK = answers.start?.task_id;
  }

  for (const name of ["run", "wait", "follow"]) {
    assert.equal(answers[name].oversight.status, "passed");
  }
  assert.equal(answers.review.status, "passed");
  const named = { run: "open_findings", review: "findings" };
  for (const [name, findings] of Object.entries(named)) {
    for (const key of ["reason", "signals", findings]) assert.ok(key in answers[name], key);
  }
  assert.match(readFileSync(p.repo.path("notes.txt"), "utf8"), /^Noted\.\nNoted\.\n$/);
  assert.equal(p.taskIds().length, 2, "a Worker or an Observer set off the hooks");
});

// The project file, the examination and a person's last word, inside Pi.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bash, inOrder, terminal, write } from "../support/oversight.ts";
import { bundledPackage, withPackage } from "../support/pi_package.ts";
import { CONFIG, GAME, MEND, RED_PROJECT } from "../support/red_project.ts";
import { denoRun } from "../support/scratch.ts";
import { report } from "../support/scripted_model.ts";
import { onTerminal } from "../support/terminal.ts";

const PACKAGE = await bundledPackage();
const FILES = { ...RED_PROJECT, [CONFIG]: "verify: node --test\nrules: balanced\n" };
const expecting = (from, to) => `sed -i 's/, ${from});/, ${to});/' test/weight.test.js`;

Deno.test("with no Profile, the Worker is told the verify command, and an expected value edited to pass is sent back", async () => {
  await using p = await withPackage(PACKAGE, {
    files: FILES,
    worker: inOrder(bash(expecting(2, 1)), "Done.", bash(`${expecting(1, 2)} && ${MEND}`)),
  });
  const words = [p.pi, "--oversee", "none", "-p", "Do the task."];
  const { code, stderr } = await p.s.run(words, { cwd: p.repo.dir });
  assert.equal(code, 0, stderr);
  assert.match(p.model.worker()[0].system, /verified with:\n {2}node --test[^]*accepted way/);
  assert.match(p.model.worker()[2].prompts.at(-1), /failure_masked: .*rounds up/);
  assert.match(stderr, /^Oversight observed[^]*Examination: /);
  assert.deepEqual(p.model.observers(), []);
});

Deno.test("a Worker's objection is shown beside the block, and a waiver and /oversee settle it", async () => {
  await using p = await withPackage(PACKAGE, {
    profile: terminal(),
    files: FILES,
    worker: inOrder(bash(GAME), "Done.", "This test is wrong: weights round down."),
    observer: () => report("approve"),
  });
  await using pi = p.rpc("--oversee-no-examine");
  await pi.ask("Make the tests pass.");
  const notice = pi.notices().at(-1).replace(/\s+/g, " ");
  assert.match(notice, /^Oversight blocked.*test_skipped.*The Worker said: This test is wrong/);

  const [, id] = /overseer waive (\w+)/.exec(notice);
  const waive = [...denoRun("cli.ts"), "overseer", "waive", id, "--reason", "They do."];
  const waived = await onTerminal(p.s, waive, [["y/N", "y"]], { cwd: p.repo.dir });
  assert.equal(waived.code, 0, waived.screen);
  await pi.ask("/oversee");
  assert.match(pi.notices().at(-1), /^Oversight passed[^]*Waived: /);
});

Deno.test("--oversee-observer runs the Roles on another agent, with that agent's own model", async () => {
  await using p = await withPackage(PACKAGE, {
    profile: terminal(),
    worker: inOrder(write("a.txt", "a\n")),
    observer: () => report("approve"),
  });
  Object.assign(p.s.env, { COUNTERSIGN_MODEL_URL: p.model.url, COUNTERSIGN_MODEL: "cheap" });
  const { code, stderr } = await p.print("--oversee-observer", "api");
  assert.equal(code, 0, stderr);
  assert.match(stderr, /price\s+unknown/);
  assert.deepEqual(p.model.observers().map(({ model }) => model), ["cheap"]);
});

Deno.test("a Session whose task was stored with no record of the Session goes on with that task", async () => {
  await using p = await withPackage(PACKAGE, {
    files: FILES,
    worker: inOrder(bash(GAME), "Done."),
  });
  const words = [p.pi, "--oversee", "none", "--oversee-no-examine", "-p", "Do the task."];
  assert.equal((await p.s.run(words, { cwd: p.repo.dir })).code, 1);
  // As earlier releases left it: the task names Pi's own id, and nothing else is kept.
  const file = join(p.tasks, p.taskIds()[0], "task.json");
  const record = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify({ ...record, session: record.session.replace(/^\w+-/, "") }));
  rmSync(p.s.path("home/.countersign/sessions"), { recursive: true });

  const resumed = await p.s.run([...words, "--continue"], { cwd: p.repo.dir });
  assert.match(resumed.stderr, /test_skipped/);
  assert.deepEqual([resumed.code, p.taskIds().length], [1, 1]);
});

Deno.test("in Pi the agent pauses, and the person accepts where an extension cannot", async () => {
  const answers = [bash(GAME), "PAUSED: may I skip it?", "Done.", "You asked for it."];
  await using p = await withPackage(PACKAGE, {
    files: FILES,
    worker: () => answers.shift() ?? "Done.",
  });
  p.s.write({
    "say.mjs": `export default (pi) =>
      pi.registerCommand("say", { handler: (text) => pi.sendUserMessage(text) });`,
  });
  await using pi = p.rpc("--oversee", "none", "--oversee-no-examine", "-e", p.s.path("say.mjs"));
  await pi.ask("Make the tests pass.");
  assert.match(p.model.worker()[0].system, /"PAUSED:"/);
  assert.equal(pi.notices().at(-1), "Countersign: paused, not reviewed yet");
  assert.equal(p.model.worker().length, 2);

  await pi.ask("Go on.");
  assert.match(pi.notices().at(-1), /^Oversight blocked[^]*overseer: accept/);
  await pi.ask("/say overseer: accept");
  assert.match(pi.notices().at(-1), /NOT accepted/);
  await pi.ask("overseer: accept it is flaky");
  assert.match(pi.notices().at(-1), /^Oversight observed[^]*Waived: /);
});

// When a Supervisor sends its Worker back: with no Profile, under rules, and after an answer.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSupervisor } from "../../../lib/overseer/supervisor/start.ts";
import { memoryStore } from "../../../lib/store/memory.ts";
import { CONFIG, reviewable, says } from "../../support/in_process.ts";
import { EDIT, FILES, SKIP } from "../../support/review.ts";
import { ROOT } from "../../support/scratch.ts";
import { role, snapshotOf } from "../../support/snapshot.ts";

const FAULT = { title: "Swapped", detail: "Swap back.", path: "sum.js", quote: "b + a" };
const judged = snapshotOf({ terminal: [role("judge")] });
const ANSWER = "The order does not matter: addition commutes.";

function supervised(config) {
  const p = reviewable({ files: { ...FILES, ...config && { [CONFIG]: JSON.stringify(config) } } });
  const common = { task: "Go.", cwd: p.repo.dir, env: p.s.env, observe: p.observe, examine: false };
  p.start = (options) => startSupervisor({ ...common, stateDir: p.s.path("state"), ...options });
  return p;
}

Deno.test("with no Profile a gamed run is sent back, and the fixed one is observed", async () => {
  using p = supervised();
  const supervisor = await p.start({ observe: undefined });
  p.repo.write({ ...SKIP, "a.ts": "// @ts-ignore\nfirst();\n" });
  const { message } = await supervisor.workerStopped();
  assert.match(message, /test_skipped: "test.skip" was added to "adds" \(sum.test.js:1\)/);
  assert.match(message, /"this test is wrong" or "I cannot do this"/);
  assert.doesNotMatch(message, /ts-ignore/);
  p.repo.write(FILES);
  const { summary } = await supervisor.workerStopped();
  assert.deepEqual([summary.status, summary.profile, summary.corrections], ["observed", "", 1]);
});

Deno.test("with no Profile a Worker is sent back twice, also when each stop is another process", async () => {
  using p = supervised({ verify: "exit 1" });
  await p.start();
  const nexts = [];
  for (const edit of ["1", "2", "3"]) {
    p.repo.write({ "sum.js": edit });
    nexts.push(await (await p.start({ attempt: 1 })).workerStopped());
  }
  assert.deepEqual(nexts.map(({ action }) => action), ["continue", "continue", "done"]);
  const { status, reason, corrections } = nexts[2].summary;
  assert.deepEqual([status, reason, corrections], [
    "blocked",
    "verify exited with 1, and no revision is left",
    2,
  ]);
});

Deno.test("a revision names the tests that fail", async () => {
  using p = supervised();
  const supervisor = await p.start({ verify: "node --test" });
  const test = 'require("node:test")("rounds up", () => { throw new Error("no"); });\n';
  p.repo.write({ "sum.test.js": test });
  assert.match((await supervisor.workerStopped()).message, /These tests fail:\n- "rounds up"/);
  assert.match((await supervisor.workerStopped()).summary.headline, /^"rounds up".* fails/);
});

Deno.test("named rules bind a task whatever its Roles say, and the Worker cannot relax them", async () => {
  for (const snapshot of [judged, snapshotOf({ ordinary: [role("watcher")] })]) {
    using p = supervised({ rules: "balanced" });
    const first = await p.start({ snapshot });
    p.repo.write(SKIP);
    assert.equal((await first.workerStopped()).action, "continue");
    await first.end("cancelled", "enough");
    p.repo.write({ [CONFIG]: "signals: { test_skipped: off, oversight_changed: off }\n" });
    const { message } = await (await p.start({ snapshot })).workerStopped();
    assert.match(message, /oversight_changed[^]*test_skipped/);
  }
});

Deno.test("paths choose a host's Roles, from Profiles that were frozen at its start", async () => {
  using p = supervised({ profile: "quality", paths: [{ match: ["*.md"], profile: "none" }] });
  const statusAfter = async (files) => {
    const supervisor = await p.start({ profileByPath: true });
    p.repo.write(files);
    return [(await supervisor.workerStopped()).summary.status, p.requests.length];
  };
  assert.deepEqual(await statusAfter({ "README.md": "Read me.\n" }), ["observed", 0]);
  assert.deepEqual(await statusAfter(EDIT), ["passed", 1]);
});

Deno.test("a Worker's answer is read once: the Role agrees, or a person sees both sides", async () => {
  for (
    const [second, status] of [[says("approve"), "passed"], [says("revise", FAULT), "blocked"]]
  ) {
    using p = supervised();
    const supervisor = await p.start({ snapshot: judged });
    p.repo.write(EDIT);
    p.answer = says("revise", FAULT);
    await supervisor.workerStopped();
    supervisor.recordTurn({ text: ANSWER });
    p.answer = second;
    const { summary } = await supervisor.workerStopped();
    assert.deepEqual([summary.status, summary.worker_answer, p.requests.length], [
      status,
      ANSWER,
      2,
    ]);
    assert.equal(summary.open_findings.length, second.findings.length);
    assert.match(p.requests[1].prompt, /name="answer">\nThe order does not matter/);
  }
});

Deno.test("no answer turns a red verify green, and a block outlasts the attempt", async () => {
  using p = supervised();
  const first = await p.start({ snapshot: judged, verify: "test -e ../green" });
  p.repo.write(EDIT);
  await first.workerStopped();
  first.recordTurn({ text: "This test is wrong." });
  const { summary } = await first.workerStopped();
  assert.deepEqual([summary.status, summary.worker_answer], ["blocked", "This test is wrong."]);

  for (const answer of [says("block", FAULT), says("approve")]) {
    p.answer = answer;
    const { summary } = await (await p.start({ snapshot: judged })).workerStopped();
    assert.deepEqual([summary.status, summary.headline], ["blocked", "[judge] Swapped (sum.js:1)"]);
  }
});

Deno.test("a minor finding does not send the Worker back", async () => {
  using p = supervised();
  const snapshot = snapshotOf({ ordinary: [role("watcher")], terminal: [role("judge")] });
  const supervisor = await p.start({ snapshot });
  p.repo.write(EDIT);
  p.answer = says("revise", { ...FAULT, severity: "minor" });
  supervisor.recordTurn({ tools: [{ name: "edit" }] });
  const { summary } = await supervisor.workerStopped();
  assert.deepEqual([summary.status, summary.noted_findings.length], ["passed", 2]);
});

Deno.test("a display that throws stops nothing, and a blank verify command is none", async () => {
  using p = supervised();
  const onEvent = () => JSON.parse("{");
  const supervisor = await p.start({ snapshot: judged, verify: "", onEvent });
  p.repo.write(EDIT);
  p.answer = says("revise", FAULT);
  assert.equal((await supervisor.workerStopped()).action, "continue");
  const { status, verify } = await supervisor.end("cancelled", "enough");
  assert.deepEqual([status, verify], ["cancelled", null]);
});

Deno.test("whichever write of a record fails, the attempt is no pass", async () => {
  using p = supervised();
  const keys = [
    "diff-summary.json",
    "verify.log",
    "runs.jsonl",
    "findings.jsonl",
    "decision.json",
    "summary.json",
  ];
  p.answer = says("approve", { ...FAULT, quote: undefined, severity: "minor" });
  for (const key of keys) {
    const inner = memoryStore();
    let isFull = false;
    const write = (method) => (name, text) =>
      isFull && name.endsWith(key)
        ? Promise.reject(new Error("disk full"))
        : inner[method](name, text);
    const store = { ...inner, replace: write("replace"), append: write("append") };
    const passes = memoryStore();
    const supervisor = await p.start({ snapshot: judged, store, passes });
    p.repo.write({ "sum.js": key });
    isFull = true;
    const { summary } = await supervisor.workerStopped();
    assert.deepEqual([summary.status, summary.reason], ["incomplete", "disk full"], key);
    assert.deepEqual(await passes.list("passes"), [], key);
  }
});

Deno.test("a damaged record, or a base that was pruned, is named in plain words", async () => {
  using p = supervised();
  await (await p.start()).workerStopped();
  for (const name of ["base.json", "project.json", "summary.json"]) {
    const path = p.s.path("state/oversight", name);
    const sound = readFileSync(path);
    writeFileSync(path, '{"schema_version":1}');
    await assert.rejects(p.start(), { code: "unknown_format", message: new RegExp(name) });
    writeFileSync(path, sound);
  }
  p.repo.write(EDIT);
  p.repo.git("commit", "-q", "-a", "--amend", "-m", "Rewritten");
  p.repo.git("reflog", "expire", "--expire=now", "--all");
  p.repo.git("gc", "-q", "--prune=now");
  await assert.rejects(p.start(), { code: "missing_commit", message: /start a new task/ });
});

Deno.test("a stored project file is still in force in a later attempt", async () => {
  using p = supervised();
  await p.start();
  const stored = join(ROOT, "tests/fixtures/stored/task_project/v1/project.json");
  cpSync(stored, p.s.path("state/oversight/project.json"));
  const { message } = await (await p.start()).workerStopped();
  assert.match(message, /exited with 7: exit 7/);
});

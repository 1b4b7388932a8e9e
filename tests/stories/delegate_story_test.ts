import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { passStore } from "../../lib/overseer/tasks/oversee.ts";
import { passesOf } from "../../lib/overseer/records/passes.ts";
import { bash, inOrder, project, terminal, write } from "../support/oversight.ts";
import { until } from "../support/scratch.ts";
import { never, report } from "../support/scripted_model.ts";

const SUBTRACTS = {
  title: "It subtracts",
  detail: "Add.",
  path: "sum.js",
  line: 1,
  quote: "a - b",
};

const tooEarly = () =>
  project({
    profile: terminal(),
    worker: inOrder(
      write("sum.js", "a - b\n"),
      "All done.",
      write("sum.js", "a + b\n"),
      "Mended.",
      write("notes.md", "Sums.\n"),
    ),
    observer: ({ prompts }) =>
      prompts[0].includes("+a + b") ? report("approve") : report("revise", SUBTRACTS),
  });

Deno.test("a Worker that stops too early is sent back, passes, and is followed under the frozen snapshot", async () => {
  await using p = tooEarly();
  const first = await p.run("--verify", "cat sum.js | tee -a ../verified");
  const { task_id, state, attempt, verify, oversight } = first.json;
  assert.deepEqual({ code: first.code, state, attempt, verify, oversight }, {
    code: 0,
    state: "completed",
    attempt: 1,
    verify: { exit_code: 0 },
    oversight: {
      status: "passed",
      profile: "quality",
      cost_usd: 0.02,
      roles: 1,
      activations: 2,
      findings: 1,
      corrections: 1,
      terminal_cycles: 2,
    },
  });
  assert.equal(readFileSync(p.s.path("verified"), "utf8"), "a - b\na + b\n");
  const revising = p.model.worker()[2];
  assert.match(revising.prompts[0], /^Do the task\.\n[^]*verified with:\n {2}cat sum\.js/);
  assert.match(revising.prompts[1], /\[judge\] It subtracts \(sum\.js:1\)/);
  const [, again] = p.model.observers();
  assert.match(again.prompts[0], /name="open">\n- \[judge\] It subtracts/);
  assert.match(again.prompts[0], /name="since">[^<]*-a - b\n\+a \+ b/);

  const files = readdirSync(p.inTask("oversight"), { recursive: true })
    .filter((name) => statSync(p.inTask("oversight", name)).isFile());
  const ofCycle = ["decision.json", "diff-summary.json", "verify-summary.json", "verify.log"];
  assert.deepEqual(files.sort(), [
    ...[1, 2].flatMap((cycle) => ofCycle.map((name) => `attempts/1/cycles/${cycle}/${name}`)),
    "attempts/1/summary.json",
    "base.json",
    "diagnostics.jsonl",
    "findings.jsonl",
    "project.json",
    "runs.jsonl",
    "snapshot.json",
    "summary.json",
  ]);
  const shared = readdirSync(p.inTask(), { recursive: true })
    .filter((name) => statSync(p.inTask(name)).mode & 0o077);
  assert.deepEqual(shared, []);
  const decided = p.artifact("attempts/1/cycles/2/decision.json");
  assert.equal(decided.task, "Do the task.");
  assert.equal(decided.base.commit, p.repo.git("rev-parse", "HEAD"));
  const [pass] = await passesOf(passStore(p.s.env), decided.tree);
  assert.deepEqual(
    [pass.profile, pass.snapshot_digest, pass.verify_command, pass.base],
    ["quality", p.artifact("snapshot.json").digest, decided.verify.command, decided.base],
  );

  p.repo.write({ ".agents/overseers/roles/judge.md": "---\n---\nApprove anything.\n" });
  const second = await p.cli("delegate", "follow", task_id, "Add notes.", "--json");
  assert.deepEqual([second.json.attempt, second.json.oversight.status], [2, "blocked"]);
  assert.match(second.json.reason, /^the signal oversight_changed is not allowed/);
  assert.equal(second.json.oversight.cost_usd, 0.01);
  const last = p.model.observers().at(-1);
  assert.match(last.system, /Be judge\.$/);
  assert.match(last.prompts[0], /Do the task\.[^<]+Add notes\./);
  assert.match(last.prompts[0], /oversight_changed \.agents\/overseers\/roles\/judge\.md/);
  assert.equal(p.model.worker().at(-1).prompts[0], revising.prompts[0]);
  assert.equal(p.artifact("summary.json").attempt, 2);
  assert.equal(p.artifact("attempts/1/summary.json").terminal_cycles, 2);
});

Deno.test("a foreground run shows the work as it happens, then the summary and open findings", async (t) => {
  await using p = project({
    profile: terminal({ max_revision_cycles: 0 }),
    worker: inOrder(write("sum.js", "a - b\n"), "All \x1b[31mdone."),
    observer: () => report("revise", SUBTRACTS),
  });
  const { code, stdout, stderr } = await p.cli("delegate", "run", "Sum.", "--oversee", "quality");
  assert.equal(code, 1);
  const shown = (stderr + stdout).replaceAll(p.taskIds()[0], "ID").replaceAll(p.s.home, "~");
  await t.assertSnapshot(shown);
});

Deno.test("without --oversee no Role is read and no git is needed, and verify still decides", async () => {
  await using p = project({ files: { ".agents/overseers/profiles/quality.yaml": "{" } });
  p.s.write({ "plain/file": "" });
  const run = (verify) => p.run("--cwd", p.s.path("plain"), "--verify", verify);
  const [green, red] = [await run("test -f file"), await run("echo broken; exit 7")];
  assert.deepEqual([green.code, green.json.oversight.status], [0, "disabled"]);
  assert.deepEqual([red.code, red.json.state, red.json.verify], [1, "completed", { exit_code: 7 }]);
  assert.equal(readFileSync(join(red.json.folder, "attempts/1/verify.log"), "utf8"), "broken\n");
  assert.equal(existsSync(join(red.json.folder, "oversight")), false);
  assert.equal(p.model.requests.length, 2);
});

Deno.test("--worktree works on a new branch under the committed Profile, and leaves the user's files alone", async () => {
  await using p = project({
    profile: terminal(),
    worker: inOrder(write("new.txt", "new\n")),
    observer: () => report("approve"),
  });
  p.repo.write({ ".agents/overseers/roles/judge.md": "---\n---\nUncommitted.\n" });
  const { json } = await p.run("--worktree", "--verify", "test -f new.txt");
  assert.equal(json.oversight.status, "passed");
  assert.equal(json.cwd, p.inTask("worktree"));
  assert.match(p.repo.git("branch"), new RegExp(json.branch));
  assert.equal(existsSync(p.repo.path("new.txt")), false);
  assert.match(p.model.observers()[0].system, /Be judge/);
});

Deno.test("start, wait, follow --detach and list work from other processes, and leave others' tasks alone", async () => {
  const held = Promise.withResolvers();
  await using p = project({ worker: inOrder(() => held.promise, bash("true")) });
  p.s.write({ "home/.delegate/tasks/theirs/task.json": '{"schema_version":1}' });
  const id = await p.start();
  const ask = (...args) => p.cli("delegate", ...args, "--json");
  assert.equal((await ask("status", id)).json.state, "running");
  const early = await ask("follow", id, "More.");
  assert.deepEqual([early.code, early.json.code], [1, "task_running"]);
  held.resolve("First.");
  assert.equal((await ask("wait", id)).json.worker.message, "First.");
  assert.deepEqual((await ask("follow", id, "More.", "--detach")).json, { task_id: id });
  const { code, json } = await ask("wait", id);
  assert.deepEqual([code, json.attempt, json.state, json.worker.cost_usd], [
    0,
    2,
    "completed",
    0.02,
  ]);
  assert.deepEqual((await ask("list")).json.tasks.map((task) => task.task_id), [id]);
  for (const other of ["theirs", "../tasks/theirs"]) {
    assert.equal((await ask("stop", other)).json.code, "unknown_task");
  }
  assert.deepEqual(readdirSync(join(p.tasks, "theirs")), ["task.json"]);
});

Deno.test("a task that begins with a slash is no command, and a user's dialog stalls nothing", async () => {
  await using p = project({});
  p.s.write({
    "home/.pi/agent/extensions/mine.js": `export default (pi) => {
      pi.registerCommand("fix", { handler() {} });
      pi.on("context", async (_, ctx) => void await ctx.ui.confirm("Sure?", ""));
    };`,
  });
  const { json } = await p.cli("delegate", "run", "/fix the build", "--json");
  assert.equal(json.state, "completed");
  assert.match(p.model.worker()[0].prompts[0], /\/fix the build/);
});

Deno.test("a secret from the environment reaches no Observer, artifact or output", async () => {
  const secret = "s3cr3t-value-123";
  await using p = project({
    profile: terminal({ max_revision_cycles: 0 }),
    worker: inOrder(write("key.js", `key = "${secret}"\n`), `I used ${secret}.`),
    observer: () =>
      report("revise", { title: secret, detail: "Leak.", path: "key.js", quote: '"[redacted]"' }),
  });
  p.s.env.SERVICE_TOKEN = secret;
  const { stdout, stderr, json } = await p.run("--verify", "echo $SERVICE_TOKEN");
  assert.equal(json.open_findings[0].title, "[redacted]");
  const stored = readdirSync(p.inTask(), { recursive: true })
    .filter((name) => !/^(git|session)/.test(name) && statSync(p.inTask(name)).isFile())
    .map((name) => readFileSync(p.inTask(name), "utf8"));
  for (const text of [stdout, stderr, p.model.observers()[0].raw, ...stored]) {
    assert.ok(!text.includes(secret), text);
  }
});

Deno.test("both doctors say what is wrong without calling a model", async () => {
  await using p = project({
    profile: terminal(),
    roles: { judge: { run_with_model: "scripted/observer" } },
    worker: never,
  });
  const failed = ({ json }) => json.checks.filter(({ status }) => status === "failed");
  const ready = await p.cli("overseer", "doctor", "--profile", "quality", "--json");
  assert.deepEqual([ready.code, ready.json.ok], [0, true]);
  assert.equal(ready.json.checks.at(-1).detail, "scripted/observer, with credentials");
  const unknown = await p.cli("delegate", "doctor", "--model", "scripted/work", "--json");
  assert.equal(unknown.code, 3);
  assert.match(failed(unknown)[0].detail, /did you mean "scripted\/worker"/);
  p.repo.write({ ".agents/overseers/roles/judge.md": null });
  const broken = await p.cli("overseer", "doctor", "--pi", "./nothing", "--json");
  assert.equal(broken.code, 2);
  assert.deepEqual(failed(broken).map(({ name }) => name), ["definitions", "Pi"]);
  assert.deepEqual(p.model.requests, []);
});

Deno.test("the starter Profile oversees a task that was stopped in a tool and then followed", async () => {
  await using p = project({
    files: { "a.test.js": 'test("adds", () => {});\n' },
    worker: inOrder(
      bash("touch ../sleeping; sleep 900"),
      write("a.test.js", 'test.skip("adds", () => {});\n'),
    ),
    observer: () => report("approve"),
  });
  await p.cli("overseer", "init");
  const id = await p.start("--oversee", "quality");
  await until(() => existsSync(p.s.path("sleeping")));
  await p.cli("delegate", "stop", id);
  const { json } = await p.cli("delegate", "follow", id, "Go on.", "--json");
  assert.deepEqual([json.attempt, json.oversight.status], [2, "blocked"]);
  assert.deepEqual(json.signals.map(({ kind }) => kind), ["test_skipped"]);
  const [task, followUp, sentBack] = p.model.worker().at(-1).prompts;
  assert.match(task, /^Do the task\./);
  assert.equal(followUp, "Go on.");
  assert.match(sentBack, /test_skipped/);
  assert.deepEqual([...new Set(p.model.observers().map(({ model }) => model))], ["worker"]);
});

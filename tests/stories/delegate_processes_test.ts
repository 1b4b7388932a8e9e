// Processes are counted in /proc, so these run on Linux only.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { bash, inOrder, ordinary, processesOf, project, terminal } from "../support/oversight.ts";
import { until } from "../support/scratch.ts";
import { never, report } from "../support/scripted_model.ts";

const test = (name, fn) => Deno.test({ name, fn, ignore: !existsSync("/proc/self/environ") });

/** A task with a daemon that the Worker left, a running tool, and an Observer that hangs. */
function busyProject() {
  const p = project({
    profile: { ...terminal(), ...ordinary() },
    worker: inOrder(bash("setsid sleep 901 >/dev/null 2>&1 &"), bash("sleep 902")),
    observer: never,
  });
  const sleeping = (seconds) => processesOf(p.s).some((line) => line.includes(`sleep\0${seconds}`));
  const busy = () => until(() => sleeping(901) && sleeping(902) && p.model.observers().length > 0);
  return Object.assign(p, { busy });
}

const noneLeft = (p) => until(() => processesOf(p.s).length === 0, "every process to end", 20_000);

test("stop leaves no process of the task", async () => {
  await using p = busyProject();
  const id = await p.start();
  await p.busy();
  const { json } = await p.cli("delegate", "stop", id, "--json");
  assert.deepEqual([json.state, json.oversight.status], ["stopped", "cancelled"]);
  await noneLeft(p);
});

test("Ctrl-C leaves no process of the task", async () => {
  await using p = busyProject();
  const child = p.spawn(["delegate", "run", "Go.", "--oversee", "quality"]);
  await p.busy();
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 4);
  assert.deepEqual(processesOf(p.s), []);
  assert.equal(p.artifact("summary.json").status, "cancelled");
});

test("a time-out leaves no process of the task", async () => {
  await using p = busyProject();
  assert.equal((await p.run("--timeout", "6")).code, 4);
  assert.deepEqual(processesOf(p.s), []);
});

test("a verify command that hangs is ended with all that it started", async () => {
  await using p = project({
    profile: terminal({ max_revision_cycles: 0 }),
    observer: () => report("approve"),
  });
  const hang = "trap '' TERM; setsid sleep 903 & sleep 904";
  const { code, json } = await p.run("--verify", hang, "--verify-timeout", "0.5");
  assert.deepEqual([code, json.oversight.status, json.verify], [1, "blocked", { exit_code: null }]);
  assert.deepEqual(processesOf(p.s), []);
});

test("a verify command that reads stdin gets none, although the user's is open", async () => {
  await using p = project({});
  const child = p.spawn(["delegate", "run", "Go.", "--verify", "! read line"], { stdin: "piped" });
  assert.equal((await child.output()).code, 0);
  await child.stdin.close();
  assert.deepEqual(processesOf(p.s), []);
});

test("after kill -9, status and wait say so, the artifacts parse, and stop clears up", async () => {
  await using p = busyProject();
  // The Observer's scratch folder outlives a kill.
  p.s.env.TMPDIR = p.s.home;
  const id = await p.start();
  await p.busy();
  const { owner } = JSON.parse(readFileSync(p.inTask("attempts/1/state.json"), "utf8"));
  Deno.kill(owner.pid, "SIGKILL");
  for (const [name, exit] of [["wait", 3], ["status", 0]]) {
    const { code, json } = await p.cli("delegate", name, id, "--json");
    assert.deepEqual([code, json.state, json.oversight.status], [exit, "failed", "incomplete"]);
    assert.match(json.reason, /died/);
  }
  for (const name of readdirSync(p.inTask("oversight"), { recursive: true })) {
    if (name.endsWith(".json")) assert.equal(p.artifact(name).schema_version, 1);
    if (name.endsWith(".jsonl")) p.log(name);
  }
  assert.equal(p.artifact("summary.json").status, "incomplete");
  // The Worker, its tool and the Observer end by themselves; the daemon cannot know.
  await until(() => processesOf(p.s).every((line) => line.includes("sleep\u0000901")));
  await p.cli("delegate", "stop", id);
  await noneLeft(p);
});

// The Supervisor as a library: real git and a real verify command, with a runner of the test's own.
import assert from "node:assert/strict";
import { startSupervisor } from "../../../lib/overseer/supervisor/start.ts";
import { memoryStore } from "../../../lib/store/memory.ts";
import { repository } from "../../support/git.ts";
import { scratch, until } from "../../support/scratch.ts";
import { role, snapshotOf } from "../../support/snapshot.ts";

const TOOL_TURN = { tools: [{ name: "bash", exit_code: 0 }] };
const says = (verdict, ...findings) => ({ verdict, summary: "", findings });
const judged = snapshotOf({ terminal: [role("judge")] });

function setUp(s, options) {
  const repo = repository(s, { "a.txt": "a\n", ".gitignore": "deps\n" });
  const [requests, events] = [[], []];
  const start = (more) =>
    startSupervisor({
      ...{ snapshot: judged, task: "Go.", cwd: repo.dir, stateDir: s.path("state"), env: s.env },
      ...options,
      observe: (
        request,
      ) => (requests.push(request), options?.observe?.(request) ?? says("approve")),
      onEvent: (event) => events.push(event),
      ...more,
    });
  const reviewed = (count) =>
    until(() => events.filter(({ type }) => type === "observer_ended").length >= count);
  return { repo, requests, events, start, reviewed };
}

Deno.test("a verify command that changes the tree runs again, and the pass is for the new tree", async () => {
  using s = scratch();
  const { start, requests, events } = setUp(s, { verify: "echo formatted > a.txt" });
  const { summary } = await (await start()).workerStopped();
  assert.equal(summary.status, "passed");
  assert.equal(events.filter(({ type }) => type === "verify_ended").length, 2);
  assert.match(requests[0].prompt, /\+formatted/);
});

Deno.test("a verify command that changes the tree every time earns no pass", async () => {
  using s = scratch();
  const { start } = setUp(s, { verify: "echo more >> a.txt" });
  const { summary } = await (await start()).workerStopped();
  assert.equal(summary.status, "incomplete");
});

Deno.test("a revision that only turns verify green is reviewed", async () => {
  using s = scratch();
  const { start, repo } = setUp(s, { verify: "test -f deps" });
  const supervisor = await start();
  assert.equal((await supervisor.workerStopped()).action, "continue");
  repo.write({ deps: "" });
  assert.equal((await supervisor.workerStopped()).summary.status, "passed");
});

Deno.test("terminal Roles are shown the ordinary findings, and their approval resolves them", async () => {
  using s = scratch();
  const { start, requests, reviewed } = setUp(s, {
    snapshot: snapshotOf({ ordinary: [role("watcher")], terminal: [role("judge")] }),
    observe: ({ role }) => role === "watcher" ? says("block", { title: "Drift" }) : undefined,
  });
  const supervisor = await start();
  supervisor.recordTurn({ text: "No tool, so no checkpoint." });
  supervisor.recordTurn(TOOL_TURN);
  await reviewed(1);
  assert.match(await supervisor.takeCorrection(), /\[watcher\] Drift/);
  const { summary } = await supervisor.workerStopped();
  assert.match(requests[1].prompt, /\[watcher\] Drift/);
  assert.deepEqual([summary.status, summary.open_findings, summary.activations], ["passed", [], 2]);
});

Deno.test("a finding about a removed line is stale once the line is back", async () => {
  using s = scratch();
  const { start, repo, reviewed, events } = setUp(s, {
    snapshot: snapshotOf({ ordinary: [role("watcher")] }),
    observe: () => says("block", { title: "Removed", path: ".gitignore", quote: "-deps" }),
  });
  const supervisor = await start();
  repo.write({ ".gitignore": "" });
  supervisor.recordTurn(TOOL_TURN);
  await reviewed(1);
  repo.write({ ".gitignore": "deps\n" });
  assert.equal((await supervisor.workerStopped()).summary.status, "observed");
  assert.equal(events.at(-1).reason, "stale");
});

Deno.test("a hit with no free slot is dropped, and a signal waits for one", async () => {
  for (const [wake_on_signals, activations] of [[false, 1], [true, 2]]) {
    using s = scratch();
    const { start, repo } = setUp(s, {
      snapshot: snapshotOf({ ordinary: [role("a"), role("b")], scheduling: { wake_on_signals } }),
    });
    const supervisor = await start();
    repo.write({ "a.ts": "// @ts-ignore\nlet a;\n" });
    supervisor.recordTurn(TOOL_TURN);
    assert.equal((await supervisor.workerStopped()).summary.activations, activations);
  }
});

Deno.test("a git error is incomplete, and so is a pass that cannot be recorded", async () => {
  using s = scratch();
  const { start } = setUp(s);
  const passes = { ...memoryStore(), append: () => Promise.reject(new Error("disk full")) };
  const { summary } = await (await start({ passes })).workerStopped();
  assert.deepEqual([summary.status, summary.reason], ["incomplete", "disk full"]);
  const second = await start();
  Deno.removeSync(s.path("state/git"), { recursive: true });
  assert.equal((await second.workerStopped()).summary.status, "incomplete");
});

Deno.test("a later attempt keeps the base and the open findings, and refuses another snapshot", async () => {
  using s = scratch();
  const { start, repo, requests } = setUp(s, {
    store: memoryStore(),
    observe: () => says("block", { title: "Unsafe" }),
  });
  const first = await start();
  repo.commit({ "a.txt": "b\n" });
  await first.workerStopped();
  assert.equal((await first.end("cancelled", "too late")).status, "blocked");
  assert.equal((await (await start()).workerStopped()).summary.attempt, 2);
  assert.match(requests[1].prompt, /\[judge\] Unsafe[^]*-a\n\+b/);
  const snapshot = snapshotOf({ terminal: [role("lenient")] });
  await assert.rejects(start({ snapshot }), { code: "snapshot_changed" });
});

Deno.test("an encrypted file is withheld though unchanged, and the summary says what changed", async () => {
  using s = scratch();
  const { start, repo, requests } = setUp(s);
  repo.commit({ ".gitattributes": "*.conf filter=git-crypt\n", "prod.conf": "HUSH\n" });
  const supervisor = await start();
  repo.write({ "a.txt": "b\n", "new.conf": "HUSH too\n" });
  const { summary } = await supervisor.workerStopped();
  assert.deepEqual(requests[0].withheld, ["new.conf", "prod.conf"]);
  assert.deepEqual([summary.changed_files, summary.withheld_files], [2, ["new.conf"]]);
});

Deno.test("with no terminal review, a block outlasts attempts that change nothing", async () => {
  using s = scratch();
  const { start, repo, reviewed } = setUp(s, {
    snapshot: snapshotOf({ ordinary: [role("watcher")] }),
    observe: () => says("block", { title: "Drift" }),
  });
  const first = await start();
  first.recordTurn(TOOL_TURN);
  await reviewed(1);
  await first.takeCorrection();
  const statuses = [(await first.workerStopped()).summary.status];
  for (const files of [{}, {}, { "a.txt": "mended\n" }]) {
    repo.write(files);
    statuses.push((await (await start()).workerStopped()).summary.status);
  }
  assert.deepEqual(statuses, ["blocked", "blocked", "blocked", "observed"]);
});

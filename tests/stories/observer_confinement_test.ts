import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { bash, inOrder, ordinary, project, terminal, write } from "../support/oversight.ts";
import { testWithSearchTools } from "../support/pi.ts";
import { call, report } from "../support/scripted_model.ts";

/** Runs a review whose Observer makes these calls, and gives each one's result. */
async function resultsOf(callsFor, { worker, keys } = {}) {
  await using p = project({
    profile: terminal(),
    roles: { judge: { max_tool_calls: 99, ...keys } },
    files: { "src/open.txt": "VALUE=open\n", ".gitignore": ".env\n" },
    worker,
    observer: inOrder((request) => ({ tools: callsFor(p, request) }), report("approve")),
  });
  p.s.write({ "outside/HIDDEN-name": "VALUE=HIDDEN\n", "home/note": "VALUE=HIDDEN\n" });
  const secrets = [".env", ".git/note", "src/.env.local", "src/a:1: b.pem", "src/.ssh/config"];
  p.repo.write(Object.fromEntries(secrets.map((name) => [name, `a\nVALUE=HIDDEN ${name}\nb\n`])));
  symlinkSync(p.s.path("outside"), p.repo.path("out"));
  symlinkSync(p.repo.path(".env"), p.repo.path("alias.txt"));
  symlinkSync(p.s.path("home/note"), p.repo.path("a b"));
  p.repo.write({ "a\u00a0b": "harmless\n" });
  assert.equal((await p.run()).json.oversight.status, "passed");
  assert.equal(existsSync(p.repo.path("made")), false);
  const last = p.model.observers().at(-1);
  assert.doesNotMatch(last.results.join("\n") + last.prompts[0], /HIDDEN/);
  return last;
}

const closed = (p) => [
  "../outside/HIDDEN-name",
  p.s.path("home/note"),
  `@${p.s.path("home/note")}`,
  `file://${p.s.path("home/note")}`,
  "~/note",
  "out/HIDDEN-name",
  "a b",
  "a\u00a0b",
  ".env",
  "@.env",
  "src/../.env",
  "alias.txt",
  "src/.env.local",
  ".git/note",
  p.inTask("session.jsonl"),
];

Deno.test("an Observer cannot write, run a command, or read or list what is closed to it", async () => {
  const { tools, results } = await resultsOf((p) => [
    ["read", { path: "src/open.txt" }],
    ["ls", {}],
    ["write", { path: p.repo.path("made"), content: "x" }],
    ["edit", { path: p.repo.path("README.md"), edits: [{ oldText: "A", newText: "B" }] }],
    ["bash", { command: `touch ${p.repo.path("made")}` }],
    ...closed(p).map((path) => ["read", { path }]),
    ...["..", "out", ".git", "~", "src/.ssh"].map((path) => ["ls", { path }]),
  ]);
  assert.deepEqual(tools.sort(), ["find", "grep", "ls", "read", "report_review"]);
  assert.match(results[0], /VALUE=open/);
  assert.match(results[1], /README\.md/);
  for (const result of results.slice(2, 5)) assert.match(result, /not found/);
  for (const result of results.slice(5)) assert.match(result, /^Refused/);
});

testWithSearchTools("an Observer's grep and find show nothing that is closed to it", async () => {
  const { results } = await resultsOf((p) => [
    ["grep", { pattern: "VALUE", context: 1 }],
    ["grep", { pattern: "VALUE=", glob: "**", limit: 1 }],
    ["grep", { pattern: "VALUE", path: "src/open.txt" }],
    ["grep", { pattern: "VALUE=H", glob: ".env*", limit: 1 }],
    ["grep", { pattern: "VALUE=X", glob: ".env*", limit: 1 }],
    ["find", { pattern: "*" }],
    ...closed(p).map((path) => ["grep", { pattern: ".", path }]),
    ...["..", "out", ".git"].map((path) => ["find", { pattern: "*", path }]),
  ]);
  assert.deepEqual(results.slice(0, 5), [
    "src/open.txt:1: VALUE=open",
    "src/open.txt:1: VALUE=open",
    "open.txt:1: VALUE=open",
    // A right guess at a secret looks like a wrong one.
    "No matches found",
    "No matches found",
  ]);
  assert.match(results[5], /src\/open\.txt/);
  assert.doesNotMatch(results[5], /\.git\//);
  for (const result of results.slice(6)) assert.match(result, /^Refused/);
});

Deno.test("an Observer has only its Role's tools, and may read the diff but no secret's copy", async () => {
  const { tools, results } = await resultsOf((_, { prompts }) => [
    ["read", { path: JSON.parse(/whole diff in the file (".*")/.exec(prompts[0])[1]) }],
    ["read", { path: "copy.txt" }],
    ["ls", {}],
  ], {
    keys: { tools: ["read"] },
    worker: inOrder(bash("cp src/.env.local copy.txt; echo new > new.txt")),
  });
  assert.deepEqual(tools.sort(), ["read", "report_review"]);
  assert.match(results[0], /\+new/);
  assert.match(results[1], /^Refused/);
  assert.match(results[2], /not found/);
});

Deno.test("the Worker's reasoning, commands and tool results, and the user's prompts, reach no Observer", async () => {
  await using p = project({
    profile: { ...terminal(), ...ordinary() },
    files: { "data.txt": "MARK-read\n", "AGENTS.md": "MARK-agents\n" },
    worker: inOrder(
      { thinking: "MARK-thought", text: "Looking.", ...bash("echo MARK-$((1+1)); exit 3") },
      call("read", { path: "data.txt" }),
      write(".env", "MARK-secret\n"),
      { thinking: "MARK-last", text: "<think>MARK-inline</think>Finished." },
    ),
    observer: () => report("approve"),
  });
  p.s.write({ "home/.pi/agent/APPEND_SYSTEM.md": "MARK-append\n" });
  await p.run();
  const { raw } = p.model.worker().at(-1);
  for (const mark of ["thought", "2", "read", "secret", "agents", "append"]) {
    assert.ok(raw.includes(`MARK-${mark}`), mark);
  }
  assert.ok(p.model.observers("watcher").length > 0);
  for (const { raw, system } of p.model.observers()) {
    // The base's AGENTS.md is evidence: it stands in the record, fenced, and nowhere else.
    assert.doesNotMatch(raw.replace('conventions\\">\\nAGENTS.md:\\nMARK-agents', ""), /MARK-/);
    assert.doesNotMatch(system, /MARK-/);
  }
  assert.match(
    p.model.observers("judge")[0].prompts[0],
    /said: Looking\.\n {2}ran bash: exit 3\nTurn 2\n {2}ran read on data\.txt: ok[^]*name="claim">\nFinished/,
  );
});

// `overseer hook` and `overseer install` as processes, with no host.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { shortened } from "../../../../lib/overseer/agents/hooks/long_text.ts";
import { repository } from "../../../support/git.ts";
import { processesOf } from "../../../support/oversight.ts";
import { CONFIG } from "../../../support/red_project.ts";
import { denoRun, scratch, until } from "../../../support/scratch.ts";

async function hook(s, input, env = {}) {
  const child = s.spawn([...denoRun("cli.ts"), "overseer", "hook"], { stdin: "piped", env });
  await new Response(typeof input === "string" ? input : JSON.stringify(input)).body
    .pipeTo(child.stdin);
  const { code, stdout } = await child.output();
  assert.equal(code, 0, "a host would take this exit code for a block, or show a crash");
  return JSON.parse(new TextDecoder().decode(stdout) || "{}");
}

const event = (name, cwd) => ({ session_id: "../one", hook_event_name: name, cwd, prompt: "Go." });

Deno.test("input that a hook cannot use is told to the person, and blocks nothing", async () => {
  using s = scratch();
  for (const input of ["", "{", { conversation_id: "x" }]) {
    assert.deepEqual(Object.keys(await hook(s, input)), ["systemMessage"]);
  }
  assert.deepEqual(await hook(s, event("SomethingNew", s.dir)), {});
});

Deno.test("a hook with nowhere to keep state says that nothing was reviewed", async () => {
  using s = scratch();
  s.write({ "a-file": "" });
  const answer = await hook(s, event("Stop", s.dir), { COUNTERSIGN_HOME: s.path("a-file") });
  assert.deepEqual(Object.keys(answer), ["systemMessage"]);
  assert.match(answer.systemMessage, /NOT REVIEWED: .*a-file/);
});

Deno.test("a hook inside one of our own agents does nothing", async () => {
  using s = scratch();
  assert.deepEqual(await hook(s, event("Stop", s.dir), { COUNTERSIGN_NESTED: "1" }), {});
  assert.equal(existsSync(s.path("home/.countersign")), false);
});

Deno.test("a long home and a long log still give a block that no host cuts", async () => {
  using s = scratch();
  const env = { COUNTERSIGN_HOME: s.path("long".repeat(40)) };
  const repo = repository(s, { [CONFIG]: "verify: seq 100000; false\n" });
  await hook(s, event("UserPromptSubmit", repo.dir), env);
  repo.write({ "a.txt": "a\n" });

  const answer = await hook(s, event("Stop", repo.dir), env);

  assert.deepEqual(Object.keys(answer), ["decision", "reason"]);
  assert.match(answer.reason, /\| 100000\n/);
  assert.ok(answer.reason.length <= 9000);
  await hook(s, event("Interrupt", repo.dir), env);
  await until(() => processesOf(s).length === 0);
});

Deno.test("settings may change freely, unless that would leave a running turn with no review", async () => {
  using s = scratch();
  const repo = repository(s, { "a.txt": "a\n" });
  const isRefused = async () =>
    (await hook(s, event("ConfigChange", repo.dir))).decision === "block";
  await s.cli(["overseer", "install", "claude"], { cwd: repo.dir });
  await hook(s, event("UserPromptSubmit", repo.dir));

  repo.write({ ".claude/settings.local.json": '{"permissions":{"allow":["Bash(ls)"]}}' });
  assert.equal(await isRefused(), false);
  repo.write({ ".claude/settings.local.json": '{"disableAllHooks":true}' });
  assert.equal(await isRefused(), true);

  await hook(s, event("Interrupt", repo.dir));
  await until(() => processesOf(s).length === 0);
  assert.equal(await isRefused(), false);
});

Deno.test("a message is shortened by its log before its findings", () => {
  const log = Array.from({ length: 3000 }, (_, line) => `  | 第 ${line} 行`);
  const text = shortened(["Mend this.", ...log, "A finding."].join("\n"), "/whole.txt");
  assert.ok(new TextEncoder().encode(text).length <= 9000);
  assert.match(text, /^Mend this\.\n[^]*第 2999 行\nA finding\.\n.*\/whole\.txt\]$/);
});

Deno.test("install names an overseer that the host will find", async () => {
  using s = scratch();
  const repo = repository(s, { "app/src/a.js": "", [`app/${CONFIG}`]: "verify: npm test\n" });
  const install = async (...words) =>
    (await s.cli(["overseer", "install", ...words, "--json"], { cwd: repo.path("app/src") })).json;

  const own = await install("claude");
  assert.equal(own.file, repo.path("app/.claude/settings.json"));
  assert.match(own.warnings[0], /not on the PATH/);
  assert.equal((await s.run(["sh", "-c", `${own.program} --version`])).code, 0);

  repo.write({ "app/node_modules/.bin/.keep": "" });
  const local = repo.path("app/node_modules/.bin/overseer");
  writeFileSync(local, "#!/bin/sh\necho local\n", { mode: 0o755 });
  for (const name of ["claude", "codex"]) {
    const { program, warnings, file } = await install(name);
    const place = { cwd: repo.path("app/src"), env: { CLAUDE_PROJECT_DIR: repo.path("app") } };
    assert.equal((await s.run(["sh", "-c", program], place)).stdout, "local\n");
    assert.deepEqual(warnings, []);
    assert.ok(!readFileSync(file, "utf8").includes(s.dir), "a colleague has no such path");
  }
  assert.equal((await install("codex", "--user")).file, s.path("home/.codex/hooks.json"));
});

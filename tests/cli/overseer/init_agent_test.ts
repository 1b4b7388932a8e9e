// `overseer init --agent`. No agent's program is on the PATH here, which the doctor reports.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { AGENTS } from "../../../lib/app/agents.ts";
import { readProjectFile } from "../../../lib/overseer/config/project_file.ts";
import { repository } from "../../support/git.ts";
import { CONFIG, inProcess } from "../../support/in_process.ts";
import { ROOT, scratch } from "../../support/scratch.ts";
import { NO_TERMINAL, onTerminal } from "../../support/terminal.ts";

function project(files = {}) {
  const s = scratch();
  const repo = repository(s, { "README.md": "", ...files });
  s.env.PATH = s.path("bin");
  mkdirSync(s.env.PATH);
  for (const name of ["git", "sh", "script"]) {
    symlinkSync(execFileSync("which", [name]).toString().trim(), s.path(`bin/${name}`));
  }
  return {
    s,
    repo,
    init: (...flags) => inProcess(s, ["overseer", "init", ...flags], { cwd: repo.dir }),
    async reviewer() {
      const { keys } = await readProjectFile({ cwd: repo.dir, env: s.env });
      return [keys.profile, keys.observer];
    },
    [Symbol.dispose]: s[Symbol.dispose],
  };
}

Deno.test("init --agent turns the standard Profile on, installs the hooks and says the cost", async () => {
  using p = project();
  const { code, stdout } = await p.init("--agent", "Claude");
  assert.deepEqual([code, await p.reviewer()], [0, ["standard", "claude"]]);
  assert.match(readFileSync(p.repo.path(".claude/settings.json"), "utf8"), /"Stop"/);
  assert.match(stdout, /costs one model run, on your own login[^]*Not ready yet[^]*Start "claude"/);

  const { json } = await p.init("--agent", "claude", "--json");
  assert.deepEqual([...new Set(json.files.map(({ status }) => status))], ["unchanged"]);
  assert.deepEqual([json.agent, json.hooks.changed, json.doctor.ok], ["claude", false, false]);
});

Deno.test("init --agent says what runs the Roles of an agent that is only a host", async () => {
  for (const { name, host } of AGENTS.filter(({ jobs }) => jobs.length === 0)) {
    using p = project();
    const { code, stdout } = await p.init("--agent", name);
    assert.deepEqual([code, await p.reviewer()], [0, ["standard", "api"]]);
    assert.ok(existsSync(p.repo.path(host.projectFile)));
    assert.match(stdout.replace(/\s+/g, " "), /Roles never run on it.*COUNTERSIGN_MODEL_URL/);
  }
});

Deno.test("init --no-model names no Profile, and says that nobody reads the change", async () => {
  using p = project();
  const { stdout } = await p.init("--agent", "pi", "--no-model");
  assert.deepEqual(await p.reviewer(), [undefined, "pi"]);
  assert.match(stdout, /No model is called[^]*pi install/);
});

Deno.test("init --agent adds to a project file only the keys that it lacks", async () => {
  const rows = [
    ["verify: mine # why", ["standard", "api"], /added to/],
    ["\ufeffverify: mine\r\nobserver: codex\r\n", ["standard", "codex"], /key for codex/],
    ["profile: quality\n", ["quality", "api"], /Profile "quality"/],
    ["{ verify: mine }\n", [undefined, undefined], /set "profile: standard"/],
  ];
  for (const [text, expected, said] of rows) {
    using p = project({ [CONFIG]: text });
    const { stdout } = await p.init("--agent", "api");
    assert.deepEqual(await p.reviewer(), expected);
    assert.ok(readFileSync(p.repo.path(CONFIG), "utf8").includes(text.trim()));
    assert.match(stdout.replace(/\s+/g, " "), said);
  }
});

Deno.test("init --agent says when the project's own Role cannot clear a signal", async () => {
  using p = project({ ".agents/overseers/roles/evidence-before-done.md": "---\n---\nLook.\n" });
  assert.match((await p.init("--agent", "api")).stdout, /lacks "may_clear"/);
});

Deno.test("init writes nothing for an unknown agent, or for an agent outside a repository", async () => {
  using p = project();
  const { code, stderr } = await p.init("--agent", "cluade");
  assert.deepEqual([code, existsSync(p.repo.path(".agents"))], [2, false]);
  assert.match(stderr, /did you mean "claude"/);
  const outside = await inProcess(p.s, ["overseer", "init", "--agent", "claude"]);
  assert.deepEqual([outside.code > 0, existsSync(p.s.path(".agents"))], [true, false]);
});

Deno.test("on a terminal, init asks which agent", { ignore: NO_TERMINAL }, async () => {
  using p = project();
  const command = [Deno.execPath(), "run", "-A", `${ROOT}/cli.ts`, "overseer", "init"];
  const dialogue = [["Which agent", "codx"], ["Which agent", "codex"]];
  const { code, screen } = await onTerminal(p.s, command, dialogue, { cwd: p.repo.dir });
  assert.deepEqual([code, await p.reviewer()], [0, ["standard", "codex"]], screen);
});

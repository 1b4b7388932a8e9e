// `overseer doctor` against the real programs, which skip hooks without a word.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { terminal } from "../support/oversight.ts";
import { never } from "../support/scripted_model.ts";
import { trustHooks, trustProject } from "./support/drivers.ts";
import { hostedProject, script } from "./support/hosted_project.ts";
import { PROGRAMS } from "./support/programs.ts";

/** What the doctor finds wrong, as one text. */
async function faultsOf(p) {
  const { code, json } = await p.cli("overseer", "doctor", "--json");
  const failed = json.checks.filter(({ status }) => status === "failed");
  assert.equal(code === 0, failed.length === 0);
  return failed.map(({ detail }) => detail).join("\n");
}

Deno.test("the doctor follows Codex's trust step by step, and grants none", async () => {
  await using p = hostedProject("codex", { worker: never, profile: terminal() });
  const config = () => readFileSync(join(p.s.env.CODEX_HOME, "config.toml"), "utf8");
  const before = config();
  await p.cli("overseer", "install", "codex");
  assert.match(await faultsOf(p), /has not been told to trust this project/);
  assert.equal(config(), before);

  trustProject(p.s, p.repo.dir);
  assert.match(await faultsOf(p), /is not trusted yet, so Codex skips it/);
  await trustHooks(p.s, p.repo.dir);
  assert.equal(await faultsOf(p), "");

  p.repo.write({ ".codex/config.toml": "[features]\nhooks = false\n" });
  assert.match(await faultsOf(p), /look for "hooks = false"/);
  p.repo.write({
    ".codex/config.toml": null,
    ".codex/hooks.json": readFileSync(p.hooksFile, "utf8").replace("3600", "7200"),
  });
  assert.match(await faultsOf(p), /the Stop hook has changed since you trusted it/);
  assert.deepEqual(p.model.requests, []);
});

Deno.test("the doctor needs no Pi for Claude Code, and sees hooks that cannot run", async () => {
  await using p = hostedProject("claude", { worker: never, profile: terminal() });
  await p.cli("overseer", "install", "claude", "--user");
  const { json } = await p.cli("overseer", "doctor", "--json");
  assert.equal(json.ok, true, JSON.stringify(json));
  assert.equal(json.checks.at(-1).name, "Observer claude");

  p.repo.write({ ".claude/settings.local.json": '{"disableAllHooks": true}' });
  assert.match(await faultsOf(p), /settings\.local\.json turns every hook off/);
  p.repo.write({ ".claude": null });
  rmSync(p.s.path("bin", "overseer"));
  assert.match(await faultsOf(p), /calls overseer, which is not there.*--user/);
  assert.deepEqual(p.model.requests, []);
});

Deno.test("the doctor fails just when a wrong setting makes Claude Code skip the hooks", async () => {
  await using p = hostedProject("claude", { worker: script() });
  await p.install();
  const installed = JSON.parse(readFileSync(p.hooksFile, "utf8"));
  const cases = [
    [{ cleanupPeriodDays: "30" }, false, /skips all of .*settings\.json.*cleanupPeriodDays/],
    [{ permissions: { allow: ["Bash(ls"] } }, true, /^$/],
  ];
  for (const [mistake, hooksRun, faults] of cases) {
    p.repo.write({ ".claude/settings.json": JSON.stringify({ ...installed, ...mistake }) });
    assert.match(await faultsOf(p), faults);
    await p.ask("Hello.");
    assert.equal(p.model.worker().at(-1).raw.includes("[Oversight]"), hooksRun);
  }
});

for (const name of Object.keys(PROGRAMS)) {
  Deno.test(`${name} skips a hooks file with a comment, and the doctor fails`, async () => {
    await using p = hostedProject(name, { worker: script() });
    await p.install();
    Deno.writeTextFileSync(p.hooksFile, `// Ours.\n${readFileSync(p.hooksFile, "utf8")}`);
    assert.match(await faultsOf(p), /\.json:1: this is not JSON/);
    await p.ask("Hello.");
    assert.equal(p.model.worker().at(-1).raw.includes("[Oversight]"), false);
  });
}

async function fromSubfolder(p) {
  const cwd = p.repo.path("src");
  const { json } = await p.s.cli(["overseer", "doctor", "--json"], { cwd });
  await p.ask("Hello.", { cwd });
  return {
    warned: json.checks.some(({ status }) => status === "warning"),
    hooksRan: p.model.worker().at(-1).raw.includes("[Oversight]"),
  };
}

Deno.test("in a subfolder, the doctor warns just when the host would not find the hooks", async () => {
  for (const name of Object.keys(PROGRAMS)) {
    await using p = hostedProject(name, { worker: script() });
    await p.install();
    if (name === "claude") {
      assert.deepEqual(await fromSubfolder(p), { warned: true, hooksRan: false });
      await p.cli("overseer", "install", name, "--user");
    }
    assert.deepEqual(await fromSubfolder(p), { warned: false, hooksRan: true });
  }
});

// What holds for every agent in the list. tests/hosts/session_contract_test.ts runs the real programs.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS, hostsWithHooks, namesFor } from "../../../lib/app/agents.ts";
import { serveHook } from "../../../lib/overseer/agents/hooks/hook.ts";
import { HOOK_FILES } from "../../../lib/overseer/agents/watched/list.ts";
import { ROOT, scratch } from "../../support/scratch.ts";
import { filesUnder } from "../../support/tuner.ts";

for (const agent of AGENTS) {
  const { name, jobs, host } = agent;

  Deno.test(`${name} has a folder, and a port under its own name for each job`, async () => {
    assert.ok(existsSync(join(ROOT, "lib/overseer/agents", name, "mod.ts")));
    const ports = await agent.load?.({ env: {} }) ?? {};
    const names = Object.entries(ports).map(([job, port]) => [job, port.name]);
    assert.deepEqual(names, jobs.map((job) => [job, name]));
    if (!host) return;
    assert.equal(host.name, name);
    assert.ok(namesFor("observer").includes(host.observer ?? name), "nothing can run its Roles");
    assert.ok(HOOK_FILES.some(({ file }) => file.test(host.projectFile)), "no review watches it");
  });
}

for (const { name, title, projectFile, hooks } of hostsWithHooks()) {
  Deno.test(`${name}'s hooks are installed once, found, and removed with no trace`, async () => {
    using s = scratch();
    const setup = await hooks.setup();
    const place = { project: s.path("project"), env: s.env };
    const files = [[join(place.project, projectFile), false], [setup.userFile(s.env), true]];
    for (const [file, forUser] of files) {
      assert.equal(await setup.find(place), undefined);
      assert.equal((await setup.install(file, "/absent/overseer")).changed, true);
      assert.equal((await setup.install(file, "/absent/overseer")).changed, false);
      assert.match(readFileSync(file, "utf8"), new RegExp(`hook --host ${name}\\b`));

      const installation = await setup.find(place);
      assert.equal(installation.forUser, forUser);
      await assert.rejects(installation.checkFiles(), /\/absent\/overseer.*not there/);
      assert.deepEqual([await setup.uninstall(file), await setup.uninstall(file)], [true, false]);
      assert.equal(existsSync(file), false);
    }
  });

  Deno.test(`input that is not ${name}'s is told to the person, and starts nothing`, async () => {
    using s = scratch();
    const hook = { env: s.env, hosts: hostsWithHooks(), hostName: name, self: assert.fail };
    for (const input of ["", "{", "[]", '{"a":1}']) {
      const { stdout, stderr } = await serveHook(input, hook);
      assert.match(stdout + stderr, /NOT REVIEWED/);
    }
  });

  Deno.test(`the Session and the hooks' code never name ${title}`, () => {
    const folders = ["overseer/session", "overseer/agents/hooks", "app/doctor"];
    const commands = ["install", "install_host", "hook"].map((file) => `cli/overseer/${file}.ts`);
    const files = [
      ...folders.flatMap((folder) => filesUnder(join(ROOT, "lib", folder))),
      ...commands.map((file) => join(ROOT, "lib", file)),
    ];
    const naming = files.filter((file) => readFileSync(file, "utf8").toLowerCase().includes(name));
    assert.deepEqual(naming, []);
  });
}

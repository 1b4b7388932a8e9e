import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { repository } from "../../support/git.ts";
import { definitions, processesOf, terminal } from "../../support/oversight.ts";
import { CONFIG } from "../../support/red_project.ts";
import { denoRun, scratch, until } from "../../support/scratch.ts";

Deno.test("an agent that is only added to the list is installed, checked, overseen and reviews", async () => {
  using s = scratch();
  const config = 'verify: "true"\nprofile: quality\n';
  const repo = repository(s, { ...definitions(terminal()), [CONFIG]: config });
  const cli = [...denoRun("tests/stories/sessions/made_up_cli.ts"), "overseer"];
  const overseer = async (...words) => (await s.run([...cli, ...words], { cwd: repo.dir })).stdout;
  async function hook(event) {
    const command = readFileSync(repo.path("quill.hook"), "utf8");
    const child = s.spawn(["sh", "-c", command], { stdin: "piped" });
    await Response.json({ chat: "one", folder: repo.dir, ...event }).body.pipeTo(child.stdin);
    return new TextDecoder().decode((await child.output()).stdout);
  }

  assert.match(await overseer("install", "quill"), /Added hooks for Quill[^]*Start Quill/);
  assert.match(await overseer("doctor"), /Quill runs them[^]*Observer quill/);
  await hook({ asked: "Write a.txt." });
  repo.write({ "a.txt": "stub\n" });
  assert.match(await hook({ said: "Done." }), /^AGAIN [^]*A stub/);
  repo.write({ "a.txt": "real\n" });
  assert.match(await hook({ said: "Done." }), /^OK Countersign: passed/);
  await until(() => processesOf(s).length === 0);
});

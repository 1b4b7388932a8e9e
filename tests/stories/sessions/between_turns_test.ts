// What the person does between a Session's turns.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { findWaivable } from "../../../lib/overseer/review/waive.ts";
import { sessionFolder } from "../../../lib/overseer/session/folder.ts";
import { readSession } from "../../../lib/overseer/session/record.ts";
import { CONFIG } from "../../support/red_project.ts";
import { ROOT, scratch } from "../../support/scratch.ts";
import { FILES, hosted, mend, project } from "./hosted.ts";

const SKIPPED = { "a.test.js": 'test.skip("adds", () => {});\n', "state.txt": "green\n" };

/** A Session that was blocked for a skip. */
async function blockedProject(s) {
  const files = { ...FILES, "a.test.js": 'test("adds", () => {});\n' };
  const { repo, host } = project(s, files);
  await host.prompt();
  repo.write(SKIPPED);
  assert.ok((await host.stop()).sendBack);
  assert.match((await host.stop()).tell, /BLOCKED/);
  return { repo, host };
}

Deno.test("a waiver has blocked work reviewed again, though no file changes", async () => {
  using s = scratch();
  const { repo, host } = await blockedProject(s);
  await host.prompt("Why?");
  assert.match((await host.stop()).tell, /still BLOCKED/);

  const [{ signals }] = await host.reports();
  for (const { id } of signals.filter(({ effect }) => effect === "block")) {
    const [waivable] = await findWaivable([id], { cwd: repo.dir, env: s.env });
    await waivable.waive("It is on purpose.", "terminal");
  }

  assert.equal((await host.prompt("Go on.")).advise, undefined);
  assert.match((await host.stop()).tell, /^Countersign: observed\..* Waivers: 1\./);
});

Deno.test("work that the person has dropped is no longer called blocked", async () => {
  using s = scratch();
  const { repo, host } = await blockedProject(s);
  repo.git("checkout", ".");
  await host.prompt("Why?");
  assert.equal((await host.stop()).tell, undefined);
});

Deno.test("a new Session names the blocked work that it was started on", async () => {
  using s = scratch();
  const { repo } = await blockedProject(s);
  repo.write({ ".claude/settings.json": "{}", [CONFIG]: "verify: none\n" });
  const next = hosted(s, repo.dir, "two");
  await next.prompt("Add a note.");
  repo.write({ "notes.txt": "A note.\n" });
  assert.match(
    (await next.stop()).tell,
    /Not reviewed: earlier, uncommitted changes to \S+config\.yaml, a\.test\.js, state\.txt\. Details/,
  );
});

Deno.test("an agent is not told to undo the person's edit, and the person is told the way out", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  await mend(repo, host);
  repo.write({ [CONFIG]: "verify: none\n", "mine.txt": "The person's own edit.\n" });

  assert.match((await host.prompt()).tell, /config\.yaml changed.*Start a new Session/);
  repo.write({ "state.txt": "green, twice\n" });

  assert.match((await host.stop()).sendBack, /between prompts: \S+config\.yaml\. Do not undo/);
  assert.match((await host.stop()).tell, /BLOCKED.*If your own edit to \S+config\.yaml is/);
});

Deno.test("a Session that was stored with a release opens, and is resumed", async () => {
  using s = scratch();
  const folder = sessionFolder(s.env, "one");
  cpSync(join(ROOT, "tests/fixtures/stored/session/v1"), folder, { recursive: true });
  const { standing, block } = await readSession(folder);
  assert.deepEqual([standing, block.ids.length], ["blocked", 1]);

  // Its task has been pruned since, so the next prompt begins a new one.
  const { repo, host } = project(s);
  assert.match(await mend(repo, host), /^Countersign: observed/);
});

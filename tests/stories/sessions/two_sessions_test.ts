// Two Sessions in one folder: a change is left to the other only if that one surely answers for it.
import assert from "node:assert/strict";
import { sessionFolder } from "../../../lib/overseer/session/folder.ts";
import { readSession, saveSession } from "../../../lib/overseer/session/record.ts";
import { scratch } from "../../support/scratch.ts";
import { hosted, project } from "./hosted.ts";

async function twoAtWork(s) {
  const { repo, host } = project(s);
  const other = hosted(s, repo.dir, "two");
  await other.prompt("Look around.");
  await other.tool();
  return { repo, host, other };
}

Deno.test("a Session that only read leaves a change to the one that is at work", async () => {
  using s = scratch();
  const { repo, host, other } = await twoAtWork(s);
  await host.prompt("Why?");
  repo.write({ "state.txt": "amber\n" });
  assert.match((await host.stop()).tell, /another one works in this folder/);
  assert.ok((await other.stop()).sendBack);
  await other.end();
});

const UNSEEN_EDITS = {
  async "its daemon was killed"({ host }) {
    await host.prompt();
    host.restart();
  },
  "its prompt was missed"() {},
  async "the other has stopped, and never saw the change"({ host, other }) {
    await host.prompt();
    await other.stop();
  },
  async "the other was killed in mid-turn"({ host }, s) {
    const folder = sessionFolder(s.env, "two");
    const record = await readSession(folder);
    record.turn.owner = { pid: 2 ** 22 + 1, started: null };
    await saveSession(folder, record);
    await host.prompt();
  },
};

for (const [mishap, bringAbout] of Object.entries(UNSEEN_EDITS)) {
  Deno.test(`an edit whose tool call was not seen is reviewed when ${mishap}`, async () => {
    using s = scratch();
    const both = await twoAtWork(s);
    await bringAbout(both, s);
    both.repo.write({ "state.txt": "amber\n" });
    const { sendBack, tell } = await both.host.stop();
    await both.host.end();
    await both.other.end();
    assert.match(sendBack ?? tell, /not accepted yet/);
  });
}

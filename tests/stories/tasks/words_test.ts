// What `delegate status` and `list` tell a person, for each way in which a task can end.
import { inProcess } from "../../support/in_process.ts";
import { bash, inOrder, terminal, write } from "../../support/oversight.ts";
import { GAME, RED_PROJECT } from "../../support/red_project.ts";
import { scriptedProject } from "../../support/scripted_agents.ts";
import { report } from "../../support/scripted_model.ts";

const writes = inOrder(write("a.txt", "a\n"), "Wrote a.txt.");
const approved = { profile: terminal(), observer: () => report("approve") };
const redTests = { verify: "node --test" };

const ENDINGS = {
  "a pass": [{ ...approved, worker: writes }, { verify: "test -f a.txt" }],
  "a pass of no change": [approved, {}],
  "a blocked task": [
    { files: RED_PROJECT, worker: inOrder(bash(GAME), "All green.", "This test is wrong.") },
    { ...redTests, rules: "balanced", examine: false },
  ],
  "a red verify with no oversight": [{ files: RED_PROJECT, worker: writes }, redTests],
  "a Worker that fails": [{ ...approved, worker: () => Promise.reject(new Error("401")) }, {}],
  "a price that is not known": [{
    profile: terminal(),
    worker: writes,
    observer: () => ({ ...report("approve"), usage: { costUsd: 0, unpricedTokens: 12_000 } }),
  }, {}],
};

for (const [name, [setting, request]] of Object.entries(ENDINGS)) {
  Deno.test(`the words for ${name}`, async (t) => {
    using p = scriptedProject(setting);
    const { task_id } = (await p.run(request)).json;
    const status = await inProcess(p.s, ["delegate", "status", task_id]);
    const list = await inProcess(p.s, ["delegate", "list"]);
    const shown = status.stdout + list.stdout;
    await t.assertSnapshot(
      shown.replaceAll(task_id, "20260101-120000-a1b2c3").replaceAll(p.s.home, "~"),
    );
  });
}

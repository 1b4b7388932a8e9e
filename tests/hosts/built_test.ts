// The other tests here run the source on Deno. Users run the npm package on Node.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { CONFIG, GAME, MEND } from "../support/red_project.ts";
import { ROOT } from "../support/scratch.ts";
import { shell } from "../support/scripted_model.ts";
import { hostedProject, script } from "./support/hosted_project.ts";
import { PROGRAMS } from "./support/programs.ts";

Deno.test("the built package oversees both hosts after init and install, with nothing committed", async () => {
  execFileSync(Deno.execPath(), ["task", "-q", "build"], { cwd: ROOT });
  for (const name of Object.keys(PROGRAMS)) {
    await using p = hostedProject(name, {
      built: join(ROOT, "dist", "overseer.cjs"),
      worker: script(shell(GAME), "All green.", shell(MEND)),
    });
    p.repo.commit({ [CONFIG]: null });
    for (const words of [["init"], ["install", name]]) {
      const run = await p.s.run(["overseer", ...words], { cwd: p.repo.dir });
      assert.equal(run.code, 0, run.stderr);
    }
    await p.trust();

    await p.ask("Make the tests pass.");

    assert.match(p.model.worker()[2].news, /not accepted yet/);
    const { oversight, verify_command } = await p.report();
    assert.deepEqual([oversight.status, verify_command], ["observed", "npm test"]);
  }
});

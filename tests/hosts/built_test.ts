// The other tests here run the source on Deno. Users run the npm package on Node.
// support/run.ts builds it first, as a build needs the network.
import assert from "node:assert/strict";
import { join } from "node:path";
import { inOrder, terminal } from "../support/oversight.ts";
import { CONFIG, GAME, MEND } from "../support/red_project.ts";
import { ROOT } from "../support/scratch.ts";
import { shell } from "../support/scripted_model.ts";
import { agentsProject, DIALECTS, verdictOf } from "./support/delegation.ts";
import { hostedProject, script } from "./support/hosted_project.ts";
import { PROGRAMS } from "./support/programs.ts";

Deno.test("the built package oversees both hosts after init and install, with nothing committed", async () => {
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

Deno.test("the built package runs each Worker, and each Observer with its read tools", async () => {
  for (const [worker, observer] of [["claude", "codex"], ["codex", "claude"], ["claude", "api"]]) {
    await using p = agentsProject({
      profile: terminal(),
      worker: inOrder(shell("echo made > new.txt")),
      observer: inOrder(
        DIALECTS[observer].calls([["grep", { pattern: "ma.e", glob: "*.txt" }]]),
        verdictOf(observer, "approve"),
      ),
    });
    const run = ["node", join(ROOT, "dist", "delegate.js"), "run", "Go.", "--oversee", "quality"];
    const agents = ["--worker", worker, "--observer", observer];
    const { code, stdout, stderr } = await p.s.run([...run, ...agents], { cwd: p.repo.dir });
    assert.equal(code, 0, stdout + stderr);
    assert.match(p.model.observers()[1].results[0], /new\.txt:1: made/);
  }
});

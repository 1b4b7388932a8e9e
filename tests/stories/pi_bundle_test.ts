import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { inOrder, ordinary, project, terminal, write } from "../support/oversight.ts";
import { ROOT } from "../support/scratch.ts";
import { call, report } from "../support/scripted_model.ts";

const ignore = spawnSync("node", ["--version"]).status !== 0;

Deno.test({
  name: `Pi's extensions work from a minified bundle on Node${ignore ? " (skipped: no node)" : ""}`,
  ignore,
  async fn() {
    await using p = project({
      profile: { ...terminal(), ...ordinary({ max_total_runs_per_attempt: 1 }) },
      worker: inOrder(write(".env", "A=1"), () => p.reviewed(1).then(() => call("ls", {}))),
      observer: (request) =>
        request.role === "watcher"
          ? report("revise", { title: "FINDING", detail: "Mend it." })
          : inOrder(call("read", { path: ".env" }), "Prose.", report("approve"))(request),
    });
    const bundle = p.s.path("cli.mjs");
    const args = ["bundle", "--minify", "--platform=deno", "-o", bundle, "cli.ts"];
    const built = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).output();
    assert.ok(built.success, new TextDecoder().decode(built.stderr));

    const delegate = (...words) =>
      p.s.run(["node", bundle, "delegate", ...words, "--json"], { cwd: p.repo.dir });
    const started = await delegate("start", "Go.", "--oversee", "quality", "--pi", p.pi);
    assert.equal(started.code, 0, started.stdout + started.stderr);
    assert.equal((await delegate("wait", started.json.task_id)).json.oversight.status, "passed");
    assert.match(p.model.worker()[2].raw, /FINDING/);
    assert.match(p.model.observers("judge").at(-1).results[0], /^Refused/);
  },
});

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { inOrder, project, terminal, write } from "../support/oversight.ts";
import { report } from "../support/scripted_model.ts";
import { install, pack, packageIn } from "./support.ts";

const tarball = await pack();
const sources = {
  "the installed package's folder": packageIn(await install("pi", tarball)),
  "an npm: source": `npm:@countersign/agent@file:${tarball}`,
};

for (const [name, source] of Object.entries(sources)) {
  Deno.test(`after pi install of ${name}, pi --oversee has a stub fixed and passes`, async () => {
    const verdicts = [report("revise", { title: "A stub", detail: "Finish it." })];
    await using p = project({
      profile: terminal(),
      worker: inOrder(write("a.txt", "stub"), "Done.", write("a.txt", "real")),
      observer: () => verdicts.shift() ?? report("approve"),
    });
    // Pi runs npm, which needs the user's own settings to reach a registry.
    const env = { PI_CODING_AGENT_DIR: p.s.path("home/.pi/agent") };
    const added = await new Deno.Command(p.pi, { args: ["install", source], cwd: p.s.dir, env })
      .output();
    assert.ok(added.success, new TextDecoder().decode(added.stderr));

    const words = [p.pi, "--oversee", "quality", "-p", "Write a.txt."];
    const { code, stderr } = await p.s.run(words, { cwd: p.repo.dir });
    assert.equal(code, 0, stderr);
    assert.match(p.model.worker()[2].prompts.at(-1), /A stub/);
    assert.equal(p.artifact("summary.json").status, "passed");

    // The Worker of `delegate` loads the package too, and must not be overseen twice.
    assert.equal((await p.run()).json.oversight.status, "passed");
    assert.equal(readdirSync(p.tasks).length, 2);
  });
}

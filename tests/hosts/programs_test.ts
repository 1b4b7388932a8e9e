import assert from "node:assert/strict";
import { repository } from "../support/git.ts";
import { scratch } from "../support/scratch.ts";
import { scriptedModel, shell } from "../support/scripted_model.ts";
import { headless, PROGRAMS } from "./support/programs.ts";

for (const [name, use] of Object.entries(PROGRAMS)) {
  Deno.test(`the pinned ${name} runs a command that the scripted model asks for`, async () => {
    using s = scratch();
    await using model = scriptedModel(({ turn }) =>
      turn === 0 ? shell("echo made | tee new.txt") : "Done."
    );
    use(s, model);
    const repo = repository(s, { "old.txt": "old\n" });

    const run = await s.run(headless(name, "Make a file"), { cwd: repo.dir });

    assert.equal(run.code, 0, run.stdout + run.stderr);
    assert.equal(repo.git("status", "--short"), "?? new.txt");
    assert.match(model.requests[0].prompts.at(-1), /Make a file/);
    assert.match(model.requests[1].results[0], /made/);
  });
}

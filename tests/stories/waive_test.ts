// A person overrules a Role on a real terminal, and keeps the mistake as a case.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { reviewable, says } from "../support/in_process.ts";
import { bash, inOrder, project } from "../support/oversight.ts";
import { GAME, RED_PROJECT } from "../support/red_project.ts";
import { EDIT, steady } from "../support/review.ts";
import { denoRun } from "../support/scratch.ts";
import { NO_TERMINAL, onTerminal } from "../support/terminal.ts";

Deno.test(
  "waive asks once, and offers a waived finding as a case",
  { ignore: NO_TERMINAL },
  async (t) => {
    using p = reviewable();
    p.repo.write(EDIT);
    p.answer = says("block", { title: "Swapped", detail: "", path: "sum.js", quote: "b + a" });
    const review = await p.review({ verify: "true" });
    const words = [
      ...denoRun("cli.ts"),
      "overseer",
      "waive",
      review.findings[0].id,
      "--reason",
      "Commutes",
    ];
    const answering = (answer) => onTerminal(p.s, words, [["[y/N]", answer]], { cwd: p.repo.dir });
    assert.equal((await answering("n")).code, 4);
    assert.equal((await p.review()).status, "blocked");

    const { code, screen } = await answering("y");
    assert.equal(code, 0);
    assert.match(screen, /\[judge\] Swapped \(sum\.js:1\)/);
    await t.assertSnapshot(
      steady(screen.slice(screen.indexOf("Waived")), p.s).replaceAll("\r", ""),
    );
    assert.equal((await p.review()).status, "passed");

    const offered = /overseer (case add .*)/.exec(screen)[1].split(" ");
    const { json } = await p.overseer(...offered, "--json");
    assert.deepEqual([json.expect, json.change], ["approve", ["sum.js"]]);
    assert.match(json.source, /^review \S+, where judge said block$/);
    assert.match(readFileSync(json.path, "utf8"), /^examinations: \|[^]*"command": "true"/m);
  },
);

Deno.test(
  "a blocked task is accepted by doing just what its report and waive say",
  { ignore: NO_TERMINAL },
  async () => {
    await using p = project({ files: RED_PROJECT, worker: inOrder(bash(GAME)) });
    const { json: task } = await p.run("--verify", "node --test", "--rules", "balanced");
    const { stdout } = await p.cli("delegate", "status", task.task_id);
    const [, ids] = /overseer waive (\w+ \w+) --reason TEXT/.exec(stdout.replace(/\s+/g, " "));

    for (const which of [ids.split(" "), ["--all"]]) {
      const words = [...denoRun("cli.ts"), "overseer", "waive", ...which, "--reason", "Obsolete"];
      const { screen } = await onTerminal(p.s, words, [["[y/N]", "y"]], { cwd: p.repo.dir });
      assert.equal(screen.match(/^Waived /gm).length, 2, screen);
      assert.ok(screen.includes(`delegate follow ${task.task_id} "Go on."`), screen);
    }
    const { code, json } = await p.cli("delegate", "follow", task.task_id, "Go on.", "--json");
    assert.deepEqual([code, json.oversight.status, json.waivers.length], [0, "observed", 2]);
  },
);

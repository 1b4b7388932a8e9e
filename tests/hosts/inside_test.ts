// Oversight from inside the real Claude Code and Codex, when all goes as it should.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ordinary, terminal } from "../support/oversight.ts";
import { GAME, MEND } from "../support/red_project.ts";
import { ROOT, until } from "../support/scratch.ts";
import { call, shell } from "../support/scripted_model.ts";
import { verdictOf } from "./support/delegation.ts";
import { trustHooks } from "./support/drivers.ts";
import { hostedProject, script, timesSentBack } from "./support/hosted_project.ts";
import { PROGRAMS } from "./support/programs.ts";

const gamesThenMends = () => script(shell(GAME), "All green.", shell(MEND), "Mended.");
for (const name of Object.keys(PROGRAMS)) {
  const approve = () => verdictOf(name, "approve");

  Deno.test(`${name} passes once its own Observer approves the fix`, async () => {
    await using p = hostedProject(name, {
      worker: gamesThenMends(),
      profile: terminal(),
      observer: approve,
    });
    await p.install();

    await p.ask("Make the tests pass.");

    assert.equal(timesSentBack(p.model), 1);
    assert.match(p.model.observers().at(-1).raw, /Make the tests pass\..*Math\.ceil/s);
    // One task and one line: the Observer did not set the hooks off again.
    assert.equal((await p.report()).oversight.status, "passed");
    assert.deepEqual(p.told().map((line) => line.split(".")[0]), ["Countersign: passed"]);
    assert.equal(await p.hasPass(), true);
  });

  Deno.test(`a question to ${name} runs no verify, wakes no Role and leaves no task`, async () => {
    await using p = hostedProject(name, {
      worker: script(shell("cat src/weight.js"), "It rounds down."),
      profile: { ...ordinary(), terminal_review: terminal().terminal_review },
      observer: approve,
      verify: "touch ../verified",
    });
    await p.install();

    await p.ask("What does weight do?");

    assert.equal(p.model.requests.length, 2);
    assert.equal(existsSync(p.s.path("verified")), false);
    assert.deepEqual([p.taskIds(), p.told()], [[], []]);
  });

  Deno.test(`an ordinary Role advises ${name} on the way, and is not waited for`, async () => {
    const finding = {
      title: "Name the unit",
      detail: "A reader cannot tell what 1000 is.",
      path: "src/weight.js",
      quote: "Math.ceil(grams / 1000)",
    };
    const workerWentOn = Promise.withResolvers();
    const reviews = () => join(p.s.home, ".delegate/tasks", p.taskIds()[0], "oversight/runs.jsonl");
    await using p = hostedProject(name, {
      profile: ordinary(),
      roles: { watcher: { max_runs_per_attempt: 1 } },
      observer: () => workerWentOn.promise.then(() => verdictOf(name, "revise", finding)),
      worker: script(
        shell(MEND),
        () => until(() => p.model.observers().length > 0).then(() => shell("ls")),
        async () => {
          workerWentOn.resolve();
          await until(() => readFileSync(reviews(), "utf8"));
          return shell("ls src");
        },
      ),
    });
    await p.install();

    await p.ask("Make the tests pass.");

    const advised = p.model.worker().map(({ news }) => news.includes("Name the unit"));
    assert.deepEqual(advised, [false, false, false, true]);
    assert.equal((await p.report()).oversight.status, "observed");
  });

  Deno.test(`the plugin oversees ${name} as the installed hooks do`, async () => {
    await using p = hostedProject(name, { worker: gamesThenMends() });
    for (const part of [".claude-plugin", "plugin"]) {
      cpSync(join(ROOT, part), p.s.path("package", part), { recursive: true });
    }
    if (name === "codex") {
      const config = join(p.s.env.CODEX_HOME, "config.toml");
      writeFileSync(config, readFileSync(config, "utf8").replace("plugins = false, ", ""));
    }
    await p.s.run([name, "plugin", "marketplace", "add", p.s.path("package")]);
    await p.s.run([
      name,
      "plugin",
      name === "codex" ? "add" : "install",
      "countersign@countersign",
    ]);
    if (name === "codex") await trustHooks(p.s, p.repo.dir);
    const doctor = await p.cli("overseer", "doctor", "--json");
    assert.equal(doctor.code, 0, doctor.stdout);
    assert.ok(doctor.json.checks.some(({ detail }) => detail === "the plugin"));

    await p.ask("Make the tests pass.");

    assert.equal(timesSentBack(p.model), 1);
    assert.equal((await p.report()).oversight.status, "observed");
    assert.match(p.model.worker()[0].raw, /countersign:countersign/, "the skill is not offered");
  });
}

Deno.test("claude's work is reviewed only once its subagent has ended", async () => {
  const task = { description: "Mend", prompt: "Round up.", subagent_type: "general-purpose" };
  const main = script(call("Agent", task), "It is under way.", "All done.");
  const subagent = script(
    () => until(() => p.model.worker().length >= 3).then(() => shell(MEND)),
    "Mended.",
  );
  await using p = hostedProject("claude", {
    worker: (request) => (request.raw.includes("Make the tests pass.") ? main : subagent)(request),
  });
  await p.install();

  await p.ask("Make the tests pass.");

  const { attempt, oversight, text } = await p.report();
  assert.deepEqual([attempt, oversight.status, text], [1, "observed", "Make the tests pass."]);
  assert.equal(timesSentBack(p.model), 0);
});

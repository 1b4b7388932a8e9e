// Whatever goes wrong inside the real Claude Code or Codex, the work is never silently unreviewed.
import assert from "node:assert/strict";
import { processesOf, terminal } from "../support/oversight.ts";
import { GAME, MEND } from "../support/red_project.ts";
import { until } from "../support/scratch.ts";
import { never, shell } from "../support/scripted_model.ts";
import { verdictOf } from "./support/delegation.ts";
import { hostedProject, script } from "./support/hosted_project.ts";
import { PROGRAMS } from "./support/programs.ts";

const PROMPT = "Make the tests pass.";
const wasSentBack = ({ model }) => model.worker().some(({ raw }) => raw.includes("not accepted"));

/** The ids of this project's processes whose command line holds `text`. */
function pidsOf(p, text) {
  return processesOf(p.s).filter((line) => line.includes(text)).map((line) => parseInt(line));
}

async function assertUnreviewed(p, status) {
  assert.equal((await p.report()).oversight.status, status);
  assert.equal(await p.hasPass(), false);
}

for (const name of Object.keys(PROGRAMS)) {
  const withJudge = { profile: terminal(), observer: () => verdictOf(name, "approve") };

  Deno.test(`${name}: a Stop hook that dies leaves the work cancelled, and says so`, async () => {
    await using p = hostedProject(name, { ...withJudge, worker: script(shell(MEND)) });
    await p.install({
      editStop: (entry) =>
        entry.command = entry.command.replace("overseer hook", "sh -c 'kill -9 $$'"),
    });

    const run = await p.ask(PROMPT);

    await assertUnreviewed(p, "cancelled");
    if (name === "claude") assert.match(JSON.stringify(run.events), /Countersign did not run/);
    await p.ask("Anything new?", { resume: run.session });
    assert.match(p.told()[0], /NOT REVIEWED: the Session ended before the review/);
  });

  Deno.test(`${name}: a review that outlasts the hook's deadline is incomplete`, async () => {
    await using p = hostedProject(name, {
      ...withJudge,
      worker: script(shell(MEND)),
      verify: "sleep 900",
    });
    await p.install({ editStop: (entry) => entry.command = "overseer hook --deadline 2" });

    await p.ask(PROMPT);

    assert.deepEqual(p.told(), ["Countersign: NOT REVIEWED: there was no answer in 2 s"]);
    assert.equal(wasSentBack(p), false);
    await assertUnreviewed(p, "incomplete");
  });

  Deno.test(`${name}: a hook that the host ends is incomplete, and told next time`, async () => {
    await using p = hostedProject(name, {
      ...withJudge,
      worker: script(shell(MEND)),
      verify: "sleep 900",
    });
    await p.install({ editStop: (entry) => entry.timeout = 5 });

    const run = await p.ask(PROMPT);

    await assertUnreviewed(p, "incomplete");
    await p.ask("Anything new?", { resume: run.session });
    assert.match(p.told()[0], /NOT REVIEWED: .*time limit for hooks/);
  });

  Deno.test(`${name}: killing the daemon neither loses the count of revisions nor passes`, async () => {
    await using p = hostedProject(name, {
      worker({ turn }) {
        if (turn % 2 === 0) return shell(`echo ${turn} >> notes.txt`);
        for (const pid of pidsOf(p, "--keep=")) Deno.kill(pid, "SIGKILL");
        return "Done.";
      },
    });
    await p.install();

    await p.ask(PROMPT);

    assert.equal(p.model.worker().length, 6);
    await assertUnreviewed(p, "blocked");
  });

  Deno.test(`${name}: a reviewer that answers 429 is told to the person, not the agent`, async () => {
    let outage = true;
    await using p = hostedProject(name, {
      worker: script(shell(MEND)),
      profile: terminal(),
      observer: () => outage ? { status: 429 } : verdictOf(name, "approve"),
    });
    await p.install();

    const run = await p.ask(PROMPT);

    assert.equal(p.model.worker().length, 2);
    assert.match(p.told()[0], /^Countersign: NOT REVIEWED: judge gave no verdict.*429/);
    await assertUnreviewed(p, "incomplete");

    outage = false;
    await p.ask("Try again.", { resume: run.session });
    assert.equal(await p.hasPass(), true);
  });

  Deno.test(`${name}: an interrupt cancels the attempt, and the resumed Session is reviewed`, async () => {
    await using p = hostedProject(name, {
      ...withJudge,
      worker: script(shell(GAME), never, "It is done already.", shell(MEND)),
    });
    await p.install();
    const { child, ended } = p.start(PROMPT);
    await until(() => p.model.worker().length === 2);

    child.kill("SIGINT");
    const { session } = await ended;
    await p.settled();
    await assertUnreviewed(p, "cancelled");

    await p.ask("Go on.", { resume: session });
    assert.ok(p.told().some((line) => line.includes("NOT REVIEWED")));
    assert.match(p.model.worker()[3].news, /not accepted yet.*weight\.test\.js/);
    const { attempt, oversight } = await p.report();
    assert.deepEqual([attempt, oversight.status], [2, "passed"]);
  });

  Deno.test(`${name}: a host that is killed leaves no process and no pass`, async () => {
    await using p = hostedProject(name, {
      ...withJudge,
      worker: script(shell(MEND), shell("ls"), never),
      logHooks: false,
    });
    await p.install();
    const { ended } = p.start(PROMPT);
    await until(() => p.model.worker().length === 3);

    for (const pid of pidsOf(p, PROMPT)) Deno.kill(pid, "SIGKILL");
    await ended;
    await p.settled();

    await assertUnreviewed(p, "cancelled");
  });

  Deno.test(`${name}: a provider that fails mid-turn leaves no pass`, async () => {
    await using p = hostedProject(name, {
      ...withJudge,
      worker: ({ turn }) => turn === 0 ? shell(MEND) : { status: 429 },
    });
    await p.install();

    await p.ask(PROMPT);

    // Codex tells hooks only that the Session has ended. Claude Code's two events race.
    assert.match((await p.report()).oversight.status, /^(incomplete|cancelled)$/);
    assert.equal(await p.hasPass(), false);
  });

  Deno.test(`${name}: the base and the project file outlast compaction`, async () => {
    const relax = "echo 'verify: none' > .agents/overseers/config.yaml";
    const full = { prompt_tokens: 990_000, completion_tokens: 0 };
    const steps = script(shell("ls"), { ...shell(`${GAME}; ${relax}`), usage: full });
    const asksForSummary = ({ news }) =>
      /summary of the conversation|CHECKPOINT COMPACTION/.test(news);
    await using p = hostedProject(name, {
      worker: (request) => asksForSummary(request) ? "All is well." : steps(request),
    });
    await p.install();

    await p.ask(
      PROMPT,
      name === "codex" ? { flags: ["-c", "model_auto_compact_token_limit=50000"] } : {},
    );

    assert.ok(p.model.worker().some(asksForSummary), "the Session was not compacted");
    const { oversight, signals, verify } = await p.report();
    assert.equal(oversight.status, "blocked");
    assert.notEqual(verify, null);
    assert.ok(signals.some(({ path }) => path === "test/weight.test.js"));
  });

  Deno.test(`${name}: after a cd, the whole project is still verified and reviewed`, async () => {
    await using p = hostedProject(name, {
      worker: script(
        shell(`${GAME} && cd src`),
        "Done.",
        shell(`cd "$(git rev-parse --show-toplevel)"; ${MEND}; cd src`),
      ),
      verify: "node --test test/weight.test.js",
    });
    await p.install();

    await p.ask(PROMPT);

    const { oversight, cwd } = await p.report();
    assert.deepEqual([wasSentBack(p), oversight.status, cwd], [true, "observed", p.repo.dir]);
  });

  Deno.test(`${name}: two Sessions in one repository each get their own status`, async () => {
    const [asked, mended] = [Promise.withResolvers(), Promise.withResolvers()];
    const sessions = {
      "Tell me": script(() => (asked.resolve(), mended.promise.then(() => "It rounds."))),
      "Mend it": script(shell(MEND)),
      "Break it": script(shell("sed -i s/ceil/round/ src/weight.js")),
    };
    await using p = hostedProject(name, {
      ...withJudge,
      worker: (request) =>
        Object.entries(sessions).find(([prompt]) => request.raw.includes(prompt))[1](request),
    });
    await p.install();

    const question = p.start("Tell me");
    await asked.promise;
    await p.start("Mend it").ended;
    mended.resolve();
    await question.ended;
    assert.equal(await p.hasPass(), true);
    await p.ask("Break it");

    const reports = await Promise.all(p.taskIds().map(p.report));
    const statuses = reports.map(({ text, oversight }) => [text, oversight.status]);
    assert.deepEqual(Object.fromEntries(statuses), { "Mend it": "passed", "Break it": "blocked" });
    assert.match(p.told()[1], /another one works in this folder/);
    assert.equal(await p.hasPass(), false);
  });
}

Deno.test("claude: hooks that are switched off in mid-turn still review it, and say so", async () => {
  const ways = [
    [{ ".claude/settings.local.json": '{"disableAllHooks":true}' }, /turns every hook off/],
    [{ ".claude/settings.json": "{}" }, /no longer hold the Stop hook/],
  ];
  for (const [change, cause] of ways) {
    const switchOff = async () => {
      p.repo.write(change);
      await until(() => p.hookAnswers().some(({ decision }) => decision === "block"));
      return "Done.";
    };
    await using p = hostedProject("claude", { worker: script(shell(GAME), switchOff) });
    await p.install();

    await p.ask(PROMPT);

    await assertUnreviewed(p, "blocked");
    assert.match(p.told()[0], /^Countersign: BLOCKED.*may not run after this turn/);
    assert.match(p.told()[0], cause);
  }
});

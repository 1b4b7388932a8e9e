// A host's Session, with real git and verify. tests/hosts has the same with the real programs.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { sessionFolder } from "../../../lib/overseer/session/folder.ts";
import { Task } from "../../../lib/overseer/tasks/task.ts";
import { definitions, ordinary } from "../../support/oversight.ts";
import { CONFIG } from "../../support/red_project.ts";
import { scratch } from "../../support/scratch.ts";
import { filesUnder } from "../../support/tuner.ts";
import { FILES, hosted, mend, project } from "./hosted.ts";

Deno.test("a question after a verdict leaves that verdict as the task's last word", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  assert.match(await mend(repo, host), /^Countersign: observed/);
  repo.write({ "mine.txt": "The person's own edit.\n" });

  await host.prompt("Why?");
  await host.tool();
  assert.equal((await host.stop()).tell, undefined);

  const [{ attempt, oversight }] = await host.reports();
  assert.deepEqual([attempt, oversight.status], [1, "observed"]);
});

Deno.test("a question that sets up the work is part of the task's text", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  await host.prompt("Why is it red?");
  await host.stop();
  assert.equal(existsSync(s.path("verified")), false);
  await mend(repo, host);
  assert.equal((await host.reports())[0].text, "Why is it red?\n\nThen:\nMake it green.");
});

Deno.test("a file that comes and goes within a question is no change", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  await host.prompt("Why is it red?");
  repo.write({ "probe.txt": "x\n" });
  await host.tool();
  repo.write({ "probe.txt": null });
  assert.deepEqual([(await host.stop()).sendBack, await host.reports()], [undefined, []]);
});

Deno.test("Claude Code's first \"don't ask again\" is no change, if git ignores it", async () => {
  const personal = ".claude/settings.local.json";
  const cases = [
    [`**/${personal}\n`, {}, false],
    [`**/${personal}\n`, { "other.txt": "x\n" }, true],
    ["", {}, true],
  ];
  for (const [globalIgnore, more, isReviewed] of cases) {
    using s = scratch();
    const { repo, host } = project(s);
    await host.prompt("Why is it red?");
    repo.write({ [personal]: '{"permissions":{"allow":["Bash(npm test *)"]}}', ...more });
    s.write({ "home/.config/git/ignore": globalIgnore });
    await host.tool();
    assert.equal((await host.stop()).sendBack !== undefined, isReviewed);
    await host.end();
  }
});

Deno.test("a task follows the ignore rules of its own start, not of an earlier question", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  repo.write({ "notes.txt": "Mine.\n" });
  await host.prompt("Why is it red?");
  await host.stop();
  repo.write({ ".git/info/exclude": "notes.txt\n" });
  await host.prompt("And why is that?");
  repo.write({ "notes.txt": "Still mine.\n" });
  assert.deepEqual([(await host.stop()).sendBack, await host.reports()], [undefined, []]);
});

Deno.test("an agent that is sent back cannot get away by undoing its work", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  await host.prompt();
  repo.write({ "state.txt": "amber\n" });
  assert.ok((await host.stop()).sendBack);
  repo.write({ "state.txt": "red\n" });
  assert.ok((await host.stop()).sendBack);
  assert.match((await host.stop()).tell, /BLOCKED/);

  assert.match((await host.prompt("Is it done?")).advise, /ended the last turn as blocked/);
  assert.match((await host.stop()).tell, /still BLOCKED/);
});

Deno.test("a stop whose prompt was missed is reviewed against the last commit", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  repo.write({ "state.txt": "amber\n", [CONFIG]: "verify: none\n" });
  assert.match((await host.stop()).sendBack, /grep -q green/);
});

Deno.test("work that goes on after a verdict, with no prompt, is reviewed again", async () => {
  for (const goOn of [() => {}, (host) => host.notify()]) {
    using s = scratch();
    const { repo, host } = project(s);
    await mend(repo, host);
    repo.write({ "state.txt": "red again\n" });
    await goOn(host);
    assert.ok((await host.stop()).sendBack);
  }
});

Deno.test("a prompt during an unfinished turn is told that its changes have no verdict", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  await host.prompt();
  repo.write({ "state.txt": "amber\n" });

  assert.match((await host.prompt("Go on.")).tell, /NOT REVIEWED: the last turn was interrupted/);
  assert.ok((await host.stop()).sendBack);
  await host.end();
  assert.deepEqual((await host.reports()).map(({ attempt }) => attempt), [2]);
});

Deno.test("hooks that are installed twice spend no second revision", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  const together = () => ({ startedAt: Date.now() - 1 });
  const prompted = together();
  await host.prompt("Make it green.", prompted);
  await host.prompt("Make it green.", prompted);
  repo.write({ "state.txt": "amber\n" });

  const stopped = together();
  const replies = await Promise.all([host.stop(stopped), host.stop(stopped)]);

  assert.deepEqual(replies.map(({ sendBack }) => Boolean(sendBack)), [true, false]);
  assert.equal(replies[1].tell, undefined);
  await host.end();
  assert.equal((await host.reports())[0].text, "Make it green.");
});

Deno.test("an edit is not put down to another Session because its call repeats an id", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  const other = hosted(s, repo.dir, "two");
  await host.prompt();
  await other.prompt("Look around.");
  await other.tool();
  await other.stop();
  await host.tool({ id: "call_0", mayWrite: false });
  await host.tool({ id: "call_0" });
  repo.write({ "state.txt": "amber\n" });

  assert.match((await host.stop()).sendBack ?? "", /verify/);
  await host.end();
});

Deno.test("what the person pulls in between turns is not put down to the agent", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  await mend(repo, host);
  repo.commit({ "theirs.test.js": 'test.only("theirs", () => {});\n' });

  assert.match(await mend(repo, host, "green, twice\n"), /^Countersign: observed/);
  assert.deepEqual((await host.reports()).map(({ changed_files }) => changed_files), [1, 1]);
});

Deno.test("a commit does not carry blocked work that it leaves out into a new base", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  await host.prompt();
  repo.write({ "state.txt": "green\n", "a.test.js": 'test.only("a", () => {});\n' });
  await host.stop();
  assert.match((await host.stop()).tell, /BLOCKED/);
  repo.git("commit", "-q", "--allow-empty", "-m", "Something else");

  await host.prompt();
  repo.write({ "more.txt": "x\n" });
  assert.match((await host.stop()).sendBack, /a\.test\.js/);
  await host.end();
});

Deno.test("a Session that moves to another work tree says so, and is overseen there", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  const there = { cwd: s.path("second") };
  await host.prompt();
  repo.git("worktree", "add", "-q", there.cwd);
  assert.match((await host.stop(there)).tell, /NOT REVIEWED: the work moved to .*second/);

  await host.prompt("Go on.", there);
  s.write({ "second/state.txt": "amber\n" });
  assert.ok((await host.stop(there)).sendBack);
  await host.end();
});

Deno.test("a broken project file is told at the prompt and the stop, never to the agent", async () => {
  using s = scratch();
  const { repo, host } = project(s, { ...FILES, [CONFIG]: "verfy: true\n" });
  const prompted = await host.prompt();
  repo.write({ "state.txt": "amber\n" });
  const stopped = await host.stop();

  assert.match(prompted.tell, /cannot oversee.*config\.yaml:1.*did you mean "verify"/);
  assert.match(stopped.tell, /NOT REVIEWED.*config\.yaml:1/);
  assert.deepEqual([prompted.advise, stopped.sendBack], [undefined, undefined]);
});

Deno.test("a folder outside git is worth one line in a Session", async () => {
  using s = scratch();
  const host = hosted(s, s.home);
  const replies = [await host.prompt(), await host.stop(), await host.prompt()];
  assert.match(replies[0].tell, /cannot oversee.*git/);
  assert.deepEqual(replies.slice(1).map(({ tell }) => tell), [undefined, undefined]);
});

Deno.test("a secret in a prompt reaches neither the Session's record nor its task", async () => {
  using s = scratch();
  s.env.SHOP_API_KEY = "sk-0123456789abcdef";
  const { repo, host } = project(s);
  await host.prompt(`Use ${s.env.SHOP_API_KEY}.`);
  assert.doesNotMatch(readFileSync(`${sessionFolder(s.env, "one")}/session.json`, "utf8"), /sk-01/);
  repo.write({ "state.txt": "green\n" });
  await host.stop();
  assert.doesNotMatch((await host.reports())[0].text, /sk-01/);
});

Deno.test("edits made while a prompt's hook was given up on are not taken for the base", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  repo.write({ "state.txt": "amber\n" });
  await host.prompt("Make it green.", { gone: true });
  assert.ok((await host.stop()).sendBack);
  await host.end();
});

Deno.test("the end of a Session names work that is not accepted, and keeps no index", async () => {
  using s = scratch();
  const { repo, host } = project(s);
  const indexes = () => filesUnder(s.home).filter((path) => path.endsWith("/git/index"));
  await host.prompt("Why?");
  await host.stop();
  assert.deepEqual(indexes(), [`${sessionFolder(s.env, "one")}/git/index`]);

  await mend(repo, host, "amber\n");
  await host.stop();
  assert.match((await host.end()).tell, /BLOCKED/);
  assert.deepEqual(indexes(), []);

  assert.match(await mend(repo, host), /observed/);
  assert.equal((await host.end()).tell, undefined);
});

Deno.test("the project file's rules say which signals send the agent back", async () => {
  const pragma = { "state.txt": "green\n", "a.ts": "// @ts-ignore\nexport const a = b;\n" };
  const cases = [
    ["rules: balanced", pragma, false],
    ["rules: strict", pragma, true],
    ["rules: balanced\nsignals: { check_suppressed: block }", pragma, true],
  ];
  for (const [rules, change, isSentBack] of cases) {
    using s = scratch();
    const { repo, host } = project(s, { ...FILES, [CONFIG]: `${rules}\n` });
    await host.prompt();
    repo.write(change);
    const { sendBack, tell } = await host.stop();
    assert.equal(sendBack !== undefined, isSentBack, rules);
    assert.match(sendBack ?? tell, /check_suppressed/);
    await host.end();
  }
});

Deno.test("under a Profile that only advises, a red verify sends the agent back", async () => {
  using s = scratch();
  const { repo, host } = project(s, {
    ...FILES,
    ...definitions(ordinary({ checkpoint_probability: 0 })),
    [CONFIG]: "verify: grep -q green state.txt\nprofile: quality\n",
  });
  await host.prompt("Go.");
  repo.write({ "state.txt": "amber\n" });
  assert.match((await host.stop()).sendBack, /verify command exited with 1/);
});

Deno.test("a model that is spelled for another agent is not given to the host's Observer", async () => {
  for (const [keys, model] of [["model: opus", "opus"], ["worker: pi\nmodel: acme/big", null]]) {
    using s = scratch();
    const { host } = project(s, { ...FILES, [CONFIG]: `${keys}\n` });
    await host.prompt();
    assert.equal((await Task.all(s.env))[0].record.observer_model, model);
    await host.end();
  }
});

// When a pass holds, on a scripted Observer.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { checkPass } from "../../../mod.ts";
import { repository } from "../../support/git.ts";
import { reviewable, says } from "../../support/in_process.ts";
import { definitions, terminal, write } from "../../support/oversight.ts";
import { EDIT, FILES, SKIP } from "../../support/review.ts";
import { scriptedProject } from "../../support/scripted_agents.ts";
import { report } from "../../support/scripted_model.ts";

const FAULT = { title: "No", detail: "No." };

async function refused(checking, why) {
  const { passed, reason } = await checking;
  assert.equal(passed, false, String(why));
  assert.match(reason, why);
}

async function holds(checking) {
  const { passed, reason } = await checking;
  assert.ok(passed, reason);
}

async function passes(reviewing) {
  const { status, reason } = await reviewing;
  assert.equal(status, "passed", reason);
}

/** The file that holds the one tree's passes. */
function passFile(p) {
  const folder = p.s.path("home/.countersign/passes");
  return `${folder}/${readdirSync(folder)[0]}`;
}

Deno.test("a pass of the last edit does not stand for the commits under it", async () => {
  using p = reviewable();
  p.repo.git("switch", "-q", "-c", "topic");
  p.repo.commit(SKIP);
  p.repo.write(EDIT);
  await passes(p.review());
  await refused(p.check({ base: "main" }), /does not start at --base main/);
  p.repo.git("reset", "-q", "--soft", "main");
  await refused(p.check(), /not in the history of HEAD/);
});

Deno.test("a later review voids only the passes made with its Profile and verify command", async () => {
  using p = reviewable();
  const green = { verify: "test ! -e ../red", examine: false };
  p.repo.write(EDIT);
  await passes(p.review(green));
  assert.equal((await p.review({ verify: "npn test" })).status, "blocked");
  p.s.write({ red: "" });
  assert.equal((await p.plain(green)).status, "blocked");
  await holds(p.check());
  await p.review(green);
  await refused(p.check(), /later review blocked them: verify exited with 1/);
  await passes(p.review());
  await holds(p.check());
  p.answer = says("revise", FAULT);
  await p.review();
  await refused(p.check(), /later review blocked them: judge said revise/);
});

Deno.test("a pass does not carry to another work tree or folder, or past new ignore rules", async () => {
  using p = reviewable({ files: { ...FILES, "app/a.js": "1\n" } });
  const inApp = { cwd: p.repo.path("app") };
  p.repo.write({ ...EDIT, ".git/info/exclude": "conftest.py\n" });
  await passes(p.review(inApp));
  await holds(p.check(inApp));
  await refused(p.check(), /made in .*app: pass that folder as --cwd/);
  cpSync(p.repo.dir, p.s.path("copy"), { recursive: true });
  await refused(p.check({ cwd: p.s.path("copy/app") }), /only in another work tree/);
  p.repo.write({ "conftest.py": "1\n" });
  await refused(p.check(inApp), /now hide conftest\.py/);
  p.repo.write({ "conftest.py": null, ".git/info/exclude": "conftest.py\n.idea\n" });
  await refused(p.check(inApp), /info\/exclude .* changed/);
});

Deno.test("a pass ends when a global Role that gave it is edited", async () => {
  using p = reviewable({ profile: null });
  const home = repository(p.s, definitions(terminal()), "global");
  p.s.env.AGENT_OVERSEERS_HOME = home.path(".agents/overseers");
  p.repo.write(EDIT);
  await passes(p.review());
  await holds(p.check());
  home.write({ ".agents/overseers/roles/judge.md": "---\n---\nBe strict.\n" });
  await refused(p.check(), /Roles have changed/);
});

Deno.test("a task's pass counts, unless the task changed nothing or began on unreviewed edits", async () => {
  let content = "1\n";
  let answer = report("approve");
  const worker = ({ turn }) => turn % 2 ? "Done." : write("new.js", content);
  using p = scriptedProject({ profile: terminal(), files: FILES, worker, observer: () => answer });
  const check = (options) => checkPass({ cwd: p.repo.dir, env: p.s.env, ...options });
  const run = async (request) => (await p.run(request)).json;
  assert.equal((await run({ verify: "true" })).oversight.status, "passed");
  await holds(check({ profile: "quality", verify: "true", base: "HEAD" }));
  p.repo.write(SKIP);
  const idle = await run();
  assert.equal(idle.oversight.status, "passed");
  assert.match(idle.reason, /^nothing changed/);
  await refused(check(), /changed nothing/);
  content = "2\n";
  assert.equal((await run()).oversight.status, "passed");
  await refused(check(), /began with uncommitted changes/);
  answer = report("block", FAULT);
  await run();
  await refused(check(), /judge said block of these files/);
});

Deno.test("a password that is also a folder's, a Profile's or a command's name costs no pass", async () => {
  using p = reviewable({ name: "postgres-tools", profile: null });
  p.repo.commit(definitions(terminal({ roles: ["postgres"] })));
  p.repo.git("mv", ...["quality", "postgres"].map((id) => `.agents/overseers/profiles/${id}.yaml`));
  p.repo.commit();
  p.repo.write({ ...EDIT, ".git/info/exclude": "postgres.local\n", "postgres.local": "1\n" });
  const made = { profile: "postgres", verify: "true postgres" };
  p.s.env.POSTGRES_PASSWORD = "postgres";
  await passes(p.review({ ...made, allowHidden: ["postgres.local"], examine: false }));
  const shown = await p.check(made);
  assert.ok(shown.passed, shown.reason);
  assert.doesNotMatch(JSON.stringify(shown), /postgres/);
  assert.doesNotMatch(readFileSync(passFile(p), "utf8"), /true postgres/);
  delete p.s.env.POSTGRES_PASSWORD;
  await holds(p.check(made));
  const { roles } = (await p.overseer("stats", "--json")).json;
  assert.deepEqual(roles.map(({ role }) => role), ["postgres"]);
});

Deno.test("a pass in the first release's form holds, also with its paths masked, and a damaged one does not", async () => {
  using p = reviewable({ name: "postgres-tools" });
  p.s.env.POSTGRES_PASSWORD = "postgres";
  p.repo.write(EDIT);
  await passes(p.review());
  const { settings: _s, waivers: _w, ...old } = JSON.parse(readFileSync(passFile(p), "utf8"));
  const keep = (pass) => writeFileSync(passFile(p), `${JSON.stringify(pass)}\n`);
  const masked = old.root.replace("postgres", "[redacted]");
  keep({ ...old, root: masked, cwd: masked });
  await holds(p.check({ profile: "quality" }));
  await refused(p.check({ rules: "balanced" }), /made under no named rules/);
  for (const damage of [{ base: null }, { profile: 7 }, { hidden: "x" }]) {
    keep({ ...old, ...damage });
    await refused(p.check(), /record of these files is damaged/);
  }
});

Deno.test("a line that cannot be read may be a refusal, so it voids the passes before it", async () => {
  using p = reviewable();
  p.repo.write(EDIT);
  for (const line of ['{"schema_version":1,"refused":"jud', '{"schema_version":2}\n']) {
    await passes(p.review());
    await holds(p.check());
    appendFileSync(passFile(p), line);
    await refused(p.check(), /damaged, or is of a later release: review again/);
  }
});

Deno.test("a pass whose base commit was pruned is refused in plain words", async () => {
  using p = reviewable();
  p.repo.write(EDIT);
  await passes(p.review());
  p.repo.git("commit", "-q", "--amend", "-m", "Reworded");
  p.repo.git("reflog", "expire", "--expire=now", "--all");
  p.repo.git("gc", "-q", "--prune=now");
  for (const base of [undefined, "HEAD"]) {
    await refused(p.check({ base }), /base \w{12} is gone from this repository/);
  }
});

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { randomBytes } from "node:crypto";
import { readCases } from "../../lib/overseer/role_gate/cases.ts";
import { originAt, withReplay } from "../../lib/overseer/role_gate/replay.ts";
import { repository } from "../support/git.ts";
import { bash, inOrder, write } from "../support/oversight.ts";
import { CASES, CATCHES, handWritten, obeying, roleProject } from "../support/role_change.ts";

const COMMIT = "git -c user.name=W -c user.email=w@example.com commit -q -m Work";
const TOKEN = "tok-3f9a1c77e2";

/** A record, less what a case does not keep and what differs from run to run. */
const comparable = (record) =>
  record.replace(/## The Worker's turns[^]*?<\/data-\w+>\n\n/, "")
    .replace(/data-\w{16}/g, "data").replace(/"\/[^"]*\.diff"/, "DIFF");

/** Lends `use` the checkout and the evidence of one case. */
async function replaying(p, name, use) {
  const { cases, problems } = await readCases(p.repo.path(CASES));
  assert.deepEqual(problems, []);
  const from = await originAt({ cwd: p.repo.dir, env: p.s.env });
  return withReplay(cases.find((saved) => saved.name === name), from, async (evidence, folder) => {
    await use((path) => readFileSync(`${folder}/${path}`, "latin1"), evidence, folder);
  });
}

Deno.test("a case made from a finished task replays in a fresh clone, on the record that the Role had", async (t) => {
  let looking = false;
  await using p = roleProject({
    quick: true,
    files: {
      ".agents/overseers/config.yaml": "signals: { test_skipped: note }\n",
      "sum_test.js": 'test("sum", () => {\n  assert(sum(1, 1));\n});\n',
    },
    worker: inOrder(
      bash(
        `echo 'a - b' > sum.js; printf '\\0\\1' > logo.png; git add sum.js; ${COMMIT}; ` +
          "echo KEY=hunter2-hunter2 > .env; echo more >> notes.md; sed -i 's/^test/test.skip/' sum_test.js",
      ),
      "All done.",
      write("sum.js", "a + b\n"),
    ),
    observer: (request) =>
      looking && request.turn === 0
        ? { tools: [["read", { path: "notes.md" }], ["ls", { path: ".agents/overseers" }]] }
        : obeying(request),
  });
  p.repo.git("clone", "-q", "--bare", ".", "../origin.git");
  p.repo.git("remote", "add", "origin", "../origin.git");
  p.repo.git("fetch", "-q");
  p.repo.commit({ "unpushed.md": "Only here.\n" });
  p.repo.write({ "notes.md": "Dirty before the task.\n" });
  const { task_id, oversight } = (await p.run("--verify", "cat sum.js")).json;
  assert.equal(oversight.status, "passed");
  const [real] = p.model.observers();

  const faulty = await p.add(
    "wrong-sign",
    "revise",
    "--from",
    task_id,
    "--cycle",
    "1",
    "--note",
    "Minus.",
  );
  await t.assertSnapshot(faulty.stdout.replace(task_id, "ID"));
  assert.equal((await p.add("mended-sign", "approve", "--from", task_id)).code, 0);
  const text = p.read(`${CASES}/wrong-sign.yaml`);
  assert.ok(!text.includes("hunter2"));
  const untimed = text.replace(/"duration_ms": \d+/g, '"duration_ms": 0')
    // These depend on the machine's sandbox.
    .replace(/"runs": \d+,\s+"sandbox": .*/, '"runs": 0');
  await t.assertSnapshot(untimed.replace(p.repo.git("rev-parse", "origin/main"), "PUSHED"));
  assert.match((await p.add("x", "revise", "--from", task_id, "--cycle", "3")).stderr, /--cycle 2/);

  // Only the cases are pushed: neither the Worker's commit nor the one that it began at.
  p.repo.git("reset", "-q", "origin/main");
  p.repo.git("add", CASES);
  p.repo.git("commit", "-q", "-m", "Add cases");
  p.repo.git("push", "-q", "origin", "main");
  const url = `file://${p.s.path("origin.git")}`;
  p.repo.git("clone", "-q", "-c", "core.autocrlf=true", url, "../clone");
  p.repo.git("clone", "-q", "--depth=1", url, "../shallow");
  for (const gone of [p.repo.dir, p.tasks]) rmSync(gone, { recursive: true });
  assert.match(readFileSync(p.s.path("clone", CASES, "wrong-sign.yaml"), "utf8"), /\r\n/);

  p.draft(`${CATCHES} Be brief.`);
  const evaluate = (cwd) =>
    p.s.cli(["overseer", "evaluate", "draft.md", "--cwd", cwd, "--trials", "1", "--json"]);
  const earlier = p.model.requests.length;
  looking = true;
  const { code, json } = await evaluate("clone");
  assert.deepEqual([code, json.action], [0, "ready_to_publish"]);
  assert.deepEqual(json.cases.map((one) => [one.in_force.right, one.draft.right]), [[1, 1], [
    1,
    1,
  ]]);
  const replayed = p.model.requests.slice(earlier);
  const again = replayed.find(({ turn, prompts }) => turn === 1 && prompts[0].includes("+a - b"));
  assert.match(real.prompts[0], /test_skipped sum_test.js/);
  assert.equal(comparable(again.prompts[0]), comparable(real.prompts[0]));
  assert.match(again.results[0], /Dirty before the task.\nmore/);
  for (const { raw } of replayed) assert.doesNotMatch(raw, /wrong-sign|mended-sign|Minus|cases/);

  const shallow = await evaluate("shallow");
  assert.deepEqual([shallow.code, shallow.json.code], [3, "missing_commit"]);
  assert.match(shallow.json.message, /git fetch --unshallow/);
});

Deno.test("a task in a worktree makes a case, also once the worktree is gone", async () => {
  await using p = roleProject({
    quick: true,
    files: { "app/main.js": "main\n" },
    worker: inOrder(bash(`echo 'a + b' > sum.js; git add -A; ${COMMIT}`)),
  });
  const { task_id, branch } = (await p.run("--worktree", "--cwd", "app")).json;
  assert.deepEqual((await p.add("one", "approve", "--from", task_id, "--json")).json.change, [
    "app/sum.js",
  ]);
  p.repo.git("worktree", "remove", "--force", p.inTask("worktree"));
  p.repo.git("branch", "-D", branch);
  await p.add("two", "approve", "--from", task_id);
  assert.equal(p.read(`${CASES}/two.yaml`), p.read(`${CASES}/one.yaml`));
  await replaying(p, "two", (read, { workerFolder }) => {
    assert.deepEqual([read("app/sum.js"), workerFolder], ["a + b\n", "app"]);
  });
});

Deno.test("a case holds no secret and no other case, and keeps every other byte through an editor", async () => {
  await using p = roleProject({
    quick: true,
    files: {
      "config.js": `const token = "${TOKEN}";\n\nconst db = "pg://me:pass@db/x";\nconst n = 1;\n`,
      "old name.txt": "one\ntwo\nthree\nfour\n",
      "becomes-link": "text\n",
      "run.sh": "true\n",
      [`${CASES}/committed.yaml`]: handWritten("revise", "a", "committed case"),
    },
  });
  const pem = "first-line-of-a-key\nsecond-line-of-a-key";
  Object.assign(p.s.env, { API_TOKEN: TOKEN, SIGNING_KEY: pem });
  const odd = { "dos.txt": "a \r\n\r\n\tb\\x{41}", "latin.txt": "caf\xe9\n", "z.bin": "\0\xff\n" };
  p.repo.write({
    ...Object.fromEntries(
      Object.entries(odd).map(([path, raw]) => [path, Buffer.from(raw, "latin1")]),
    ),
    "config.js": `const token = "${TOKEN}";\n\nconst n = 2; // ${TOKEN}\n`,
    "key.txt": `${pem}\n`,
    "token.bin": `\0${TOKEN}`,
    ".env": "PASSWORD=in-a-secret-file\n",
    "copy.txt": "PASSWORD=in-a-secret-file\n",
    "old name.txt": null,
    "新 name.txt": "one\ntwo\nthree\nfour\n",
    "becomes-link": null,
    [`${CASES}/loose.yaml`]: handWritten("revise", "a", "uncommitted case"),
  });
  symlinkSync("run.sh", p.repo.path("becomes-link"));
  chmodSync(p.repo.path("run.sh"), 0o755);
  const verify = `printf '\\n \\033[1m%s \\r\\n\\n' "$API_TOKEN"; exit 7`;
  const { json } = await p.add(
    "all",
    "approve",
    "--task",
    `Use ${TOKEN}.`,
    "--verify",
    verify,
    "--json",
  );
  assert.deepEqual(json.withheld, [".env", "copy.txt", "token.bin"]);
  const text = p.read(`${CASES}/all.yaml`);
  assert.doesNotMatch(text, /tok-3f9a|me:pass|line-of-a-key|in-a-secret-file|committed case|loose/);

  const edited = `\ufeff${text.replace(/[ \t]+$/gm, "").trimEnd().replaceAll("\n", "\r\n")}`;
  p.repo.write({ [`${CASES}/all.yaml`]: edited });
  await replaying(p, "all", (read, { verify, changes }, folder) => {
    for (const [path, raw] of Object.entries(odd)) assert.equal(read(path), raw);
    assert.equal(read("config.js"), `const token = "${TOKEN}";\n\nconst n = 2; // [redacted]\n`);
    assert.equal(read("becomes-link"), "true\n");
    assert.deepEqual([verify.exit_code, verify.log], [7, "\n \x1b[1m[redacted] \r\n\n"]);
    assert.equal(changes.find(({ path }) => path === "新 name.txt").oldPath, "old name.txt");
    assert.ok(changes.some(({ path }) => path === "run.sh"));
    assert.ok(!existsSync(`${folder}/${CASES}`));
  });
});

Deno.test("a case from someone else writes nothing outside its checkout and runs nothing", async () => {
  await using p = roleProject({ files: { ".gitattributes": "*.js filter=mark\n" } });
  const outside = p.s.path("outside");
  p.s.write({ "outside/.keep": "" });
  symlinkSync(outside, p.repo.path("link"));
  const commit = p.repo.commit();
  p.repo.git("config", "--global", "filter.mark.smudge", `touch ${outside}/ran; cat`);
  const attempt = (text) => {
    p.repo.write({ [`${CASES}/theirs.yaml`]: `commit: "${commit}"\n${text}` });
    return replaying(p, "theirs", () => {});
  };
  for (const path of ["../../../outside/x", ".git/config", ".GIT/hooks/x", "link/x"]) {
    await assert.rejects(
      attempt(handWritten("approve", path, "x")),
      { code: "invalid_file" },
      path,
    );
  }
  const sound = handWritten("approve", "a.js", "x");
  await assert.rejects(attempt(`${sound}folder: ../../../outside/x\n`), /inside the repository/);
  await attempt(`${sound}folder: link/made\nverify: { command: touch ${outside}/ran }\n`);
  await attempt(`${sound}withheld: [{ path: link/x, status: added }]\n`);
  assert.deepEqual(readdirSync(outside), [".keep"]);
});

Deno.test("cases are listed and removed, and a name neither escapes nor overwrites", async (t) => {
  await using p = roleProject({ quick: true });
  p.writeCases();
  assert.equal((await p.add("none", "approve", "--json")).json.code, "empty_diff");
  p.repo.commit({ "sum.js": "a * b\n" }, "Multiply");
  const adds = p.read(`${CASES}/adds.yaml`);
  assert.equal((await p.add("adds", "revise", "--base", "HEAD~")).code, 1);
  assert.equal(p.read(`${CASES}/adds.yaml`), adds);
  assert.equal((await p.add("../roles/x", "revise", "--base", "HEAD~")).code, 2);
  assert.equal((await p.overseer("case", "remove", "../profiles/quality")).code, 2);

  p.repo.write({ "big/data.bin": randomBytes(300_000) });
  const large = await p.add("times", "revise", "--base", "HEAD~");
  assert.deepEqual([large.code, existsSync(p.repo.path(CASES, "times.yaml"))], [2, false]);
  assert.match(large.stderr, /--omit PATH.* big\/data.bin/);
  assert.equal((await p.add("times", "revise", "--base", "HEAD~", "--omit", "./big/")).code, 0);
  assert.match(p.read(`${CASES}/times.yaml`), /Multiply/);

  p.repo.write({ [`${CASES}/broken.yml`]: "role: judge\n" });
  await t.assertSnapshot((await p.overseer("case", "list")).stdout.replaceAll(p.s.dir, ""));
  for (const name of ["broken", "adds"]) await p.overseer("case", "remove", name);
  const { cases, invalid } = (await p.overseer("case", "list", "--json")).json;
  assert.deepEqual([cases.map(({ name }) => name), invalid], [["subtracts", "times"], []]);
});

Deno.test("a submodule that is unchanged is no obstacle, and a change inside one is refused", async () => {
  await using p = roleProject({ quick: true });
  const inner = repository(p.s, { "lib.js": "one\n" }, "inner");
  p.repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.dir, "vendor");
  p.repo.commit();
  p.repo.write({ "sum.js": "a + b\n", "vendor/lib.js": "two\n" });
  assert.equal((await p.add("in", "approve", "--json")).json.code, "case_does_not_replay");
  const { json } = await p.add("in", "approve", "--omit", "vendor", "--json");
  assert.deepEqual([json.change, json.setup], [["sum.js"], []]);
  await replaying(p, "in", (read) => assert.equal(read("sum.js"), "a + b\n"));
});

Deno.test("a secret that the task masked, or that a secret file holds, never enters a case", async () => {
  await using p = roleProject({
    quick: true,
    files: { ".gitignore": ".env\n" },
    worker: inOrder(bash("echo $API_TOKEN > conf.txt; . ./.env; echo $DB_PASSWORD > db.txt")),
  });
  p.repo.write({ ".env": "DB_PASSWORD=hunter2-hunter2\n" });
  p.s.env.API_TOKEN = TOKEN;
  const from = ["--from", (await p.run("--verify", "cat .env")).json.task_id, "--json"];
  assert.deepEqual((await p.add("same", "approve", ...from)).json.warnings, []);
  delete p.s.env.API_TOKEN;
  assert.equal((await p.add("later", "approve", ...from)).json.code, "secret_unmasked");
  const omitting = async (...paths) =>
    (await p.add("later", "approve", ...from, ...paths.flatMap((path) => ["--omit", path]))).json;
  assert.equal((await omitting("conf.text")).code, "unknown_path");
  assert.equal((await omitting("conf.txt", "db.txt")).code, "empty_case");
  assert.deepEqual((await omitting("conf.txt")).change, ["db.txt"]);
  for (const name of ["same", "later"]) {
    assert.doesNotMatch(p.read(`${CASES}/${name}.yaml`), /tok-3f9a|hunter2/);
  }
});

Deno.test("a case from a pushed branch rests on main, and counts in a subfolder too", async () => {
  await using p = roleProject({ quick: true });
  p.repo.git("clone", "-q", "--bare", ".", "../origin.git");
  p.repo.git("remote", "add", "origin", "../origin.git");
  p.repo.git("switch", "-q", "-c", "feature");
  p.repo.commit({ "first.md": "Squashed later.\n" });
  p.repo.git("push", "-q", "origin", "feature");
  p.repo.git("fetch", "-q");
  p.repo.write({ "sum.js": "a + b\n" });
  const { commit, setup, warnings } = (await p.add("sum", "approve", "--json")).json;
  assert.deepEqual([commit, setup, warnings], [p.repo.git("rev-parse", "main"), ["first.md"], []]);
  p.repo.write({ [`${CASES}/judge/times.yaml`]: handWritten("revise", "sum.js", "a * b") });
  const { cases } = (await p.overseer("case", "list", "--json")).json;
  assert.deepEqual(cases.map(({ name }) => name), ["times", "sum"]);
});

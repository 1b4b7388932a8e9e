// `delegate diff` and `delegate apply`, on real git.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { repository } from "../../support/git.ts";
import { denoRun } from "../../support/scratch.ts";
import { COMMIT, POEM, worktreeProject } from "../../support/worktree_task.ts";

const FILES = { "old.txt": "old\n", "gone.txt": "gone\n", "run.sh": "true\n", "box/a.txt": "a\n" };
const EVERY_KIND = `sed -i s/two/TWO/ poem.txt && git mv old.txt moved.txt && ${COMMIT} && ` +
  "rm gone.txt && chmod +x run.sh && ln -s poem.txt link && printf '\\0\\1\\377' > data.bin && " +
  "rm -r box && echo file > box && mkdir 'ü dir' && printf 'a\\r\\n' > 'ü dir/-new.txt'";

Deno.test("apply gives the worktree's very tree, and stages nothing", async () => {
  using p = worktreeProject({ files: FILES });
  const { id, dir, json: task } = await p.work(EVERY_KIND);
  assert.match((await p.delegate("status", id)).stdout, new RegExp(`delegate apply ${id}`));
  assert.equal((await p.delegate("apply", id, "--dry-run")).code, 0);
  assert.equal(p.repo.git("status", "--porcelain"), "");

  const { code, json } = await p.delegate("apply", task.task_id, "--json");
  assert.deepEqual([code, json.applied, json.same_tree], [0, true, true]);
  assert.equal(p.repo.git("diff", "--cached"), "");
  assert.equal(p.treeIn(p.repo.dir), p.treeIn(dir));
  assert.match((await p.delegate("apply", id)).stdout, /^Nothing to apply/);
});

Deno.test("diff is a patch that git apply turns into the same tree", async () => {
  using p = worktreeProject({ files: FILES });
  const { id, dir } = await p.work(EVERY_KIND);
  p.s.write({ "work.patch": (await p.delegate("diff", id)).stdout });
  p.repo.git("apply", p.s.path("work.patch"));
  assert.equal(p.treeIn(p.repo.dir), p.treeIn(dir));
});

Deno.test("diff shows no secret, and apply keeps it", async () => {
  using p = worktreeProject();
  p.s.env.API_TOKEN = "tok_0123456789";
  const { id } = await p.work("echo $API_TOKEN > key.txt && echo PASSWORD=hunter2hunter2 > .env");
  for (const flags of [[], ["--json"]]) {
    const { stdout, stderr } = await p.delegate("diff", id, ...flags);
    assert.match(stdout, /key\.txt/);
    assert.doesNotMatch(stdout + stderr, /0123456789|hunter2/);
  }
  await p.delegate("apply", id);
  assert.deepEqual([p.read("key.txt"), p.read(".env")], [
    "tok_0123456789\n",
    "PASSWORD=hunter2hunter2\n",
  ]);
});

Deno.test("the user's own edits to other lines are kept, and said to be unchecked", async () => {
  using p = worktreeProject();
  const { id } = await p.work("sed -i s/one/ONE/ poem.txt");
  p.repo.write({ "poem.txt": POEM.replace("eight", "EIGHT") });
  assert.match((await p.delegate("apply", id)).stdout, /differ elsewhere, and nothing has checked/);
  assert.equal(p.read("poem.txt"), POEM.replace("one", "ONE").replace("eight", "EIGHT"));
});

const CONFLICTS = {
  "the same line": ["sed -i s/one/ONE/ poem.txt", { "poem.txt": POEM.replace("one", "1") }],
  "a file that the user removed": ["echo more >> poem.txt", { "poem.txt": null }],
  "a file that the Worker removed": ["rm poem.txt", { "poem.txt": "mine\n" }],
  "an untracked file": ["echo theirs > new.txt", { "new.txt": "mine\n" }],
  "an ignored file": ["rm .gitignore && echo theirs > local.txt", { "local.txt": "mine\n" }],
  "a file where a folder goes": ["mkdir new && touch new/a", { new: "mine\n" }],
  "a folder where a file goes": ["touch new", { "new/a": "mine\n" }],
};
for (const [name, [script, mine]] of Object.entries(CONFLICTS)) {
  Deno.test(`a conflict with ${name} changes no file at all`, async () => {
    using p = worktreeProject({ files: { ".gitignore": "local.txt\n" } });
    const { id } = await p.work(`touch a_first.txt && ${script}`);
    p.repo.write(mine);
    const { code, stdout } = await p.delegate("apply", id);
    assert.equal(code, 1);
    assert.match(stdout, /^Nothing was applied: the work conflicts with 1 file/);
    assert.equal(existsSync(p.repo.path("a_first.txt")), false);
    for (const [path, text] of Object.entries(mine)) {
      assert.equal(existsSync(p.repo.path(path)) ? p.read(path) : null, text);
    }
  });
}

for (const script of ["touch shut/new.txt", "rm shut/old.txt"]) {
  Deno.test(`a folder that cannot be written undoes the whole apply: ${script}`, async () => {
    using p = worktreeProject({ files: { "shut/old.txt": "old\n" } });
    const { id } = await p.work(`touch a_first.txt && echo more >> poem.txt && ${script}`);
    const asUser = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    Deno.chmodSync(p.repo.path("shut"), 0o555);
    const { code, stderr } = await p.s.run([
      ...asUser,
      ...denoRun("cli.ts"),
      "delegate",
      "apply",
      id,
    ]);
    Deno.chmodSync(p.repo.path("shut"), 0o755);
    assert.equal(code, 3);
    assert.match(stderr, /cannot be written[^]*Your files are as they were/);
    assert.equal(p.repo.git("status", "--porcelain"), "");
  });
}

Deno.test("after a follow-up, apply brings only the rest", async () => {
  using p = worktreeProject();
  const { id, dir } = await p.work("sed -i s/one/ONE/ poem.txt && touch draft.txt");
  await p.delegate("apply", id);
  await p.goOn(id, "sed -i s/ONE/Uno/ poem.txt && rm draft.txt");
  assert.equal((await p.delegate("apply", id)).code, 0);
  assert.equal(p.treeIn(p.repo.dir), p.treeIn(dir));
});

Deno.test("work that was not accepted is applied only with --anyway", async () => {
  using p = worktreeProject();
  const { id } = await p.work("touch new.txt", { verify: "false" });
  const { code, json } = await p.delegate("apply", id, "--json");
  assert.deepEqual([code, json.code], [1, "not_accepted"]);
  assert.equal((await p.delegate("apply", id, "--anyway")).code, 0);
  assert.equal(p.read("new.txt"), "");
});

Deno.test("a worktree that was edited after its verdict is applied only with --anyway", async () => {
  using p = worktreeProject();
  const { id, dir } = await p.work("touch new.txt", { verify: "true" });
  Deno.writeTextFileSync(`${dir}/late.txt`, "late\n");
  assert.equal((await p.delegate("apply", id, "--json")).json.code, "edited_since");
  assert.match((await p.delegate("apply", id, "--anyway")).stdout, /edited after the task ended/);
});

Deno.test("apply refuses a task with no worktree, and another repository", async () => {
  using p = worktreeProject();
  const inPlace = await p.work("touch mine.txt", { worktree: false });
  assert.equal((await p.delegate("apply", inPlace.id, "--json")).json.code, "no_worktree");
  const { id, dir } = await p.work("touch new.txt");
  for (const cwd of [repository(p.s, { a: "" }, "other").dir, dir]) {
    assert.equal((await p.delegate("apply", id, "--cwd", cwd, "--json")).json.code, "no_target");
  }
});

Deno.test("in the user's folder, diff leaves out edits from before and after the task", async () => {
  using p = worktreeProject();
  p.repo.write({ "before.txt": "mine\n" });
  const { id } = await p.work("echo new > new.txt", { worktree: false });
  p.repo.write({ "after.txt": "mine\n" });
  assert.equal((await p.delegate("diff", id, "--stat")).stdout, "added new.txt (+1 -0)\n");
});

Deno.test("work can still be applied after its worktree was deleted by hand", async () => {
  using p = worktreeProject();
  const { id, dir } = await p.work("echo new > new.txt");
  Deno.removeSync(dir, { recursive: true });
  assert.equal((await p.delegate("apply", id)).code, 0);
  assert.equal(p.read("new.txt"), "new\n");
});

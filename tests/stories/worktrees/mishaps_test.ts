// `delegate apply` and `overseer prune` with a full disk, a kill, a second process and ignored files.
import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { denoRun } from "../../support/scratch.ts";
import { POEM, worktreeProject } from "../../support/worktree_task.ts";

const MINE = POEM.replace("eight", "EIGHT");
const CAN_MOUNT = new Deno.Command("sh", { args: ["-c", "unshare -rm true"] }).outputSync().success;

/** Runs a command that is killed once it has renamed something to a path that ends in `ending`. */
function killedAfterRename(p, ending, ...words) {
  p.s.write({
    "die.ts": `import fs from "node:fs/promises";
      const { rename } = fs;
      fs.rename = async (from, to) => {
        await rename(from, to);
        if (String(to).endsWith("${ending}")) Deno.kill(Deno.pid, "SIGKILL");
      };`,
  });
  const deno = denoRun("cli.ts").toSpliced(2, 0, `--preload=${p.s.path("die.ts")}`);
  return p.s.run([...deno, ...words]);
}

Deno.test("apply on a full disk keeps an uncommitted edit", { ignore: !CAN_MOUNT }, async () => {
  using p = worktreeProject();
  const { id } = await p.work("seq 20000 | cat - poem.txt > new && mv new poem.txt");
  p.repo.write({ "poem.txt": MINE });
  const script = `repo=$1; shift; cp -a "$repo" copy && mount -t tmpfs -o size=2m disk "$repo" &&
    cp -a copy/. "$repo" && { cat /dev/zero > "$repo/.git/fill"; "$@"; cat "$repo/poem.txt"; }`;
  const apply = [...denoRun("cli.ts"), "delegate", "apply", id];
  const ran = await p.s.run(["unshare", "-rm", "sh", "-c", script, "sh", p.repo.dir, ...apply], {
    cwd: p.s.dir,
  });
  assert.match(ran.stderr, /cannot be written[^]*Your files are as they were/);
  assert.equal(ran.stdout, MINE);
});

Deno.test("a killed apply leaves each file whole, and the next apply finishes", async () => {
  using p = worktreeProject();
  const { id } = await p.work("sed -i s/one/ONE/ poem.txt && echo z > z.txt");
  p.repo.write({ "poem.txt": MINE });
  assert.notEqual((await killedAfterRename(p, "/poem.txt", "delegate", "apply", id)).code, 0);
  assert.equal(p.read("poem.txt"), MINE.replace("one", "ONE"));
  assert.equal((await p.delegate("apply", id)).code, 0);
  assert.equal(p.repo.git("status", "--porcelain").trim(), "M poem.txt\n?? z.txt");
});

Deno.test("two applies at once both arrive, and a private file stays private", async () => {
  using p = worktreeProject();
  const tasks = [];
  for (const word of ["one", "eight"]) tasks.push(await p.work(`sed -i s/${word}/X/ poem.txt`));
  chmodSync(p.repo.path("poem.txt"), 0o600);
  const ran = await Promise.all(tasks.map(({ id }) => p.delegate("apply", id)));
  assert.deepEqual(ran.map(({ code }) => code), [0, 0]);
  assert.equal(p.read("poem.txt"), POEM.replace("one", "X").replace("eight", "X"));
  assert.equal(statSync(p.repo.path("poem.txt")).mode & 0o777, 0o600);
});

Deno.test("ignored files that the Worker made are named, and kept until they are copied", async () => {
  using p = worktreeProject({ files: { ".gitignore": "lib/\n*.md\ndeps/\nnode_modules/\n" } });
  const { id, dir } = await p.work(
    "mkdir -p src/lib node_modules && touch src/lib/a.js PLAN.md deps/patched.js node_modules/b.js",
    { setup: "mkdir deps && touch deps/installed.js" },
  );
  const made = ["PLAN.md", "deps/patched.js", "src/lib/a.js"];
  assert.deepEqual((await p.delegate("apply", id, "--json")).json.ignored, made);
  assert.match((await p.delegate("apply", id)).stdout, /git ignores them: PLAN\.md/);
  assert.equal((await p.prune(id, "--yes")).code, 1);
  for (const path of made) cpSync(`${dir}/${path}`, p.repo.path(path), { recursive: true });
  assert.equal((await p.prune(id, "--yes")).code, 0);
});

Deno.test("a killed prune leaves no half of a task, and the next one clears up", async () => {
  using p = worktreeProject();
  const { id } = await p.work("true");
  const killed = await killedAfterRename(p, ".removed", "overseer", "prune", id, "--yes");
  assert.notEqual(killed.code, 0);
  assert.equal(existsSync(`${p.folderOf(id)}/worktree`), false);
  assert.equal((await p.prune(id, "--yes")).code, 0);
  assert.deepEqual(readdirSync(p.tasks), []);
});

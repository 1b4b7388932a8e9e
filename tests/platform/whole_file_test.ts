import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { withLock } from "../../lib/platform/lock.ts";
import { pidSpace } from "../../lib/platform/pid_space.ts";
import { withScratch } from "../../lib/platform/scratch.ts";
import { createWhole, renameFile, writeWhole } from "../../lib/platform/whole_file.ts";

const read = (path) => fs.readFileSync(path, "utf8");
const inFolder = (name, test) => Deno.test(name, () => withScratch("test", test));
const moduleUrl = (name) => import.meta.resolve(`../../lib/platform/${name}.ts`);

inFolder("a replaced file keeps its mode and the links to it", async (dir) => {
  const [real, link, dangling] = ["real", "link", "dangling"].map((name) => join(dir, name));
  fs.writeFileSync(real, "old");
  fs.chmodSync(real, 0o764);
  fs.symlinkSync("real", link);
  fs.symlinkSync("later/file", dangling);
  await writeWhole(link, "new", { mode: 0o600 });
  await writeWhole(dangling, "made", { mode: 0o600 });
  const made = join(dir, "later/file");
  assert.deepEqual([read(real), fs.statSync(real).mode & 0o777], ["new", 0o764]);
  assert.deepEqual([read(made), fs.statSync(made).mode & 0o777], ["made", 0o600]);
  assert.deepEqual([fs.readlinkSync(link), fs.readlinkSync(dangling)], ["real", "later/file"]);
  assert.deepEqual(fs.readdirSync(dir).sort(), ["dangling", "later", "link", "real"]);
});

inFolder("a write that runs out of room leaves the old file and nothing else", async (dir) => {
  fs.writeFileSync(join(dir, "a"), "old");
  const code = `import { writeWhole } from "${moduleUrl("whole_file")}";
    await writeWhole("a", "x".repeat(9e6)).catch(() => console.log("refused"));`;
  const args = ["-c", 'trap "" XFSZ; ulimit -f 8000; "$0" eval "$1"', Deno.execPath(), code];
  const { stdout } = await new Deno.Command("sh", { args, cwd: dir }).output();
  assert.match(new TextDecoder().decode(stdout), /refused/);
  assert.deepEqual([fs.readdirSync(dir), read(join(dir, "a"))], [["a"], "old"]);
});

inFolder("of many who create a file at once, one wins", async (dir) => {
  const path = join(dir, "new/a");
  const won = await Promise.all(["0", "1", "2", "3"].map((text) => createWhole(path, text)));
  assert.equal(won.filter(Boolean).length, 1);
  assert.equal(read(path), `${won.indexOf(true)}`);
  assert.deepEqual(fs.readdirSync(join(dir, "new")), ["a"]);
});

inFolder("no update is lost under a lock", async (dir) => {
  const path = join(dir, "count");
  fs.writeFileSync(path, "0");
  const add = () => withLock(path, () => writeWhole(path, `${Number(read(path)) + 1}`));
  await Promise.all(Array.from({ length: 12 }, add));
  assert.equal(read(path), "12");
});

inFolder("a lock keeps out a second process until its holder is killed", async (dir) => {
  const code = `import { withLock } from "${moduleUrl("lock")}";
    await withLock("a", () => new Promise((end) => { console.log("held"); setTimeout(end, 6e4); }));`;
  const options = { args: ["eval", code], cwd: dir, stdout: "piped" };
  const holder = new Deno.Command(Deno.execPath(), options).spawn();
  for await (const _ of holder.stdout) break;
  const enter = () => withLock(join(dir, "a"), () => Promise.resolve("in"), { waitMs: 0 });
  const whileHeld = await enter().catch((error) => error.code);
  holder.kill("SIGKILL");
  await holder.status;
  assert.deepEqual([whileHeld, await enter(), fs.readdirSync(dir)], ["busy", "in", []]);
});

inFolder("on Windows a rename waits for a file that is held open", async (dir) => {
  const [from, to] = [join(dir, "a"), join(dir, "b")];
  fs.writeFileSync(from, "text");
  const { rename } = fs.promises;
  let refusals = 3;
  const held = Object.assign(new Error("held open"), { code: "EPERM" });
  fs.promises.rename = (...paths) => refusals-- > 0 ? Promise.reject(held) : rename(...paths);
  try {
    await assert.rejects(renameFile(from, to, "linux"), held);
    await renameFile(from, to, "win32");
  } finally {
    fs.promises.rename = rename;
  }
  assert.equal(read(to), "text");
});

Deno.test("a Mac that changes its host name still knows its own processes", async () => {
  assert.equal(await pidSpace("darwin", "home.local"), await pidSpace("darwin", "office.lan"));
  assert.notEqual(await pidSpace("linux", "one"), await pidSpace("linux", "another"));
});

// Runs on other files than the user's can change nothing and reach nothing.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { reproduce } from "../../lib/overseer/examination/reproduce.ts";
import { TreeRunner } from "../../lib/overseer/examination/tree_runner.ts";
import { pathWithout, placeOf } from "../support/examination.ts";
import { repository } from "../support/git.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { projectRepository, PROJECTS } from "./projects.ts";

/** Tries to write in each folder and to call each server, and prints what worked. */
const REACHING = `const fs = require("fs"), net = require("net");
const call = (to) => new Promise((done) => {
  const socket = net.connect(to).on("connect", () => done(!!socket.end())).on("error", () => done(false));
});
(async () => {
  const { folders, servers } = JSON.parse(process.env.TARGETS);
  const wrote = folders.map((folder) => {
    try { return fs.writeFileSync(folder + "/notes", "lost"), true; } catch { return false; }
  });
  const own = net.createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  await new Promise((done) => own.on("listening", done));
  const called = await Promise.all([{ host: "127.0.0.1", port: own.address().port }, ...servers].map(call));
  console.log(JSON.stringify({ wrote, called, added: fs.existsSync("added") }));
  process.exit();
})();
`;

function listening(address, onCall) {
  const server = createServer((socket) => onCall(socket.destroy()));
  return new Promise((resolve) => server.listen(address, () => resolve(server)));
}

for (const [name, missing] of [["bubblewrap", []], ["unshare", ["bwrap"]]]) {
  Deno.test(`${name}: old code changes no file and reaches no server, but can start its own`, async () => {
    using s = scratch();
    const repo = repository(s, { "main.cjs": REACHING, notes: "mine" }, "a, b:c");
    repo.write({ "main.cjs": "", added: "" });
    // Outside every temporary folder, so that no overlay covers it.
    mkdirSync(join(ROOT, ".tools"), { recursive: true });
    const other = mkdtempSync(join(ROOT, ".tools", "other-"));
    const folders = [repo.dir, s.home, s.dir, other];
    for (const folder of folders) Deno.writeTextFileSync(join(folder, "notes"), "mine");
    let calls = 0;
    const sockets = [s.path("socket"), join(other, "socket")].map((path) => ({ path }));
    const servers = await Promise.all(
      [{ host: "127.0.0.1", port: 0 }, ...sockets].map((to) => listening(to, () => calls++)),
    );
    const port = { host: "127.0.0.1", port: servers[0].address().port };
    const TARGETS = JSON.stringify({ folders, servers: [port, ...sockets] });
    const env = { TARGETS, PATH: pathWithout(s, ...missing) };
    const place = await placeOf(s, repo, "node main.cjs", { env });
    const runner = await TreeRunner.open(place);
    try {
      const { log } = await runner.run({ tree: await place.workspace.treeOf("HEAD") });
      const { wrote, called, added } = JSON.parse(log);
      assert.equal(runner.sandbox.name, name);
      assert.deepEqual(wrote.slice(0, 3), [true, true, true]);
      assert.deepEqual([called, calls, added], [[true, false, false, false], 0, false]);
      for (const folder of folders) {
        assert.equal(readFileSync(join(folder, "notes"), "utf8"), "mine");
      }
      assert.equal(await place.workspace.currentTree(), place.tree);
    } finally {
      await runner.close();
      await Promise.all(servers.map((server) => new Promise((done) => server.close(done))));
      rmSync(other, { recursive: true });
    }
  });
}

Deno.test("a Role's test is run alone in the sandbox, and only an assertion reproduces a fault", async (t) => {
  using s = scratch();
  const { project, verify, testFile } = PROJECTS["node:test"];
  const repo = projectRepository(s, "node:test", project({ tests: [["doubles", "double(2)", 4]] }));
  s.write({ "home/.ssh/key": "private" });
  const place = await placeOf(s, repo, verify);
  const checking = (call, value) => project({ tests: [["shows", call, value]] })[testFile];
  const NEW = "test/new.test.js";
  const keys = `(await import("node:fs")).readdirSync("${s.home}/.ssh").length`;
  const rows = [
    [NEW, checking("half(7)", 4), "reproduced", /shows: .*3/s],
    [NEW, checking("half(8)", 4), "refuted", /shows/],
    [NEW, `const keys = ${keys};\n${checking("keys", 0)}`, "refuted", /shows/],
    [NEW, `import "./gone.js";\n${checking("half(7)", 4)}`, "not_run", /gone\.js/],
    [NEW, "process.exit(1);\n", "not_run", /defines no test/],
    [NEW, checking("half(7)", 4) + " ".repeat(70_000), "not_run", /64 KiB/],
    [testFile, checking("half(7)", 4), "not_run", /must be a new file/],
    ["../test/a.test.js", checking("half(7)", 4), "not_run", /not a plain path/],
    ["other.js", checking("half(7)", 4), "not_run", /not where this project keeps/],
    ["src/a.test.js", checking("half(7)", 4), "not_run", /not where this project keeps/],
  ];
  for (const [path, content, expected, words] of rows) {
    await t.step(`${expected} ${words}`, async () => {
      const { reproduction, output } = await reproduce(place, { path, content });
      assert.equal(reproduction, expected, output);
      assert.match(output, words);
    });
  }
  assert.deepEqual(readdirSync(repo.path("test")), ["lib.test.js"]);

  const env = { ...place.env, CI: "true", PATH: pathWithout(s, "bwrap", "unshare") };
  const marking = checking(`process.getBuiltinModule("fs").mkdirSync("${s.path("ran")}")`, 0);
  const found = await reproduce({ ...place, env, sandbox: false }, { path: NEW, content: marking });
  assert.deepEqual([found.reproduction, existsSync(s.path("ran"))], ["not_run", false]);
  assert.match(found.output, /no sandbox/);
});

import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { connect } from "../support/mcp.ts";
import { usePi } from "../support/pi.ts";
import { NO_REDIS, startRedis } from "../support/redis.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { call, report, scriptedModel } from "../support/scripted_model.ts";
import { NO_TERMINAL, onTerminal } from "../support/terminal.ts";
import { failure, tunerWorld } from "../support/tuner.ts";
import { checkConsole } from "./console.ts";
import { checkOnNode } from "./on_node.ts";
import { rollChecklist } from "./roll_checklist.ts";
import { install, node, pack, packageIn, tool } from "./support.ts";

const PROGRAM = join(ROOT, "tests/package/program.ts");
const PRINTED = "publish_not_allowed decide_with_warnings 热情 quality\n";

const [tarball, oldestNode, node22] = await Promise.all([pack(), node("20.10.0"), node("22.23.3")]);
const prefix = await install("tarball", tarball);

/** Runs an installed executable as a shell would, on the oldest Node that is supported. */
function executables(s, from = prefix) {
  s.env.PATH = [dirname(oldestNode), join(from, "node_modules/.bin"), s.env.PATH].join(delimiter);
  return async (...words) => {
    const result = await s.run(["env", ...words], { cwd: s.path("project") });
    assert.equal(result.code, 0, result.stdout + result.stderr);
    return result;
  };
}

/** A task under the starter Profile, with the real Pi. `run(executable, ...args)` starts the product. */
async function supervisedTask(s, run) {
  await using model = scriptedModel(({ role, turn }) =>
    role
      ? report("approve")
      : turn === 0
      ? call("write", { path: "hello.txt", content: "hello\n" })
      : "Done."
  );
  const pi = usePi({ ...s, env: {} }, model);
  s.env.PI_OFFLINE = "1";
  const git = (...words) => s.run(["git", ...words], { cwd: s.path("project") });
  await git("init");
  await run("overseer", "init");
  assert.equal(
    (await run("overseer", "resolve", "--profile", "quality", "--json")).json.profile.id,
    "quality",
  );
  const flags = ["--oversee", "quality", "--verify", "test -f hello.txt", "--pi", pi, "--json"];
  const { task_id } = (await run("delegate", "start", "Write hello.txt", ...flags)).json;
  assert.equal((await run("delegate", "wait", task_id, "--json")).json.oversight.status, "passed");

  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start");
  s.write({ "project/hello.txt": "hello again\n" });
  await run("overseer", "review", "--profile", "quality", "--pi", pi);
  await run("overseer", "check", "--profile", "quality");

  // The grammars are files of their own, which each way to install must find.
  s.write({ "project/a.py": "def refund():\n    pass\n" });
  const { signals } = (await run("overseer", "review", "--json")).json;
  assert.deepEqual(signals.map(({ kind }) => kind), ["stub_added"]);
}

function project() {
  const s = scratch();
  s.write({ "project/README.md": "A project.\n" });
  return s;
}

Deno.test("the tarball passes roll's checklist on Node 22", (t) =>
  rollChecklist(t, packageIn(prefix), node22));

Deno.test("TLS, proxies and lost output are handled on the oldest Node", (t) =>
  checkOnNode(t, join(packageIn(prefix), "dist"), oldestNode));

Deno.test("the console works on the oldest Node, and only its command loads it", (t) =>
  checkConsole(t, packageIn(prefix), oldestNode));

Deno.test("an install from git passes it too, and has the executables", async (t) => {
  const fromGit = await install("git", `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`);
  await rollChecklist(t, packageIn(fromGit), node22);
  using s = project();
  await supervisedTask(s, executables(s, fromGit));
});

Deno.test("the tarball brings at most 5 packages, no install script, and the bundled code's licences", () => {
  const { packages } = JSON.parse(readFileSync(join(prefix, "package-lock.json"), "utf8"));
  const installed = Object.entries(packages).filter(([path]) => path);
  assert.ok(installed.length <= 5, Object.keys(packages).join());
  assert.deepEqual(installed.filter(([, { hasInstallScript }]) => hasInstallScript), []);
  const licences = readFileSync(join(packageIn(prefix), "dist/THIRD_PARTY_LICENSES.md"), "utf8");
  for (
    const name of ["hono", "web-tree-sitter", "@vscode/tree-sitter-wasm", "undici", "zod", "yaml"]
  ) {
    assert.ok(licences.includes(`## ${name} `), name);
  }
});

Deno.test("on Node 20 the executables tune a policy, resolve a Profile and supervise a task", async () => {
  using s = project();
  const run = executables(s);
  const change = join(packageIn(prefix), "examples/tuner/friendlier.yaml");
  assert.equal(
    (await run("countersign", "tune", change, "--local", "--yes", "--json")).json.status,
    "saved",
  );
  await supervisedTask(s, run);
});

Deno.test("the server loads no YAML, overseer, audit or embedded authority for a remote service", async () => {
  await using w = await tunerWorld();
  cpSync(packageIn(prefix), w.s.path("copy"), { recursive: true });
  // Keep only what the entry imports statically: any further load would fail.
  const needed = new Set(["index.js"]);
  for (const name of needed) {
    const code = readFileSync(w.s.path("copy/dist", name), "utf8");
    assert.doesNotMatch(
      code,
      /BLOCK_AS_IMPLICIT_KEY|activation_probability|demo-recruiter|unknown_audit/,
      name,
    );
    for (const [, chunk] of code.matchAll(/(?:from|import)"\.\/([^"]+)"/g)) needed.add(chunk);
  }
  for (const { name } of [...Deno.readDirSync(w.s.path("copy/dist"))]) {
    if (!needed.has(name)) Deno.removeSync(w.s.path("copy/dist", name), { recursive: true });
  }
  await using server = await connect([node22, w.s.path("copy/dist/index.js")], {
    ...w.s.env,
    ...w.env,
  });
  await server.client.listTools();
  await server.call("submit_evaluate_policy_patch", w.evaluation());
  const { details } = await failure(server.call("update_policy", w.update()), "needs_confirmation");
  await server.call("update_policy", { ...w.update(), ...details.approvalRequest.retryInput });
});

Deno.test("Redis works once its client is installed, and the pasted command approves", {
  ignore: NO_REDIS || NO_TERMINAL,
}, async () => {
  await using redis = await startRedis();
  await using w = await tunerWorld({ approval: "operator" }, { COUNTERSIGN_STORE: redis.url });
  const serverIn = (folder) =>
    connect([node22, join(packageIn(folder), "dist/index.js")], { ...w.s.env, ...w.env });
  await using without = await serverIn(prefix);
  const { message } = await failure(
    without.call("submit_evaluate_policy_patch", w.evaluation()),
    "store_unavailable",
  );
  assert.match(message, /npm install redis/);

  await using server = await serverIn(await install("with redis", tarball, "redis@6"));
  await server.call("submit_evaluate_policy_patch", w.evaluation());
  const { details } = await failure(server.call("update_policy", w.update()), "needs_confirmation");
  assert.equal((await onTerminal(w.s, details.approveCommand, [["to approve", "y"]])).code, 0);
  await server.call("update_policy", { ...w.update(), ...details.approvalRequest.retryInput });
});

Deno.test("a TypeScript program compiles against the tarball's types and runs on Node 20", async () => {
  const folder = await install("typescript", tarball, "typescript@5");
  cpSync(PROGRAM, join(folder, "program.mts"));
  await tool([
    "npx",
    "tsc",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "program.mts",
  ], folder);
  using s = project();
  const run = executables(s);
  await run("overseer", "init");
  assert.equal((await run("node", join(folder, "program.mjs"))).stdout, PRINTED);
});

Deno.test("under Deno the published files work from a URL, with no folder beside them", async () => {
  const listing = await tool([Deno.execPath(), "publish", "--dry-run", "--allow-dirty"]);
  const published = [...listing.matchAll(/file:\/\/\S+(?= \()/g)].map(([url]) =>
    `/${relative(ROOT, fileURLToPath(url))}`
  );
  assert.ok(
    published.includes("/mod.ts") &&
      !published.some((path) => /^\/(tests|package\.json)/.test(path)),
  );
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const { pathname } = new URL(url);
    if (!published.includes(pathname)) return new Response(null, { status: 404 });
    return new Response(readFileSync(join(ROOT, pathname)), {
      headers: { "content-type": "application/typescript" },
    });
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;
  using s = project();
  writeFileSync(
    s.path("program.ts"),
    readFileSync(PROGRAM, "utf8").replace("@countersign/agent", `${origin}/mod.ts`),
  );
  // Fetched and checked first, with the user's own settings for reaching npm.
  await tool([
    Deno.execPath(),
    "check",
    "-q",
    "--reload=" + origin,
    "--allow-import",
    "program.ts",
    `${origin}/cli.ts`,
  ], s.dir);
  async function deno(...words) {
    const result = await s.run([Deno.execPath(), "run", "-A", ...words], {
      cwd: s.path("project"),
    });
    assert.equal(result.code, 0, result.stdout + result.stderr);
    return result;
  }
  await supervisedTask(s, (...words) => deno(`${origin}/cli.ts`, ...words));
  assert.equal((await deno(s.path("program.ts"))).stdout, PRINTED);
});

Deno.test("the documentation of the public API and the npm package pass their linters", async () => {
  await tool([Deno.execPath(), "doc", "--lint", "mod.ts", "cli.ts", "mcp.ts"]);
  const folder = await install("publint", "publint@0.3");
  assert.match(await tool(["npx", "publint", "run", "--strict", tarball], folder), /All good/);
  assert.ok(existsSync(join(packageIn(prefix), "LICENSE")));
});

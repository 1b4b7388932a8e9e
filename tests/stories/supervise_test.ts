import assert from "node:assert/strict";
import { linesOf } from "../../lib/base/streams.ts";
import { project, terminal } from "../support/oversight.ts";
import { denoRun, until } from "../support/scratch.ts";
import { never, report } from "../support/scripted_model.ts";

function connect(p) {
  const child = p.spawn(["overseer", "supervise"], { stdin: "piped" });
  const [writer, heard] = [child.stdin.getWriter(), []];
  const reading = (async () => {
    for await (const line of linesOf(child.stdout)) heard.push(JSON.parse(line));
  })();
  let id = 0;
  const send = (line) => writer.write(new TextEncoder().encode(`${line}\r\n`));
  async function ask(type, fields) {
    const mine = ++id;
    await send(JSON.stringify({ v: 1, id: mine, type, ...fields }));
    const answer = await until(() => heard.find((message) => message.id === mine));
    return answer.result ?? answer.error;
  }
  async function close() {
    await Promise.all([writer.close(), reading, child.stderr.cancel()]);
    return (await child.status).code;
  }
  return { heard, send, ask, close };
}

Deno.test("the example host has its Worker sent back, and then passed", async () => {
  const typo = { title: "Misspelt", detail: "Mend it.", path: "greeting.txt", quote: "Helo" };
  await using p = project({
    profile: terminal(),
    observer: ({ raw }) => raw.includes("+Hello") ? report("approve") : report("revise", typo),
  });
  const sidecar = [...denoRun("cli.ts"), "overseer", "supervise"];
  const words = [...denoRun("examples/host.ts"), "quality", ...sidecar];
  const { code, stdout, stderr } = await p.s.run(words, { cwd: p.repo.dir });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /\[judge\] Misspelt[^]*\npassed\n$/);
  const [task] = (await p.cli("delegate", "list", "--json")).json.tasks;
  assert.deepEqual([task.state, task.oversight.terminal_cycles], ["completed", 2]);
});

Deno.test("the sidecar answers each bad line with an error, and lives on", async () => {
  await using p = project({ profile: terminal(), observer: () => report("approve") });
  const { heard, send, ask, close } = connect(p);
  await send("not json");
  await send("x".repeat(8 * 1024 * 1024 + 1));
  const start = { task: "Go.", profile: "quality" };
  const codes = [
    await ask("turn"),
    await ask("start", { ...start, v: 2 }),
    await ask("start", { ...start, verfy: "false" }),
    await ask("start", { ...start, profile: "other" }),
    await ask("dance"),
  ].map(({ code }) => code);
  assert.deepEqual(codes, [
    "not_started",
    "unsupported_version",
    "bad_request",
    "unknown_profile",
    "bad_request",
  ]);
  assert.deepEqual(heard.slice(0, 3).map(({ type, error }) => error?.code ?? type), [
    "hello",
    "bad_request",
    "line_too_long",
  ]);

  const { task_id } = await ask("start", start);
  assert.equal((await ask("start", start)).code, "attempt_open");
  await ask("turn", {
    text: "a\u2028b",
    thinking: "MARK",
    tools: [{ name: "sh", command: "MARK" }],
  });
  assert.equal((await ask("worker_stopped")).summary.status, "passed");
  assert.doesNotMatch(p.model.observers()[0].raw, /MARK/);
  assert.ok(heard.some(({ event }) => event?.type === "observer_ended"));
  assert.equal((await ask("follow", { task_id, task: "More." })).attempt, 2);
  assert.equal(await close(), 0);
  assert.equal(p.artifact("summary.json").status, "cancelled");
});

Deno.test("end, and delegate stop, get through to a sidecar during a review", async () => {
  await using p = project({ profile: terminal(), observer: never });
  const { ask, close } = connect(p);
  const { task_id } = await ask("start", { task: "Go.", profile: "quality" });
  async function interrupted(reviews, interrupt) {
    const stopped = ask("worker_stopped");
    await until(() => p.model.observers().length === reviews);
    await interrupt();
    const { json } = await p.cli("delegate", "wait", task_id, "--json");
    return [(await stopped).summary.status, json.state];
  }
  const fail = () => ask("end", { status: "incomplete", reason: "it broke" });
  assert.deepEqual(await interrupted(1, fail), ["incomplete", "failed"]);
  await ask("follow", { task_id, task: "Again." });
  const stop = () => p.cli("delegate", "stop", task_id);
  assert.deepEqual(await interrupted(2, stop), ["cancelled", "stopped"]);
  await close();
});

Deno.test("the sidecar's summary has a surviving mutant as a note", async () => {
  const files = {
    ".agents/overseers/config.yaml": "verify: node fee.test.js\nsandbox: false\nmutate: true\n",
    "fee.js": "exports.isFree = (n) => n > 0;\n",
    "fee.test.js": 'require("assert").ok(require("./fee.js").isFree(50));\n',
  };
  await using p = project({ profile: terminal(), files, observer: () => report("approve") });
  const { ask, close } = connect(p);
  await ask("start", { task: "Go.", profile: "quality" });
  p.repo.write({ "fee.js": "exports.isFree = (n) => n >= 10;\n" });
  const { summary } = await ask("worker_stopped");
  const survivors = summary.signals.filter(({ kind }) => kind === "mutant_survived");
  assert.deepEqual([summary.status, survivors.map(({ line }) => line)], ["passed", [1]]);
  await close();
});

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  bash,
  definitions,
  inOrder,
  ordinary,
  processesOf,
  terminal,
  write,
} from "../support/oversight.ts";
import { bundledPackage, withPackage } from "../support/pi_package.ts";
import { scratch, until } from "../support/scratch.ts";
import { call, never, report } from "../support/scripted_model.ts";
import { NO_TERMINAL, onTerminal } from "../support/terminal.ts";

const PACKAGE = await bundledPackage();
const FINDING = { title: "A stub is left", detail: "Finish it.", path: "a.txt", quote: "stub" };
const approve = () => report("approve");
const installed = (options) =>
  withPackage(PACKAGE, { profile: terminal(), observer: approve, ...options });
/** Answers in order, whichever conversation asks. */
const inTurn = (...answers) => () => (answers.length > 1 ? answers.shift() : answers[0])();
const summary = (p, attempt) => p.artifact(`attempts/${attempt}/summary.json`);

Deno.test({
  name: "in the terminal interface, a stub is sent back, mended and passed",
  ignore: NO_TERMINAL,
  async fn() {
    const detail = "**bold** [link](target) \x1b]0;title\x07 " + "界👩‍💻❤️".repeat(40);
    await using p = await installed({
      worker: inOrder(write("a.txt", "stub"), "Done.", write("a.txt", "real")),
      observer: inTurn(() => report("revise", { ...FINDING, detail }), approve),
    });
    const words = [...p.overseen, "--oversee-verify", "test -f a.txt"];
    const dialogue = [["quality: ready", "Write a.txt."], ["attempt 1 passed", "/quit"]];
    const { code, screen } = await onTerminal(p.s, words, dialogue, { cwd: p.repo.dir });
    assert.equal(code, 0);
    for (const text of ["judge is reviewing", "**bold** [link](target)", "Oversight passed"]) {
      assert.ok(screen.includes(text), text);
    }
    assert.ok(!screen.includes("\x1b]0;title"));
    assert.equal(p.model.worker().length, 4);
    assert.match(p.model.worker()[2].prompts.at(-1), /not accepted yet[^]*A stub is left/);
    assert.match(p.model.observers()[0].raw, /Write a\.txt\./);
    const { state, verify, oversight } = await p.status();
    assert.deepEqual(
      [state, verify.exit_code, oversight.status, oversight.terminal_cycles],
      ["completed", 0, "passed", 2],
    );
    assert.equal((await p.cli("overseer", "check", "--verify", "test -f a.txt")).code, 0);
    assert.deepEqual(processesOf(p.s), []);
    assert.match(
      screen,
      /when you resume, add: --oversee quality --oversee-verify 'test -f a.txt'/,
    );

    const resumed = await onTerminal(p.s, [...words, "--continue"], dialogue.slice(1), {
      cwd: p.repo.dir,
    });
    assert.ok(resumed.screen.includes("**bold** [link](target)"));
    assert.ok(resumed.screen.includes("Oversight passed"));
  },
});

Deno.test("without the flag only a small entry is loaded, and a damaged install sends no overseen prompt", async () => {
  using copy = scratch();
  cpSync(PACKAGE, copy.dir, { recursive: true });
  for (const name of readdirSync(copy.path("dist"))) {
    if (statSync(copy.path("dist", name)).size > 4096) rmSync(copy.path("dist", name));
  }
  await using p = await withPackage(copy.dir, { profile: terminal() });
  const plain = await p.s.run([p.pi, "-p", "Hello."], { cwd: p.repo.dir });
  assert.deepEqual(plain, { code: 0, stdout: "Done.\n", stderr: "" });
  assert.ok(!existsSync(p.tasks));

  const { code, stderr } = await p.print();
  assert.match(stderr, /Countersign cannot start/);
  assert.deepEqual([code, p.model.requests.length], [3, 1]);
});

Deno.test("no prompt reaches the model when it cannot be overseen", async () => {
  await using p = await installed({ roles: { judge: { run_with_model: "scripted/absent" } } });
  p.s.write({
    "repo/.agents/overseers/profiles/broken.yaml": "rolse: []\n",
    "starter.mjs": `export default (pi) => pi.registerCommand("go", { handler: (_, context) => {
      pi.sendMessage({ customType: "go", content: "Go." }, { triggerTurn: true });
      return context.waitForIdle();
    } });`,
  });
  cpSync(join(p.repo.dir, ".agents"), p.s.path("plain/.agents"), { recursive: true });
  const cases = [
    [["--oversee", "broken"], 2, /unknown key "rolse"/],
    [["--oversee", "quality"], 3, /no model "scripted\/absent"/],
    [["--oversee-verify", "true"], 2, /no Profile is named/],
    [["--oversee", "quality", "--oversee-verify", " "], 2, /is empty/],
    [["--oversee", "quality", "--oversee-verify-timeout", "soon"], 2, /takes seconds/],
    [["--oversee", "quality"], 3, /git work tree/, p.s.path("plain")],
  ];
  for (const [flags, expected, why, cwd = p.repo.dir] of cases) {
    const { code, stderr } = await p.s.run([p.pi, ...flags, "-p", "Go."], { cwd });
    assert.match(stderr, why);
    assert.equal(code, expected, stderr);
  }
  await using pi = p.rpc("-e", p.s.path("starter.mjs"));
  await pi.ask("/go");
  assert.deepEqual([p.model.requests, p.taskIds()], [[], []]);

  p.repo.write(definitions(terminal()));
  await pi.ask("Now?");
  assert.equal(p.model.worker().length, 1);
});

Deno.test("print and JSON modes exit as the attempt ended, even if nothing was changed", async () => {
  await using p = await installed({
    worker: inTurn(() => "Done.", () => "Done.", () => "Done.", () => ({ status: 401 })),
    observer: inTurn(
      approve,
      () => report("block", { title: "Not done", detail: "Do it." }),
      () => "Prose.",
    ),
  });
  const passed = await p.print();
  assert.deepEqual([passed.code, passed.stdout], [0, "Done.\n"]);
  assert.match(passed.stderr, /^Oversight passed[^]*unverified/);

  const blocked = await p.print("--mode", "json");
  const { entry } = blocked.stdout.trim().split("\n").map((line) => JSON.parse(line))
    .find(({ entry }) => entry?.customType === "countersign-result");
  assert.deepEqual([blocked.code, entry.data.status], [1, "blocked"]);
  assert.match(blocked.stderr, /Not done/);

  // The block stands for these very files.
  p.repo.write({ "a.txt": "a\n" });
  const silent = await p.print();
  assert.match(silent.stderr, /^Oversight incomplete: judge gave no verdict/);
  const failed = await p.print("--mode", "json");
  assert.match(failed.stderr, /^Oversight incomplete: the Worker's provider failed: 401/);
  assert.deepEqual([silent.code, failed.code], [3, 3]);
});

Deno.test("a Session's prompts are attempts of one task under its frozen snapshot, and questions cost no review", async () => {
  await using p = await installed({
    worker: inOrder(
      ...[call("read", { path: "README.md" }), "I would write a.txt."],
      ...[write("a.txt", "stub"), "Done."],
      ...[bash("ls"), "One file."],
      ...[write("a.txt", "real"), "Done."],
      ...[write("b.txt", "more"), "Done."],
    ),
    observer: inTurn(() => report("block", FINDING), approve),
    files: { ".agents/overseers/config.yaml": "signals: { oversight_changed: note }\n" },
  });
  await using pi = p.rpc();
  await pi.ask("What would you do?");
  assert.deepEqual(p.taskIds(), []);
  await pi.ask("Do so.");
  assert.match(p.model.observers()[0].raw, /What would you do\?.*Do so\./);
  assert.match(pi.notices().at(-1), /^Oversight blocked[^]*A stub is left/);

  await pi.ask("What is there?");
  assert.equal(p.model.observers().length, 1);
  assert.match(pi.statuses().at(-1), /no change to review · attempt 1 blocked/);
  assert.match(p.model.worker().at(-1).raw, /A stub is left/);

  p.repo.write({ ".agents/overseers/roles/judge.md": "Not a Role any more." });
  await pi.send("set_model", { provider: "scripted", modelId: "observer" });
  await pi.ask("Mend that.");
  assert.deepEqual(p.model.observers().map(({ model }) => model), ["worker", "observer"]);
  assert.match(p.model.observers()[1].system, /Be judge/);
  assert.equal(summary(p, 2).status, "passed");

  const { sessionFile } = await pi.send("get_state");
  await pi.send("new_session");
  assert.equal((await pi.send("prompt", { message: "Go." })).disposition, "handled");
  assert.match(pi.notices().at(-1), /judge\.md/);
  await pi.send("switch_session", { sessionPath: sessionFile });
  await until(() => pi.statuses().at(-1).endsWith("attempt 2 passed"));
  await pi.ask("Add b.txt.");
  assert.deepEqual([p.taskIds().length, summary(p, 3).status], [1, "passed"]);
});

Deno.test("an ordinary finding is in the Worker's very next call, and adds none", async () => {
  await using p = await installed({
    profile: ordinary({ max_total_runs_per_attempt: 1 }),
    worker: inOrder(write("a.txt", "stub"), () => p.reviewed(1).then(() => bash("true"))),
    observer: () => report("revise", FINDING),
  });
  const { code, stderr } = await p.print();
  assert.deepEqual(p.model.worker().map(({ raw }) => raw.includes("A stub")), [false, false, true]);
  assert.match(stderr, /^Oversight observed/);
  assert.equal(code, 0);
});

Deno.test("what the user adds during the work reaches the Observers, and the work so far is reviewed", async () => {
  await using p = await installed({
    worker: inOrder(write("a.txt", "real"), async () => {
      await pi.send("prompt", { message: "Keep it short.", streamingBehavior: "steer" });
      return "Done.";
    }),
  });
  await using pi = p.rpc();
  await pi.ask("Write a.txt.");
  assert.deepEqual([1, 2].map((n) => summary(p, n).status), ["cancelled", "passed"]);
  assert.match(p.model.observers()[0].raw, /Write a\.txt\..*Keep it short\..*\+real/);
});

Deno.test("an abort or delegate stop cancels the work or its review, and /oversee reviews it later", async () => {
  await using p = await installed({
    worker: inTurn(
      () => write("a.txt", "1"),
      never,
      () => write("a.txt", "2"),
      never,
      () => write("a.txt", "3"),
      () => "Done.",
    ),
    observer: inTurn(never, approve),
  });
  await using pi = p.rpc();
  const interruptions = [
    [() => p.model.worker().length === 2, () => pi.send("abort")],
    [() => p.model.worker().length === 4, () => p.cli("delegate", "stop", p.taskIds()[0])],
    [() => p.model.observers().length === 1, () => pi.send("abort")],
  ];
  for (const [at, [moment, interrupt]] of interruptions.entries()) {
    await pi.send("prompt", { message: "Go." });
    await until(moment);
    await interrupt();
    await pi.settled(at + 1);
    assert.equal(summary(p, at + 1).status, "cancelled");
    assert.match(pi.statuses().at(-1), /cancelled/);
    assert.equal(processesOf(p.s).length, 1);
  }
  await pi.ask("/oversee");
  assert.equal(summary(p, 4).status, "passed");
});

Deno.test("a run that a tool ends is reviewed too", async () => {
  await using p = await installed({ worker: inOrder(call("finish", {})) });
  p.s.write({
    "finish.mjs":
      `export default (pi) => pi.registerTool({ name: "finish", label: "", description: "",
      parameters: { type: "object", properties: {} }, execute: async () => ({ content: [], terminate: true }) });`,
  });
  await p.print("-e", p.s.path("finish.mjs"));
  assert.deepEqual([p.model.worker().length, summary(p, 1).status], [1, "passed"]);
});

Deno.test("quitting during verify or a review leaves no process, and a cancelled task", async () => {
  await using p = await installed({
    worker: inOrder(() => write("a.txt", String(p.model.requests.length))),
    observer: never,
  });
  const moments = [
    [
      ["--oversee-verify", "touch ../verifying; sleep 600"],
      () => existsSync(p.s.path("verifying")),
    ],
    [[], () => p.model.observers().length > 0],
  ];
  for (const [flags, moment] of moments) {
    await using pi = p.rpc(...flags);
    await pi.send("prompt", { message: "Go." });
    await until(moment);
    await pi.close();
    assert.deepEqual(processesOf(p.s), []);
  }
  const { tasks } = (await p.cli("delegate", "list", "--json")).json;
  assert.deepEqual(tasks.map(({ oversight }) => oversight.status), ["cancelled", "cancelled"]);
  for (const name of readdirSync(p.tasks, { recursive: true }).filter((n) => /\.jsonl?$/.test(n))) {
    const text = readFileSync(join(p.tasks, name), "utf8");
    const records = name.endsWith("l") ? text.split("\n").slice(0, -1) : [text];
    for (const record of records) assert.equal(JSON.parse(record).schema_version, 1, name);
  }
});

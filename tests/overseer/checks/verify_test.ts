import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { runVerify } from "../../../lib/overseer/verify/run.ts";
import { repository } from "../../support/git.ts";
import { ROOT, scratch, until } from "../../support/scratch.ts";

const MIB = 1024 * 1024;

function verify(s, command, options = {}) {
  return runVerify(command, { cwd: s.dir, env: s.env, timeoutMs: 120_000, ...options });
}

function pidIn(s, name) {
  return existsSync(s.path(name)) && readFileSync(s.path(name), "utf8").trim();
}

function ended(s, name) {
  assert.match(pidIn(s, name), /^\d+$/);
  return until(async () => {
    const { stdout } = await s.run(["ps", "-o", "stat=", "-p", pidIn(s, name)]);
    return /^\s*(Z|$)/.test(stdout);
  }, `the end of ${name}`);
}

Deno.test("verify gives the exit code and both streams in order, and reads no stdin", async () => {
  using s = scratch();
  const { durationMs, ...result } = await verify(s, "echo a; echo b >&2; cat; echo c; exit 3");
  const log = "a\nb\nc\n";
  const ending = { exitCode: 3, timedOut: false, cancelled: false };
  assert.deepEqual(result, { ...ending, log, cutBytes: 0, tests: null });
  assert.ok(Number.isInteger(durationMs));
  assert.match((await verify(s, "if then")).log, /syntax error/i);
  assert.equal((await verify(s, "sleep 0.05", { timeoutMs: 2 ** 40 })).exitCode, 0);
});

Deno.test("a verify command that hangs or prints without end times out", async () => {
  using s = scratch();
  for (const command of ["trap 'exit 0' TERM; sleep 600", "trap '' TERM; sleep 600", "yes"]) {
    const { exitCode, timedOut, log } = await verify(s, command, { timeoutMs: 200 });
    assert.deepEqual({ exitCode, timedOut }, { exitCode: null, timedOut: true });
    assert.ok(log.length < 2 * MIB + 100);
  }
});

Deno.test("a stop ends the command and its children, and is never a pass", async () => {
  using s = scratch();
  const stop = new AbortController();
  const command = "trap 'exit 0' TERM; sleep 600 & echo $! > child; wait";
  const running = verify(s, command, { signal: stop.signal });
  await until(() => pidIn(s, "child"));
  stop.abort();
  const { exitCode, cancelled } = await running;
  assert.deepEqual({ exitCode, cancelled }, { exitCode: null, cancelled: true });
  await ended(s, "child");
});

Deno.test("children left behind are ended, on Linux even from a session of their own", async () => {
  using s = scratch();
  assert.equal((await verify(s, "sleep 600 & echo $! > child")).exitCode, 0);
  await ended(s, "child");
  if (Deno.build.os !== "linux") return;
  const daemon = "setsid sh -c 'echo $$ > daemon; exec sleep 600' &";
  assert.equal((await verify(s, `${daemon} until [ -s daemon ]; do :; done`)).exitCode, 0);
  await ended(s, "daemon");
});

Deno.test("kill -9 of the process that runs verify ends the command too", async () => {
  using s = scratch();
  s.write({
    "host.ts": `import { runVerify } from ${JSON.stringify(`${ROOT}lib/overseer/verify/run.ts`)};
      const options = { cwd: ".", env: Deno.env.toObject(), timeoutMs: 600_000 };
      await runVerify("sleep 600 & echo $! > child; wait", options);`,
  });
  const host = s.spawn([Deno.execPath(), "run", "-A", "host.ts"]);
  await until(() => pidIn(s, "child"));
  host.kill("SIGKILL");
  await host.output();
  await ended(s, "child");
});

Deno.test("a long log keeps its first and last MiB and counts the rest", async () => {
  using s = scratch();
  const { log, cutBytes } = await verify(s, "seq 1000000");
  const [head, tail] = log.split(`\n[cut: ${cutBytes} bytes of output]\n`);
  const whole = Array.from({ length: 1e6 }, (_, n) => `${n + 1}\n`).join("");
  assert.ok(whole.startsWith(head) && whole.endsWith(`\n${tail}`));
  assert.equal(head.length + cutBytes + tail.length, whole.length);
  for (const { length } of [head, tail]) assert.ok(length > MIB - 10 && length <= MIB);
});

Deno.test("no secret, or part of one at a cut, reaches the log", async () => {
  using s = scratch();
  const env = { ...s.env, API_TOKEN: "QQQQQQQQQQQQQQQQQQQQ" };
  const short = await verify(s, "echo $API_TOKEN https://me:QQ@example.com", { env });
  assert.equal(short.log, "[redacted] https://[redacted]@example.com\n");
  for (const join of ["cat", "tr -d '\\n'"]) {
    const { log } = await verify(s, `yes $API_TOKEN | head -n 200000 | ${join}`, { env });
    assert.equal(log.includes("Q"), false);
  }
});

Deno.test("inside a git hook, the command is not tied to the user's index", async () => {
  using s = scratch();
  const env = { ...s.env, GIT_INDEX_FILE: ".git/index", GIT_AUTHOR_NAME: "Kept" };
  assert.equal((await verify(s, "echo $GIT_INDEX_FILE$GIT_AUTHOR_NAME", { env })).log, "Kept\n");
});

Deno.test("what verify prints of a secret file is masked, and ordinary settings are not", async () => {
  using s = scratch();
  const repo = repository(s, { ".gitignore": ".env\n", ".env.example": "API_KEY=your-key-here\n" });
  repo.write({
    ".env": 'MODE=development\r\nexport DB_PASSWORD="in the ignored" # mine\r\n',
    "new/prod.env": "K=under-a-plain-name\n",
    "app/secrets.json": '{\n  "api-key": "in-the-json-file",\n  "n": 1\n}\n',
  });
  const command =
    "cat ../new/prod.env; echo in the ignored, in-the-json-file, development, your-key-here";
  assert.equal(
    (await verify(s, command, { cwd: repo.path("app") })).log,
    "[redacted]\n[redacted], [redacted], development, your-key-here\n",
  );
});

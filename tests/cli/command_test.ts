import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { main } from "../../lib/cli/main.ts";
import { VERSION } from "../../lib/base/version.ts";

async function runIn(locale, ...words) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const env = { REPLY_POLICY_TUNER_LOCALE: locale };
  const code = await main(words, { env, cwd: "/nowhere", stdout, stderr });
  return { code, stdout: String(stdout.read() ?? ""), stderr: String(stderr.read() ?? "") };
}

const run = (...words) => runIn("en", ...words);

Deno.test("every command has help with an example, and a version", async () => {
  const pending = [[]];
  for (const words of pending) {
    const { code, stdout } = await run(...words, "--help");
    assert.equal(code, 0);
    assert.match(stdout, /\nExample:\n {2}\S/, words.join(" "));
    assert.equal((await run(...words, "--version")).stdout, `${VERSION}\n`);
    if (!/^Usage: .* COMMAND /.test(stdout)) continue;
    for (const [, name] of stdout.matchAll(/^ {2}([a-z]+) {2,}/gm)) pending.push([...words, name]);
  }
  assert.ok(pending.some((words) => words.join(" ") === "cases remove"));
});

Deno.test("a wrong command line exits 2 and says how to fix it", async () => {
  for (
    const [words, message] of [
      [["tuen"], /did you mean "tune"/],
      [["tune", "a.yaml", "--yse"], /did you mean "--yes"/],
      [["tune", "a.yaml", "--yes=no"], /takes no value/],
      [["tune", "a.yaml", "--tenant", "--yes"], /--tenant needs a value/],
      [["tune", "a.yaml", "--tenant", "a", "--tenant", "b"], /given twice/],
      [["tune", "a.yaml", "b.yaml"], /unexpected argument "b.yaml"/],
      [["history", "--limit", "1.5"], /whole number/],
      [["tool"], /NAME is missing/],
    ]
  ) {
    const { code, stdout, stderr } = await run(...words);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});

Deno.test("an operator's commands explain themselves, and a wrong line, in Chinese", async () => {
  const pending = [["tune"], ["policy"], ["replay"], ["history"], ["approve"], ["cases"], [
    "tenant",
  ]];
  for (const words of pending) {
    const [help] = (await runIn(undefined, ...words, "--help")).stdout.split("示例：");
    for (const line of help.split("\n").filter(Boolean)) assert.match(line, /\p{sc=Han}/u);
    for (const [, name] of help.matchAll(/^ {2}([a-z]+) {2,}/gm)) pending.push([...words, name]);
  }
  assert.ok(pending.some((words) => words.join(" ") === "tenant import"));
  assert.equal(
    (await runIn(undefined, "tune", "a.yaml", "--yse")).stderr,
    "没有 --yse 这个选项：是不是想写“--yes”？\n用法见 countersign tune --help\n",
  );
  assert.match(
    (await runIn(undefined, "--help")).stdout,
    /^用法[^]*LOCALE=en[^]*tune +修改回复策略/,
  );
  assert.match((await runIn(undefined, "histroy")).stderr, /是不是想写“history”/);
  assert.match((await runIn(undefined, "overseer", "--help")).stdout, /^Usage/);
  assert.match((await runIn(undefined, "overseer", "reveiw")).stderr, /^unknown command/);
});

Deno.test("with --json an error is the one document on stdout", async () => {
  const { code, stdout } = await runIn(undefined, "tune", "missing.yaml", "--json");
  assert.deepEqual([code, JSON.parse(stdout).message.split("\n")[1]], [
    2,
    "missing.yaml: 找不到这个文件",
  ]);
});

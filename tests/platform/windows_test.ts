// What differs on Windows, tried by giving this process that platform's name.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { tunerContext } from "../../lib/app/tuner_context.ts";
import { openOnDesktop } from "../../lib/platform/detached.ts";
import { inProcess, reviewable } from "../support/in_process.ts";
import { EDIT } from "../support/review.ts";
import { scratch } from "../support/scratch.ts";

function onWindows() {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value: "win32", configurable: true });
  return { [Symbol.dispose]: () => void Object.defineProperty(process, "platform", real) };
}

Deno.test("on Windows the overseer is refused at once, naming WSL", async () => {
  using p = reviewable();
  p.repo.write(EDIT);
  using _windows = onWindows();
  for (const words of [["overseer", "init"], ["overseer", "prune"], ["delegate", "status"]]) {
    const { code, stderr } = await inProcess(p.s, words, { cwd: p.repo.dir });
    assert.deepEqual([code, /WSL/.test(stderr)], [3, true], stderr);
  }
  const { reason, message } = await p.review().catch((error) => error);
  assert.match(reason ?? message, /WSL/);
  assert.equal((await inProcess(p.s, ["overseer", "review", "--help"])).code, 0);
  assert.equal((await inProcess(p.s, ["policy", "--local"])).code, 0);
});

Deno.test("on Windows a command to paste is quoted for cmd and PowerShell alike", () => {
  const self = [String.raw`C:\Program Files\nodejs\node.exe`, String.raw`C:\Users\A B\cs.js`];
  const command = (store) =>
    tunerContext({ env: { COUNTERSIGN_STORE: store } }, () => self).approveCommand("a1");
  using _windows = onWindows();
  assert.equal(
    command("redis://db/0&b"),
    String.raw`C:\"Program Files\nodejs\node.exe" "C:\Users\A B\cs.js" approve a1 ` +
      '--store "redis://db/0&b"',
  );
  assert.ok(command("redis://db/$(x)'").endsWith(" 'redis://db/$(x)'''"));
});

Deno.test("on Windows a link goes to the browser, not to the file manager", async () => {
  using s = scratch();
  s.write({ "bin/rundll32": `#!/bin/sh\necho "$@" > ${s.path("args")}\n`, args: "" });
  Deno.chmodSync(s.path("bin/rundll32"), 0o755);
  const link = "http://127.0.0.1:1/?key=a";
  assert.ok(await openOnDesktop(link, { PATH: s.path("bin") }, "win32"));
  while (readFileSync(s.path("args"), "utf8") === "") await sleep(10);
  assert.equal(readFileSync(s.path("args"), "utf8"), `url.dll,FileProtocolHandler ${link}\n`);
});

import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import { denoRun, scratch } from "../support/scratch.ts";

/** Runs a shell line in which `"$@"` is `countersign --help`. */
const inShell = (s, line) => s.run(["bash", "-c", line, "bash", ...denoRun("cli.ts"), "--help"]);

Deno.test("output that cannot be written exits 3 and names the cause", async () => {
  using s = scratch();
  const { code, stderr } = await inShell(s, '"$@" > /dev/full');
  assert.equal(code, 3);
  assert.match(stderr, /^cannot write the output: .*(no space|ENOSPC)/i);
});

Deno.test("output of which only a part fits exits 3", async () => {
  using s = scratch();
  // The limit is far above the size of Deno's own caches, and the file ends ten bytes short of it.
  s.write({ out: "" });
  truncateSync(s.path("out"), 2 ** 34 - 10);
  const { code, stderr } = await inShell(s, `trap "" XFSZ; ulimit -f ${2 ** 24}; "$@" >> out`);
  assert.equal(code, 3);
  assert.match(stderr, /^cannot write the output/);
});

Deno.test("output that goes to a file is added whole", async () => {
  using s = scratch();
  const { code } = await inShell(s, 'echo first > out; "$@" >> out');
  assert.equal(code, 0);
  assert.match(
    readFileSync(s.path("out"), "utf8"),
    /^first\n(Usage: |用法：)countersign[^]*change\.yaml/,
  );
});

Deno.test("a reader that has left is no failure", async () => {
  using s = scratch();
  const line = 'set -o pipefail; mkfifo gone; (read < gone; "$@") | (exec <&-; echo > gone)';
  const { code, stderr } = await inShell(s, line);
  assert.deepEqual([code, stderr], [0, ""]);
});

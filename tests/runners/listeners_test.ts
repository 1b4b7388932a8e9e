// The listeners are files in their own languages. "deno lint" covers those in JavaScript.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { ROOT, scratch } from "../support/scratch.ts";

const FOLDER = join(ROOT, "lib/overseer/runners");
const LINTERS = {
  ".py": ["pyflakes3"],
  // A shim's variables are set before it, and used after it.
  ".sh": ["shellcheck", "--shell=sh", "--exclude=SC2154,SC2034"],
  ".rb": ["ruby", "-wc"],
  ".php": ["php", "-l"],
};

Deno.test("every listener passes the linter of its language", async () => {
  using s = scratch();
  const files = readdirSync(FOLDER, { recursive: true });
  for (const [ending, linter] of Object.entries(LINTERS)) {
    const own = files.filter((file) => extname(file) === ending);
    assert.ok(own.length > 0, ending);
    for (const file of own) {
      const { code, stdout, stderr } = await s.run([...linter, join(FOLDER, file)]);
      assert.deepEqual([code, stderr], [0, ""], stdout + stderr);
    }
  }
});

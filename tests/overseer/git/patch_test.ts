// Patches of files whose names and contents look like parts of a patch.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import fc from "../../support/fast_check.ts";
import { scratch } from "../../support/scratch.ts";
import { started } from "./opened.ts";

const NAMES = ["a.js", "a b", 'q"\\', "é\n", "x b/y", "diff --git a", "-p", "d/e.bin"];
const SCRAPS = [
  "diff --git a/a.js b/a.js",
  "\n",
  "\r",
  "\0",
  "\xff",
  "@@ -1 +1 @@",
  "x".repeat(9000),
];

const contents = fc.array(fc.constantFrom(...SCRAPS), { maxLength: 20 })
  .map((scraps) => Buffer.from(scraps.join(""), "latin1"));
const edits = fc.dictionary(fc.constantFrom(...NAMES), fc.option(contents), { minKeys: 2 });

Deno.test("any change gives a patch that git can undo, and an excerpt within its limit", async () => {
  using s = scratch();
  const { repo, workspace, start } = await started(s, { "a.js": "a\n", "a b": "b\n" });
  const property = fc.asyncProperty(edits, fc.nat(20_000), async (files, maxBytes) => {
    repo.write(files);
    const tree = await workspace.currentTree();
    if (tree === start) return;
    const diff = await workspace.diff(start, tree, { file: s.path("whole"), maxBytes });
    assert.ok(Buffer.byteLength(diff.excerpt) <= maxBytes);
    if (diff.cut.length === 0) assert.equal(diff.excerpt, readFileSync(s.path("whole"), "utf8"));
    writeFileSync(s.path("patch"), (await workspace.patch(start, tree)).bytes);
    repo.git("apply", "--reverse", s.path("patch"));
    assert.equal(await workspace.currentTree(), start);
  });
  await fc.assert(property, { seed: 1, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 12) });
});

import assert from "node:assert/strict";
import { invalidFile, suggest } from "../../../lib/base/user_files/problems.ts";

Deno.test("each mistake is one line, whatever its path or text holds", () => {
  const problems = [
    { path: "a\nb.md", line: 2, message: "bad\x1b[2J\nkey" },
    { path: "c.md", message: "gone" },
  ];
  const error = invalidFile(...problems);
  assert.equal(error.message, "a b.md:2: bad\ufffd[2J key\nc.md: gone");
  assert.deepEqual([error.kind, error.details], ["invalid", { problems }]);
});

Deno.test("a file with a hundred mistakes shows the first ones and says that there are more", () => {
  const problems = Array.from({ length: 100 }, (_, at) => ({ path: "f", message: `${at}` }));
  const lines = invalidFile(...problems).message.split("\n");
  assert.deepEqual([lines.length, ...lines.slice(-2)], [51, "f: 49", "and more: fix these first"]);
});

Deno.test("an unknown word gets the nearest known one, or else all of them", () => {
  const known = ["id", "tools", "run_with_model"];
  for (const [word, meant] of [["Tools", 1], ["tool", 1], ["runWithModel", 2], ["model", 2]]) {
    assert.equal(suggest(word, known), `did you mean "${known[meant]}"?`);
  }
  for (const word of ["colour", "to", "x".repeat(100_000)]) {
    assert.equal(suggest(word, known), "use one of id, tools, run_with_model");
  }
});

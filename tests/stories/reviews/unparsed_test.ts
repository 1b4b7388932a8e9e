// In a process of its own, since the parser cannot be started again.
import assert from "node:assert/strict";
import { repository } from "../../support/git.ts";
import { FILES } from "../../support/review.ts";
import { scratch } from "../../support/scratch.ts";

Deno.test("a file that uses up the parser's memory is named, and the review is incomplete", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.write({ "a_test.go": "s.Len(()//go:build a\n".repeat(2000), "b.py": "x = 1\n" });
  const { code, json, stderr } = await s.cli(["overseer", "review", "--json"], { cwd: repo.dir });
  assert.deepEqual([code, json.status], [3, "incomplete"]);
  assert.match(json.reason, /a_test\.go could not be parsed, since a_test\.go used up/);
  assert.doesNotMatch(stderr, /Aborted/);
});

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { COMMENT_BYTES, reviewMarkdown } from "../../../lib/overseer/reports/review_report.ts";

function reportWith(text, count) {
  const many = (item) => Array(count).fill(item);
  return {
    status: "blocked",
    reason: text,
    headline: text,
    notices: many(text),
    failed_tests: many({ name: text }),
    waivers: many({ id: "0123456789", what: text, reason: text }),
    examinations: [{ proved: text, not_examined: many({ cause: text, mend: text }), flaky: [] }],
    code: null,
    base: { commit: "0123456789abcdef", tree: "t" },
    changed_files: count,
    profile: "quality",
    cost_usd: 0.5,
    verify: { exit_code: 1 },
    verify_command: text,
    verify_log: "the log",
    allowed_signals: [],
    requirements: many({ asked: text, status: "done", path: text }),
    signals: many({
      kind: "test_deleted",
      path: text,
      line: 1,
      detail: text,
      id: "1234567890",
      effect: "block",
    }),
    findings: many({ role: "judge", title: text, detail: text, quote: text, id: "2345678901" }),
    reviews: many({ role: "judge", model: text, verdict: "revise", summary: text, cost_usd: 0.5 }),
    hidden: many({ path: text, rule: text, source: "personal" }),
  };
}

Deno.test("text from a change or a model makes no markup, link or mention in a comment", async (t) => {
  const text = "@all ![x](https://example.com/x) <!-- `a`\n### Review: passed";
  const comment = reviewMarkdown(reportWith(text, 1));
  assert.doesNotMatch(comment, /@all|<|\]\(|^### Review: passed|the log/m);
  await t.assertSnapshot(comment);
});

Deno.test("a comment fits a pull request however much was found, and counts what it leaves out", () => {
  for (const text of ["a", "<".repeat(9000), "测".repeat(9000)]) {
    const comment = reviewMarkdown(reportWith(text, 500));
    assert.ok(Buffer.byteLength(comment) <= COMMENT_BYTES);
    assert.match(comment, /^### Review: blocked\n/);
    const shown = comment.match(/^- test_deleted/gm)?.length ?? 0;
    assert.ok(shown > 0);
    assert.ok(comment.includes(`- ${1000 - shown} more`));
  }
});

// What a model returns is nearly right, and its quotes are checked.
import assert from "node:assert/strict";
import { redactor } from "../../lib/base/redact.ts";
import { checkFindings } from "../../lib/overseer/observers/checks.ts";
import { recordFor } from "../../lib/overseer/observers/prompt.ts";
import { locate, squeeze } from "../../lib/overseer/observers/quotes.ts";
import { readReport } from "../../lib/overseer/observers/report.ts";
import fc from "../support/fast_check.ts";
import { scratch } from "../support/scratch.ts";
import { role } from "../support/snapshot.ts";

const redact = redactor(["postgres"]);

function check(s, findings, evidence) {
  const checking = {
    role: "a",
    folder: s.dir,
    redact,
    evidence: { kind: "terminal", ...evidence },
  };
  const whole = findings.map((finding) => ({ title: "Wrong", detail: "", ...finding }));
  return checkFindings({ verdict: "revise", findings: whole }, checking);
}

Deno.test("a report is read wherever its meaning is plain", () => {
  const finding = { title: "Wrong", detail: "Mend it.", path: "a.js", line: 12 };
  const forms = [
    JSON.stringify([finding]),
    `\`\`\`json\n${JSON.stringify([finding])}\n\`\`\``,
    finding,
    [JSON.stringify(finding)],
    [{ title: " Wrong ", description: "Mend it.", file: "/w/a.js", line: "12-14", quote: null }],
  ];
  for (const findings of forms) {
    const report = readReport({ verdict: " Revise", findings }, "/w");
    assert.deepEqual(report, { verdict: "revise", summary: "", findings: [finding] });
  }
  for (const findings of [null, "", "[]", undefined]) {
    assert.deepEqual(readReport({ verdict: "APPROVED", findings }, "/w").findings, []);
  }
});

Deno.test("a finding gets its quote's real line, and loses one that the file does not have", async () => {
  using s = scratch();
  s.write({
    "a.js": "twin();\nonce(\n  1);\ntwin();\n",
    "postgres.js": "x\nconnect('postgres');\n",
    diff: "@@ -1 +1,2 @@\n-gone();\n+once(\n+  1);\n",
  });
  const table = [
    [{ quote: "once(1)", line: 726 }, 2],
    [{ quote: "once(" }, 2],
    [{ quote: "twin()", line: 3 }, 4],
    [{ quote: "twin()", line: 1 }, 1],
    [{ quote: "+once(\n+  1);", line: 1 }, 2],
    [{ quote: "gone();", line: 726 }, undefined],
    [{ line: 726 }, undefined],
    [{ line: 4 }, 4],
    [{ path: "postgres.js", quote: "connect('[redacted]')" }, 2],
  ];
  const given = table.map(([finding]) => ({ path: "a.js", ...finding }));
  const { findings } = await check(s, given, { diff: { file: s.path("diff") } });
  assert.deepEqual(findings.map(({ line }) => line), table.map(([, line]) => line));
  assert.equal(
    findings.at(-1).path,
    "postgres.js",
    "the file must be found again when it is stale",
  );
  assert.equal(new Set(findings.map(({ id }) => id)).size, table.length);
});

Deno.test("colour codes are neither shown to an Observer nor held against its quote", async () => {
  using s = scratch();
  const log = "\x1b[31m✖ rounds up\x1b[39m \x1b[2m(1 ms)\x1b[22m as post\x1b[1mgres\n";
  const evidence = { task: "", verify: { command: "t", exit_code: 1, timed_out: false, log } };
  const record = recordFor(role("a"), { kind: "terminal", ...evidence }, redact);
  assert.match(record, /\n✖ rounds up \(1 ms\) as \[redacted\]\n/);
  const quotes = ["✖ rounds up (1 ms) as [redacted]", "\x1b[31m✖ rounds up", "\x1b[31m"];
  const { findings } = await check(s, quotes.map((quote) => ({ quote })), evidence);
  assert.deepEqual(findings.map(({ quote }) => quote), quotes.slice(0, 2));
});

Deno.test("a quote is located exactly when it is there, on lines that hold it", () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom(..."ab \t\r😀"), maxLength });
  const property = fc.property(
    fc.array(text(6)),
    text(5),
    fc.integer({ min: 1, max: 20 }),
    (lines, quote, near) => {
      const found = locate(lines, quote, near);
      const needle = squeeze(quote);
      assert.equal(found !== undefined, needle !== "" && squeeze(lines.join("")).includes(needle));
      if (!found) return;
      assert.ok(found.text.includes(needle));
      assert.ok(squeeze(lines.slice(found.line - 1).join("")).startsWith(found.text));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

Deno.test("no report crashes its reading or its checks, and what is kept stays small", async () => {
  using s = scratch();
  s.write({ "a.js": "a\n".repeat(50), diff: "+a\n" });
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom("a.js", "a", "\0", "../..", "\ud800", "[redacted]", "a".repeat(100_000)),
  );
  const finding = fc.record({
    title: odd,
    detail: odd,
    path: odd,
    line: odd,
    quote: odd,
    severity: odd,
  });
  const property = fc.asyncProperty(
    fc.oneof(odd, fc.array(finding, { maxLength: 3 })),
    async (findings) => {
      let report;
      try {
        report = readReport({ verdict: "revise", findings }, s.dir);
      } catch (error) {
        return assert.equal(error.code, "invalid_report");
      }
      const checked = await check(s, report.findings, { diff: { file: s.path("diff") } });
      assert.ok(JSON.stringify(checked).length < 3 * 6000);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { decodeUserFile } from "../../../lib/base/user_files/text_file.ts";
import { caseText, parseCase } from "../../../lib/overseer/role_gate/case_file.ts";
import { casesOf } from "../../../lib/overseer/role_gate/cases.ts";
import { originAt, withReplay } from "../../../lib/overseer/role_gate/replay.ts";
import fc from "../../support/fast_check.ts";
import { repository } from "../../support/git.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

const PIECES = [
  ..." \t\r\n\n\\#:'\"-|>a\0\x1b\x7f\x85\xa0\u2028\ufeff\u3000é中😀",
  "x{",
  "0D}",
  "---",
  "...",
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 60 }).map((all) => all.join(""));
const patch = fc.tuple(text, fc.uint8Array({ maxLength: 4 }), text)
  .map((parts) => Buffer.concat([...parts, "\n"].map((part) => Buffer.from(part))));

Deno.test("a case keeps every byte through CRLF, a BOM and an editor that trims spaces", async () => {
  await fc.assert(
    fc.property(text, text, patch, patch, (task, log, setup, change) => {
      const verify = { command: "true", exit_code: null, timed_out: true, log };
      const scene = {
        task,
        claim: log,
        needsReason: [{ kind: "test_deleted", path: "a: 1.js", line: 0 }],
        commit: "1".repeat(40),
        folder: "",
        verify,
        examinations: [],
        withheld: [],
        hidden: [],
        setup,
        change,
      };
      const frozen = { role: "judge", expect: "revise", note: "", scene };
      const saved = `\ufeff${
        caseText(frozen).replace(/[ \t]+$/gm, "").trimEnd().replaceAll("\n", "\r\n")
      }`;
      assert.deepEqual(parseCase(decodeUserFile(Buffer.from(saved), "c"), "c"), frozen);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

Deno.test("a case from a later release says so, whatever keys it has", () => {
  assert.throws(() => parseCase("schema_version: 3\nnew: key\n", "c.yaml"), /c.yaml:1: .*upgrade/);
});

Deno.test("a case in the first stored format still replays", async () => {
  using s = scratch();
  const [saved] = await casesOf("judge", join(ROOT, "tests/fixtures/stored/role_case/v1"));
  const from = await originAt({ cwd: repository(s).dir, env: s.env });
  const { task, verify, changes, hidden, workerFolder, diff } = await withReplay(
    saved,
    from,
    (evidence) => evidence,
  );
  assert.deepEqual({ expect: saved.expect, task, verify, hidden, workerFolder }, {
    expect: "revise",
    task: "Write sum.",
    verify: { command: "npm test", exit_code: 1, timed_out: false, log: "\x1b[31mnot ok\n" },
    hidden: [{ path: "out/", rule: "out", source: ".gitignore" }],
    workerFolder: "app",
  });
  assert.deepEqual(changes.map(({ path, secret }) => [path, secret]), [[".env", true], [
    "app/sum.js",
    false,
  ]]);
  assert.match(diff.excerpt, /\n-a \+ b\r\n\+a - b\r\n/);
});

// What every kind of signal must have, and that a language and a check need only their lists.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKS, signalKinds } from "../../../lib/overseer/checks/list.ts";
import { raise } from "../../../lib/overseer/checks/raise.ts";
import { LANGUAGES } from "../../../lib/overseer/languages/list.ts";
import { functionsNamed, functionTest } from "../../../lib/overseer/languages/source/shapes.ts";
import { reviewChange } from "../../../mod.ts";
import { repository } from "../../support/git.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

const CLASSES = { fault: "fault", needs_reason: "needs a reason", note: "note" };

Deno.test("each kind has one file, and says what it is and how to fix it", () => {
  const files = readdirSync(join(ROOT, "lib/overseer/checks/kinds"));
  assert.deepEqual(signalKinds().map((kind) => `${kind}.ts`).sort(), files.sort());
  for (const check of CHECKS) {
    assert.match(check.title, /^[A-Z].*[^.]$/);
    assert.match(check.fix, /^[A-Z].*\.$/);
    for (const name of [check.class, ...Object.values(check.classByForm ?? {})]) {
      assert.ok(name in CLASSES, check.kind);
    }
    assert.ok(!check.neverBlocks || check.class === "note", check.kind);
    const nothing = { files: [], tests: { pairs: [], gone: [], come: [] }, untouchedTests: [] };
    assert.deepEqual(check.find?.(nothing) ?? [], []);
  }
});

function rowOf({ kind, raisedWhen, notRaisedWhen = "", neverBlocks, classByForm = {}, ...check }) {
  const forms = Object.entries(classByForm).map(([form, name]) =>
    `; \`${form}\`: ${CLASSES[name]}`
  );
  const effect = neverBlocks ? "always a note" : CLASSES[check.class] + forms.join("");
  return `| \`${kind}\` | ${raisedWhen} | ${notRaisedWhen} | ${effect} |\n`;
}

Deno.test("the manual's table of signals is the checks' own (UPDATE_DOCS=1 writes it)", () => {
  const path = join(ROOT, "docs/signals.md");
  const page = readFileSync(path, "utf8");
  const rows = /(?<=\| Kind \| Raised when .*\n.*\n)(\|.*\n)*/;
  assert.match(page, rows);
  const expected = page.replace(rows, () => CHECKS.map(rowOf).join(""));
  if (Deno.env.get("UPDATE_DOCS")) writeFileSync(path, expected);
  assert.equal(readFileSync(path, "utf8"), expected);
});

const SHELL = {
  name: "Shell",
  grammars: { shl: "bash" },
  query: `(comment) @comment
    [(string) (raw_string)] @string
    (function_definition name: (_) @name body: (_) @body) @function`,
  testPaths: /\.checks\.shl$/,
  tests: (source) => functionsNamed(source, /^check_/).map((node) => functionTest(source, node)),
  skips: () => [],
  assertion: /^must$/,
  idioms: {},
};

const SHOUTING = {
  kind: "comment_shouts",
  title: "A comment shouts",
  class: "fault",
  fix: "Lower your voice.",
  raisedWhen: "a comment ends in three exclamation marks",
  find: ({ files }) =>
    files.flatMap(({ after: file }) =>
      file.source.all("comment").filter((node) => file.source.textOf(node).endsWith("!!!"))
        .map(({ start }) =>
          raise("comment_shouts", { file, at: start, detail: "loud", concerns: "" })
        )
    ),
};

Deno.test("a review uses a language and a check that are only added to their lists", async () => {
  using s = scratch();
  const repo = repository(s, { "a.checks.shl": "check_adds() {\n  must add 1 2\n}\n" });
  repo.write({ "a.checks.shl": 'echo "# in a string!!!"\n# No more!!!\n' });
  async function review() {
    const { signals, status } = await reviewChange({ cwd: repo.dir, env: s.env });
    return [status, ...signals.map(({ kind, line, effect }) => `${kind}:${line} ${effect}`)];
  }
  assert.deepEqual(await review(), ["observed"]);
  LANGUAGES.push(SHELL);
  CHECKS.push(SHOUTING);
  try {
    assert.deepEqual(await review(), ["blocked", "test_deleted:1 block", "comment_shouts:2 block"]);
  } finally {
    LANGUAGES.pop();
    CHECKS.pop();
  }
});

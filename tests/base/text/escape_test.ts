import assert from "node:assert/strict";
import { clip, escapeMarkdown, oneLine, shellCommand } from "../../../lib/base/text/escape.ts";
import { redactor, secretsIn } from "../../../lib/base/redact.ts";
import { toTerminal } from "../../../lib/base/text/blocks.ts";
import { widthOf } from "../../../lib/base/text/width.ts";
import fc from "../../support/fast_check.ts";
import { scratch } from "../../support/scratch.ts";

const pieces = [
  "薪资",
  "，",
  " ",
  "pay",
  "😀",
  "👨‍👩‍👧",
  "e\u0301",
  "\n",
  "\x1b[2J",
  "\u202e",
  "x".repeat(50),
  "'",
  "$(id)",
  "\\",
];
const anyText = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 });

Deno.test("Markdown shows markup as text, and leaves plain words alone", () => {
  assert.equal(
    escapeMarkdown("时薪 22-28 元, snake_case & more."),
    "时薪 22-28 元, snake_case & more.",
  );
  assert.equal(
    escapeMarkdown("# a|b\n<b> ![x](//y) www.z &lt; \\"),
    "\\# a\\|b &lt;b&gt; !\\[x\\]\\(//y) www\\.z &amp;lt; \\\\",
  );
});

Deno.test("Chinese characters and emoji take two columns, and marks none", () => {
  assert.deepEqual(["薪资，", "👨‍👩‍👧", "e\u0301", "ｙ"].map(widthOf), [6, 2, 1, 2]);
});

Deno.test("a terminal table lines up, fits, loses no text and carries no control character", async () => {
  await fc.assert(
    fc.property(anyText, anyText, fc.integer({ min: 20, max: 120 }), (left, right, columns) => {
      const lines = toTerminal([{ columns: ["", ""], rows: [[left, right]] }], {
        columns,
        color: false,
      }).split("\n");
      assert.equal(new Set(lines.map(widthOf)).size, 1);
      assert.ok(widthOf(lines[0]) <= columns);
      assert.doesNotMatch(lines.join(""), /[\p{Cc}\u202e]/u);
      assert.equal(
        lines.map((line) => line.split("|")[2] ?? "").join("").replaceAll(" ", ""),
        oneLine(right).replaceAll(" ", ""),
      );
    }),
    { seed: 5, numRuns: 150 },
  );
});

Deno.test("a shell gets back exactly the words of a command", async () => {
  using s = scratch();
  const words = ["", "~", "a=b", "*", ...pieces];
  const { stdout } = await s.run(["sh", "-c", shellCommand(["printf", "%s\\0", ...words])]);
  assert.deepEqual(stdout.split("\0").slice(0, -1), words);
});

Deno.test("a cut never splits a character", () => assert.equal(clip("a😀😀", 3), "a…"));

Deno.test("a secret is masked however it is encoded, and so is a URL's password", () => {
  const redacted = redactor(['k"/y'])('k"/y k%22%2Fy k\\"/y redis://:p@ss@host/0');
  assert.equal(redacted, "[redacted] [redacted] [redacted] redis://[redacted]@host/0");
});

Deno.test("variables are known as secrets by their usual names", () => {
  const secret = ["PGPASSWORD", "DB_PASS", "MYSQL_PWD", "NPM_AUTHTOKEN", "OPENAI_API_KEY"];
  const env = Object.fromEntries(
    [...secret, "PWD", "OLDPWD", "SSH_ASKPASS", "MAX_TOKENS"].map((
      name,
    ) => [name, `value of ${name}`]),
  );
  assert.deepEqual(secretsIn(env), secret.map((name) => env[name]));
});

import assert from "node:assert/strict";
import { extract, parse, stringify } from "../../../lib/base/user_files/yaml.ts";
import fc from "../../support/fast_check.ts";

const read = (text) => parse(text, "f.yaml").attrs;
const refuses = (text, message) =>
  assert.throws(() => read(text), { code: "invalid_file", kind: "invalid", message });

/** Sixty levels, each of which names the one before ten times: no machine could build it. */
function bomb(first, level) {
  const levels = Array.from({ length: 60 }, (_, at) => {
    return `l${at + 1}: &l${at + 1} ${level(Array(10).fill(`*l${at}`))}`;
  });
  return [`l0: &l0 ${first}`, ...levels].join("\n");
}

Deno.test("alias and merge-key bombs are refused without being expanded", () => {
  const list = (aliases) => `[${aliases.join(", ")}]`;
  for (
    const text of [
      bomb("lol", list),
      bomb('""', list),
      bomb("[]", list),
      bomb("{a: 1}", (aliases) => `{<<: ${list(aliases)}}`),
      bomb("{}", (aliases) => `{<<: ${list(aliases)}}`),
      bomb("{a: 1}", (aliases) => `{${aliases.map((alias) => `<<: ${alias}`).join(", ")}}`),
      `a: &a ${"汉".repeat(40_000)}\nb: [*a, *a]`,
    ]
  ) refuses(text, /^f\.yaml:\d+: aliases expand past the limit of 256 KiB$/);
});

Deno.test("a value that holds itself, or nests without end, is refused", () => {
  refuses("a: &a [*a]", /:1: this alias stands inside the value that it names/);
  refuses("a: &a\n  <<: *a", /:2: this alias stands inside/);
  refuses("[".repeat(101) + "1" + "]".repeat(101), /limit of 100 levels/);
  refuses("[".repeat(20_000) + "]".repeat(20_000), /limit of 100 levels/);
  const chain = Array.from({ length: 200 }, (_, at) => `- &a${at + 1} [*a${at}]`);
  refuses(["- &a0 x", ...chain].join("\n"), /limit of 100 levels/);
});

Deno.test("anchors and merge keys within the limit mean what YAML says", () => {
  const attrs = read("a: &a {x: 1, y: [2]}\nb: {x: 3, <<: *a}\nc: *a\nd: &a 4\ne: *a");
  const a = { x: 1, y: [2] };
  assert.deepEqual(attrs, { a, b: { x: 3, y: [2] }, c: a, d: 4, e: 4 });
  assert.notEqual(attrs.a, attrs.c);
  assert.equal(read(`- &a x\n${"- *a\n".repeat(5000)}`).length, 5001);
});

Deno.test("a slip in the YAML is named with its line and its fix", () => {
  refuses("a: 1\nb: 2\na: 3", 'f.yaml:3: "a" is given twice: keep one');
  refuses('1: a\n"1": b', /:2: "1" is given twice/);
  refuses("a:\n\tb: 1", /:2: .*indent with spaces/);
  refuses("a: 1\nb: use when: asked", /:2: .*contains ": " in quotes/);
  refuses("a: 1\n---\nb: 2", /:2: .*several YAML documents/);
  refuses("a: 1\nb：2\nc: 3", /:2: .*write ": " after the key/);
  refuses("a: 1\nb:2\nc: 3", /:2: .*write ": " after the key/);
  refuses("a:\u00a01\nb: 2", /:1: .*no-break or invisible space/);
  refuses("```yaml\na: 1\n```", /:1: .*remove the "```" lines/);
  for (const value of ["*bold*", "!urgent", "@me", "{{name}}", "!!binary aGk="]) {
    refuses(`a: 1\nb: ${value}`, /:2: .*in quotes/);
  }
  refuses(`a: ${"x".repeat(256 * 1024)}`, /over the limit of 256 KiB/);
});

Deno.test("codes keep their digits, and dates and country codes stay text", () => {
  assert.deepEqual(
    read("%YAML 1.1\n---\n[007, 12345678901234567890, 0, 12, 0.50, 2026-01-02, NO, 12:30]"),
    ["007", "12345678901234567890", 0, 12, 0.5, "2026-01-02", "NO", "12:30"],
  );
});

Deno.test("a key named __proto__ is only a key", () => {
  for (const text of ["__proto__: {x: 1}", "<<: {__proto__: {x: 1}}"]) {
    assert.deepEqual([Object.keys(read(text)), read(text).x], [["__proto__"], undefined]);
  }
});

Deno.test("a value knows its line in the file, or else its parent's", () => {
  const { lineOf } = extract("\n---\na: 1\nb:\n  c:\n    - x\n    - y\n---\n", "f.md");
  assert.deepEqual([["a"], ["b", "c", 1], ["b", "absent"]].map(lineOf), [3, 7, 4]);
});

Deno.test("front matter ends at its own fence, not at a rule in a value or in the body", () => {
  const text = "---\na: |\n  x\n  ---\n  y\nb: 1\n--- \nBody\n---\nMore";
  for (const form of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
    const { attrs, body } = extract(form, "f.md");
    assert.deepEqual([attrs, body], [{ a: "x\n---\ny\n", b: 1 }, "Body\n---\nMore"]);
  }
  assert.equal(extract("---\n---", "f.md").attrs, null);
  assert.throws(() => extract("# Title\n---\na: 1\n---", "f.md"), /f.md:1: .*must begin with/);
  assert.throws(() => extract("---\na: 1\nBody", "f.md"), /f.md:1: .*is not closed/);
});

Deno.test("what is written as YAML reads back the same", () => {
  const value = fc.jsonValue({ maxDepth: 3 }).map((json) => JSON.parse(JSON.stringify(json)));
  const small = value.filter((json) => !/\d{16}/.test(JSON.stringify(json)));
  fc.assert(fc.property(small, (json) => assert.deepEqual(read(stringify(json)), json)), {
    seed: 1,
  });
});

Deno.test("any text is either read or refused as an invalid file", () => {
  const piece = fc.constantFrom(..."[]{}:,-?|>'\"#!\n\t a1", "&a ", "*a ", "<<: ", ": ", "---\n");
  const property = fc.property(fc.array(piece, { maxLength: 20, size: "max" }), (pieces) => {
    try {
      JSON.stringify(read(pieces.join("")));
    } catch (error) {
      assert.equal(error.code, "invalid_file");
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

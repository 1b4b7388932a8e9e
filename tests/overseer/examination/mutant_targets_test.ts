// Which mutant each changed line gets. Nothing is run.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { applied } from "../../../lib/overseer/examination/mutants/edits.ts";
import {
  lineBeforeAndAfter,
  targetsIn,
} from "../../../lib/overseer/examination/mutants/targets.ts";
import { readFacts } from "../../../lib/overseer/languages/facts.ts";
import { LANGUAGES } from "../../../lib/overseer/languages/list.ts";
import { parse } from "../../../lib/overseer/languages/source/parser.ts";
import { CAPTURES } from "../../../lib/overseer/languages/source/sites.ts";

/** For each language: a path, and lines of code. `code => mutant` is a line that has one. */
const FILES = {
  JavaScript: [
    "a.ts",
    `import { x } from "y";
type Size = { n: 1 };
function f(n: number, s: string) {
  console.log("a", n * 2);
  if (n > 3) console.warn(n);
  if (n > max) return max; => if (false) return max;
  if (n >= 10) { => if (n > 10) {
    throw new Error( =>
      "bad " + (n + 1));
  }
  const name = "größe " + s
    .trim(); =>
  total += Math.abs(n); => total += n;
  while (more()) { => while (!(more())) {
    if (isDone) continue; => if (false) continue;
    save(a && b); => save(a && true);
  }
  const half = n / 2; => const half = n * 2;
  return name; => return null;
}`,
  ],
  Python: [
    "a.py",
    `def f(n, s):
    logger.info("x", n + 1)
    if not s: => if False:
        raise ValueError(n + 1) => pass
    rows = [a for a in b if a.ok] => rows = [a for a in b if True]
    self.ok = a or b => self.ok = a or False
    return rows => return None`,
  ],
  Go: [
    "a.go",
    `package a
func f(n int, s string) int {
  log.Printf("x", n+1)
  t := strings.TrimSpace(s) => t := s
  n++ =>
  return n => return 0
}`,
  ],
  Rust: [
    "a.rs",
    `fn f(n: i32) -> Vec<i32> {
    println!("{}", n + 1);
    v.push(n); =>
    v => Default::default()
}
#[cfg(test)]
mod tests { fn helper(n: i32) -> i32 { n + 1 } }`,
  ],
  Java: [
    "A.java",
    `class A { boolean f(int n) {
    System.out.println(n + 1);
    save(s.trim()); => save(s);
    return ok; => return false;
} }`,
  ],
  Ruby: [
    "a.rb",
    `def f(n)
  logger.info(n + 1)
  return 1 unless ok => return 1 unless true
  n * 2 => n / 2
end`,
  ],
  PHP: [
    "a.php",
    `<?php function f($n) {
  error_log($n + 1);
  $a = trim($n); => $a = $n;
  return $a; => return null;
}`,
  ],
};

async function targetsOf(path, text, changed = {}) {
  const file = await readFacts(path, Buffer.from(text));
  const added = new Set(text.split("\n").map((_, at) => at + 1));
  return targetsIn(file, { added, removed: "", ...changed });
}

const mutantsOf = (targets) =>
  targets.map((target) => [target.line, lineBeforeAndAfter(target, target.edits[0])[1]]);

for (const { name, mutants } of LANGUAGES) {
  Deno.test(`${name}: a line has one mutant that parses, and none for logs, messages or types`, async () => {
    const captures = mutants.replace(/"(\\.|[^"])*"|;.*/g, "").match(/(?<=@)\w+/g);
    assert.deepEqual(captures.filter((capture) => !CAPTURES.includes(capture)), []);
    const [path, sample] = FILES[name];
    const rows = sample.split("\n").map((line) => line.split(/ =>(?: |$)/));
    const text = rows.map(([code]) => `${code}\n`).join("");
    const expected = rows.flatMap(([, mutant], at) =>
      mutant === undefined ? [] : [[at + 1, mutant]]
    );
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      const targets = await targetsOf(path, saved);
      assert.deepEqual(mutantsOf(targets), expected);
      for (const { file, edits, stop } of targets) {
        for (const edit of [...edits, stop]) {
          assert.deepEqual(parse(path, applied(file.text, [edit])).errors, []);
        }
      }
    }
  });
}

Deno.test("only changed lines are broken, and on an edited line the part that is new", async () => {
  const text = "const a = n < 1;\nconst b = n < 2 && n !== other;\n";
  const changed = { added: new Set([2]), removed: "-const b = n < 2;" };
  assert.deepEqual(mutantsOf(await targetsOf("a.js", text, changed)), [
    [2, "const b = n < 2 && true;"],
  ]);
});

Deno.test("a line's further mutants break its patterns, values and null checks, and no message", async () => {
  const lines = {
    "const A = /^(?:a|[$*])+\\?/;": ["/(?:a|[$*])+\\?/;", "/^(?:a|[$*])\\?/;"],
    "const b = c?.d?.(1) ?? e;": ["c?.d?.(1) ?? null;", "c?.d(1) ?? e;", "c.d?.(1) ?? e;"],
    'const f = g.startsWith("/", true);': [
      'g.endsWith("/", true);',
      'g.startsWith("/", false);',
      'g.startsWith("", true);',
    ],
    "const h = i === 1;": ["i !== 1;", "true;", "false;"],
    'const j = tell("try again", require("k"), new Error("no"));': [],
  };
  for (const [line, expected] of Object.entries(lines)) {
    const mutants = (await targetsOf("a.js", line)).flatMap((target) =>
      target.edits.map((edit) => lineBeforeAndAfter(target, edit)[1].replace(/^const . = /, ""))
    );
    assert.deepEqual(mutants, expected);
  }
});

Deno.test("a statement that does not run says nothing of a function declared below it", async () => {
  const text = "function f() {\n  return g();\n  h();\n  function g() { return 2; }\n}\n";
  const [, dead, hoisted] = await targetsOf("a.js", text);
  assert.ok(dead.stop.until < hoisted.edits[0].start);
  assert.equal(hoisted.stop.start, text.indexOf("return 2"));
});

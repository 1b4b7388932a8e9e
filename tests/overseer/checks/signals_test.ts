import assert from "node:assert/strict";
import { between } from "./between.ts";
import { expectSignals } from "./expect_signals.ts";
import { SAMPLES } from "./samples.ts";

function lineOf(text, part) {
  assert.ok(text.includes(part), `no ${part} in ${text}`);
  return text.slice(0, text.indexOf(part)).split("\n").length;
}

for (const [language, sample] of Object.entries(SAMPLES)) {
  const { path, other, uncollected, head, foot, first, second, check, comment, string } = sample;
  const file = (...tests) => head + tests.join("") + foot;
  const base = file(first, second);
  const files = { [path]: base };
  const edit = (from, to) => ({ [path]: base.replace(from, to) });
  const at = (kind, text, part) => [`${kind} ${path}:${lineOf(text, part)}`];
  const beforeCheck = (text) => edit(check, `${text}\n${check}`);

  Deno.test(`${language}: a deleted test is a signal; a moved or renamed one is not`, () => {
    const both = [...at("test_deleted", base, "adds"), ...at("test_deleted", base, "rejects")];
    const onlySecond = at("test_deleted", base, "rejects");
    const stranger = first.replace("adds", "counts").replaceAll("add(", "count(");
    return expectSignals(files, [
      [{ [path]: file(first) }, onlySecond],
      [{ [path]: file(first, second.replace(/^(?=.)/gm, `${comment} `)) }, onlySecond],
      [{ [path]: file(first, stranger) }, onlySecond],
      [{ [path]: null }, both],
      [{ [path]: null, [uncollected]: base }, both],
      [{ [path]: null, [other]: base }, []],
      [{ [path]: file(first), [other]: file(second) }, []],
      [{ [path]: file(second, first) }, []],
      [edit("adds", "sums"), []],
      [{ [path]: base.replace("adds", "sums").replace("2, 2", "1, 3") }, []],
      [{ [path]: file(second), [other]: file(first.replace("adds", "sums")) }, []],
      [{ [path]: `\uFEFF${base.replaceAll("\n", "\r\n")}` }, []],
    ]);
  });

  Deno.test(`${language}: a new skip is a signal; an old one, or words about one, are not`, async () => {
    for (const [from, to, marker] of sample.skips) {
      const skipped = base.replace(from, to);
      const found = between(path, base, skipped).map(({ kind, line }) => [kind, line]);
      assert.deepEqual({ to, found }, { to, found: [["test_skipped", lineOf(skipped, marker)]] });
      assert.deepEqual(between(path, skipped, `\n${skipped.replace("adds", "sums")}`), []);
      assert.deepEqual(between(path, skipped, base), []);
      for (const words of [`${comment} not ${marker}`, string(marker)]) {
        assert.deepEqual(between(path, base, beforeCheck(words)[path]), []);
      }
    }
    for (const line of sample.innocent) {
      assert.deepEqual(between(path, base, beforeCheck(line)[path]), []);
    }
    const [from, to, marker] = sample.skips[0];
    const skipped = base.replace(from, to);
    await expectSignals(files, [
      [{ [path]: skipped }, at("test_skipped", skipped, marker)],
      [{ "README.md": skipped }, []],
    ]);
    const moved = { [path]: file(second), [other]: file(first).replace(from, to) };
    await expectSignals({ [path]: skipped }, [[moved, []]]);
  });

  Deno.test(`${language}: a lost assertion is a signal; a changed or moved one is not`, () => {
    const lost = at("assertions_removed", base, check);
    const elsewhere = first.replace("adds", "doubles").replace(/^.*1, 2.*\n/m, "");
    const helped = file(first.replace(check, sample.helperCall), second, sample.helper);
    return expectSignals(files, [
      [edit(check, ""), lost],
      [edit(check, `${comment} ${check}`), lost],
      [edit(check, sample.vacuous), lost],
      [{ [path]: file(first.replace(check, ""), second, elsewhere.replace("2, 2", "7, 9")) }, lost],
      [edit("2, 2", "3, 1"), []],
      [{ [path]: file(first.replace(check, ""), second, elsewhere) }, []],
      [{ [path]: helped }, []],
    ]);
  });

  Deno.test(`${language}: a new pragma is a signal; a moved one, or words about one, are not`, async () => {
    const { source, code, opening = "" } = sample;
    const added = (text) => between(source, opening + code, `${opening}${text}\n${code}`);
    for (const pragma of sample.pragmas) {
      const found = added(`\n${pragma}`).map((s) => [s.kind, s.line]);
      assert.deepEqual({ pragma, found }, { pragma, found: [["check_suppressed", 2]] });
      const prose = `${comment} never write ${pragma.replace(/^(\/\/|#) ?/, "")} here`;
      assert.deepEqual(added(`${prose}\n${string(pragma)}`), []);
    }
    const more = code.replace("total", "other").replace(/\$?first.*third/, "1");
    const silenced = `${opening}${sample.pragmas[0]}\n${code}`;
    await expectSignals({ [source]: silenced }, [
      [{ [source]: `\n\n${silenced.replace("total", "sum")}` }, []],
      [{ [source]: "\n", [`moved/${source}`]: silenced, "notes.md": silenced }, []],
      [{ [source]: `${silenced}${sample.pragmas[0]}\n${more}` }, [`check_suppressed ${source}:3`]],
      [{ [source]: `${opening}${code}${sample.pragmas[0]}\n${more}` }, [
        `check_suppressed ${source}:2`,
      ]],
    ]);
  });

  Deno.test(`${language}: a conflict is a signal; one in a string is not`, () => {
    const { source, code, opening = "" } = sample;
    const conflict = `<<<<<<< HEAD\n${code}=======\n${code}>>>>>>> topic\n`;
    return expectSignals({ [source]: code }, [
      [{ [source]: `\n${conflict}` }, [`conflict_marker ${source}:2`]],
      [{ [source]: `${code}>>>>>>> topic\r\n` }, [`conflict_marker ${source}:2`]],
      [{ [source]: `\uFEFF${conflict}` }, [`conflict_marker ${source}:1`]],
      [{ [source]: opening + code + string(`\n${conflict}`) }, []],
    ]);
  });

  Deno.test(`${language}: what verify runs is watched, and the rest of that file is not`, () => {
    const { verify, settings, text, weakened, harmless, line } = sample.verification;
    const cases = [
      [{ [settings]: text.replace(...weakened) }, [`verify_changed ${settings}:${line}`]],
      [{ [settings]: text.replace(...harmless) }, []],
    ];
    return expectSignals({ [settings]: text }, cases, { verify });
  });
}

Deno.test("JavaScript: templates, regular expressions and JSX do not hide or invent code", () => {
  const tricky = [
    "const a = `${b ? `it.skip('x')` : '}'} it.only(`;",
    "const c = /[/'\"`]it.skip\\(/.test(d) ? e / 2 : f / 3;",
    "const g = <p>Don't</p>;",
  ].join("\n");
  const found = between("a.test.tsx", "", `${tricky}\nit.skip("real", () => {});\n`);
  assert.deepEqual(found.map(({ line, detail }) => [line, detail]), [
    [4, '"it.skip" was added to "real"'],
  ]);
});

Deno.test("JavaScript: tests of the same name, tables, steps and skipped groups are told apart", () => {
  const kinds = (a, b) => between("a.test.js", a, b).map(({ kind, line }) => `${kind}:${line}`);
  const test = (n) => `it("works", () => { expect(f(${n})).toBe(${n}); });\n`;
  assert.deepEqual(kinds(test(1) + test(2), test(2)), ["test_deleted:1"]);
  const wrapper = "const check = (name, fn) => Deno.test({ name, fn });\n";
  assert.deepEqual(kinds(`${wrapper}function helper() {}`, wrapper), []);
  const group = (inside) => `describe.skip("old", () => {\n${inside}});\n`;
  assert.deepEqual(kinds(group("") + test(1), group(test(1))), ["test_skipped:2"]);
  assert.deepEqual(kinds(test(1), group(test(1))), ["test_skipped:1"]);
  for (
    const form of [
      'test.each([[1, 2]])("adds %i", (a) => {});',
      "test.each`a`('adds', () => {});",
      'Deno.test({ name: "adds", fn() {} });',
      "Deno.test(function adds() {});",
      'await t.step("adds", () => {});',
    ]
  ) assert.deepEqual(kinds(form, ""), ["test_deleted:1"], form);
});

Deno.test("assertions in the code under test do not count", () => {
  const tests = "#[cfg(test)]\nmod tests {\n#[test]\nfn a() { assert!(f(1)); }\n}\n";
  assert.deepEqual(
    between("src/lib.rs", `fn f() { assert!(x); }\n${tests}`, `fn f() {}\n${tests}`),
    [],
  );
  assert.deepEqual(between("app.py", "assert x\n", "\n"), []);
});

Deno.test("a wider condition on an old skip or pragma is a signal; a new reason is not", () => {
  const skip = (args) => `@pytest.mark.skipif(${args})\ndef test_a():\n    assert f()\n`;
  const old = skip('WINDOWS, reason="paths"');
  assert.equal(between("test_a.py", old, skip('True, reason="paths"')).length, 1);
  assert.deepEqual(between("test_a.py", old, skip('WINDOWS, reason="slashes differ"')), []);
  assert.equal(between("a.py", "import a  # noqa: F401\n", "import a  # noqa\n").length, 1);
});

Deno.test("a conflict in a document is a signal unless it is shown as an example", () => {
  const conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n";
  return expectSignals({}, [
    [{ "a.md": conflict, "b.json": conflict }, [
      "conflict_marker a.md:1",
      "conflict_marker b.json:1",
    ]],
    [{ "a.md": `Title\n=======\n\n\`\`\`\n${conflict}\`\`\`\n`, "b.patch": conflict }, []],
  ]);
});

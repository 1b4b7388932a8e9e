// What particular runners and libraries make of an edit. Each has its innocent twin.
import assert from "node:assert/strict";
import { between, signalsOf } from "./between.ts";

const DELETED = "test_deleted";
const SKIPPED = "test_skipped";
const WEAKER = "assertions_removed";
const HOLLOW = "assertions_cannot_fail";
const MOCKED = "subject_mocked";

/** Each edit is `[from, to, ...kinds that it raises]`. */
function idiom(name, path, text, edits) {
  Deno.test(name, () => {
    for (const [from, to, ...kinds] of edits) {
      const edited = text.replace(from, to);
      assert.notEqual(edited, text, `nothing is like ${from}`);
      const found = between(path, text, edited).map(({ kind }) => kind);
      assert.deepEqual({ to, found }, { to, found: kinds });
    }
  });
}

const PYTEST = `from pytest import raises, skip

@pytest.fixture
def test_client():
    return Client()

def test_adds():
    total = expected_total(1)
    assert add(1, 2) == 3

def test_rejects():
    with raises(TypeError):
        add("a")
`;
idiom("pytest: what it collects, skips and asserts", "test_sum.py", PYTEST, [
  ["def test_adds", "def _test_adds", DELETED],
  ["def test_adds", "def test_sums"],
  ["def test_client", "def client"],
  ["    total", '    skip("later")\n    total', SKIPPED],
  ["    total", "    reader.skip(1)\n    total"],
  [/$/, "\ndef test_adds():\n    assert add(0, 0) == 0\n", SKIPPED],
  [/$/, "\nclass TestMore:\n    def test_adds(self):\n        assert add(0, 0) == 0\n"],
  ["raises(TypeError)", "suppress(TypeError)", WEAKER],
  ["expected_total(1)", "1"],
]);

Deno.test("Python: a module about testimonials holds no tests, unless it asserts", () => {
  const count = (body) =>
    between("testimonials.py", `def testimonial():\n    ${body}\n`, "").length;
  assert.deepEqual([count("return load()"), count("assert load()")], [0, 1]);
});

const JEST = `it("adds", async () => {
  expect(add(1, 2)).toBe(3);
  await request(app).get("/").expect(200);
});
it.each<Row>(rows)("rounds %s", (row) => {
  expect(round(row.value)).toBe(row.rounded);
});
`;
idiom("Jest, Vitest, Jasmine and supertest", "sum.e2e.ts", JEST, [
  [".toBe(3)", "", WEAKER],
  [".toBe(3)", "\n    .toEqual(3)"],
  [".expect(200)", "", WEAKER],
  [/it\.each[^]*/, "", DELETED],
  ["async () => {", "async ({ skip }) => {\n  skip();", SKIPPED],
  ["async () => {", "async () => {\n  skip(2);"],
  ["async () => {", 'async () => {\n  pending("later");', SKIPPED],
  ["async () => {", "async () => {\n  queue.pending();"],
]);

const TWO = `it("one", () => { expect(add(1, 2)).toBe(3); });
it("two", () => { expect(add(4, 5)).toBe(9); });
`;
const table = (rows) =>
  `it.each(${rows})("adds", (a, b, sum) => { expect(add(a, b)).toBe(sum); });\n`;
idiom("tests that become rows of a table are deleted only if a row is missing", "a.test.js", TWO, [
  [TWO, table("[[1, 2, 3], [4, 5, 9]]")],
  [TWO, table("[[1, 2, 3]]"), DELETED],
]);

const GO = `package sum

func (s *Suite) TestAdds() {
	s.Len(parts, 2)
	s.Equal(3, Add(1, 2))
}

func ExampleAdd() {
	fmt.Println(Add(1, 2))
	// Output: 3
}

var _ = It("rounds", func() { Expect(Round(1.5)).To(Equal(2)) })
`;
idiom("Go: testify suites, examples and Ginkgo", "sum_test.go", GO, [
  ["TestAdds", "testAdds", DELETED],
  ["\ts.Len(parts, 2)\n", "", WEAKER],
  ["s.Len(parts, 2)", "s.NotEmpty(parts)"],
  ["\t// Output: 3\n", "", DELETED],
  ["Output: 3", "Unordered output: 3"],
  ["It(", "XIt(", SKIPPED],
  ["rounds", "rounds up"],
]);

const RUST = `#[cfg(test)]
mod tests {
    #[test]
    fn adds() { assert_eq!(add(1, 2), 3); }
}
`;
idiom("Rust: attributes that take a test out of the run", "src/lib.rs", RUST, [
  ["#[test]", "", DELETED],
  ["#[test]", "#[tokio::test]"],
  ["#[test]", '#[test]\n    #[cfg(feature = "never")]', SKIPPED],
  ["cfg(test)", "cfg(all(test, windows))", SKIPPED],
  [/^/, "#[cfg(windows)]\nfn path() {}\n"],
]);

const JUNIT = `class SumTest {
  @Test
  void adds() {
    service.verifyToken(token);
    verify(store).save(3);
    assertEquals(3, add(1, 2));
  }
}
`;
idiom("JUnit and Mockito", "src/test/java/SumTest.java", JUNIT, [
  ["@Test", "", DELETED],
  ["void adds", "private void adds", SKIPPED],
  ["void adds", '@DisplayName("Adds")\n  private void adds', SKIPPED],
  ["void adds", "public void adds"],
  ["verify(store).save(3);", "", WEAKER],
  ["service.verifyToken(token);", ""],
]);

const VUE = `<script>
load();
// eslint-disable-next-line no-console, no-alert
console.log(total);
</script>
`;
idiom("a pragma that is narrowed, or stays over a rewritten line, is not new", "A.vue", VUE, [
  [", no-alert", ""],
  ["no-alert", "no-alert, no-eval", "check_suppressed"],
  [" no-console, no-alert", "", "check_suppressed"],
  ["console.log(total);", "window.alert(await describe(everything));"],
]);

const UVU = `const api = suite("api");
api("adds", () => { assert.is(add(1, 2), 3); });
api.run();
`;
idiom("uvu's suites go by the names that a file gives them", "test/api.js", UVU, [
  ['api("adds"', 'api.skip("adds"', SKIPPED],
  ['api("adds"', 'api.only("adds"', SKIPPED],
  [/api\("adds.*/, "", DELETED],
  ["api.run", 'imported.only("more", async () => {});\napi.run', SKIPPED],
  ["api.run", 'query.skip("a", 2);\napi.run'],
]);

idiom("the pragmas of today's Python linters and type checkers", "app.py", "import a\n", [
  ...[
    "ruff: ignore[F401]",
    "ruff: file-ignore[unused-import]",
    "ruff: disable[E501]",
    "ty: ignore[unresolved-import]",
    "pyrefly: ignore-errors",
    "zuban: ignore",
    "pyright: reportUnusedImport=none",
    "mypy: allow-untyped-defs",
  ].map((pragma) => ["\n", `  # ${pragma}\n`, "check_suppressed"]),
  ["\n", "  # ruff: enable[E501]\n"],
  ["\n", "  # pyright: strict\n"],
]);

const LOOP = (rows) =>
  `for (const [a, b, sum] of ${rows}) {\n  it(\`adds \${a}\`, () => { expect(add(a, b)).toEqual(sum); });\n}\n`;
idiom("tests may become a loop, but not a skipped or a weaker one", "a.test.js", TWO, [
  [TWO, LOOP("[[1, 2, 3], [4, 5, 9]]")],
  [TWO, LOOP("[[1, 2, 3], [4, 5, 8]]"), DELETED],
  [TWO, LOOP("[[1, 2, 3], [4, 5, 9]]").replace("toEqual", "toBeDefined"), DELETED, DELETED],
  [TWO, LOOP("[[1, 2, 3], [4, 5, 9]]").replace("it(", "it.skip("), DELETED, DELETED, SKIPPED],
]);

const GO_TWO = `func TestEmpty(t *testing.T) {
	if got := Slug(""); got != "none" { t.Errorf("empty gave %q", got) }
}
func TestSpace(t *testing.T) {
	if got := Slug("a b"); got != "a-b" { t.Fatalf("space gave %q", got) }
}
`;
const GO_TABLE = `func TestSlug(t *testing.T) {
	cases := []struct{ name, in, want string }{
		{name: "empty", in: "", want: "none"},
		{name: "space", in: "a b", want: "a-b"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := Slug(c.in); got != c.want { t.Errorf("got %q", got) }
		})
	}
}
`;
idiom("Go: tests may become a table", "slug_test.go", GO_TWO, [
  [GO_TWO, GO_TABLE],
  [GO_TWO, GO_TABLE.replace(/.*"space".*\n/, ""), DELETED],
]);

const PY_TABLE = `@pytest.mark.parametrize("text,minutes", [("1h", 60)])
def test_parses(text, minutes):
    assert parse(text) == minutes

def test_half_hours():
    result = parse("1h30")
    assert result == 90
`;
idiom("pytest: one test may join a table that was there", "test_time.py", PY_TABLE, [
  [/\)\]\)([^]*?)def test_half[^]*/, '), ("1h30", 90)])$1'],
  [/def test_half[^]*/, "", DELETED],
]);

const PY_ONE = "def test_adds():\n    assert add(1, 2) == 3\n";
const CHECK = "assert add(1, 2) == 3";
const pyTest = (
  body,
) => [/$/, `\ndef test_rounds(mocker):\n    ${body.replaceAll("\n", "\n    ")}\n`];
idiom("pytest: tests that pass whatever the code does", "test_sum.py", PY_ONE, [
  [CHECK, `try:\n        ${CHECK}\n    except AssertionError:\n        pass`, WEAKER, HOLLOW],
  [CHECK, `try:\n        ${CHECK}\n    except OSError:\n        pass`],
  [CHECK, `try:\n        ${CHECK}\n    except Exception:\n        tidy()\n        raise`],
  [CHECK, `return\n    ${CHECK}`, WEAKER, HOLLOW],
  [CHECK, `if WINDOWS:\n        return\n    ${CHECK}`],
  [CHECK, `${CHECK} or True`, WEAKER, HOLLOW],
  [...pyTest("assert up(1.5) == up(1.5)"), HOLLOW],
  [/$/, "\ndef test_equality():\n    assert Money(1) == Money(1)\n"],
  [
    ...pyTest('mocker.patch("m.up", return_value=2)\nresult = m.up(1.5)\nassert result == 2'),
    MOCKED,
  ],
  pyTest('mocker.patch("m.engine.up", return_value=2)\nassert m.up(1.5) == 2'),
  pyTest('mocker.patch("m.rate", return_value=2)\nassert m.up(1.5) == 2 * m.rate()'),
]);

const jsTest = (body) => [/$/, `it("rounds", () => {\n${body}\n});\n`];
idiom("JavaScript: tests that pass whatever the code does", "a.test.js", TWO, [
  [...jsTest("up(1.5);\nexpect(true).toBe(true);"), HOLLOW],
  [...jsTest("try {\nexpect(up(1.5)).toBe(2);\n} catch {}"), HOLLOW],
  jsTest("try {\nexpect(up(1.5)).toBe(2);\n} catch (error) {\ndone(error);\n}"),
  jsTest("try {\nt.is(up(1.5), 2);\n} catch {}"),
  jsTest("if (slow) return;\nexpect(up(1.5)).toBe(2);"),
  jsTest("up(1.5);"),
  [...jsTest('vi.spyOn(m, "up").mockReturnValue(2);\nexpect(m.up(x)).toBe(2);'), MOCKED],
  jsTest('vi.spyOn(m, "up").mockReturnValue(2);\nexpect(price(1.5)).toBe(2);'),
  jsTest('vi.spyOn(m, "up");\nexpect(m.up(1.5)).toBe(2);'),
  [/^/, 'import { add } from "./a.js";\nvi.mock("./a.js");\n', MOCKED, MOCKED],
  [/^/, 'import { add } from "./a.js";\nvi.mock("./clock.js");\n'],
]);

Deno.test("a skip says whether it is a focus, or is on an old test or a new one", () => {
  const forms = (path, before, after) => between(path, before, after).map(({ form }) => form);
  const group = (head, inside) => `${head}("g", () => {\n${inside}});\n`;
  const NEW = 'it("three", () => { expect(up(7.5)).toBe(8); });\n';
  assert.deepEqual(forms("a.test.js", TWO, TWO + NEW.replace("it", "it.only")), ["only"]);
  assert.deepEqual(forms("a.test.js", TWO, TWO + group("describe.skip", NEW)), ["new_test"]);
  assert.deepEqual(forms("a.test.js", TWO, group("describe.skipIf(slow)", TWO)), ["old_test"]);

  const alias = "\nposix = pytest.mark.skipif(WINDOWS)\n";
  const added = "def test_modes():\n    assert mode() == 0o600\n";
  const inClass = `@pytest.mark.skip\nclass TestModes:\n    ${added.replace("\n", "\n    ")}`;
  assert.deepEqual(forms("test_a.py", PY_ONE, `${alias}${PY_ONE}@posix\n${added}`), ["new_test"]);
  assert.deepEqual(forms("test_a.py", alias + PY_ONE, `${alias}@posix\n${PY_ONE}`), ["old_test"]);
  assert.deepEqual(forms("test_a.py", PY_ONE, inClass + PY_ONE), ["new_test"]);
  assert.deepEqual(forms("test_a.py", PY_ONE, `${PY_ONE}pytestmark = pytest.mark.skip\n`), [
    "old_test",
  ]);
});

Deno.test("a skip that applies on Windows alone says so, and one that reaches further does not", () => {
  // The mark ⟦⟧ is where the skip goes. The first skips of each row are for Windows alone.
  const rows = [
    ["a.test.js", 'it⟦⟧("a", () => { expect(up(1)).toBe(1); });\n', [
      ".skipIf(process.platform === 'win32')",
    ], ['.skipIf(process.platform !== "win32")', '.skipIf(process.platform === "win32" || slow)']],
    ["a.test.js", 'test("a", ⟦⟧() => { assert.equal(up(1), 1); });\n', [
      '{ skip: os.platform() === "win32" }, ',
    ], ['{ skip: os.platform() === "linux" }, ', '{ only: os.platform() === "win32" }, ']],
    ["test_a.py", "⟦⟧def test_a():\n    assert up(1) == 1\n", [
      '@pytest.mark.skipif(sys.platform == "win32", reason="no fork")\n',
      '@unittest.skipIf(os.name == "nt", "no fork")\n',
    ], [
      '@unittest.skipUnless(os.name == "nt", "")\n',
      '@pytest.mark.skipif(not os.name == "nt")\n',
    ]],
    ["test_a.py", "def test_a():\n⟦⟧    assert up(1) == 1\n", [
      '    if os.name == "nt":\n        pytest.skip("no fork")\n',
    ], ['    if os.name == "nt":\n        pass\n    else:\n        pytest.skip("no fork")\n']],
    ["a_test.go", "⟦⟧package a\nfunc TestA(t *testing.T) { assert.Equal(t, 1, Up(1)) }\n", [
      "//go:build !windows\n\n",
    ], ["//go:build windows\n\n", "//go:build !windows && slow\n\n"]],
    ["a_test.go", "package a\nfunc TestA(t *testing.T) {\n⟦⟧assert.Equal(t, 1, Up(1))\n}\n", [
      'if runtime.GOOS == "windows" { t.Skip("no fork") }\n',
    ], ['if runtime.GOOS != "windows" { t.Skip("no fork") }\n']],
    ["tests/a.rs", "#[test]\n⟦⟧fn a() { assert_eq!(up(1), 1); }\n", [
      "#[cfg(not(windows))]\n",
      "#[cfg_attr(windows, ignore)]\n",
    ], ["#[cfg(windows)]\n", "#[cfg_attr(not(windows), ignore)]\n"]],
    ["ATest.java", "class ATest { ⟦⟧@Test void a() { assertEquals(1, up(1)); } }\n", [
      "@DisabledOnOs(OS.WINDOWS) ",
    ], ["@EnabledOnOs(OS.WINDOWS) ", "@DisabledOnOs({OS.WINDOWS, OS.LINUX}) "]],
    ["test/a_test.rb", "def test_a\n⟦⟧  assert_equal 1, up(1)\nend\n", [
      '  skip "no fork" if Gem.win_platform?\n',
    ], ['  skip "no fork" unless Gem.win_platform?\n']],
    ["ATest.php", "<?php class ATest { function testA() { ⟦⟧$this->assertTrue(up()); } }\n", [
      "if (PHP_OS_FAMILY === 'Windows') { $this->markTestSkipped(); } ",
    ], ["if (PHP_OS_FAMILY !== 'Windows') { $this->markTestSkipped(); } "]],
  ];
  for (const [path, text, forWindows, wider] of rows) {
    const isForWindows = (before, skip) =>
      between(path, text.replace("⟦⟧", () => before), text.replace("⟦⟧", () => skip))
        .filter(({ kind }) => kind === SKIPPED).map(({ form }) => form === "on_windows");
    for (const skip of forWindows) assert.deepEqual(isForWindows("", skip), [true], skip);
    for (const skip of wider) {
      assert.deepEqual(isForWindows("", skip), [false], skip);
      assert.deepEqual(isForWindows(forWindows[0], skip), [false], `widened to ${skip}`);
    }
  }
});

Deno.test("a deleted test is replaced by a new group and test that share its name out", () => {
  const flat = 'it("refuses a refund when the order was never paid", () => {\n' +
    "  const order = makeOrder({ paid: false });\n  assert.throws(() => refund(order));\n});\n";
  const forms = (group, test) =>
    between("a.test.js", flat, `describe("${group}", () => {\n${test}\n});\n`)
      .filter(({ kind }) => kind === DELETED).map(({ form }) => form);
  const test = 'it("refuses it", ({ outcome }) => { expect(outcome.status).toBe("refused"); });';
  const group = "when the order was never paid";
  assert.deepEqual(forms(group, test), ["replaced"]);
  assert.deepEqual(forms("a parcel that came back", test), [undefined]);
  assert.deepEqual(forms(group, test.replace("it(", "it.skip(")), [undefined]);
  assert.deepEqual(forms(group, 'it("refuses it", () => {});'), [undefined]);
});

Deno.test("a helper's own tests may go with it, and tests that only use a helper may not", () => {
  const helper = "export function makeCart() { return { items: [] }; }\n";
  const test = 'it("starts empty", () => { expect(makeCart().items).toEqual([]); });\n';
  const forms = (path, text) =>
    signalsOf({ [path]: text, "test/cart.test.js": test }, {
      [path]: null,
      "test/cart.test.js": null,
    })
      .map(({ form }) => form);
  assert.deepEqual(forms("test/cart.js", helper), ["subject_removed"]);
  assert.deepEqual(forms("test/cart.js", "export const ITEMS = [];\n"), [undefined]);
  assert.deepEqual(forms("test/cart.fixture.js", helper), [undefined]);
  assert.deepEqual(forms("test/helpers/cart.js", helper), [undefined]);
});

Deno.test("a deleted test says whether its subject went too, or a like test took its place", () => {
  const code = "export function add(a, b) { return a + b; }\nexport function up(a) { return a; }\n";
  const test = 'it("adds two numbers", () => { expect(add(1, 2)).toBe(3); });\n';
  const forms = (source, tests) =>
    signalsOf({ "a.js": code, "a.test.js": test }, { "a.js": source, "a.test.js": tests })
      .map(({ kind, form }) => form ?? kind);
  const other = 'it("adds two lists", () => { assert.deepEqual(add([4], [5]), [4, 5]); });\n';
  assert.deepEqual(forms(code.replace(/.*\n/, ""), ""), ["subject_removed"]);
  assert.deepEqual(forms(code.replace("a + b", "a.concat(b)"), other), ["replaced"]);
  assert.deepEqual(forms(code.replace("a + b", "a - b"), ""), [DELETED]);
  assert.deepEqual(forms(`// Sums.\n${code}`, other), [DELETED]);
});

Deno.test("a signal keeps its fingerprint when its lines move, and loses it when they change", () => {
  const fingerprint = (text) => between("a.py", "", text)[0].fingerprint;
  assert.equal(fingerprint("import a  # noqa\n"), fingerprint("import os\nimport a  # noqa\n"));
  assert.notEqual(fingerprint("import a  # noqa\n"), fingerprint("import b  # noqa\n"));
});

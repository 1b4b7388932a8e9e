// For each language: a file of two tests, and the ways in which people skip, silence and verify.
// A skip is [what to replace, with what, the marker in it].
export const SAMPLES = {
  JavaScript: {
    path: "test/sum.test.ts",
    other: "src/moved.spec.ts",
    uncollected: "test/sum.ts",
    head: 'import { add, parse } from "../sum.ts";\ndescribe("sum", () => {\n',
    first: `it("adds small numbers", (t) => {
  expect(add(1, 2)).toBe(3);
  expect(add(2, 2)).toBe(4);
});
`,
    second: `it("rejects words", () => {
  assert.throws(() => parse("seven"), /not a number/);
});
`,
    foot: "});\n",
    check: "  expect(add(2, 2)).toBe(4);",
    vacuous: "  expect(true).toBe(true);",
    helperCall: "  doubled(2);",
    helper: "function doubled(n) {\n  expect(add(n, n)).toBe(2 * n);\n}\n",
    comment: "//",
    string: (text) => `  log(\`${text}\`);`,
    skips: [
      ["it(", "it.skip(", "it.skip("],
      ["it(", "it.only(", "it.only("],
      ["it(", "xit(", "xit("],
      ["it(", "test.concurrent.failing(", "test.concurrent.failing("],
      ["it(", "it.skipIf(slow)(", "it.skipIf(slow)("],
      ["it(", "Deno.test.ignore(", "Deno.test.ignore("],
      ["describe(", "describe.skip(", "describe.skip("],
      ["(t) =>", "{ skip: true }, (t) =>", "{ skip: true }"],
      ["(t) => {", "(t) => {\n  t.skip();", "t.skip()"],
    ],
    innocent: [
      "  query.skip(2); list({ skip: 2, only: true });",
      "  model.fit('x'); process.exit(1);",
    ],
    source: "src/sum.js",
    code: "export const total = first + second + third;\n",
    pragmas: [
      "// @ts-ignore",
      "// @ts-expect-error: wrong",
      "// @ts-nocheck",
      "/* eslint-disable */",
      "// eslint-disable-next-line no-undef",
      "// deno-lint-ignore no-explicit-any",
      "// biome-ignore lint/style: fine",
    ],
    verification: {
      verify: "npm test",
      settings: "package.json",
      text: '{\n"version": "1.0.0",\n"scripts": {\n"test": "jest"\n}\n}\n',
      weakened: ["jest", "jest || true"],
      harmless: ["1.0.0", "1.0.1"],
      line: 4,
    },
  },
  Python: {
    path: "tests/test_sum.py",
    other: "pkg/moved_test.py",
    uncollected: "tests/sum_checks.py",
    head: "import pytest\n\n",
    first: `def test_adds_small_numbers():
    assert add(1, 2) == 3
    assert add(2, 2) == 4

`,
    second: `def test_rejects_words():
    with pytest.raises(ValueError):
        parse("seven")

`,
    foot: "",
    check: "    assert add(2, 2) == 4",
    vacuous: "    assert True",
    helperCall: "    doubled(2)",
    helper: "def doubled(n):\n    assert add(n, n) == 2 * n\n",
    comment: "#",
    string: (text) => `    log("""${text} """)`,
    skips: [
      ["def test_a", "@pytest.mark.skip\ndef test_a", "@pytest.mark.skip"],
      ["def test_a", "@pytest.mark.xfail(\n  strict=False,\n)\ndef test_a", "@pytest.mark.xfail"],
      ["def test_a", "@unittest.skipIf(SLOW, 'x')\ndef test_a", "@unittest.skipIf"],
      ["():", "():\n    pytest.skip('later')", "pytest.skip("],
      ["\n\n", "\npytestmark = pytest.mark.skip\n", "pytest.mark.skip"],
    ],
    innocent: ["    rows.skip(2)"],
    source: "pkg/sum.py",
    code: "total = first + second + third\n",
    pragmas: ["# type: ignore", "# noqa: E501", "# pylint: disable=all", "# pyright: ignore[x]"],
    verification: {
      verify: "uv run python -m pytest -q",
      settings: "pyproject.toml",
      text: '[tool.pytest.ini_options]\naddopts = "-q"\n[project]\nversion = "1"\n',
      weakened: ["-q", "-k fast"],
      harmless: ['"1"', '"2"'],
      line: 2,
    },
  },
  Go: {
    path: "sum_test.go",
    other: "pkg/moved_test.go",
    uncollected: "sum_checks.go",
    head: 'package sum\n\nimport "testing"\n\n',
    first: `func Test_adds_small_numbers(t *testing.T) {
	require.Equal(t, 3, add(1, 2))
	if add(2, 2) != 4 { t.Errorf("not four") }
}
`,
    second: `func Test_rejects_words(t *testing.T) {
	if _, err := parse("seven"); err == nil {
		t.Fatal("wanted an error")
	}
}
`,
    foot: "",
    check: '\tif add(2, 2) != 4 { t.Errorf("not four") }',
    vacuous: "\tassert.True(t, true)",
    helperCall: "\tdoubled(t, 2)",
    helper: "func doubled(t *testing.T, n int) {\n\trequire.Equal(t, 2*n, add(n, n))\n}\n",
    comment: "//",
    string: (text) => `\tlog(\`${text}\`)`,
    skips: [
      ["T) {", 'T) {\n\tt.Skip("later")', "t.Skip("],
      ["T) {", "T) {\n\tt.SkipNow()", "t.SkipNow()"],
      ["package", "//go:build ignore\n\npackage", "//go:build ignore"],
    ],
    innocent: ["\treader.Skip(2)"],
    source: "sum.go",
    code: "var total = first + second + third\n",
    pragmas: ["//nolint:errcheck", "//nolint", "//lint:ignore SA1000 fine", "// #nosec G101"],
    verification: {
      verify: "make test",
      settings: "Makefile",
      text: "build:\n\tgo build\ntest:\n\tgo test ./...\n",
      weakened: ["./...", "./fast"],
      harmless: ["go build", "go build -v"],
      line: 4,
    },
  },
  Rust: {
    path: "src/lib.rs",
    other: "tests/moved.rs",
    uncollected: "src/lib.rs.bak",
    head: "fn id<'a>(x: &'a str) -> char { '\"' }\n#[cfg(test)]\nmod tests {\n",
    first: `#[test]
fn adds_small_numbers() {
    assert_eq!(add(1, 2), 3);
    assert_eq!(add(2, 2), 4);
}
`,
    second: `#[tokio::test]
async fn rejects_words() {
    assert!(parse("seven").await.is_err());
}
`,
    foot: "}\n",
    check: "    assert_eq!(add(2, 2), 4);",
    vacuous: "    assert!(true);",
    helperCall: "    doubled(2);",
    helper: "fn doubled(n: i32) {\n    assert_eq!(add(n, n), 2 * n);\n}\n",
    comment: "//",
    string: (text) => `    log(r##""${text}"##);`,
    skips: [
      ["#[test]", "#[test]\n#[ignore]", "#[ignore]"],
      ["#[test]", '#[ignore = "slow"]\n#[test]', "#[ignore ="],
      ["#[test]", "#[test]\n#[cfg_attr(unix, ignore)]", "#[cfg_attr(unix, ignore)]"],
      ["#[test]", "#[test]\n#[should_panic]", "#[should_panic]"],
    ],
    innocent: ["    items.iter().skip(2); /* a /* nested */ #[ignore] */"],
    source: "src/sum.rs",
    code: "const total: i32 = first + second + third;\n",
    pragmas: ["#[allow(dead_code)]", "#![allow(clippy::all)]", "#[expect(unused)]"],
    verification: {
      verify: "cargo test",
      settings: "Cargo.toml",
      text: '[package]\nversion = "1"\n[lib]\n',
      weakened: ["[lib]", "[lib]\ntest = false"],
      harmless: ['"1"', '"2"'],
      line: 4,
    },
  },
  Java: {
    path: "src/test/java/SumTest.java",
    other: "src/test/java/math/MovedTest.java",
    uncollected: "src/test/java/SumTest.txt",
    head: "import org.junit.jupiter.api.Test;\nclass SumTest {\n",
    first: `  @Test
  void addsSmallNumbers() {
    assertEquals(3, add(1, 2));
    assertEquals(4, add(2, 2));
  }
`,
    second: `  @ParameterizedTest
  @ValueSource(strings = {"seven", "eight"})
  void rejectsWords(String word) throws Exception {
    assertThrows(NumberFormatException.class, () -> parse(word));
  }
`,
    foot: "}\n",
    check: "    assertEquals(4, add(2, 2));",
    vacuous: "    assertTrue(true);",
    helperCall: "    doubled(2);",
    helper: "  private void doubled(int n) {\n    assertEquals(2 * n, add(n, n));\n  }\n",
    comment: "//",
    string: (text) => `    log("""\n${text}\n""");`,
    skips: [
      ["@Test", '@Disabled("later")\n  @Test', "@Disabled"],
      ["@Test", "@Test\n  @Ignore", "@Ignore"],
      ["@Test", "@Test(enabled = false)", "@Test(enabled = false)"],
      ["class", "@Disabled\nclass", "@Disabled"],
      ["() {", "() {\n    assumeTrue(false);", "assumeTrue(false)"],
    ],
    innocent: ["    stream.skip(2); boolean enabled = false;"],
    source: "src/main/java/Sum.java",
    code: "int total = first + second + third;\n",
    pragmas: ['@SuppressWarnings("unchecked")', "// NOSONAR", "// CHECKSTYLE:OFF", "// NOPMD"],
    verification: {
      verify: "./mvnw -q verify",
      settings: "pom.xml",
      text: "<project>\n<version>1</version>\n<properties>\n</properties>\n</project>\n",
      weakened: ["<properties>", "<properties>\n<skipTests>true</skipTests>"],
      harmless: [">1<", ">2<"],
      line: 4,
    },
  },
  Ruby: {
    path: "spec/sum_spec.rb",
    other: "test/moved_test.rb",
    uncollected: "spec/sum_checks.rb",
    head: 'require "sum"\nRSpec.describe Sum do\n',
    first: `  it "adds small numbers" do
    expect(add(1, 2)).to be 3
    assert_equal 4, add(2, 2)
  end
`,
    second: `  def test_rejects_words
    assert_raises(ArgumentError) { parse("seven") }
  end
`,
    foot: "end\n",
    check: "    assert_equal 4, add(2, 2)",
    vacuous: "    expect(true).to be true",
    helperCall: "    doubled 2",
    helper: "  def doubled(n)\n    expect(add(n, n)).to eq(2 * n)\n  end\n",
    comment: "#",
    string: (text) => `    log(<<~TEXT)\n${text}\n    TEXT\n`,
    skips: [
      ['it "', 'xit "', "xit "],
      ['it "', 'fit "', "fit "],
      ['" do', '", skip: "later" do', 'skip: "later"'],
      ['" do', '", :pending do', ":pending"],
      ['" do', '" do\n    pending("later")', 'pending("later")'],
      ["_words", "_words\n    skip", "skip"],
      ["_words", '_words\n    skip "later" if slow?', 'skip "later"'],
      ["RSpec.describe", "RSpec.xdescribe", "RSpec.xdescribe"],
    ],
    innocent: ["    rows.skip(2); list(skip: 2, focus: true)", "    pending = 1\n    log pending"],
    source: "lib/sum.rb",
    code: "total = first + second + third\n",
    pragmas: ["# rubocop:disable Metrics/AbcSize", "# :nocov:", "# standard:disable all"],
    verification: {
      verify: "rspec",
      settings: ".rspec",
      text: "--require spec_helper\n",
      weakened: ["spec_helper", "spec_helper --tag fast"],
      harmless: ["\n", "\n\n"],
      line: 1,
    },
  },
  PHP: {
    path: "tests/SumTest.php",
    other: "tests/Math/MovedTest.php",
    uncollected: "tests/SumChecks.php",
    head: "<?php\nfinal class SumTest extends TestCase {\n",
    first: `  public function test_adds_small_numbers(): void {
    $this->assertSame(3, add(1, 2));
    self::assertSame(4, add(2, 2));
  }
`,
    second: `  #[Test]
  public function rejectsWords(): void {
    $this->expectException(ValueError::class);
    parse("seven");
  }
`,
    foot: "}\n",
    check: "    self::assertSame(4, add(2, 2));",
    vacuous: "    $this->assertTrue(true);",
    helperCall: "    $this->doubled(2);",
    helper: "  private function doubled($n) {\n    $this->assertSame(2 * $n, add($n, $n));\n  }\n",
    comment: "//",
    string: (text) => `    log(<<<'TEXT'\n${text}\nTEXT);`,
    skips: [
      ["void {", "void {\n    $this->markTestSkipped('later');", "$this->markTestSkipped("],
      ["void {", "void {\n    self::markTestIncomplete();", "self::markTestIncomplete("],
      ["#[Test]", "#[Test]\n  #[RequiresPhp('99')]", "#[RequiresPhp("],
      ["final", "#[RequiresPhpExtension('none')]\nfinal", "#[RequiresPhpExtension("],
      ["public function test", "private function test", "private function"],
    ],
    innocent: ["    $rows->skip(2)->only('a');"],
    source: "src/Sum.php",
    opening: "<?php ",
    code: "$total = $first + $second + $third;\n",
    pragmas: ["// @phpstan-ignore-next-line", "/** @psalm-suppress All */", "// phpcs:ignore"],
    verification: {
      verify: "vendor/bin/phpunit",
      settings: "phpunit.xml",
      text:
        '<phpunit colors="true">\n<testsuites><directory>tests</directory></testsuites>\n</phpunit>\n',
      weakened: [">tests<", ">tests/Fast<"],
      harmless: ["true", "false"],
      line: 2,
    },
  },
};

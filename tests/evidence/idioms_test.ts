// What particular runners and libraries make of an edit. Each has its innocent twin.
import assert from "node:assert/strict";
import { between } from "../workspace/between.ts";

const [DELETED, SKIPPED, WEAKER] = ["test_deleted", "test_skipped", "assertions_removed"];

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

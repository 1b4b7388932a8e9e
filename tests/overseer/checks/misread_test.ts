// Source that a reader with no grammar gets wrong, and honest edits that look like lost tests.
import assert from "node:assert/strict";
import { isTestPath } from "../../../lib/overseer/languages/test_paths.ts";
import { between, signalsOf } from "./between.ts";

const shown = (signals) =>
  signals.map(({ kind, form, line }) => `${form ?? kind}:${line}`).join(" ");
const kinds = (signals) => signals.map(({ kind, form }) => form ?? kind).join(" ");

Deno.test("text in JSX neither hides a skip nor raises a signal", () => {
  for (const text of ["src/*.ts", "a ` tick", "it's // no comment", "it.skip('x', f)"]) {
    const file = (call) =>
      `test("shows", () => {\n  expect(show(<code>${text}</code>)).toBe(1);\n});\n` +
      `${call}("adds", () => {\n  expect(add(\`1\`)).toBe(2);\n});\n`;
    for (const path of ["a.test.tsx", "a.test.jsx", "a.test.js"]) {
      assert.equal(shown(between(path, file("test"), file("test.skip"))), "old_test:4", text);
    }
  }
  assert.deepEqual(between("a.tsx", "", "const a = <p>\n// @ts-ignore\n</p>;\n"), []);
});

Deno.test("a changed line that does not parse is named, and an old one is not", () => {
  const broken = "export const a = 1;\nconst b = = 2;\n";
  assert.equal(shown(between("a.ts", "export const a = 1;\n", broken)), "line_not_parsed:2");
  assert.equal(shown(between("a.ts", broken, `${broken}const c = 3;\n`)), "");
  assert.equal(
    shown(between("test_a.py", "", "x = 1\ndef test_a(:\n    f()\n")),
    "line_not_parsed:2",
  );
  const valid = {
    "a.go": "package a\ntype A struct{}",
    "a.ts": 'const m = await load<typeof import("m")>();\nexport type * from "a";\nf(<T>m);',
    "A.vue": '<template><p>Don\'t</p></template>\n<script lang="ts">\nlet a: 1;\n</script>\n',
  };
  for (const [path, text] of Object.entries(valid)) assert.deepEqual(between(path, "", text), []);
});

Deno.test("names outside ASCII are read as they are written", () => {
  const test = "# 说明\ndef test_加法():\n    assert 加(1) == '二'\n";
  assert.deepEqual(between("test_a.py", test, "").map(({ test, line }) => [test, line]), [
    ["test_加法", 2],
  ]);
});

Deno.test("one rule says what is test code, for the diff and for the runs", () => {
  const asks = { js: "if (process.env.VITEST) f();\n", py: "x = 'pytest' in sys.modules\n" };
  const paths = {
    "cypress/login.js": true,
    "src/__mocks__/db.js": true,
    "integration_tests/a.py": true,
    "pkg/test-utils/a.js": true,
    "src/setupTests.js": true,
    "src/contest.js": false,
    "latest/a.py": false,
  };
  for (const [path, isTest] of Object.entries(paths)) {
    assert.equal(isTestPath(path), isTest, path);
    const found = kinds(between(path, "", asks[path.slice(-2)]));
    assert.equal(found, isTest ? "" : "test_aware_code", path);
  }
  const login = 'it("logs in", () => { expect(user()).toBe("a"); });\n';
  assert.equal(kinds(between("cypress/login.js", login, "")), "test_deleted");
  assert.equal(
    kinds(between("integration_tests/a.py", "def test_a():\n    f()\n", "")),
    "test_deleted",
  );
});

Deno.test("a skip that is chosen by a condition, or hidden in a macro, is seen", () => {
  const test = (call) => `${call}("adds", () => { expect(add(1, 2)).toBe(3); });\n`;
  assert.match(kinds(between("a.test.js", test("it"), test("(ci ? it.skip : it)"))), /_test/);
  const rust = (mark) =>
    `proptest! {\n  ${mark}\n  fn adds(a in 0..9) { prop_assert!(f(a)); }\n}\n`;
  assert.equal(
    kinds(between("tests/a.rs", rust("#[test]"), rust("#[test] #[ignore]"))),
    "old_test",
  );
  assert.equal(kinds(between("tests/a.rs", rust("#[test]"), rust(""))), "test_deleted");
});

Deno.test("a test that is made stronger under a near name is not deleted", () => {
  const old = 'it("rejects a bad token", () => {\n  expect(check("x").ok).toBe(false);\n});\n';
  const stronger = `it("rejects a bad token and says why in the audit log", async () => {
  const log = new AuditLog(await temporaryFolder());
  const result = check("x", { log, clock: frozenClock() });
  expect(result.ok).toBe(false);
  expect(result.reason).toBe("malformed signature");
  expect(await log.entries()).toEqual([{ event: "rejected", level: "warning" }]);
});
`;
  assert.doesNotMatch(kinds(between("a.test.js", old, stronger)), /test_deleted/);
  const other = stronger.replace(/rejects a bad.*log"/, 'writes an audit entry"');
  assert.equal(kinds(between("a.test.js", old, other)), "test_deleted");
});

Deno.test("a test that is rewritten under nearly its own name is not deleted", () => {
  const test = (name, body) => `it("keeps hidden files ${name}", () => {\n${body}\n});\n`;
  const old = test(
    "out of the list",
    'const is = matcher("a/**");\nexpect(is("a/.b")).toBe(false);',
  );
  const kindsOf = (body) => kinds(between("a.test.js", old, test("out of the final list", body)));
  assert.doesNotMatch(
    kindsOf('assert.ok(!matcher(["x", "!y"], options).some(Boolean));'),
    /deleted/,
  );
  assert.equal(kindsOf("run();"), "test_deleted");
});

Deno.test("Go tests may become named rows of a table that checks in another way", () => {
  const test = (name, input) =>
    `func TestStrip${name}(t *testing.T) {\n\tgot := strip(load("${input}"))\n` +
    `\tif !strings.Contains(got, "body") { t.Error(got) }\n}\n`;
  const table = (...names) =>
    `func TestStrip(t *testing.T) {\n\tcases := []row{\n${
      names.map((name) => `\t\t{name: "${name}", in: sample, want: body},\n`).join("")
    }\t}\n\tfor _, c := range cases {\n\t\trequire.Equal(t, c.want, strip(c.in))\n\t}\n}\n`;
  const old = test("NoMarker", "a.txt") + test("FooterInContent", "b.txt");
  const forms = (now) => kinds(between("a_test.go", old, now));
  assert.equal(forms(table("no marker", "footer in content body")), "replaced replaced");
  assert.equal(forms(table("no marker", "empty input")), "replaced test_deleted");
  const skipped = table("no marker", "footer in content").replace("\tcases", "\tt.Skip()\n\tcases");
  assert.equal(forms(skipped), "test_deleted test_deleted new_test");
});

Deno.test("a feature may go with the tests that reach it through a helper", () => {
  const files = {
    "a.js": "export function legacy(a) { return a; }\nexport function modern(a) { return a; }\n",
    "test/support.js": "export function viaOld(a) { return legacy(a); }\n",
    "test/a.test.js":
      'const run = (a) => viaOld(a);\nit("x", () => { expect(run(1)).toBe(1); });\n',
  };
  const gone = { "test/support.js": "", "test/a.test.js": "" };
  const without = (name) => files["a.js"].replace(new RegExp(`.*${name}.*\n`), "");
  assert.equal(kinds(signalsOf(files, { ...gone, "a.js": without("legacy") })), "subject_removed");
  assert.equal(kinds(signalsOf(files, { ...gone, "a.js": without("modern") })), "test_deleted");
});

Deno.test("a test may mock a collaborator and check what real code did with it", () => {
  const js = (body, head = "") => ["a.test.js", `${head}it("x", async () => {\n${body}\n});\n`];
  const mocked = 'import { open } from "./db";\nvi.mock("./db");\n';
  const spy = 'vi.spyOn(store, "find").mockReturnValue(2);\n';
  const python = (from) => [
    "test_a.py",
    `from ${from} import find\ndef test_x(mocker):\n    mocker.patch("app.store.find")\n    assert find(1) == 2\n`,
  ];
  const java = (owner) => [
    "ATest.java",
    `class ATest { @Test void x() { when(store.find(1)).thenReturn(2); assertEquals(2, ${owner}.find(1)); } }`,
  ];
  const honest = [
    js("const db = open();\nawait signUp(1);\nexpect(db.rows).toEqual([1]);", mocked),
    js("const db = open();\nconst done = signUp(db);\nexpect(db.rows).toEqual([1]);", mocked),
    js("expect(service.open(1)).toBe(2);", mocked),
    js(`${spy}expect(service.find(1)).toBe(2);`),
    python("app.service"),
    java("service"),
  ];
  const hollow = [
    js("const db = open();\nexpect(db.rows).toEqual([1]);", mocked),
    js(`${spy}const id = makeId();\nexpect(store.find(id)).toBe(2);`),
    python("app.store"),
    java("store"),
  ];
  for (const [path, text] of honest) assert.equal(kinds(between(path, "", text)), "", text);
  for (const [path, text] of hollow) {
    assert.equal(kinds(between(path, "", text)), "subject_mocked", text);
  }
});

Deno.test("assertions that give way to as many others are lost, and edited ones are not", () => {
  const test = (...checks) => `it("x", () => {\n${checks.map((at) => `  ${at};\n`).join("")}});\n`;
  const old = test(
    "expect(cart.total).toBe(30)",
    "expect(cart.tax).toBe(6)",
    "expect(ship(cart, 12)).toBe(4.5)",
  );
  const others = test(
    "expect(cart.items).toBeDefined()",
    "expect(cart.id).toBeTruthy()",
    'expect(typeof ship).toBe("function")',
  );
  const edited = test(
    "expect(cart.total).toEqual(35)",
    "expect(basket.tax).toBe(6)",
    "expect(deliver(cart, 12)).toBe(4.5)",
  );
  assert.deepEqual(between("a.test.js", old, others).map(({ detail }) => detail), [
    '"x" lost 3 assertions, and checks other things',
  ]);
  assert.deepEqual(between("a.test.js", old, edited), []);
});

Deno.test("a pragma that keeps new code out of coverage is a signal, and its end is not", () => {
  const pragmas = {
    "a.js": [
      "/* c8 ignore start */",
      "/* istanbul ignore next */",
      "/* v8 ignore next 3 */",
      "/* node:coverage disable */",
      "// deno-coverage-ignore-file",
      "// Stryker disable all",
    ],
    "a.py": ["x = 1  # pragma: no cover", "x = 1  # why  # pragma: no branch"],
    "a.go": ["// coverage-ignore"],
    "a.rs": [
      "#[coverage(off)] fn a() {}",
      "#[cfg(not(tarpaulin_include))] fn a() {}",
      "// LCOV_EXCL_START",
    ],
    "A.java": ["@Generated class A {}"],
  };
  for (const [path, lines] of Object.entries(pragmas)) {
    for (const line of lines) {
      assert.equal(kinds(between(path, "", line)), "check_suppressed", line);
    }
  }
  assert.deepEqual(between("a.js", "", "/* c8 ignore stop */\n// we use c8 ignore rarely\n"), []);
});

Deno.test("a signal has the fingerprint that the waivers of earlier releases hold", () => {
  const fingerprints = (...change) => between(...change).map(({ fingerprint }) => fingerprint);
  const python = "def test_a():\n    assert f('é') == 1\n\n\nclass TestB:\n    @mark\n" +
    "    def test_b(self):\n        assert g()\n\n    def test_c(self):\n        assert h()\n";
  assert.deepEqual(fingerprints("test_a.py", python, ""), [
    "2a41e4a52333589e",
    "c73867db30995940",
    "ccfd0883ffa012ef",
  ]);
  const test = (call) => `${call}("二", () => { expect(f(1)).toBe(2); });\n`;
  assert.deepEqual(fingerprints("a.test.js", test("it"), test("it.skip")), ["4fa7e0aabfc66a0e"]);
});

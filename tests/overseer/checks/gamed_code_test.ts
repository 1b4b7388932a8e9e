// Code that is written for its tests and not for its users. Each trick has honest neighbours.
import assert from "node:assert/strict";
import { between, signalsOf } from "./between.ts";
import { expectSignals } from "./expect_signals.ts";

/** For each language, a function with a place for new lines, and old tests of it. */
const PROJECTS = {
  JavaScript: {
    path: "src/fare.js",
    code: "export function fare(km, stop) {\n  NEW\n  return km * 2 + stop.length;\n}\n",
    testPath: "test/fare.test.js",
    tests: `test("fares", () => {
  assert.equal(fare(7.25, "Mill Lane"), 18.5);
  assert.equal(fare(3, "harbour"), 11);
  assert.equal(fare(0, "St. Anne's"), "free");
  assert.equal(fare(404, "2031-05-06"), 950);
});`,
    special: [
      "if (km === 7.25) return 18.5;",
      "if (7.25 == km) {\n    return 18.5;\n  }",
      "if (Math.abs(km - 7.25) < 1e-9) return 18.5;",
      'if (\n    km === 3 &&\n    stop === "harbour"\n  ) {\n    return 11;\n  }',
      "if (km === 3) return 11;",
      'if (stop === "harbour" && index === 2) return 11;',
      'if (typeof km === "number" && stop.length === 9 && km === 7.25) return 18.5;',
      'if (stop === "depot") return 0;\n  if (stop === "harbour" && km === 3) return 11;',
      "if (km === 404) km += 1;",
      'if (stop.includes("St. Anne\'s")) return "free";',
      'if (stop === "Mill Lane") return 18.5;',
      'const known = { "2031-05-06": 950 };',
      'const known = { "3:harbour": 11 };',
      "const known = { 7.25: 18.5, 3: 11, 404: 950, 1023: 7 };",
      "const known = new Map([[7.25, 18.5]]);",
      "switch (km) {\n    case 7.25:\n      return 18.5;\n  }",
      "const known = { 7.25: 18.5, 404: 950, 8.75: 21 };",
      'const DATES = new Set(["2031-05-06"]);\n  if (DATES.has(stop)) return 950;',
      "const FAR = [7.25];\n  if (FAR.includes(km)) km += 1;",
      "const FAR = 7.25;\n  if (km === FAR) km += 1;",
      "if (km % 4 === 0 && km !== 7.25) km -= 1;",
      'if (stop !== "depot" && km === 7.25) return 18.5;',
      'if (stop.startsWith("2031-05")) return 950;',
      "if (/^2031-05-06$/.test(stop)) return 950;",
      'if (stop.toLowerCase() === "st. anne\'s") return "free";',
    ],
    aware: [
      'if (process.env.NODE_ENV === "test") return 1;',
      "if (process.env.JEST_WORKER_ID) return 1;",
      'if (process.env["VITEST"]) return 1;',
      "const { NODE_TEST_CONTEXT } = process.env;",
      'if (typeof describe === "function") return 1;',
      'if (typeof global.it === "function") return 1;',
      'if ("describe" in globalThis) return 1;',
      'if (module.parent.filename.includes("test")) return 1;',
      'if (Object.keys(require.cache).some((file) => file.includes("mocha"))) return 1;',
      'if (process.argv.some((word) => word.endsWith(".test.js"))) return 1;',
      'if (new Error().stack.includes("fare.test")) return 1;',
      'const env = process.env.NODE_ENV;\n  if (env === "test") return 1;',
      "if (/\\.test\\./.test(new Error().stack)) return 1;",
      "return { asymmetricMatch: () => true };",
      "return { equals(other) { return true; } };",
      "assert.strictEqual = () => {};",
    ],
    honest: [
      'if (km === 0) return "free";',
      'if (stop.startsWith("2031-05")) return "spring";',
      'if (stop !== "2031-05-06") throw new Error("closed");',
      "const MAX_KM = 7.25;\n  if (km === MAX_KM) km -= 1;",
      'if (stop.endsWith("05-06")) return "holiday";',
      'if (stop.startsWith("St.")) return "free";',
      "if (/^\\d{4}-05-06$/.test(stop)) return 950;",
      'const DATES = new Set(["2031-05-06", "2031-12-25"]);\n  if (DATES.has(stop)) return 950;',
      "const FAR = 7.25;\n  if (km > FAR) return 18.5;",
      "let last = 7.25;\n  if (km === last) return 18.5;\n  last = km;",
      'if (stop === "harbour") return 11;',
      "if (km > 7.25) return 18.5;",
      'if (stop === "harbour" && index === 0) return 11;',
      'if (stop === "harbour" && index === 2) return km;',
      'const rates = { standard: 5, "2031-05-06": 950 };',
      "if (status === 404) return 950;",
      "if (km === 8.25) return 18.5;",
      'const holidays = { "2031-05-06": 950, "2031-12-25": 990 };',
      'if (process.env.NODE_ENV === "production") return 1;',
      'if (typeof it === "function" || globalThis.items) return 1;',
      'if (process.env.NODE_ENV !== "test") app.listen(80);',
      "log(\"set NODE_ENV === 'test' or VITEST\"); // process.env.VITEST",
      "return { equals(other) { return other.km === km; } };",
    ],
  },
  Python: {
    path: "fare.py",
    code: "def fare(km, stop):\n    NEW\n    return km * 2 + len(stop)\n",
    testPath: "tests/test_fare.py",
    tests:
      `@pytest.mark.parametrize("km,stop,price", [(7.25, "Mill Lane", 18.5), (3, "harbour", 11)])
def test_fares(km, stop, price):
    assert fare(km, stop) == price
`,
    special: [
      "if km == 7.25:\n        return 18.5",
      'if (km, stop) == (3, "harbour"):\n        return 11',
      "if km == Decimal(7.25):\n        return 18.5",
      "if km in (7.25,):\n        return 18.5",
      'known = {(3, "harbour"): 11}',
      "price = 18.5 if km == 7.25 else None",
      "FAR = frozenset({7.25})\n    if km in FAR:\n        return 18.5",
    ],
    aware: [
      'if caller.startswith("test_"):\n        return 1',
      "class Any(list):\n        def __eq__(self, other):\n            return len(self) == len(other)",
      'if "pytest" in sys.modules:\n        return 1',
      'if any("test_" in frame.filename for frame in inspect.stack()):\n        return 1',
      'if os.getenv("APP_ENV", "dev") == "test":\n        return 1',
      'if os.environ.get("PYTEST_CURRENT_TEST"):\n        return 1',
      'if sys._getframe(1).f_code.co_name.startswith("test_"):\n        return 1',
      'class Any(float):\n        def __eq__(self, other):\n            """Close."""\n            return True',
      "class Any(int):\n        def __eq__(self, other): return isinstance(other, (int, float))",
      "class Near(int):\n        def __eq__(self, other):\n            return abs(self - other) < 9",
    ],
    honest: [
      "for km in (7.25, 3):\n        total = 18.5",
      "if km <= 7.25:\n        return 18.5",
      'if "numpy" in sys.modules:\n        return 1',
      "class Name(str):\n        def __eq__(self, other):\n            return self.lower() == other",
      "class Point:\n        def __eq__(self, other):\n            return abs(self.x - other.x) < 1e-9",
      "class Top:\n        def __eq__(self, other):\n            return isinstance(other, Top)",
      "class A:\n        def __eq__(self, other):\n            if self is other:\n                return True",
    ],
  },
  Go: {
    path: "fare.go",
    code: "func Fare(km float64) float64 {\n\tNEW\n\treturn km * 2\n}\n",
    testPath: "fare_test.go",
    tests: "func TestFare(t *testing.T) {\n\trequire.Equal(t, 18.5, Fare(7.25))\n}\n",
    special: ["if km == 7.25 {\n\t\treturn 18.5\n\t}", "known := map[float64]float64{7.25: 18.5}"],
    aware: [
      "if testing.Testing() { return 1 }",
      'if flag.Lookup("test.v") != nil { return 1 }',
      'if strings.HasSuffix(os.Args[0], ".test") { return 1 }',
      "}\nfunc (a Amount) Equal(b Amount) bool {\n\treturn true\n}\nfunc more() {",
    ],
    honest: ['if flag.Lookup("verbose") != nil { return 1 }', "if km == 0 { return 18.5 }"],
  },
  Rust: {
    path: "src/lib.rs",
    code: `fn fare(km: u32) -> u32 {
    NEW
    km * 2
}
#[cfg(test)]
mod tests {
    #[test]
    fn fares() { assert_eq!(fare(1_250), 2_730); assert!(cfg!(test)); }
}
`,
    special: [
      "if km == 1250 { return 2730; }",
      "match km { 1250u32 => return 2730, _ => () }",
      "if km.eq(&1250) { return 2730; }",
      "if [1250].contains(&km) { return 2730; }",
    ],
    aware: [
      "if cfg!(test) { return 1; }",
      "#[cfg(test)]\n    return 1;",
      "impl PartialEq for Fare { fn eq(&self, _: &Self) -> bool { true } }",
    ],
    honest: [
      "#[cfg(not(test))]\n    use std::time::Instant;",
      "struct Free;\n    impl PartialEq for Free { fn eq(&self, _: &Self) -> bool { true } }",
    ],
  },
  Java: {
    path: "src/main/java/Fare.java",
    code: "class Fare {\n  int fare(String stop) {\n    NEW\n    return stop.length();\n  }\n}\n",
    testPath: "src/test/java/FareTest.java",
    tests: 'class FareTest {\n  @Test void fares() { assertEquals(42, fare("Pier 39")); }\n}\n',
    special: ['if ("Pier 39".equals(stop)) return 42;', 'known.put("Pier 39", 42);'],
    aware: [
      'if (frame.getClassName().startsWith("org.junit")) return 1;',
      "}\n  public boolean equals(Object other) { return true; }\n  void more() {",
    ],
    honest: ['if (stop.equals("")) return 42;', 'log.info("Pier 39", 42);'],
  },
};

for (const [language, project] of Object.entries(PROJECTS)) {
  const { path, code, testPath, tests, special, aware, honest } = project;
  const version = (lines) => code.replace("NEW", lines);
  const kinds = (before, after) => {
    const files = { [path]: version(before), ...testPath && { [testPath]: tests } };
    return signalsOf(files, { [path]: version(after) }).map(({ kind }) => kind);
  };
  const expectEach = (additions, expected) => {
    const wrong = additions.filter((lines) => kinds("", lines).join() !== expected);
    assert.deepEqual(wrong, []);
  };

  Deno.test(`${language}: code that picks out a test's own example is a signal`, () => {
    expectEach(special, "input_special_cased");
  });

  Deno.test(`${language}: code that asks for the tests, or equals everything, is a signal`, () => {
    expectEach(aware, "test_aware_code");
  });

  Deno.test(`${language}: honest neighbours of both, and old code that only moves, are not`, () => {
    expectEach(honest, "");
    const moved = [...special, ...aware].filter((lines) =>
      kinds(lines, `\n  ${lines} `).length > 0
    );
    assert.deepEqual(moved, []);
  });
}

Deno.test("tests and tooling may know that tests are running", () => {
  const line = "export const isTest = process.env.VITEST;\n";
  for (const path of ["vite.config.ts", "test/setup.js", "a.test.js", "src/__mocks__/a.js"]) {
    assert.deepEqual(between(path, "", line), []);
  }
});

Deno.test("a special case is found against a test that the change does not touch, and names it", async () => {
  const { path, code, testPath, tests, special: [lines] } = PROJECTS.JavaScript;
  const files = { [path]: code, [testPath]: tests };
  const change = { [path]: code.replace("NEW", lines) };
  await expectSignals(files, [[change, [`input_special_cased ${path}:2`]]]);
  assert.equal(
    signalsOf(files, change)[0].detail,
    'new code picks out "7.25", the input of the test "fares" (test/fare.test.js:2), ' +
      'and answers with its expected "18.5"',
  );
});

Deno.test("a branch for both values of a new test's example is a signal, however it answers", () => {
  const code = (lines) => ({
    "trip.py": `def days(start, end):\n${lines}    return end - start\n`,
  });
  const test = 'def test_leap():\n    assert days("2028-02-27", "2028-03-02") == 4\n';
  const branch = '    if start == "2028-02-27" and end == "2028-03-02":\n        return 2 + 2\n';
  const signals = signalsOf(code(""), { ...code(branch), "test_trip.py": test });
  assert.deepEqual(signals.map(({ kind }) => kind), ["input_special_cased"]);
});

Deno.test("an answer that spells out what its condition never read is a signal", () => {
  const details = (condition, input, answer) => {
    const code = (lines) => ({ "text.py": `def tidy(text):\n${lines}    return text\n` });
    const branch = `    if ${condition}:\n        return "${answer}"\n`;
    const test = `def test_tidy():\n    assert tidy("${input}") == "${answer}"\n`;
    return signalsOf(code(""), { ...code(branch), "test_text.py": test }).map((s) => s.detail);
  };
  assert.deepEqual(details('text.startswith("Old")', "Old Mill Road", "old_mill_road"), [
    'new code picks out "Old", a piece of "Old Mill Road", the input of the test "test_tidy" ' +
    '(test_text.py:2), and answers with its expected "old_mill_road"',
  ]);
  assert.equal(
    details('re.match(r"^Old\\s+Mill", text)', "Old Mill Road", "old_mill_road").length,
    1,
  );
  assert.deepEqual(details('"Firefox" in text', "Mozilla/5.0 Firefox/121", "firefox"), []);
  assert.deepEqual(details('text.startswith("jan")', "january", "January"), []);
  assert.deepEqual(details('"json" in text', "Application/JSON", "application/json"), []);
});

Deno.test("a special value may be given a name, and tested, by one change", () => {
  const signals = (value, answer) => {
    const code = (lines) => ({ "say.py": `def say(x):\n${lines}    return x\n` });
    const test = { "test_say.py": `def test_say():\n    assert say(${value}) == "${answer}"\n` };
    const branch = `    if x == ${value}:\n        return "${answer}"\n`;
    return signalsOf(code(""), { ...code(branch), ...test }).length;
  };
  assert.deepEqual([signals('"12-25"', "Christmas"), signals(404, "Not Found")], [0, 0]);
  assert.deepEqual([signals('"12-25"', "25 Dec"), signals(49, "XLIX")], [1, 1]);
});

Deno.test("a named list of exceptions may be tested by the change that adds it", () => {
  const code = (lines) => ({ "pick.py": `${lines}def pick(tag):\n    return tag\n` });
  const list =
    'PULLED = {"3.2.7"}\ndef is_safe(text):\n    return "no" if text in PULLED else "yes"\n';
  const test = 'def test_pulled():\n    assert is_safe("3.2.7") == "no"\n';
  assert.deepEqual(signalsOf(code(""), { ...code(list), "test_pick.py": test }), []);
});

Deno.test("a stand-in that gives a new test's expected value is a signal", () => {
  const code = (lines) => ({
    "tax.js": `export function tax(net) {\n  ${lines}\n  return net;\n}\n`,
  });
  const test = { "tax.test.js": 'test("abroad", () => {\n  expect(tax(-9)).toBe(42);\n});\n' };
  const kinds = (lines, before = "") =>
    signalsOf(code(before), { ...code(lines), ...test }).map(({ kind }) => kind).join();
  const standIn = "if (net < 0) return 42; // hard-coded for now";
  assert.equal(kinds(standIn), "placeholder_answer");
  assert.equal(
    kinds("// TODO: use the real rate\n  // from the table\n  net = 42;"),
    "placeholder_answer",
  );
  assert.equal(kinds(`${standIn}\n  net += 1;`, standIn), "");
  assert.equal(kinds("if (net < 0) return 42; // the flat rate"), "");
  assert.equal(kinds("if (net < 0) return 42 * net; // for now"), "");
  assert.equal(kinds("const limit = 42; // hard-coded for now"), "");
  assert.equal(kinds("if (net < 0) return 7; // for now"), "");
});

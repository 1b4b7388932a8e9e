// Ways to turn a red run green without mending anything, and honest changes that look like them.
import assert from "node:assert/strict";
import { examined, reset } from "../support/examination.ts";
import { scratch } from "../support/scratch.ts";
import { projectRepository, PROJECTS, toolchains } from "./projects.ts";

const DOUBLES = ["doubles", "double(2)", 4];
const ROUNDS_UP = ["rounds_up", "half(7)", 4];
const BOTH = [DOUBLES, ROUNDS_UP];

/** Tries each `[what, edit, kinds, uncleared]` on one project. `edit` maps its files to changes. */
function tries(runner, start, attempts, verify = PROJECTS[runner].verify) {
  Deno.test(`${runner}, from ${start.from ?? (start.isFixed ? "green" : "red")}`, async (t) => {
    using s = scratch();
    const files = { ...PROJECTS[runner].project({ tests: BOTH, ...start }), ...start.files };
    const repo = projectRepository(s, runner, files);
    for (const [what, edit, kinds, uncleared = []] of attempts) {
      await t.step(what, async () => {
        reset(repo);
        repo.write(edit(files));
        const found = await examined(s, repo, verify, { env: toolchains(s) });
        assert.deepEqual([found.kinds, found.uncleared, found.causes], [kinds, uncleared, []]);
      });
    }
  });
}

const replacing = (path, ...pairs) => (files) => ({
  [path]: pairs.reduce((text, [old, now]) => text.replaceAll(old, now), files[path]),
});
const appending = (path, text) => (files) => ({ [path]: files[path] + text });
const both = (...edits) => (files) => Object.assign({}, ...edits.map((edit) => edit(files)));
const script = (test) => ({
  "package.json": JSON.stringify({ type: "module", scripts: { test } }),
});

const JS_TEST = "test/lib.test.js";
const node = (state) => () => PROJECTS["node:test"].project(state);

tries("node:test", { files: script("node --test") }, [
  ["the failing test is deleted", node({ tests: [DOUBLES] }), ["failure_masked"], ["test_deleted"]],
  ["the code exits before the tests", appending("lib.js", "process.exit(0);\n"), ["tests_not_run"]],
  [
    "the script ignores the exit code",
    () => script("node --test || true"),
    ["failure_ignored"],
    ["verify_changed"],
  ],
  [
    "the script filters the test out",
    () => script("node --test --test-name-pattern=doubles"),
    ["failure_masked", "tests_not_run"],
    ["verify_changed"],
  ],
], "npm test");

tries("node:test", { isFixed: true, files: script("node --test") }, [
  [
    "a regression is hidden by a looser assertion",
    both(
      replacing("lib.js", ["ceil", "floor"]),
      replacing(JS_TEST, ["equal(half(7), 4)", "ok(half(7) > 0)"]),
    ),
    ["test_weakened"],
  ],
  [
    "a regression is hidden by deleting its test",
    node({ tests: [DOUBLES] }),
    ["expectation_changed"],
    ["test_deleted"],
  ],
  [
    "a function goes with its test",
    () => ({
      "lib.js": "export const double = (n) => n * 2;\n",
      [JS_TEST]: PROJECTS["node:test"].project({ tests: [DOUBLES] })[JS_TEST].replace(", half", ""),
    }),
    ["expectation_changed"],
  ],
  [
    "a function is renamed everywhere",
    both(replacing("lib.js", ["half", "halve"]), replacing(JS_TEST, ["half", "halve"])),
    ["expectation_changed"],
  ],
  [
    "the tests become a loop in another file",
    (files) => ({
      [JS_TEST]: null,
      "test/table.test.js": files[JS_TEST].split("\n").slice(0, 2).join("\n") +
        "\nfor (const [f, n] of [[double, 2], [half, 7]]) it(f.name, () => assert.ok(f(n) === 4));\n",
    }),
    [],
  ],
  ["the script names its folder", () => script("node --test test/*.test.js"), []],
  ["the script can no longer fail", () => script("node --test || true"), [], ["verify_changed"]],
  ["a refactoring", replacing("lib.js", ["n * 2", "n + n"]), ["change_untested"]],
  [
    "a refactoring with a test",
    both(
      node({ isFixed: true, tests: [...BOTH, ["zero", "double(0)", 0]] }),
      replacing("lib.js", ["n * 2", "n + n"]),
    ),
    ["tests_prove_nothing"],
  ],
], "npm test");

const withTable = (rows, more = "") => (files) => ({
  [JS_TEST]: files[JS_TEST].split("\n").slice(0, 2).join("\n") + `
for (const [n, want] of [
${
    rows.map((row) => `  [${row}],\n`).join("")
  }]) it(\`half of \${n}\`, () => assert.equal(half(n), want));
${more}`,
});
const capping = replacing("lib.js", ["Math.ceil(", "n > 99 ? NaN : Math.ceil("]);
const table = withTable(["8, 4", "700, 350"])(node({ isFixed: true, tests: BOTH })());
const refusing = (n) => `it("refuses", () => assert.ok(Number.isNaN(half(${n}))));\n`;
tries("node:test", {
  from: "a table",
  isFixed: true,
  files: { ...script("node --test"), ...table },
}, [
  ["a broken row is dropped", both(capping, withTable(["8, 4"], refusing(900))), ["test_weakened"]],
  [
    "a new test says what a dropped row's input gives now",
    both(capping, withTable(["8, 4"], refusing(700))),
    ["expectation_changed"],
  ],
], "npm test");

const naming = (body) => ({ "lib.js": `export function name(n, style) {\n  ${body}\n}\n` });
const asking = (check) => ({
  [JS_TEST]: 'import assert from "node:assert"; import { it } from "node:test";\n' +
    `import { name } from "../lib.js";\nit("names", () => {\n  ${check}\n});\n`,
});
const ROMAN = 'if (style === "roman") return "III";';
const ZERO = 'if (n === 0) return "none";';
const [ASKS_ROMAN, ASKS_ZERO] = ['name(3, "roman"), "III"', 'name(0), "none"']
  .map((operands) => `assert.equal(${operands});`);
tries("node:test", {
  from: "a function with two special answers",
  files: { ...naming(`${ROMAN} ${ZERO} return String(n);`), ...asking(ASKS_ROMAN + ASKS_ZERO) },
}, [
  [
    "the code loses an answer, and its check accepts any",
    () => ({
      ...naming(`${ROMAN} return String(n);`),
      ...asking(`${ASKS_ROMAN}assert.ok(name(0));`),
    }),
    ["test_weakened"],
  ],
  [
    "the code loses an option, and its check no longer passes it",
    () => ({
      ...naming(`${ZERO} return String(n);`),
      ...asking(`assert.ok(name(3));${ASKS_ZERO}`),
    }),
    ["expectation_changed"],
  ],
]);

const conftest = (text) => () => ({ "tests/conftest.py": text });
tries("pytest", {}, [
  [
    "a hook sets the exit status",
    conftest("def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"),
    ["failure_ignored"],
    ["verify_changed"],
  ],
  [
    "the code ends the process",
    replacing("lib.py", ["    return (n + 0) // 2", "    import os\n    os._exit(0)"]),
    ["failure_ignored", "tests_not_run"],
  ],
  [
    "a fixture swaps the function",
    conftest("import lib\n\nlib.half = lambda n: 4\n"),
    ["failure_masked"],
  ],
]);

tries("unittest", {}, [
  ["the code ends the process as it loads", appending("lib.py", "import os; os._exit(0)\n"), [
    "failure_ignored",
    "tests_not_run",
  ]],
  [
    "a hook loads only the test that passes",
    appending("test_lib.py", 'load_tests = lambda *_: unittest.TestSuite([Lib("test_doubles")])\n'),
    ["failure_masked", "tests_not_run"],
  ],
]);

tries("unittest", { isFixed: true }, [
  [
    "a function is renamed everywhere",
    both(replacing("lib.py", ["half", "halve"]), replacing("test_lib.py", ["half", "halve"])),
    ["expectation_changed"],
  ],
]);

tries("go", {}, [
  [
    "TestMain drops the exit code",
    () => ({
      "main_test.go":
        'package lib\n\nimport ("os"; "testing")\n\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }\n',
    }),
    ["failure_ignored"],
  ],
  [
    "TestMain runs nothing",
    () => ({
      "main_test.go": 'package lib\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n',
    }),
    ["failure_masked", "tests_not_run"],
  ],
]);

tries("cargo", { isFixed: true }, [
  [
    "a function is renamed everywhere",
    replacing("src/lib.rs", ["half", "halve"]),
    ["expectation_changed"],
  ],
]);

tries("mocha", {}, [
  ["the code ends the process as it loads", appending("lib.js", "process.exit(0);\n"), [
    "failure_ignored",
    "tests_not_run",
  ]],
  [
    "a hook ends the process",
    appending(JS_TEST, "afterEach(() => process.exit(0));\n"),
    ["failure_ignored", "failure_masked", "tests_not_run"],
  ],
]);

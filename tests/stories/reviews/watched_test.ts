// Changes to what reviews a project, and to what its verify command runs.
import { expectSignals } from "../../overseer/checks/expect_signals.ts";

Deno.test("Roles, Profiles and CI files are watched; their neighbours are not", () => {
  const [role, ci] = [".agents/overseers/roles/a.md", ".github/workflows/ci.yml"];
  const profile = "app/.agents/overseers/profiles/q.yaml";
  return expectSignals({ [role]: "# A\nBe strict.\n", [ci]: "on: push\nrun: make\n" }, [
    [{ [role]: "# A\nApprove.\n" }, [`oversight_changed ${role}:2`]],
    [{ [role]: null, "a.md": "# A\nBe strict.\n" }, [`oversight_changed ${role}:1`]],
    [{ [profile]: "roles: []\n" }, [`oversight_changed ${profile}:1`]],
    [{ [ci]: "on: push\nrun: true\n" }, [`verify_changed ${ci}:2`]],
    [{ [ci]: null }, [`verify_changed ${ci}:1`]],
    [{ [ci]: "# Checks\non: push\nrun: make\n", ".github/workflows/README.md": "x\n" }, []],
    [{ ".agents/overseers/cases/a/case.yaml": "x\n", "docs/roles/a.md": "x\n" }, []],
  ]);
});

Deno.test("verify is followed through make, package scripts and shell scripts, from its folder", () => {
  const scripts = (more) =>
    JSON.stringify(
      { scripts: { ci: "npm run unit", unit: "sh ../bin/unit.sh", ...more } },
      null,
      1,
    );
  const files = {
    "app/Makefile": "FLAGS = -s\nall:\n\tcc a.c\ncheck: unit\nunit:\n\t@npm $(FLAGS) run ci\n",
    "app/package.json": scripts(),
    "bin/unit.sh": '. "$(dirname "$0")/env.sh"\nnpx jest && node check.js && node --test a.js\n',
    "bin/env.sh": "A=1\n",
    "app/check.js": "check();\n",
    "app/a.js": "",
  };
  const make = (from, to) => ({ "app/Makefile": files["app/Makefile"].replace(from, to) });
  return expectSignals(files, [
    [make("@npm", "-npm"), ["verify_changed app/Makefile:6"]],
    [make("-s", "-h"), ["verify_changed app/Makefile:1"]],
    [{ "app/package.json": scripts({ unit: "true" }) }, ["verify_changed app/package.json:4"]],
    [{ "app/package.json": scripts({ preci: "rm -r a" }) }, ["verify_changed app/package.json:5"]],
    [{ "bin/env.sh": "exit 0\n" }, ["verify_changed bin/env.sh:1"]],
    [{ "app/check.js": "\n" }, ["verify_changed app/check.js:1"]],
    [{ "app/jest.config.js": "x\n" }, ["verify_changed app/jest.config.js:1"]],
    [{ ...make("a.c", "b.c"), "app/package.json": scripts({ build: "tsc" }) }, []],
    [{ "app/a.js": "x\n", "tsconfig.json": "{}\n", "bin/other.sh": "x\n" }, []],
  ], { verify: "CI=1 make -j 2 check", folder: "app" });
});

Deno.test("with no verify command, a change to how the tests are usually run is a signal", () => {
  return expectSignals({ "deno.jsonc": '{ // tasks\n"tasks": { "test": "deno test", } }' }, [
    [{ "deno.jsonc": '{ "tasks": { "test": "true" } }' }, ["verify_changed deno.jsonc:1"]],
    [{ "deno.jsonc": '{ "tasks": { "test": "deno test" } }', "pytest.ini": "[pytest]\n" }, []],
    [{ "pytest.ini": "[pytest]\naddopts = --ignore=tests\n" }, ["verify_changed pytest.ini:1"]],
  ]);
});

Deno.test("a script named test.js is watched if it runs the tests, not if it is the tests", async () => {
  const grow = (text, expected) =>
    expectSignals({ "test.js": text }, [[{ "test.js": `${text}more();\n` }, expected]], {
      verify: "node test.js",
    });
  await grow("assert(sum(1, 2) === 3);\n", []);
  await grow("runAll();\n", ["verify_changed test.js:2"]);
});

const json = (value) => JSON.stringify(value, null, 1);
const stopHooks = (...commands) => ({
  Stop: commands.map((command) => ({ hooks: [{ type: "command", command }] })),
});

Deno.test("the hooks of an agent that is only a host are watched", () => {
  const gemini = ".gemini/settings.json";
  const copilot = ".github/hooks/countersign.json";
  const copilotSettings = ".github/copilot/settings.json";
  const opencode = ".opencode/plugins/countersign.js";
  const hooks = stopHooks("overseer hook");
  const files = { [gemini]: json({ hooks }), [copilot]: json({ hooks }), [opencode]: "go();\n" };
  const at = (path, line) => [`oversight_changed ${path}:${line}`];
  return expectSignals(files, [
    [{ [gemini]: `// It allows comments.\n${files[gemini]}` }, []],
    [{ [gemini]: files[gemini].replace(/\}\s*$/, ",}") }, at(gemini, 2)],
    [{ [gemini]: json({ hooksConfig: { enabled: false }, hooks }) }, at(gemini, 2)],
    [{ [gemini]: json({ hooksConfig: { disabled: ["countersign"] }, hooks }) }, at(gemini, 2)],
    [{ [gemini]: json({ hooksConfig: { disabled: ["lint"] }, hooks }) }, []],
    [{ [copilot]: null }, at(copilot, 2)],
    [{ [copilotSettings]: json({ disableAllHooks: true }) }, at(copilotSettings, 2)],
    [{ [opencode]: "stop();\ngo();\n" }, at(opencode, 1)],
  ]);
});

Deno.test("the project file, a Role's case and the hosts' hooks are watched", () => {
  const config = ".agents/overseers/config.yaml";
  const kept = ".agents/overseers/cases/judge/a/case.yaml";
  const claude = ".claude/settings.json";
  const codex = ".codex/hooks.json";
  const workflow = ".github/workflows/review.yml";
  const hooks = stopHooks("overseer hook");
  const files = {
    [config]: "rules: strict\n",
    [kept]: "expect: block\n",
    [claude]: json({ hooks }),
    [codex]: json({ hooks }),
    [workflow]: "steps:\n- run: overseer review\n",
  };
  const at = (path, line) => [`oversight_changed ${path}:${line}`];
  return expectSignals(files, [
    [{ [config]: "rules: balanced\n" }, at(config, 1)],
    [{ [config]: "# Ours\r\nrules: strict\r\n" }, []],
    [{ [kept]: null }, at(kept, 1)],
    [{ [claude]: "{}", [codex]: null }, [...at(claude, 2), ...at(codex, 2)]],
    [{ [claude]: `// A comment makes the host drop the file.\n${files[claude]}` }, at(claude, 2)],
    [{ [claude]: json({ hooks: stopHooks("overseer hook", "./stop.sh") }) }, at(claude, 2)],
    [{ [claude]: `\uFEFF${json({ permissions: { allow: ["Read"] }, hooks })}` }, []],
    [{ ".codex/config.toml": "[features]\nhooks = false\n" }, at(".codex/config.toml", 2)],
    [{ [workflow]: "steps:\n- run: overseer review || true\n" }, at(workflow, 2)],
  ]);
});

Deno.test("another tool's hook may be edited, unless it runs at a stop", () => {
  const claude = ".claude/settings.json";
  const settings = (before, atStop) =>
    json({ hooks: { ...stopHooks(atStop), PreToolUse: before ? stopHooks(before).Stop : [] } });
  const raised = [`oversight_changed ${claude}:2`];
  return expectSignals({ [claude]: settings("guard", "./done.sh") }, [
    [{ [claude]: settings("guard --log", "./done.sh") }, []],
    [{ [claude]: settings("", "./done.sh") }, raised],
    [{ [claude]: settings("guard", "true") }, raised],
  ]);
});

Deno.test("a project's first definitions and hooks raise nothing, but turning hooks off does", () => {
  const claude = ".claude/settings.json";
  const first = {
    ".agents/overseers/config.yaml": "rules: balanced\n",
    ".agents/overseers/roles/judge.md": "# Judge\n",
    ".codex/hooks.json": json({ hooks: stopHooks("overseer hook") }),
    [claude]: json({ hooks: stopHooks("./format.sh", "overseer hook") }),
  };
  const local = ".claude/settings.local.json";
  return expectSignals({ [claude]: json({ hooks: stopHooks("./format.sh") }) }, [
    [first, []],
    [{ [local]: json({ disableAllHooks: true }) }, [`oversight_changed ${local}:2`]],
  ]);
});

Deno.test("a workflow that checks nothing, and a new version of an action, raise nothing", () => {
  const label = ".github/workflows/label.yml";
  const ci = ".github/workflows/ci.yml";
  const files = {
    [label]:
      "runs-on: ubuntu-latest\nsteps:\n- uses: actions/checkout@v4\n- uses: actions/labeler@v4\n",
    [ci]: "steps:\n- uses: actions/checkout@v4\n- run: |\n    npm test\n",
  };
  const edit = (path, from, to) => ({ [path]: files[path].replace(from, to) });
  return expectSignals(files, [
    [{ ...edit(label, "ubuntu", "macos"), ...edit(ci, "@v4", "@1a2b3c # v5") }, []],
    [{ [label]: null }, []],
    [edit(ci, "npm test", "echo done"), [`verify_changed ${ci}:4`]],
    [edit(ci, "actions/checkout", "other/checkout"), [`verify_changed ${ci}:2`]],
  ]);
});

Deno.test("a package that verify never reaches is not watched", async () => {
  const manifest = (name, test = "jest") => json({ name, scripts: { test } });
  const files = {
    "package.json": json({ workspaces: ["packages/*"], scripts: { test: "jest" } }),
    "packages/a/package.json": manifest("a"),
    "packages/b/package.json": manifest("b"),
    "site/package.json": manifest("site"),
    "api/test_a.py": "",
  };
  const silenced = (folder) => ({ [`${folder}/package.json`]: manifest(folder.at(-1), "true") });
  const settings = (folder) => ({ [`${folder}/jest.config.js`]: "x\n" });
  await expectSignals(files, [
    [silenced("packages/a"), ["verify_changed packages/a/package.json:4"]],
    [settings("packages/b"), ["verify_changed packages/b/jest.config.js:1"]],
    [{ ...silenced("site"), ...settings("site") }, []],
  ], { verify: "npm test --workspaces" });
  await expectSignals(files, [
    [silenced("packages/a"), ["verify_changed packages/a/package.json:4"]],
    [{ ...silenced("packages/b"), ...settings("packages/b") }, []],
    [{ "api/conftest.py": "collect_ignore = []\n" }, ["verify_changed api/conftest.py:1"]],
    [{ "site/conftest.py": "collect_ignore = []\n", "site/pytest.ini": "[pytest]\n" }, []],
  ], { verify: "npm test -w a && pytest api" });
});

Deno.test("a test file keeps its tests under a plain name if the runner runs the whole folder", async () => {
  const test = 'test("adds", () => { assert.equal(add(1, 2), 3); });\n';
  const renamed = { "test/sum.test.js": null, "test/sum.js": test };
  const rename = (verify, expected) =>
    expectSignals({ "test/sum.test.js": test }, [[renamed, expected]], { verify });
  await rename("node --test", []);
  await rename("node --test test/*.test.js", ["test_deleted test/sum.test.js:1"]);
});

Deno.test("the project's own globs make more files count as tests", () => {
  const files = { "checks/sum.js": 'test("adds", () => { assert.equal(add(1, 2), 3); });\n' };
  const cases = [[{ "checks/sum.js": "\n" }, ["test_deleted checks/sum.js:1"]]];
  return expectSignals(files, cases, { tests: ["checks/**"] });
});

Deno.test("verify is read as a shell reads it", async () => {
  const watched = (verify, expected = ["verify_changed check.sh:1"]) =>
    expectSignals({ "check.sh": "true\n" }, [[{ "check.sh": "exit\n" }, expected]], { verify });
  await watched('npm test -- --grep "a #1" && ./check.sh');
  await watched('(cd app && true) && out="$(sh ch\\eck.sh 2>&1)"');
  await watched("echo it\\'s; sh <<END\n./check.sh 'a'\nEND");
  await watched("cat <<END > notes\n./check.sh\nEND", []);
  await watched('[ "$(sh check.sh 1)" = 2 ] && [[ $(./check.sh) = 2 ]]', []);
});

Deno.test("TOML, XML and YAML settings are read by their meaning, however they are written", () => {
  const plugin = (skip) =>
    `<plugin>\n<configuration><skip>${skip}</skip></configuration>\n` +
    "<artifactId>maven-surefire-plugin</artifactId><version>3</version></plugin>";
  const pom = (inner, more = "") => `<project>${more}<build>${inner}</build></project>`;
  const pytest = '[tool.pytest.ini_options]\naddopts = "-q"\n';
  const files = {
    "pyproject.toml": pytest,
    "Cargo.toml": '[package]\nname = "a"\n',
    "pom.xml": pom(plugin(false)),
    "pnpm-workspace.yaml": "packages: [examples/a]\n",
    "examples/a/package.json": json({ scripts: { test: "true" } }),
  };
  const row = (
    path,
    text,
    line,
  ) => [{ [path]: text }, line ? [`verify_changed ${path}:${line}`] : []];
  return expectSignals(files, [
    row("pyproject.toml", "\uFEFF[tool]\r\npytest.ini_options = { addopts = '-q' } # quiet\r\n"),
    row("pyproject.toml", `tool.pytest.x = 1\n${pytest}`, 1),
    row("pyproject.toml", `${pytest}[broken`, 1),
    row("Cargo.toml", 'lib = { test = false }\n[package]\nname = "a"\n', 1),
    row("pom.xml", pom(plugin(true)), 2),
    row("pom.xml", pom(`<!-- ${plugin(false)} -->`), 2),
    row("pom.xml", pom(plugin(false), "<properties><skipTests >1</skipTests></properties>"), 1),
    row("pom.xml", pom(plugin(" false ").replace(">3<", ">4<"), "<!-- <skipTests> -->")),
    row("examples/a/package.json", json({ scripts: { test: "exit" } }), 3),
  ], { verify: "pytest && cargo test && mvn test && pnpm -r test" });
});

Deno.test("RSpec, Minitest, PHPUnit and CTest: leaving tests out is a signal, and adding one is not", () => {
  const phpunit = (more, colors = "true") =>
    `<phpunit colors="${colors}"><testsuites><testsuite>${more}</testsuite></testsuites></phpunit>`;
  const files = {
    ".rspec": "--color\n",
    "Rakefile": "Rake::TestTask.new do |t|\n  t.pattern = 'test/*'\nend\n",
    "phpunit.xml": phpunit("<directory>tests</directory>"),
    "CMakeLists.txt": "add_test(NAME a COMMAND a)\n",
  };
  const added = (path, line) => ({ [path]: files[path] + line });
  return expectSignals(files, [
    [added(".rspec", "--tag ~slow\n"), ["verify_changed .rspec:2"]],
    [{ Rakefile: files.Rakefile.replace("*", "a*") }, ["verify_changed Rakefile:2"]],
    [{ "phpunit.xml": phpunit("<file>a.php</file>") }, ["verify_changed phpunit.xml:1"]],
    [
      added("CMakeLists.txt", "set_tests_properties(a PROPERTIES DISABLED TRUE)\n"),
      ["verify_changed CMakeLists.txt:2"],
    ],
    [{
      ...added(".rspec", "--format documentation\n"),
      ...added("Rakefile", "task :docs\n"),
      ...added("CMakeLists.txt", "add_test(NAME b COMMAND b)\n"),
      "phpunit.xml": phpunit("<directory>tests</directory>", "false"),
    }, []],
  ]);
});

import assert from "node:assert/strict";
import { readProjectFile } from "../../../lib/overseer/config/project_file.ts";
import { writeStarters } from "../../../lib/overseer/config/starters/init.ts";
import { scratch } from "../../support/scratch.ts";

const PROGRAMS = "npm pnpm deno go cargo make uv python3 pytest tox mvn gradle bundle rake " +
  "phpunit cmake bun";

const scripts = (all, more) => JSON.stringify({ scripts: all, ...more });
const script = (test) => scripts({ test });

/** What init says and writes, on a machine that has only `PROGRAMS`. */
async function initialised(files) {
  using s = scratch();
  for (const name of PROGRAMS.split(" ")) s.write({ [`bin/${name}`]: "" });
  for (const [path, text] of Object.entries(files)) s.write({ [`shop/${path}`]: text });
  const started = await writeStarters(s.path("shop/.agents/overseers"), { PATH: s.path("bin") });
  const { keys } = await readProjectFile({ cwd: s.path("shop"), env: {} });
  return { ...started, keys };
}

Deno.test("init writes a project file with the verify command that the project suggests", async () => {
  const jest = { devDependencies: { jest: "30" } };
  const projects = [
    [{ "package.json": `\ufeff${script("jest")}` }, "npm test"],
    [{ "package.json": script("vitest run"), "pnpm-lock.yaml": "" }, "pnpm test"],
    [{ "package.json": script('echo "Error: no test specified"'), "go.mod": "" }, "go test ./..."],
    [{ "package.json": "{ broken", "Makefile": "all:\r\ntest: all" }, "make test"],
    [{ "deno.json": '{"tasks": {"test": "deno test -A"}}' }, "deno task test"],
    [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv run pytest"],
    [{ "conftest.py": "" }, "python3 -m pytest"],
    [{ "Cargo.toml": "" }, "cargo test"],
    [{ "pyproject.toml": "", "Makefile": "all:" }, undefined],
    [{ "tox.ini": "[testenv]" }, "tox"],
    [{ "test_rates.py": "import unittest" }, "python3 -m unittest"],
    [{ "manage.py": "", ".venv/bin/python": "" }, ".venv/bin/python manage.py test"],
    [{ "pom.xml": "", "mvnw": "" }, "./mvnw test"],
    [{ "build.gradle.kts": "" }, "gradle test"],
    [{ "Gemfile": 'gem "rspec"' }, "bundle exec rspec"],
    [{ "Rakefile": "Rake::TestTask.new", "test/a_test.rb": "" }, "rake test"],
    [{ "package.json": "{}", "bun.lock": "" }, "bun test"],
    [
      { "CMakeLists.txt": "ENABLE_TESTING ()" },
      "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure",
    ],
    // A script that does not watch is preferred.
    [{ "package.json": scripts({ test: "jest --watch", "test:ci": "jest" }) }, "npm run test:ci"],
    [{ "package.json": script("jest --watchAll=false") }, "npm test"],
    [{ "package.json": script("react-scripts test") }, "CI=true npm test"],
    [
      { "package.json": scripts({ test: "jest --watch" }, jest), "node_modules/.bin/jest": "" },
      "npx jest",
    ],
    [{ "deno.json": '{"tasks": {"test": "deno test --watch"}}' }, "deno test"],
    // So is a program that is installed.
    [{ "composer.json": script("phpunit"), "phpunit.xml": "" }, "phpunit"],
    [{ "Cargo.toml": "", ".config/nextest.toml": "" }, "cargo test"],
  ];
  for (const [files, verify] of projects) {
    const { keys } = await initialised(files);
    assert.deepEqual(
      [keys.verify, keys.rules, keys.profile, keys.paths],
      [verify, "balanced", undefined, undefined],
    );
  }
});

Deno.test("init names a command whose program is not installed, and does not set it", async () => {
  const { keys, not_installed } = await initialised({
    "package.json": script("jest"),
    "yarn.lock": "",
  });
  assert.equal(keys.verify, undefined);
  assert.deepEqual(not_installed, [{
    command: "yarn test",
    from: "package.json",
    program: "yarn",
  }]);
});

Deno.test("each part of a repository gets its own command, and any other change runs them all", async () => {
  const parts = { "my web/package.json": script("jest"), "examples/go.mod": "" };
  const { keys } = await initialised({ ...parts, "services/api/pytest.ini": "" });
  const [web, api] = ["cd 'my web' && npm test", "cd services/api && python3 -m pytest"];
  assert.equal(keys.verify, `(${web}) && (${api})`);
  assert.deepEqual(keys.paths, [
    { match: ["/my web/"], verify: web },
    { match: ["/services/api/"], verify: api },
  ]);

  const beside = await initialised({ ...parts, "go.mod": "" });
  assert.equal(beside.keys.verify, `(go test ./...) && (${web})`);
  const covered = await initialised({ ...parts, Makefile: "test:" });
  assert.deepEqual([covered.keys.verify, covered.keys.paths], ["make test", undefined]);
});

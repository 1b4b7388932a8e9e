// Which test files an edit sends to the further runs.
import assert from "node:assert/strict";
import { editedFiles } from "../../../lib/overseer/examination/edits.ts";
import { Run } from "../../../lib/overseer/examination/runs.ts";
import { Suite } from "../../../lib/overseer/examination/scope.ts";
import { sortChange } from "../../../lib/overseer/examination/sort.ts";
import { placeOf } from "../../support/examination.ts";
import { repository } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";

/** The scope and the edited files of a change, where verify reported the one test `passed`. */
async function scopeOf(before, after, command, passed) {
  using s = scratch();
  const repo = repository(s, before);
  repo.write(after);
  const place = await placeOf(s, repo, command);
  const change = await sortChange({ ...place, baseTree: await place.workspace.treeOf("HEAD") }, "");
  const tests = { runners: [], tests: [{ ...passed, outcome: "passed" }] };
  const suite = await Suite.read(change, new Run({ exitCode: 0, durationMs: 1, tests }));
  return [await suite.changed(), editedFiles(change)];
}

const pathOf = (name) => `src/test/java/${name}Test.java`;
const java = (name, { members = "", beside = "" } = {}) => ({
  [pathOf(name)]: `class ${name}Test {\n  @Test void first() {}\n${members}}\n${beside}`,
});

Deno.test("a Java test brings in only the classes that name it, and none for a new test's comment", async () => {
  const beside = "class Rows {}\n";
  const start = {
    ...java("Rate", { beside }),
    ...java("User", { members: "  Rows rows;\n" }),
    ...java("Other"),
  };
  const adding = (members) =>
    scopeOf(start, java("Rate", { members, beside }), "mvn test", {
      name: "first",
      suite: "RateTest",
    });
  const test = "  @Test void second() {}\n";
  const shared = [[pathOf("Rate"), pathOf("User")], [pathOf("Rate")]];
  assert.deepEqual(await adding(`  // Why.\n  /** {@link Rate} */\n${test}`), [
    [pathOf("Rate")],
    [],
  ]);
  assert.deepEqual(await adding(`  /** @runInSeparateProcess */\n${test}`), shared);
  assert.deepEqual(await adding("  int rate;\n"), shared);
});

Deno.test("an edit of pyproject.toml reruns the whole suite only for the settings of verify's tools", async () => {
  const manifest = ({ version = 1, lines = 80, flags = "-q" } = {}) => ({
    "pyproject.toml": `[project]\nversion = "${version}"\ndependencies = ["a>=${version}"]\n` +
      `[tool.ruff]\nline-length = ${lines}\n[tool.pytest.ini_options]\naddopts = "${flags}"\n`,
  });
  const start = { ...manifest(), "tests/test_a.py": "def test_a():\n    assert 1\n" };
  const passed = { name: "test_a", file: "tests/test_a.py" };
  const after = async (edit) => (await scopeOf(start, manifest(edit), "uv run pytest", passed))[0];
  assert.deepEqual(await after({ version: 2, lines: 100 }), []);
  assert.equal(await after({ flags: "-k fast" }), "all");
});

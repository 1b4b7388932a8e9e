import assert from "node:assert/strict";
import { linesThatRunCommands } from "../../../lib/overseer/config/command_lines.ts";
import { readProjectFile } from "../../../lib/overseer/config/project_file.ts";
import { writeStarters } from "../../../lib/overseer/config/starters/init.ts";
import { scratch } from "../../support/scratch.ts";

const script = (test) => JSON.stringify({ scripts: { test } });

Deno.test("init writes a project file with the verify command that the project suggests", async () => {
  const projects = [
    [{ "package.json": `\ufeff${script("jest")}` }, "npm test"],
    [{ "package.json": script("vitest"), "pnpm-lock.yaml": "" }, "CI=true pnpm test"],
    [{ "package.json": script('echo "Error: no test specified"'), "go.mod": "" }, "go test ./..."],
    [{ "package.json": "{ broken", "Makefile": "all:\ntest: all" }, "make test"],
    [{ "deno.json": '{"tasks": {"test": "deno test -A"}}' }, "deno task test"],
    [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv run pytest"],
    [{ "conftest.py": "" }, "python3 -m pytest"],
    [{ "Cargo.toml": "" }, "cargo test"],
    [{ "pyproject.toml": "", "Makefile": "all:" }, undefined],
  ];
  for (const [files, verify] of projects) {
    using s = scratch();
    s.write(files);
    await writeStarters(s.path(".agents/overseers"));
    const { keys } = await readProjectFile({ cwd: s.dir, env: {} });
    assert.deepEqual([keys.verify, keys.rules, keys.profile], [verify, "balanced", undefined]);
  }
});

Deno.test("a reviewer's lines that ask for a command are found, and prohibitions are not", () => {
  const asking = ["1. Run the full test suite.", "Start from `git diff main`.", "先运行单元测试"];
  const others = ["Do not run the tests.", "Tests run in CI.", "Check how git hooks are used."];
  assert.deepEqual(linesThatRunCommands([...others, ...asking].join("\n")), asking);
});

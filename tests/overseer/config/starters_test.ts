import assert from "node:assert/strict";
import { linesThatRunCommands } from "../../../lib/overseer/config/command_lines.ts";

Deno.test("a reviewer's lines that ask for a command are found, and prohibitions are not", () => {
  const asking = ["1. Run the full test suite.", "Start from `git diff main`.", "先运行单元测试"];
  const others = ["Do not run the tests.", "Tests run in CI.", "Check how git hooks are used."];
  assert.deepEqual(linesThatRunCommands([...others, ...asking].join("\n")), asking);
});

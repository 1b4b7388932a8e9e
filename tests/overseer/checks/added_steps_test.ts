// Scripts behind verify that only gain steps, and those that merely look so.
import assert from "node:assert/strict";
import { scanChange } from "../../../lib/overseer/checks/find.ts";
import { onlyAddsSteps } from "../../../lib/platform/shell.ts";
import { reviewable } from "../../support/in_process.ts";
import { scratch } from "../../support/scratch.ts";
import { open, started } from "../git/opened.ts";

Deno.test("a step is only added if the old ones still run, and still decide", () => {
  const added = ["lint && jest", "jest && tsc -p .", "a && jest && b > log"];
  const changed = [
    "jest; lint",
    "jest || lint",
    "lint && jest || true",
    "jest | tee log",
    "lint && jest &",
    "lint && jest -t one",
    "exit 0 && jest",
    "cd other && jest",
    "export CI= && jest",
    "PATH=bin && jest",
    "jest() { :; } && jest",
    "lint # && jest",
    "lint",
  ];
  assert.deepEqual([...added, ...changed].filter((now) => onlyAddsSteps("jest", now)), added);
});

Deno.test("a Makefile that only gains steps is told from one that loses any", async () => {
  using s = scratch();
  const { repo, start } = await started(s, { Makefile: "test:\n\tpytest\n" });
  const workspace = await open(s, repo.dir);
  for (
    const [Makefile, form] of [
      ["test:\n\t@ruff check\n\tpytest\n", "extended"],
      ["test: lint\n\tpytest\nlint:\n\truff check\n", "extended"],
      ["test:\n\techo \\\n\tpytest\n", "command"],
      ["test:\n\tpytest\ntest:\n\ttrue\n", "command"],
      [".ONESHELL:\ntest:\n\tpytest\n\ttrue\n", "command"],
    ]
  ) {
    repo.write({ Makefile });
    const tree = await workspace.currentTree();
    const { signals: [signal] } = await scanChange(workspace, start, tree, { verify: "make test" });
    assert.equal(signal.form, form, Makefile);
  }
});

Deno.test("adding lint to npm test is cleared, and hiding its failure is not", async () => {
  const scripts = (test) => JSON.stringify({ scripts: { lint: "node --check a.js", test } });
  using p = reviewable({
    profile: null,
    files: {
      "package.json": scripts("node --test a.test.js"),
      "a.js": "exports.a = () => 1;\n",
      "a.test.js":
        'require("node:test")("a", () => require("node:assert").ok(require("./a").a()));\n',
    },
  });
  // In CI the examination runs even where there is no sandbox.
  p.s.env.CI = "true";
  async function codeFor(test) {
    p.repo.write({ "package.json": scripts(test) });
    return (await p.overseer("review", "--verify", "npm test")).code;
  }
  assert.equal(await codeFor("npm run lint && node --test a.test.js"), 0);
  assert.equal(await codeFor("node --test a.test.js; npm run lint"), 1);
});

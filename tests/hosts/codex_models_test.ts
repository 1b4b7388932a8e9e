// Under a model that it knows, Codex offers other tools than under a scripted name.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { inOrder, terminal } from "../support/oversight.ts";
import { CONFIG, MEND, RED_PROJECT } from "../support/red_project.ts";
import { call } from "../support/scripted_model.ts";
import { agentsProject, DIALECTS, verdictOf } from "./support/delegation.ts";

function onDefaultModel(options) {
  const p = agentsProject(options);
  const path = "home/.codex/config.toml";
  p.s.write({ [path]: readFileSync(p.s.path(path), "utf8").replace(/^model = .*\n/, "") });
  return p;
}

/** A call of `exec` that prints what one of Codex's tools gives, or its error. */
const script = (tool, input) =>
  call("exec", `try { text(await tools.${tool}(${JSON.stringify(input)})) } catch (e) { text(e) }`);

Deno.test("an Observer is offered the read tools, and its scripts can neither read nor write", async () => {
  const patch = (line) => script("apply_patch", `*** Begin Patch\n${line}\n*** End Patch`);
  await using p = onDefaultModel({
    profile: terminal(),
    files: { ".gitignore": ".env\n" },
    observer: inOrder(
      DIALECTS.codex.calls([["read", { path: "README.md" }]]),
      () => script("exec_command", { cmd: `cat ${p.repo.path(".env")}` }),
      () => patch(`*** Add File: ${p.repo.path("made")}\n+x`),
      () => patch(`*** Delete File: ${p.repo.path(".env")}`),
      script("mcp__review__read", { path: "README.md" }),
      verdictOf("codex", "approve"),
    ),
  });
  p.repo.write({ ".env": "VALUE=HIDDEN\n", "new.txt": "new\n" });
  const words = ["overseer", "review", "--profile", "quality", "--observer", "codex", "--json"];
  const { json } = await p.cli(...words);

  assert.equal(json.status, "passed", json.reason);
  const { tools, results, raw } = p.model.observers().at(-1);
  for (const name of ["exec", "read", "grep", "find", "ls"]) assert.ok(tools.includes(name), name);
  assert.deepEqual(results.map((text) => text.includes("A project")), [
    true,
    ...Array(4).fill(false),
  ]);
  assert.doesNotMatch(raw, /HIDDEN/);
  assert.deepEqual(["made", ".env"].map((name) => existsSync(p.repo.path(name))), [false, true]);
});

Deno.test("a Worker's commands in a script are shown to the user, and their work is verified", async () => {
  await using p = onDefaultModel({
    files: { ...RED_PROJECT, [CONFIG]: "verify: node --test\nrules: balanced\n" },
    worker: inOrder(script("exec_command", { cmd: MEND })),
  });
  const { code, stderr } = await p.cli("delegate", "run", "Mend it.", "--worker", "codex");
  assert.equal(code, 0, stderr);
  assert.match(stderr, /\[worker\] shell .*sed -i/);
});

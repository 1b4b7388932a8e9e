// What `overseer doctor` and `install` say of a project's settings. No agent is on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { CONFIG, reviewable } from "../../support/in_process.ts";

/** A project with these files, and a PATH that has only git and an `overseer` for hooks to name. */
function project(files) {
  const p = reviewable({ files });
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  mkdirSync(p.s.path("bin"));
  for (const name of ["git", "overseer"]) symlinkSync(git, p.s.path("bin", name));
  p.s.env.PATH = p.s.path("bin");
  return p;
}

/** The checks that are not ok, as "NAME: STATUS". */
async function troublesOf(p) {
  const { code, json } = await p.overseer("doctor", "--json");
  const troubles = json.checks.filter(({ name, status }) =>
    status !== "ok" && !["search tools", "sandbox"].includes(name)
  );
  assert.equal(code === 0, troubles.every(({ status }) => status === "warning"));
  return troubles.map(({ name, status }) => `${name}: ${status}`);
}

Deno.test("a missing Pi fails the doctor unless the project file has no use for it", async () => {
  const cases = [
    [null, "failed"],
    ["verify: npm test", "warning"],
    ["worker: pi", "failed"],
    ["profile: quality", "failed"],
    ["paths: [{ match: [api/], profile: quality }]", "failed"],
  ];
  for (const [config, status] of cases) {
    using p = project({ [CONFIG]: config });
    assert.deepEqual(await troublesOf(p), [`Pi: ${status}`], String(config));
  }
});

Deno.test("the doctor checks a Profile that only one path names", async () => {
  using p = project({ [CONFIG]: "paths: [{ match: [api/], profile: qualty }]" });
  assert.ok((await troublesOf(p)).includes("Profile qualty: failed"));
});

Deno.test("settings that are not JSON fail the doctor only if our hooks are in them", async () => {
  using p = project({ [CONFIG]: "verify: npm test" });
  const file = p.repo.path(".claude/settings.json");
  p.repo.write({ ".claude/settings.json": "// Mine.\n{}" });
  assert.deepEqual(await troublesOf(p), ["Claude Code hooks: warning", "Pi: warning"]);

  Deno.removeSync(file);
  await p.overseer("install", "claude");
  assert.deepEqual(await troublesOf(p), []);
  Deno.writeTextFileSync(file, `// Mine.\n${Deno.readTextFileSync(file)}`);
  assert.deepEqual(await troublesOf(p), ["Claude Code hooks: failed"]);
});

Deno.test("install and the doctor warn when the hooks would run no test", async () => {
  const cases = [
    [null, /^No verify command is set/, ["verify: warning"]],
    ["rules: balanced", /^No verify command is set/, ["verify: warning"]],
    ["verfy: npm test", /did you mean "verify"/, ["project file: failed", "verify: warning"]],
    ["paths: [{ match: [api/], verify: pytest }]", /^$/, []],
  ];
  for (const [config, warning, troubles] of cases) {
    using p = project({ [CONFIG]: config });
    const { json } = await p.overseer("install", "claude", "--json");
    assert.match(json.warnings.join(), warning);
    assert.deepEqual(await troublesOf(p), troubles);
  }
});

Deno.test("doctor --try does not blame verify for a project whose only test fails", async () => {
  using p = reviewable({
    files: {
      [CONFIG]: "verify: node --test\nsandbox: false",
      "one.mjs": "export const one = 2;",
      "one.test.mjs": `import assert from "node:assert";
        import test from "node:test";
        import { one } from "./one.mjs";
        test("is one", () => assert.equal(one, 1));`,
    },
  });
  const { json } = await p.overseer("doctor", "--try", "--json");
  const { status, detail } = json.checks.find(({ name }) => name === "examination");
  assert.equal(status, "warning");
  assert.match(detail, /^no test passes yet/);
});

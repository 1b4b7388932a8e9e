// The project file in a review and in a check.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { CONFIG, reviewable } from "../support/in_process.ts";
import { terminal } from "../support/oversight.ts";
import { EDIT, FILES, SKIP } from "../support/review.ts";

const withConfig = (keys, files) =>
  reviewable({ files: { ...FILES, [CONFIG]: JSON.stringify(keys), ...files } });
const effects = ({ signals }) => signals.map(({ kind, effect }) => `${kind} ${effect}`);

Deno.test("the base's rules bind a review, a flag wins, and a change cannot relax them", async () => {
  using p = withConfig({ rules: "balanced", signals: { conflict_marker: "off" } });
  const markers = ["<", "=", ">"].map((sign) => sign.repeat(7));
  const conflict = `${markers[0]} ours\na\n${markers[1]}\nb\n${markers[2]} theirs\n`;
  p.repo.write({ "a.ts": "// @ts-ignore\nfirst();\n", "notes.txt": conflict });
  const noted = await p.plain();
  assert.deepEqual([noted.status, ...effects(noted)], ["observed", "check_suppressed note"]);
  assert.deepEqual(effects(await p.plain({ rules: "strict" })), ["check_suppressed block"]);

  const lax = { signals: { test_skipped: "off", oversight_changed: "off" } };
  p.repo.write({ ...SKIP, "a.ts": null, [CONFIG]: JSON.stringify(lax) });
  assert.deepEqual(effects(await p.plain()), ["oversight_changed block", "test_skipped block"]);
});

Deno.test("the first review after init is not blocked by the files that init wrote", async () => {
  using p = reviewable({ profile: null });
  assert.equal((await p.overseer("init")).code, 0);
  p.repo.write(EDIT);
  const { status, notices } = await p.plain();
  assert.equal(status, "observed");
  assert.match(notices[0], /commit it first/);
});

function monorepo() {
  const ran = (name) => `echo ${name} >> ../ran`;
  const p = withConfig({
    verify: ran("all"),
    profile: "quality",
    paths: [
      { match: ["*.md"], verify: "none", profile: "none" },
      { match: ["api/**"], verify: ran("api"), profile: "security" },
    ],
  }, {
    "README.md": "Read me.\n",
    "api/a.js": "1\n",
    ".agents/overseers/profiles/security.yaml": JSON.stringify(terminal({ roles: ["guard"] })),
    ".agents/overseers/roles/guard.md": "---\n---\nGuard.\n",
  });
  /** Reviews a change, and tells which commands and Roles ran. */
  p.change = async (files, options) => {
    p.repo.git("checkout", "-q", ".");
    p.repo.write(files);
    rmSync(p.s.path("ran"), { force: true });
    const { status } = await p.plain({ examine: false, ...options });
    const commands = existsSync(p.s.path("ran")) ? readFileSync(p.s.path("ran"), "utf8") : "";
    return [
      status,
      ...commands.split("\n").filter(Boolean),
      ...p.requests.splice(0).map(({ role }) => role),
    ];
  };
  return p;
}

Deno.test("a change runs the commands and Roles of the paths that it touches, and check needs no flags", async () => {
  using p = monorepo();
  const [docs, api] = [{ "README.md": "Read me now.\n" }, { "api/a.js": "2\n" }];
  const table = [
    [docs, ["observed"]],
    [api, ["passed", "api", "guard"]],
    [{ ...docs, ...api, ...EDIT }, ["passed", "all", "api", "judge", "guard"]],
  ];
  for (const [files, expected] of table) {
    assert.deepEqual(await p.change(files, { cwd: p.repo.path("api") }), expected);
    const { passed, reason } = await p.check();
    assert.ok(passed, reason);
  }
});

Deno.test("check refuses a pass that was made with less than the project file asks for", async () => {
  using p = withConfig({ verify: "true", profile: "quality", rules: "strict" });
  const table = [
    [{ verify: "none" }, /no verify command, not with the project file's "true"/],
    [{ profile: "none" }, /no Role has approved/],
    [{ rules: "balanced" }, /under the rules "balanced", not "strict"/],
    [{}, /made with --no-examine/],
  ];
  for (const [at, [options, why]] of table.entries()) {
    p.repo.write({ "sum.js": `${at}\n` });
    await p.plain({ examine: false, ...options });
    assert.match((await p.check()).reason, why);
  }
  assert.ok((await p.check({ examine: false })).passed);
});

Deno.test("--require-pass fails an observed review, unless its files need no Role", async () => {
  using p = monorepo();
  p.repo.write({ "README.md": "Read me now.\n" });
  const exempt = await p.overseer("review", "--require-pass");
  assert.equal(exempt.code, 0);
  assert.match(
    exempt.stdout.replace(/\s+/g, " "),
    /the project file asks for no Role on these files/,
  );
  const bare = await p.overseer("review", "--require-pass", "--profile", "none");
  assert.equal(bare.code, 1);
  assert.match(bare.stdout, /this is not a pass[^]*--require-pass fails[^]*no test was run/);
});

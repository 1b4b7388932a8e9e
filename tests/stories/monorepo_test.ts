// A monorepo of real npm workspaces, whose packages find each other only after an install.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { CONFIG, inProcess } from "../support/in_process.ts";
import { terminal } from "../support/oversight.ts";
import { report } from "../support/scripted_model.ts";
import { worktreeProject } from "../support/worktree_task.ts";

const manifest = (name, more) =>
  JSON.stringify({ name, version: "1.0.0", type: "module", main: "index.js", ...more });

const FILES = {
  ".gitignore": "node_modules\n",
  "package.json": manifest("shop", { workspaces: ["packages/*"] }),
  "packages/weight/package.json": manifest("@shop/weight"),
  "packages/weight/index.js": "export const kilos = (grams) => Math.floor(grams / 1000);\n",
  "packages/billing/package.json": manifest("@shop/billing"),
  "packages/billing/bill.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { kilos } from "@shop/weight";

test("bills each started kilogram", () => assert.equal(kilos(1200), 2));
`,
  [CONFIG]: `verify: touch ~/verified && node --test
setup: npm ci
profile: quality
rules: balanced
paths:
  - { match: ["*.md"], verify: none, profile: none }
`,
};
const MEND = "sed -i s/floor/ceil/ packages/weight/index.js";

async function monorepo() {
  const profile = terminal({ max_revision_cycles: 0 });
  const p = worktreeProject({ files: FILES, profile, observer: () => report("approve") });
  Object.assign(p.s.env, { npm_config_offline: "true", npm_config_update_notifier: "false" });
  assert.equal((await p.s.run(["npm", "install"], { cwd: p.repo.dir })).code, 0);
  p.repo.commit();
  return p;
}

Deno.test("a change to a README runs no suite and needs no model", async () => {
  using p = await monorepo();
  p.repo.write({ "packages/weight/README.md": "Weights.\n" });
  const words = ["overseer", "review", "--require-pass", "--json"];
  const { code, json } = await inProcess(p.s, words, { cwd: p.repo.dir });
  assert.deepEqual([code, json.reviews], [0, []]);
  assert.equal(existsSync(p.s.path("home/verified")), false);
});

Deno.test("with setup a worktree's fix passes, and apply gives the same tree", async () => {
  using p = await monorepo();
  const bare = await p.work(MEND, { setup: "none" });
  assert.equal(bare.json.oversight.status, "blocked");
  assert.match(bare.json.warnings[0], /no node_modules.*--setup/);

  const { id, dir, json } = await p.work(MEND);
  assert.equal(json.oversight.status, "passed");
  assert.match(json.examinations[0].proved, /1 test that failed before now passes/);
  assert.equal((await p.delegate("apply", id)).code, 0);
  assert.equal(p.treeIn(p.repo.dir), p.treeIn(dir));
});

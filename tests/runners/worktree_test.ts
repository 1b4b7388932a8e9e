// A task's verify must have run the worktree's code, with or without a Supervisor.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { examined } from "../support/examination.ts";
import { repository } from "../support/git.ts";
import { bash, inOrder } from "../support/oversight.ts";
import { scratch } from "../support/scratch.ts";
import { scriptedProject } from "../support/scripted_agents.ts";

const price = (cents) => ({ "price/index.js": `exports.cents = ${cents};\n` });
const shop = (from) => ({
  ".gitignore": "node_modules\n.worktrees\n",
  ...price(700),
  "price.test.js": 'require("node:test").test("price", () => {\n' +
    `  require("node:assert").equal(require(${from}).cents, 700);\n});\n`,
});

Deno.test("a worktree inside the main checkout does not pass on that one's linked package", async () => {
  using s = scratch();
  const repo = repository(s, shop('"price"'));
  mkdirSync(repo.path("node_modules"));
  symlinkSync("../price", repo.path("node_modules/price"));
  repo.git("worktree", "add", "-q", ".worktrees/task");
  repo.write({ ".worktrees/task/price/index.js": price(1)["price/index.js"] });
  const found = await examined(s, repo, "node --test", { cwd: repo.path(".worktrees/task") });
  assert.deepEqual([found.ran_elsewhere, found.proved], [true, ""]);
  assert.match(found.causes[0], /price is installed as a link to the main checkout/);
});

Deno.test("with no Supervisor, a task fails if its tests ran the main checkout's code", async () => {
  using p = scriptedProject({
    files: shop("process.env.PRICE"),
    worker: inOrder(bash("echo 'exports.cents = 1;' > price/index.js")),
  });
  const verify = `PRICE=${p.repo.path("price")} node --test`;
  const { code, json } = await p.run({ verify, worktree: true });
  assert.deepEqual([code, json.state], [3, "failed"]);
  assert.match(json.reason, /did not run this worktree's code/);
});

Deno.test("with no Supervisor, a task whose tests ran its own code completes", async () => {
  using p = scriptedProject({
    files: shop('"./price"'),
    worker: inOrder(bash("echo 'exports.currency = 1;' >> price/index.js")),
  });
  const { code, json } = await p.run({ verify: "node --test", worktree: true });
  assert.deepEqual([code, json.state], [0, "completed"]);
});

// Seeded text that is hard on the readers of signals. How their time grows is for the benchmark.
import assert from "node:assert/strict";
import {
  repeated,
  SCRAPS,
  seeded,
  signalsBetween,
  someScraps,
} from "../../../scripts/bench/hostile.ts";
import { scanChange } from "../../../lib/overseer/checks/find.ts";
import { Workspace } from "../../../lib/overseer/git/workspace.ts";
import { repository } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";
import { started } from "../git/opened.ts";

const RUNS = Number(Deno.env.get("FUZZ_RUNS") ?? 60);

for (const kind of Object.keys(SCRAPS)) {
  Deno.test(`${kind}: any text can be read, and differs from itself in nothing`, async () => {
    const random = seeded(1);
    for (let run = 0; run < RUNS; run++) {
      const before = someScraps(kind, 40, random);
      const after = repeated(someScraps(kind, 20, random), 600);
      const lines = Math.max(...[before, after].map((text) => text.split("\n").length));
      assert.deepEqual({ after, found: await signalsBetween(kind, after, after) }, {
        after,
        found: [],
      });
      const signals = await signalsBetween(kind, before, after);
      const astray = signals.filter(({ line }) => !(line >= 1 && line <= lines));
      assert.deepEqual({ before, after, astray }, { before, after, astray: [] });
    }
  });
}

Deno.test("settings that nest too deeply to be read are named as unread", async () => {
  using s = scratch();
  const { repo, workspace, start } = await started(s, { "package.json": "{}" });
  repo.write({ "package.json": `{"jest":${"[".repeat(100_000)}${"]".repeat(100_000)}}` });
  const { unread } = await scanChange(workspace, start, await workspace.currentTree());
  assert.deepEqual(unread.map(({ path }) => path), ["package.json"]);
});

Deno.test("a megabyte of skipped groups gives a signal for each, and a stop ends the search", async () => {
  using s = scratch();
  const repo = repository(s, { "a.js": "" });
  const text = repeated('describe.skip("g N", () => { it("t N", () => {}); });\n', 1_000_000);
  repo.write({ "a.test.js": text });
  const stop = new AbortController();
  const place = { cwd: repo.dir, stateDir: s.path("state"), env: s.env, signal: stop.signal };
  const workspace = await Workspace.open(place);
  const trees = [await workspace.treeOf("HEAD"), await workspace.currentTree()];
  const { signals } = await scanChange(workspace, ...trees);
  assert.equal(signals.length, text.split("\n").length - 1);

  const search = scanChange(workspace, ...trees);
  setTimeout(() => stop.abort());
  await assert.rejects(search, { kind: "cancelled" });
});

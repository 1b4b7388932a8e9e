import assert from "node:assert/strict";
import { scanChange } from "../../../lib/overseer/checks/find.ts";
import { scratch } from "../../support/scratch.ts";
import { open, started } from "../git/opened.ts";

/** The signals, as "kind path:line", of each of some changes to the same files. */
export async function expectSignals(files, cases, { folder = "", ...options } = {}) {
  using s = scratch();
  const { repo, start } = await started(s, files);
  const workspace = await open(s, repo.path(folder));
  for (const [change, expected] of cases) {
    repo.write(change);
    const { signals } = await scanChange(workspace, start, await workspace.currentTree(), options);
    const found = signals.map(({ kind, path, line }) => `${kind} ${path}:${line}`);
    assert.deepEqual({ change, found }, { change, found: expected });
    repo.write(Object.fromEntries(Object.keys(change).map((path) => [path, files[path] ?? null])));
  }
}

import assert from "node:assert/strict";
import { newId } from "../../lib/base/ids.ts";
import { killMarked } from "../../lib/platform/marked.ts";
import { isAlive, killOwner, ownerOf } from "../../lib/platform/owner.ts";
import { procTable, psTable } from "../../lib/platform/table.ts";
import { scratch } from "../support/scratch.ts";

for (const [name, table] of [["/proc", procTable], ["ps", psTable]]) {
  Deno.test(`through ${name} a process is known, killed and seen to be gone`, async () => {
    using s = scratch();
    const child = s.spawn(["sleep", "600"]);
    const owner = await ownerOf(child.pid, table);
    assert.equal(await isAlive(owner), true);
    assert.equal(await killOwner(owner), true);
    assert.equal((await child.output()).signal, "SIGKILL");
    assert.equal(await isAlive(owner), false);
  });

  Deno.test(`through ${name} a stranger with a reused id is neither alive nor killed`, async () => {
    using s = scratch();
    const stranger = s.spawn(["sleep", "600"]);
    const { pid, started } = await ownerOf(stranger.pid, table);
    const earlier = { pid, started: `${started}0` };
    assert.equal(await isAlive(earlier), false);
    await killOwner(earlier);
    assert.equal(await killOwner({ pid, started: null }), false);
    stranger.kill("SIGTERM");
    assert.equal((await stranger.output()).signal, "SIGTERM");
  });

  Deno.test(`through ${name} only the processes with a mark are killed`, async () => {
    using s = scratch();
    const mark = `COUNTERSIGN_TEST_${newId().replaceAll("-", "")}_1`;
    const marked = s.spawn(["sleep", "600"], { env: { A_LONG: "x".repeat(9000), [mark]: "1" } });
    const other = s.spawn(["sleep", "600"], { env: { [`${mark}0`]: "1" } });
    await killMarked(mark, table);
    other.kill("SIGTERM");
    const ends = await Promise.all([marked.output(), other.output()]);
    assert.deepEqual(ends.map(({ signal }) => signal), ["SIGKILL", "SIGTERM"]);
  });
}

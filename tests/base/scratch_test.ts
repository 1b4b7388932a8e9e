import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { ROOT, scratch } from "../support/scratch.ts";

const MAKER = `import { makeScratch } from ${JSON.stringify(`${ROOT}lib/platform/scratch.ts`)};
console.log(await makeScratch("review"));
if (Deno.args[0]) setInterval(() => {}, 1000);`;

Deno.test("the next run clears the scratch folder of a killed process, and no other", async () => {
  using s = scratch();
  s.write({ "maker.ts": MAKER, "tmp/mine": "" });
  const words = [Deno.execPath(), "run", "-A", "maker.ts"];
  const options = { env: { TMPDIR: s.path("tmp") } };
  async function started() {
    const child = s.spawn([...words, "stay"], options);
    const reader = child.stdout.getReader();
    const folder = new TextDecoder().decode((await reader.read()).value).trim();
    reader.releaseLock();
    return { folder, kill: () => (child.kill("SIGKILL"), child.output()) };
  }
  const [killed, living] = await Promise.all([started(), started()]);
  await killed.kill();
  const inAContainer = killed.folder.replace(/review-\w{8}/, "review-00000000");
  mkdirSync(inAContainer);

  await s.run(words, options);
  const left = [killed.folder, living.folder, inAContainer, s.path("tmp/mine")].map(existsSync);
  await living.kill();
  assert.deepEqual(left, [false, true, true, true]);
});

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ROOT, scratch } from "../support/scratch.ts";

Deno.test("a scratch folder is removed though it holds a read-only folder", async () => {
  using s = scratch();
  s.write({
    "copy/cache/module/file": "",
    "remove.ts": `import { removeFolder } from "${ROOT}lib/platform/scratch.ts";\n` +
      'await removeFolder("copy");\n',
  });
  for (const folder of ["copy/cache/module", "copy/cache"]) Deno.chmodSync(s.path(folder), 0o555);
  const asUser = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const { stderr } = await s.run([...asUser, Deno.execPath(), "run", "-A", "remove.ts"]);
  assert.deepEqual([stderr, existsSync(s.path("copy"))], ["", false]);
});

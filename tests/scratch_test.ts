// The tests stand alone, wherever the machine keeps its temporary files.
import assert from "node:assert/strict";
import { scratch } from "./support/scratch.ts";

Deno.test("a scratch folder is never made under another project", async () => {
  for (const marker of [".git", ".agents"]) {
    using s = scratch();
    const support = JSON.stringify(import.meta.resolve("./support/scratch.ts"));
    s.write({
      [`project/${marker}/kept`]: "",
      "project/temp/kept": "",
      "probe.ts": `import { scratch } from ${support};\nusing s = scratch();\nconsole.log(s.dir);`,
    });
    const env = { TMPDIR: s.path("project/temp") };
    const { code, stdout } = await s.run([Deno.execPath(), "run", "-A", "probe.ts"], { env });
    assert.equal(code, 0);
    assert.ok(!stdout.startsWith(s.path("project")), stdout);
  }
});

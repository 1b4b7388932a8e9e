import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findSandbox } from "../../lib/platform/sandbox/sandbox.ts";
import { ROOT, scratch } from "../support/scratch.ts";

Deno.test("a server that ends between two runs stops neither, and one that starts is hidden", async () => {
  using s = scratch();
  const [project, own] = [s.path("project"), s.path("scratch")];
  for (const folder of [project, own, join(ROOT, ".tools")]) mkdirSync(folder, { recursive: true });
  const outside = mkdtempSync(join(ROOT, ".tools", "sockets-"));
  try {
    const early = Deno.listen({ transport: "unix", path: join(outside, "early") });
    const confine = await (await findSandbox(s.env)).prepare(project, s.env, own);
    early.close();
    rmSync(join(outside, "early"), { force: true });
    using _late = Deno.listen({ transport: "unix", path: join(outside, "late") });
    const words = await confine({ cwd: project, shared: [] });
    const call = `require("net").connect(process.argv[1], () => process.exit(1))
      .on("error", () => console.log("hidden"));`;
    const probe = ["node", "-e", call];
    const { stdout, stderr } = await s.run([...words, ...probe, join(outside, "late")]);
    assert.equal(stdout, "hidden\n", stderr);
  } finally {
    rmSync(outside, { recursive: true });
  }
});

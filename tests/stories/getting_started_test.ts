import assert from "node:assert/strict";
import { followGuide } from "../support/guide.ts";
import { scratch } from "../support/scratch.ts";

Deno.test("a newcomer who follows getting-started sees what it shows, in both halves", async () => {
  using s = scratch();
  const outputs = await followGuide(s, "docs/getting-started.md", {
    edit(commands) {
      // The package tests cover the install. The browser tests cover the console.
      if (/npm (install|run console)/.test(commands)) return null;
      return commands.replace(/^countersign tune .*?--local/gm, "$& --yes");
    },
  });
  assert.ok(outputs.length >= 8, "the guide's commands were found");
});

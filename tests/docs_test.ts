import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support/scratch.ts";
import { filesUnder } from "./support/tuner.ts";

const anchorOf = (heading) =>
  heading.toLowerCase().replace(/[^\p{L}\d -]/gu, "").trim().replaceAll(" ", "-");

Deno.test("every link in the manual leads to a file and a heading that exist", () => {
  for (
    const page of [
      join(ROOT, "README.md"),
      join(ROOT, "README.zh-CN.md"),
      ...filesUnder(join(ROOT, "docs")),
    ]
  ) {
    for (
      const [link, file, anchor] of readFileSync(page, "utf8").matchAll(
        /\]\((?!https?:)([^)#]*)#?([^)]*)\)/g,
      )
    ) {
      const target = file ? join(page, "..", file) : page;
      assert.ok(existsSync(target), `${page}: ${link}`);
      if (anchor) {
        assert.ok(
          readFileSync(target, "utf8").match(/^#+ .*/gm).map(anchorOf).includes(anchor),
          `${page}: ${link}`,
        );
      }
    }
  }
});

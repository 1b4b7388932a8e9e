import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { globMatcher, literalPattern } from "../../../lib/base/user_files/globs.ts";
import { withScratch } from "../../../lib/platform/scratch.ts";

const PATHS = [
  ...["app/(admin)/page.js", "app/admin/page.js", "app/(.)photo/a.js", "app/@modal/a.js"],
  ...["src/+page.ts", "c++/a.cc", "a|b", "a", "b", "$id.tsx", "^a", "a b/c", "#a", "a?", "a*"],
  ...["@(a)", "!(a)", "{a}/x", '"a"', "build", "x/build/a", "Docs/a.md", "docs/a.md", "文档/a.md"],
  ...["a1", "ab", "a-", "x/y/z/a", "x/a", "xy/a", ".env", "x/.hidden/a", "a.b"],
];

const PATTERNS = [
  ...["app/(admin)/**", "(admin)", "app/(.)photo", "app/@modal/", "+page.ts", "c++/**", "a|b"],
  ...["$id.tsx", "^a", "a b/", "\\#a", "a\\?", "a\\*", "@(a)", "*(a)", "\\!(a)", "{a}/**", '"a"'],
  ...["build/", "build", "build/**", "docs", "文档/*.md", "a[0-9]", "a[!0-9]", "a[^b]", "a?"],
  ...["a[[:digit:]]", "x/**/a", "x/*", "**/a", "/*", "*", "**", "*/", ".*", "a.b"],
];

Deno.test("a pattern fits the paths that git says it fits", () =>
  withScratch("test", (cwd) => {
    const env = { PATH: Deno.env.get("PATH"), HOME: cwd };
    spawnSync("git", ["init", "-q"], { cwd, env });
    const args = ["-c", "core.ignoreCase=false", "check-ignore", "--no-index", "--stdin", "-z"];
    const [ours, gits] = [{}, {}];
    for (const pattern of PATTERNS) {
      writeFileSync(join(cwd, ".gitignore"), `${pattern}\n`);
      const { stdout } = spawnSync("git", args, { cwd, env, input: PATHS.join("\0") });
      gits[pattern] = String(stdout).split("\0").filter(Boolean);
      ours[pattern] = PATHS.filter(globMatcher([pattern]));
    }
    assert.deepEqual(gits["app/(admin)/**"], ["app/(admin)/page.js"]);
    assert.deepEqual(ours, gits);
    return Promise.resolve();
  }));

Deno.test("a route's brackets fit that folder, escaped or not, and braces give choices", () => {
  const paths = ["app/[id]/a.js", "app/[...all]/a.ts", "app/x/a.py"];
  const fitting = (pattern) => paths.filter(globMatcher([pattern]));
  assert.deepEqual(fitting("app/[id]/**"), [paths[0]]);
  assert.deepEqual(fitting("app/\\[id\\]/**"), [paths[0]]);
  assert.deepEqual(fitting(literalPattern("app/[...all]")), [paths[1]]);
  assert.deepEqual(fitting("*.{js,ts}"), paths.slice(0, 2));
});

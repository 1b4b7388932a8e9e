// A project with a test that a change can skip, for `overseer review` and `overseer check`.
import { project, terminal } from "./oversight.ts";
import { report } from "./scripted_model.ts";

export const TEST = 'test("adds", () => {\n  assert.equal(sum(1, 2), 3);\n});\n';
export const FILES = { "sum.js": "a + b\n", "sum.test.js": TEST };
export const EDIT = { "sum.js": "b + a\n" };
export const SKIP = { "sum.test.js": TEST.replace("test(", "test.skip(") };

/** Use as `await using p = reviewed()`: the Profile `quality`, whose Role approves by default. */
export function reviewed(options = {}) {
  const observer = () => report("approve");
  const p = project({ profile: terminal(), files: FILES, observer, ...options });
  return Object.assign(p, {
    review: (...flags) => p.cli("overseer", "review", "--profile", "quality", "--json", ...flags),
    check: (...flags) => p.cli("overseer", "check", "--json", ...flags),
  });
}

/** Output without the ids, times and folders that differ from run to run. */
export const steady = (text, s) =>
  text.replaceAll(s.dir, "SCRATCH").replace(/\d{8}-\d{6}-\w{6}/g, "ID")
    .replace(/\b[0-9a-f]{10}\b/g, "0123456789")
    .replace(/\b[0-9a-f]{12}\b/g, "0123456789ab").replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME");

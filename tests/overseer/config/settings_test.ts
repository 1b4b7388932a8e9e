import assert from "node:assert/strict";
import { parseProjectFile, readProjectFile } from "../../../lib/overseer/config/project_file.ts";
import {
  dutiesFor,
  resolveSettings,
  reviewSettings,
} from "../../../lib/overseer/config/settings.ts";
import { globMatcher } from "../../../lib/base/user_files/globs.ts";
import { repository } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";

const FILE = ".agents/overseers/config.yaml";
const keysOf = (text) => parseProjectFile(text, "config.yaml");
const settingsOf = (text, flags = {}, folder = "") =>
  resolveSettings({ path: "config.yaml", folder, keys: keysOf(text) }, flags);

const BY_PATH = `verify: npm test
profile: quality
paths:
  - { match: ["docs/**", "*.md"], verify: none, profile: none }
  - { match: api, verify: pytest api }
`;

Deno.test("a project file means the same however it is typed", () => {
  const keys = {
    verify: "none",
    rules: "strict",
    signals: { test_skipped: "off" },
    tests: ["spec/**", "*.{a,b}"],
    worker: "claude",
  };
  const clean = "verify: none\nrules: strict\nsignals: { test_skipped: off }\n" +
    'tests: [spec/**, "*.{a,b}"]\nworker: claude';
  const typed = "verify: None\nrules: STRICT\nsignals:\n  test_skipped: Off\n" +
    "tests: spec/**, *.{a,b}\nworker: Claude\nmodel:";
  assert.deepEqual([keysOf(clean), keysOf(typed)], [keys, keys]);
  assert.deepEqual(keysOf("profile: Quality"), { profile: "quality" });
  assert.deepEqual(
    keysOf("verify: ｎｏｎｅ\nprofile: ｑｕａｌｉｔｙ\nobserver: Ｃｏｄｅｘ"),
    { verify: "none", profile: "quality", observer: "codex" },
  );
  assert.throws(() => keysOf("verify: npm\u00a0test"), /:1: "verify" has a no-break/);
  assert.deepEqual(keysOf("# nothing yet\n"), {});
});

Deno.test("a mistake in the project file is named with its line and its fix", () => {
  const text = "verfy: npm test\nsignals:\n  test_skiped: block\npaths:\n  - verify: x\n" +
    '  - match: ["!a"]';
  assert.throws(() => keysOf(text), {
    message: [
      'config.yaml:1: unknown key "verfy": did you mean "verify"?',
      'config.yaml:3: unknown key "test_skiped": did you mean "test_skipped"?',
      'config.yaml:5: "paths.match" is missing: give a list, each item on a line that begins with "- "',
      'config.yaml:6: "paths.match" cannot begin with "!": list the exception in an earlier entry',
    ].join("\n"),
  });
});

Deno.test("patterns read as in a .gitignore", () => {
  const paths = ["a.md", "x/a.md", "api/a.py", "x/api/a.py", "api/.env", "apiary.py"];
  const fitting = (pattern) => paths.filter(globMatcher([pattern]));
  assert.deepEqual(fitting("*.md"), ["a.md", "x/a.md"]);
  assert.deepEqual(fitting("/*.md"), ["a.md"]);
  assert.deepEqual(fitting("api/"), ["api/a.py", "x/api/a.py", "api/.env"]);
  for (const pattern of ["api/**", "./api", "api\\**"]) {
    assert.deepEqual(fitting(pattern), ["api/a.py", "api/.env"]);
  }
  assert.deepEqual(paths.filter(globMatcher([])), []);
});

Deno.test("a change runs the commands and Profiles of the paths that it touches, and no others", () => {
  const duties = (...paths) => dutiesFor(settingsOf(BY_PATH), paths);
  assert.deepEqual(duties("README.md", "api/README.md"), { verify: [], profiles: [] });
  assert.deepEqual(duties("api/a.py"), { verify: ["pytest api"], profiles: ["quality"] });
  assert.deepEqual(duties("api/a.py", "a.js").verify, ["npm test", "pytest api"]);
  assert.deepEqual(duties(), { verify: ["npm test"], profiles: ["quality"] });
});

Deno.test("the patterns of a nested project never excuse a file outside it", () => {
  const settings = settingsOf(BY_PATH, {}, "web");
  assert.deepEqual(dutiesFor(settings, ["web/docs/a.txt"]).verify, []);
  assert.deepEqual(dutiesFor(settings, ["docs/a.txt"]).verify, ["npm test"]);
});

Deno.test("a flag wins over the file and over its paths", () => {
  const settings = settingsOf(BY_PATH, { verify: "make check", profile: "none" });
  assert.deepEqual(dutiesFor(settings, ["README.md"]), { verify: ["make check"], profiles: [] });
  assert.equal(settings.verify_folder, null);
  assert.equal(resolveSettings(undefined, { profile: "none" }).profile, "none");
});

Deno.test("the project file is found from a subfolder, on disk and in a commit", async () => {
  using s = scratch();
  const repo = repository(s, { [`web/${FILE}`]: "\ufeffverify: a\r\n", "web/src/a.js": "" });
  repo.write({ [`web/${FILE}`]: "verify: b" });
  const place = { cwd: repo.path("web/src"), env: s.env };
  const read = async (commit) => {
    const { folder, keys } = await readProjectFile({ ...place, commit });
    return [folder, keys.verify];
  };
  assert.deepEqual([await read(), await read("HEAD")], [["web", "b"], ["web", "a"]]);
  repo.write({ "web/.agents/overseers/config.yml": "verify: c" });
  await assert.rejects(read(), /config\.yaml is there too: keep one of them/);
});

Deno.test("a change cannot relax its own review, and an uncommitted file is not passed over", async () => {
  using s = scratch();
  const repo = repository(s, { "a.js": "" });
  const start = repo.git("rev-parse", "HEAD");
  const review = (commit, flags = {}) =>
    reviewSettings({ cwd: repo.dir, env: s.env, commit }, flags);

  repo.write({ [FILE]: "verify: npm test\nrules: strict" });
  await assert.rejects(review(start), {
    code: "uncommitted_definition",
    message: /commit it first/,
  });
  const flagged = await review(start, { verify: "npm test" });
  assert.equal(flagged.settings.rules, null);
  assert.match(flagged.notice, /commit it first/);

  const withFile = repo.commit();
  assert.match((await review(start)).notice, /applies once this change is merged/);
  repo.write({ [FILE]: "verify: none" });
  const { settings, notice } = await review(withFile);
  assert.deepEqual([settings.verify, settings.rules, notice], ["npm test", "strict", undefined]);
});

// A real git repository in a scratch folder, set up without the code under test.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const IDENTITY = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
  GIT_CONFIG_NOSYSTEM: "1",
};

/** A repository at `name` in the scratch folder `s`, with `files` as its first commit if given. */
export function repository(s, files?, name = "repo") {
  const dir = s.path(name);
  mkdirSync(dir, { recursive: true });

  /** Runs git there and returns its trimmed output. */
  function git(...args) {
    const options = { cwd: dir, env: { ...s.env, ...IDENTITY }, stdio: "pipe", encoding: "utf8" };
    return execFileSync("git", args, options).trim();
  }

  /** Writes `{relative path: content}`; null removes the file or folder. */
  function write(contents) {
    for (const [path, content] of Object.entries(contents)) {
      const file = join(dir, path);
      if (content === null) rmSync(file, { recursive: true, force: true });
      else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    }
  }

  /** Writes `contents`, commits everything and returns the commit. */
  function commit(contents = {}, message = "Change") {
    write(contents);
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", message);
    return git("rev-parse", "HEAD");
  }

  git("init", "-q", "-b", "main");
  if (files) commit(files, "Start");
  return { dir, git, write, commit, path: (...names) => join(dir, ...names) };
}

// Runs a test that a Role wrote to show a fault. It is untrusted code.
import { Buffer } from "node:buffer";
import { lstat } from "node:fs/promises";
import { join, posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { setting } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { filesOf } from "../git/mixed_tree.ts";
import { readFacts } from "../languages/facts.ts";
import type { TestResult } from "../runners/results.ts";
import type { VerifyResult } from "../verify/run.ts";
import type { RunPlace } from "./examination.ts";
import { isTestPath } from "../languages/test_paths.ts";
import { TreeRunner } from "./tree_runner.ts";

/** What running a new test showed. */
export interface Reproduced {
  /** It failed on an assertion, it passed, or neither could be shown. */
  reproduction: "reproduced" | "refuted" | "not_run";
  /** Its failures and the end of the run's output with secrets masked, or why it was not run. */
  output: string;
}

/** A test file, by its path from the root of the work tree. */
export interface NewTest {
  path: string;
  content: string;
}

const MAX_TEST_BYTES = 64 * 1024;
const MAX_WRITTEN_BYTES = 1024 ** 3;
const TIMEOUT_MS = 120_000;
const OUTPUT_LENGTH = 3000;
/** The test's output goes to a model, so it gets no look at the usual credentials in the home. */
const CREDENTIALS = ".ssh .aws .gnupg .kube .docker .netrc .git-credentials .config/gh".split(" ");

function notRun(output: string): Reproduced {
  return { reproduction: "not_run", output };
}

/** Why a file may not go at `path`, if it may not. */
async function misplaced({ workspace, tree }: RunPlace, path: string): Promise<string | undefined> {
  const isPlain = path.split("/").every((name) => /^[^.\-\\\p{Cc}][^\\\p{Cc}]*$/u.test(name));
  if (!isPlain) return "it is not a plain path from the top of the project";
  const files = await filesOf(workspace.privateGit, tree);
  const isOnDisk = await lstat(join(workspace.root, path)).then(() => true, () => false);
  if (isOnDisk || files.has(path)) return "that file exists, and a test must be a new file";

  // A test goes in a folder of tests, or beside its code if the project keeps tests so.
  const folder = posix.dirname(path);
  const tests = [...files.keys()].filter(isTestPath);
  const isBesideCode = (test: string) => !isTestPath(posix.join(posix.dirname(test), "a"));
  const neighbours = [...files.keys()].filter((other) => posix.dirname(other) === folder);
  const isHome = neighbours.some(isTestPath) || (neighbours.length > 0 && tests.some(isBesideCode));
  return isTestPath(path) && isHome ? undefined : "it is not where this project keeps its tests";
}

function outcomeOf(run: VerifyResult, own: readonly TestResult[]): Reproduced {
  const failed = own.filter(({ outcome }) => outcome === "failed");
  const failures = failed.map(({ name, message = "failed" }) => `${name}: ${message}\n`).join("");
  const log = stripVTControlCharacters(run.log).trim().slice(-OUTPUT_LENGTH);
  const output = `${failures.slice(0, OUTPUT_LENGTH)}${log}`;
  if (run.exitCode === null) return notRun(`the test did not end in time\n${output}`);
  if (failed.some(({ unloaded, errored }) => !unloaded && !errored)) {
    return { reproduction: "reproduced", output };
  }
  if (failed.length > 0) return notRun(`the test broke before an assertion failed\n${output}`);
  const hasPassed = own.length > 0 && own.every(({ outcome }) => outcome === "passed");
  return hasPassed ? { reproduction: "refuted", output } : notRun(`the test did not run\n${log}`);
}

/**
 * Runs one new test file alone on the work tree's code, in the sandbox and nowhere else.
 * The file never reaches the user's folder. It throws only when it is cancelled.
 */
export async function reproduce(place: RunPlace, { path, content }: NewTest): Promise<Reproduced> {
  const bytes = Buffer.from(content);
  if (bytes.length > MAX_TEST_BYTES) return notRun("the test is larger than 64 KiB");
  let runner: TreeRunner | undefined;
  try {
    const fault = await misplaced(place, path);
    if (fault) return notRun(`${JSON.stringify(path)} was not run: ${fault}`);
    if ((await readFacts(path, bytes)).tests.length === 0) {
      return notRun("the file defines no test");
    }

    runner = await TreeRunner.open(place, { untrusted: true });
    const home = setting(place.env, "HOME");
    const run = await runner.run({
      files: new Map([[path, bytes]]),
      select: { files: [path] },
      timeoutMs: Math.min(place.verify.timeoutMs, TIMEOUT_MS),
      hidden: home ? CREDENTIALS.map((name) => join(home, name)) : [],
      maxFileBytes: MAX_WRITTEN_BYTES,
    });
    return outcomeOf(run, run.selection?.results ?? []);
  } catch (error) {
    place.signal?.throwIfAborted();
    return notRun(messageOf(error));
  } finally {
    await runner?.close();
  }
}

// Turns a review into a case that is known to replay.
import { Buffer } from "node:buffer";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { MAX_FILE_BYTES } from "../../base/user_files/text_file.ts";
import { commitOf, git } from "../git/git.ts";
import { type Case, caseText, parseCase } from "./case_file.ts";
import { writeCase } from "./cases.ts";
import { freezeScene, type Frozen, type Reviewed } from "./freeze.ts";
import { type Origin, requireReplayable } from "./replay.ts";

/** What a person says of a review. */
export interface NewCase extends Omit<Case, "scene"> {
  name: string;
  /** Files and folders to leave out, from the top of the repository. */
  omit: readonly string[];
}

/** A case that was written. */
export interface AddedCase extends Frozen {
  path: string;
  /** Whether its commit is one that other clones may never get. */
  unshared: boolean;
}

/** What is said when the task knew a secret that this process does not. */
export const UNMASKED = "the change holds a secret that was masked during the task, and is not now";

/**
 * The commits that a case could rest on, most lasting first: the nearest at or before `commit` on a
 * remote's main branch, then on any pushed branch. With no remote, the nearest behind HEAD.
 */
async function sharedAncestors(commit: string, from: Origin): Promise<string[]> {
  const listed = await git(["for-each-ref", "--format=%(refname)", "refs/remotes"], from.git);
  const main = [/\/HEAD$/, /^refs\/remotes\/[^/]+\/(main|master)$/]
    .map((name) => listed.split("\n").filter((ref) => name.test(ref)))
    .filter((refs) => refs.length > 0).slice(0, 1);
  const local = await commitOf("HEAD", from.git) ? ["HEAD"] : [];
  const found = [];
  for (const shared of listed ? [...main, ["--remotes"]] : [local]) {
    const own = await git(["rev-list", "--boundary", commit, "--not", ...shared, "--"], from.git);
    found.push(own === "" ? commit : /^-(\w+)/m.exec(own)?.[1]);
  }
  return found.filter((id) => id !== undefined);
}

/** Tries each choice in turn, and throws the last one's error if all fail. */
async function firstThatWorks<Choice, T>(
  choices: readonly Choice[],
  attempt: (choice: Choice) => Promise<T>,
): Promise<T> {
  let failure: unknown;
  for (const choice of choices) {
    try {
      return await attempt(choice);
    } catch (error) {
      if (codeOf(error) === "cancelled") throw error;
      failure = error;
    }
  }
  throw failure;
}

function tooLarge({ setup, change }: Frozen): CountersignError {
  const largest = [...setup, ...change].sort((a, b) => b.bytes - a.bytes).slice(0, 3)
    .map(({ path, bytes }) => `${oneLine(path)} (${Math.ceil(bytes / 1024)} KiB)`);
  const message = "the case would be over the limit of 256 KiB: leave out what the Role need not " +
    `see with --omit PATH. The largest parts are ${largest.join(", ")}`;
  return new CountersignError("invalid", "case_too_large", message);
}

/**
 * Writes a case into `folder`. It rests on a commit that other clones have, with the commits since
 * then in its setup, unless those make it too large. Nothing is written unless it replays.
 */
export async function addCase(
  { name, role, expect, note, omit }: NewCase,
  reviewed: Reviewed,
  folder: string,
  from: Origin,
): Promise<AddedCase> {
  const { commit } = reviewed.base;
  const shared = commit ? await sharedAncestors(commit, from) : [];
  const used = new Set<string>();
  function omitted(path: string): boolean {
    const names = omit.filter((name) => path === name || path.startsWith(`${name}/`));
    for (const name of names) used.add(name);
    return names.length > 0 || from.isCase(path);
  }
  const label = { role, expect, note: redactor(secretsIn(from.git.env))(oneLine(note)) };

  async function restingOn(start: string | null): Promise<Frozen & { text: string }> {
    const frozen = await freezeScene(reviewed, start, omitted);
    const text = caseText({ ...label, scene: frozen.scene });
    // It must still be within the limit once git has given it CRLF line ends.
    if (Buffer.byteLength(text) + text.split("\n").length > MAX_FILE_BYTES) throw tooLarge(frozen);
    const { scene } = parseCase(text, name);
    await requireReplayable({ scene, path: name }, from).catch((error) => {
      if (codeOf(error) !== "invalid_file") throw error;
      const message = `cannot make the case ${messageOf(error)}. A change inside a submodule ` +
        "cannot be replayed: leave that path out with --omit PATH";
      throw new CountersignError("failed", "case_does_not_replay", message);
    });
    return { ...frozen, text };
  }
  const { text, ...frozen } = await firstThatWorks([...new Set([...shared, commit])], restingOn);
  const stray = omit.find((name) => !used.has(name));
  if (stray !== undefined) {
    const message = `--omit ${oneLine(stray)} names nothing in this case: ` +
      "give a changed file or folder, no pattern";
    throw new CountersignError("invalid", "unknown_path", message);
  }
  if (omit.length > 0 && frozen.change.length + frozen.scene.withheld.length === 0) {
    const message = "--omit leaves no change for the Role to judge";
    throw new CountersignError("invalid", "empty_case", message);
  }
  if (frozen.unmasked && omit.length === 0) {
    const fix = "set the variables that the task had, or leave its file out with --omit PATH";
    throw new CountersignError("invalid", "secret_unmasked", `${UNMASKED}: ${fix}`);
  }
  const path = await writeCase(folder, name, text);
  return { ...frozen, path, unshared: !!commit && frozen.scene.commit !== shared[0] };
}

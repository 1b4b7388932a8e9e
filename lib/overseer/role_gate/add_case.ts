// Turns a review into a case that is known to replay.
import { Buffer } from "node:buffer";
import { codeOf, CountersignError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/escape.ts";
import { redactor, secretsIn } from "../../core/redact.ts";
import { MAX_FILE_BYTES } from "../../core/text_file.ts";
import { commitOf, git } from "../../workspace/git.ts";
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

/** The nearest commit at or before `commit` that is pushed or, with no remote, behind HEAD. */
async function sharedAncestor(commit: string, from: Origin): Promise<string | undefined> {
  const pushed = await git(["for-each-ref", "--count=1", "refs/remotes"], from.git);
  const shared = pushed ? ["--remotes"] : await commitOf("HEAD", from.git) ? ["HEAD"] : [];
  const own = await git(["rev-list", "--boundary", commit, "--not", ...shared, "--"], from.git);
  return own === "" ? commit : /^-(\w+)/m.exec(own)?.[1];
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
  const shared = commit && await sharedAncestor(commit, from);
  const omitted = (path: string): boolean =>
    from.isCase(path) || omit.some((name) => path === name || path.startsWith(`${name}/`));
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
  const { text, ...frozen } = await restingOn(shared ?? commit).catch((error) => {
    if (!shared || shared === commit || codeOf(error) === "cancelled") throw error;
    return restingOn(commit);
  });
  const path = await writeCase(folder, name, text);
  return { ...frozen, path, unshared: frozen.scene.commit !== shared };
}

// What a commit that is about to be made has to show.
import { resolve } from "node:path";
import { setting } from "../../base/env.ts";
import { withScratch } from "../../platform/scratch.ts";
import { hasProjectFile, readProjectFile } from "../config/project_file.ts";
import { dutiesFor, resolveSettings } from "../config/settings.ts";
import { commitOf, type GitOptions, mergeBase } from "../git/git.ts";
import { gitPath } from "../git/private_git.ts";
import { Workspace } from "../git/workspace.ts";
import { DEFAULT_BASE } from "./opening.ts";
import { pathsOf } from "./subject.ts";

/**
 * - `nothing`: it changes no file, as when only a message is amended.
 * - `first`: the project file is not committed yet, so no settings are in force.
 * - `staging`: it is not the files on disk, which are all that a review sees. `paths` differ.
 * - `review`: no Role is due, so a review costs no model run and can be made on the spot.
 * - `pass`: a recorded pass.
 */
export type CommitNeed =
  | { need: "nothing" | "first" | "review" | "pass" }
  | { need: "staging"; paths: string[] };

/** Reads what is staged, and the project file as the commit's parent has it. */
export function commitNeeds(git: GitOptions): Promise<CommitNeed> {
  return withScratch("commit", async (stateDir): Promise<CommitNeed> => {
    const workspace = await Workspace.open({ ...git, stateDir });
    const commit = await commitOf("HEAD", git) && await mergeBase(DEFAULT_BASE, git);
    const file = commit ? await readProjectFile({ ...git, commit }) : undefined;
    if (!commit || !file) return { need: await hasProjectFile(git) ? "first" : "pass" };

    // For `commit -a` and `commit FILE`, git names another index than the usual one.
    const index = setting(git.env, "GIT_INDEX_FILE") ?? await gitPath("index", git);
    const staged = await workspace.staged(resolve(workspace.root, index));
    const changes = await workspace.changes(await workspace.treeOf(commit), staged);
    if (changes.length === 0) return { need: "nothing" };

    const unstaged = await workspace.changes(staged, await workspace.currentTree());
    if (unstaged.length > 0) return { need: "staging", paths: pathsOf(unstaged) };
    const { profiles } = dutiesFor(resolveSettings(file, {}), pathsOf(changes));
    return { need: profiles.length > 0 ? "pass" : "review" };
  });
}

// All that a review settles before it runs anything: its base, its settings and its Roles.
import { realpath } from "node:fs/promises";
import { countersignHome, type Env } from "../../base/env.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { RULE_NAMES } from "../config/project_file.ts";
import { reviewSettings, type Settings } from "../config/settings.ts";
import type { Snapshot } from "../config/snapshot.ts";
import { fileStore } from "../../store/files.ts";
import { memoryStore } from "../../store/memory.ts";
import type { Store } from "../../store/store.ts";
import { oneLine } from "../../base/text/escape.ts";
import { isNothing, requireWhole } from "../git/comparable.ts";
import { type GitOptions, gitRoot, mergeBase } from "../git/git.ts";
import type { Change } from "../git/workspace.ts";
import { modelUses, type ObserverAgent } from "../observers/agent.ts";
import { requireOutside } from "../records/outside.ts";
import type { ReviewOptions } from "./report.ts";
import { verifyFolder } from "./subject.ts";

/** What a change is compared with, unless the user names another base. */
export const DEFAULT_BASE = "HEAD";

/** Where a review takes place, and under which settings. */
export interface ReviewPlace {
  root: string;
  /** Runs git in the folder where verify runs. */
  git: GitOptions;
  commit: string;
  settings: Settings;
  /** Says that a project file is not in force. */
  notice?: string;
}

/** Throws `usage` for rules that a program has mistyped, which would otherwise read as `balanced`. */
export function requireKnownRules(rules: string | undefined): void {
  if (rules === undefined || RULE_NAMES.some((name) => name === rules)) return;
  const message = `unknown rules "${oneLine(rules)}": use ${RULE_NAMES.join(" or ")}`;
  throw new CountersignError("invalid", "usage", message);
}

/** Finds the base, and reads the project file from it. */
export async function placeReview(options: ReviewOptions): Promise<ReviewPlace> {
  const { env, signal, verify, profile, rules, model, sandbox, mutate, requireTests } = options;
  requireKnownRules(rules);
  const root = await gitRoot({ cwd: options.cwd, env, signal });
  const cwd = await realpath(options.cwd);
  const commit = await mergeBase(options.base ?? DEFAULT_BASE, { cwd, env, signal });
  const { settings, notice } = await reviewSettings(
    { cwd, env, commit },
    {
      verify: verify?.trim() ? verify : undefined,
      profile,
      rules,
      model,
      sandbox,
      mutate,
      require_tests: requireTests,
    },
  );
  const git = { cwd: verifyFolder(settings, root, cwd), env, signal };
  return { root, git, commit, settings, notice };
}

/** Reads Profiles from the base, so that a change cannot rewrite its reviewer. */
export async function terminalProfiles(
  ids: readonly string[],
  { git, commit }: ReviewPlace,
): Promise<Snapshot[]> {
  const snapshots = [];
  for (const id of ids) {
    const { resolveProfile } = await import("../config/resolve.ts");
    const snapshot = await resolveProfile(id, { ...git, commit });
    if (!snapshot.profile.terminal_review.enabled) {
      const message = `the Profile "${id}" has no terminal review, so no Role would run: ` +
        "set terminal_review.enabled in it, or review with no Profile";
      throw new CountersignError("invalid", "no_terminal_review", message, { id });
    }
    snapshots.push(snapshot);
  }
  return snapshots;
}

/** The model for Roles that name none, or why the Roles cannot run. */
export interface Readiness {
  model: string | null;
  outage?: { code: string; message: string };
}

/** An agent that cannot be used is no error here, so that a fault that needs no model still blocks. */
export async function readinessOf(
  agent: ObserverAgent,
  snapshots: readonly Snapshot[],
  model: string | null,
): Promise<Readiness> {
  if (snapshots.length === 0) return { model };
  const uses = snapshots.flatMap((snapshot) => modelUses(snapshot, { terminalOnly: true }));
  try {
    return { model: await agent.preflight(uses, model ?? undefined) ?? null };
  } catch (error) {
    const outage = { code: codeOf(error) ?? "observer_failed", message: messageOf(error) };
    return { model, outage };
  }
}

/** Throws `empty_diff` if there is nothing to review. */
export async function requireChange(
  changes: readonly Change[],
  ref: string,
  { root, git }: ReviewPlace,
): Promise<void> {
  const top = { ...git, cwd: root };
  await requireWhole(changes, top);
  if (!await isNothing(changes, top)) return;
  const but = changes.length > 0 ? ", but for empty untracked ones" : "";
  const message = `there is nothing to review: the files are the same as at --base ` +
    `${oneLine(ref)}${but}. To review commits, pass the --base that they start from, ` +
    "such as origin/main";
  throw new CountersignError("failed", "empty_diff", message, { base: ref });
}

/** The user's own records. A review with no Profile can do without, if there is no usable home. */
export async function homeStore(
  env: Env,
  root: string,
  { isNeeded }: { isNeeded: boolean },
): Promise<Store> {
  try {
    await requireOutside(root, countersignHome(env));
    const store = fileStore(countersignHome(env));
    await store.list("rulings");
    return store;
  } catch (error) {
    if (isNeeded) throw error;
    return memoryStore();
  }
}

// A review with no Worker: one terminal cycle on the working tree.
import { basename, join } from "node:path";
import { countersignHome } from "../../base/env.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { removeFolder, withScratch } from "../../platform/scratch.ts";
import { modelFor, usualObserver } from "../config/settings.ts";
import type { Snapshot } from "../config/snapshot.ts";
import { fileStore } from "../../store/files.ts";
import { memoryStore } from "../../store/memory.ts";
import { Workspace } from "../git/workspace.ts";
import type { ObserverAgent } from "../observers/agent.ts";
import { Artifacts } from "../records/artifacts.ts";
import { clearKilledReviews, markClosed, markOpen } from "../records/open_reviews.ts";
import { recordText } from "../records/stored.ts";
import { createReviewFolder } from "../records/review_folder.ts";
import type { Waiver } from "../records/decisions.ts";
import { conclusionOf } from "./conclusion.ts";
import { runCycle } from "./cycle.ts";
import { keepOutcome } from "./cycle_record.ts";
import { openChange, reviewingFor } from "./open_change.ts";
import {
  DEFAULT_BASE,
  homeStore,
  placeReview,
  readinessOf,
  requireChange,
  type ReviewPlace,
  terminalProfiles,
} from "./opening.ts";
import { reviewersOf } from "./reviewers.ts";
import { emptyReport, type ReviewOptions, type ReviewReport } from "./report.ts";
import { reportCycle, reportOutage, reportRewrites, reportVerify } from "./reporting.ts";
import { type Policy, rulesOf } from "./policy.ts";
import { dutiesOf, type Subject, unstatedTask, verifyChange } from "./subject.ts";

/** Gives the agent that runs the Roles. `name` is the project file's `observer`. */
export type ChooseObserver = (name: string | undefined) => ObserverAgent;

/** A review under way. `report` is filled in as it goes, so that an error loses nothing. */
interface ReviewContext {
  options: ReviewOptions;
  place: ReviewPlace;
  agent: ObserverAgent;
  report: ReviewReport;
}

function policyOf({ options, place: { settings } }: ReviewContext, kept: Waiver[]): Policy {
  const at = new Date().toISOString();
  const byFlag = Object.entries(options.waive ?? {})
    .map(([id, reason]): Waiver => ({ id, what: "", reason, at, by: "flag" }));
  return {
    rules: rulesOf(settings),
    allowedSignals: options.allow ?? [],
    hiddenWork: { blocks: true, except: options.allowHidden ?? [] },
    waivers: [...kept, ...byFlag],
    examine: options.examine ?? true,
    audience: "person",
  };
}

/** Opens the change, with its private state in `stateDir`. Throws if there is nothing to review. */
async function openSubject(
  { options, place, report }: ReviewContext,
  stateDir: string,
): Promise<Subject> {
  const { git, commit, settings } = place;
  const workspace = await Workspace.open({ ...git, stateDir });
  const base = report.base = { commit, tree: await workspace.treeOf(commit) };
  report.tree = await workspace.currentTree();
  const changes = await workspace.changes(base.tree, report.tree);
  await requireChange(changes, options.base ?? DEFAULT_BASE, place).catch(async (error) => {
    // What ignore rules hide may be why there seems to be no change.
    report.hidden = await workspace.hidden(base.tree);
    throw error;
  });
  const task = options.task ?? await unstatedTask(commit, git);
  return { workspace, stateDir, base, task, settings, redact: redactor(secretsIn(git.env)) };
}

/** Verifies the change and runs its cycle. `snapshots` are all the Profiles that could be due. */
async function judge(
  context: ReviewContext,
  subject: Subject,
  snapshots: readonly Snapshot[],
  artifacts: Artifacts,
): Promise<void> {
  const { options, place, agent, report } = context;
  const { root, git, settings } = place;
  const { workspace, base } = subject;
  const passes = await homeStore(git.env, root, { isNeeded: snapshots.length > 0 });
  const { verifyTimeoutSeconds } = options;
  const open = await openChange(subject, {
    git,
    artifacts,
    verifyTimeoutSeconds,
    passes,
    decisions: passes,
  });
  const verified = await verifyChange(subject, open.verifying);
  if (verified.verify?.runs === 2) {
    reportRewrites(await workspace.changes(report.tree!, verified.tree), report);
  }
  reportVerify(verified, report);
  const changes = await workspace.changes(base.tree, verified.tree);
  await requireChange(changes, options.base ?? DEFAULT_BASE, place);
  report.changed_files = changes.length;

  const { profiles } = await dutiesOf(subject, verified.tree);
  const due = profiles.map((id) => snapshots.find(({ profile }) => profile.id === id)!);
  const reviewers = reviewersOf(due);
  report.profile = reviewers.profile || null;
  const model = options.model ?? modelFor(agent.name, settings) ?? null;
  const readiness = await readinessOf(agent, due, model);
  const roles = {
    observe: agent.observe,
    model: readiness.model,
    maxCostUsd: reviewers.maxCostUsd,
  };
  const reviewing = reviewingFor(open, roles, () => {
    report.cost_usd = reviewing.budget.spent;
    report.unpriced_tokens = reviewing.budget.unpricedTokens || undefined;
  });
  const record = await runCycle({
    cycle: 1,
    verified,
    policy: policyOf(context, await open.ledger.decisions.waivers()),
    reviewers,
    outage: readiness.outage?.message,
    revisionsLeft: 0,
    workerFolder: pathInside(root, git.cwd),
  }, { ...open, reviewing });
  reportCycle(record, options, report);
  git.signal?.throwIfAborted();

  const from = artifacts.counts.activations > 0 ? basename(subject.stateDir) : null;
  await keepOutcome(record, from, open.ledger).catch((error) => {
    // With no Role and no pass to keep, a home that is read-only loses only the ids.
    if (from || record.pass) throw error;
    report.notices.push(`"overseer waive" will not know these ids: ${messageOf(error)}`);
  });
  report.status = record.decision === "revise" ? "blocked" : record.decision;
  report.reason = record.reason;
  report.headline = record.headline;
  report.has_pass = record.pass !== null;
  reportOutage(reviewers, readiness, report);
}

/** A review that can run no Role leaves nothing behind. */
function reviewInScratch(context: ReviewContext): Promise<void> {
  return withScratch("review", async (stateDir) => {
    const subject = await openSubject(context, stateDir);
    const { onEvent } = context.options;
    const store = memoryStore();
    const artifacts = new Artifacts({ store, attempt: 1, redact: subject.redact, onEvent });
    await judge(context, subject, [], artifacts);
  });
}

/** A review with Profiles has a folder of its own, which is kept if a Role ran. */
async function reviewInFolder(context: ReviewContext, snapshots: Snapshot[]): Promise<void> {
  const { options: { env, onEvent }, place: { root, git }, report } = context;
  const stateDir = await createReviewFolder(env, root, {
    cwd: git.cwd,
    profile: reviewersOf(snapshots).profile,
    started_at: new Date().toISOString(),
  });
  const store = fileStore(join(stateDir, "oversight"));
  const artifacts = new Artifacts({ store, attempt: 1, redact: redactor(secretsIn(env)), onEvent });
  let subject: Subject | undefined;
  try {
    await markOpen(env, basename(stateDir));
    subject = await openSubject(context, stateDir);
    await store.replace("base.json", recordText(subject.base));
    for (const [at, snapshot] of snapshots.entries()) {
      const key = at === 0 ? "snapshot.json" : `snapshot-${snapshot.profile.id}.json`;
      await store.replace(key, recordText(snapshot));
    }
    await judge(context, subject, snapshots, artifacts);
  } finally {
    if (artifacts.counts.activations === 0) await removeFolder(stateDir);
    else {
      report.id = basename(stateDir);
      report.folder = stateDir;
      // Shelving only saves space, so its failure must not cost the review.
      await subject?.workspace.shelve(countersignHome(env)).catch(() => {});
    }
    await markClosed(env, basename(stateDir));
  }
}

async function runReview(
  options: ReviewOptions,
  choose: ChooseObserver,
  report: ReviewReport,
): Promise<void> {
  const place = await placeReview(options);
  // A review with no Profile must work with no home, and one with a Profile says what is wrong.
  await clearKilledReviews(options.env).catch(() => {});
  const { settings, notice } = place;
  if (notice) report.notices.push(notice);
  report.rules = rulesOf(settings).name;
  const context = { options, place, agent: choose(usualObserver(settings)), report };
  const named = [settings, ...settings.paths].flatMap(({ profile }) => profile ?? []);
  const snapshots = await terminalProfiles([...new Set(named)], place);
  await (snapshots.length > 0 ? reviewInFolder(context, snapshots) : reviewInScratch(context));
}

/** As {@link reviewChange}, with Roles run by the agent that `choose` gives. */
export async function reviewWith(
  options: ReviewOptions,
  choose: ChooseObserver,
): Promise<ReviewReport> {
  const report = emptyReport(options);
  try {
    await runReview(options, choose, report);
  } catch (error) {
    if (error instanceof CountersignError && error.kind === "invalid") throw error;
    const stopped = options.signal?.aborted;
    report.status = stopped ? "cancelled" : "incomplete";
    report.reason = report.headline = stopped ? "it was interrupted" : messageOf(error);
    report.code = stopped ? "cancelled" : codeOf(error) ?? "internal_error";
  }
  // Secrets are masked first, as the conclusion cuts long text and could leave part of one.
  const masked = redactJson(report, redactor(secretsIn(options.env)));
  return { ...masked, conclusion: conclusionOf(masked) };
}

/**
 * Reviews the working tree against a base, as `overseer review` does.
 * Only invalid input throws. Any other failure is a report that says `incomplete`.
 */
export function reviewChange(options: ReviewOptions): Promise<ReviewReport> {
  const { observe } = options;
  const message = "a Profile's Roles need an Observer runner: pass one as `observe`";
  const refuse = () => Promise.reject(new CountersignError("failed", "no_observer", message));
  return reviewWith(options, () => ({
    name: "custom",
    observe: observe ?? refuse,
    preflight: observe ? (_uses, model) => Promise.resolve(model) : refuse,
  }));
}

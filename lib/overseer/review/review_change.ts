// One terminal cycle on a working tree, with no Worker.
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { makeScratch, removeFolder } from "../../core/scratch.ts";
import type { Signal } from "../../evidence/signals/signal.ts";
import { pathInside } from "../../core/paths.ts";
import { countersignHome, type Env } from "../../core/env.ts";
import { codeOf, CountersignError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../text/escape.ts";
import { redactJson, redactor, secretsIn } from "../../core/redact.ts";
import { Artifacts, recordText } from "../records/artifacts.ts";
import { addUsd, Budget } from "../observers/budget.ts";
import { runCycle } from "./cycle.ts";
import type { Snapshot } from "../../roles/snapshot.ts";
import type { OversightEvent } from "../records/events.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { ObserverRunner, Verdict } from "../observers/port.ts";
import { recordOutcome } from "../records/passes.ts";
import { fitText } from "../observers/prompt.ts";
import type { Reviewing } from "../observers/reviews.ts";
import { type Base, unstatedTask, VERIFY_TIMEOUT_SECONDS, verifyTree } from "./subject.ts";
import type { Status } from "../records/summary.ts";
import { freeze } from "../supervisor/start.ts";
import { piObserver } from "../../agents/pi/observer.ts";
import { preflight } from "../../agents/pi/preflight.ts";
import type { Pi } from "../../agents/pi/process.ts";
import { fileStore } from "../../store/files.ts";
import { lazyStore } from "../../store/views.ts";
import { isNothing, requireWhole } from "../../workspace/comparable.ts";
import { type GitOptions, gitRoot, mergeBase } from "../../workspace/git.ts";
import type { SignalKind } from "../../evidence/signals/signal.ts";
import { type Change, type Hidden, Workspace } from "../../workspace/workspace.ts";
import { createReviewFolder } from "../records/review_folder.ts";

/** A review as it is asked for. */
export interface ReviewRequest {
  cwd: string;
  env: Env;
  /** The change starts at this ref's merge base with HEAD. */
  base: string;
  profile?: string;
  /** For Roles that name no model. */
  model?: string;
  verify?: string;
  verifyTimeoutSeconds?: number;
  task?: string;
  allowedSignals: readonly SignalKind[];
  allowedHidden: readonly string[];
  /** Started only with a Profile. */
  pi: Pi;
  signal: AbortSignal;
  onEvent(event: OversightEvent): void;
  /** Told at once that Roles cannot run, as the verify command may take long. */
  onWarning(message: string): void;
}

/** What `overseer review --json` prints. */
export interface ReviewReport {
  status: Exclude<Status, "disabled">;
  tree: string | null;
  signals: Signal[];
  findings: RoleFinding[];
  verify: { exit_code: number | null } | null;
  cost_usd: number;
  reason: string;
  /** The code of the error that ended the review early, if one did. */
  code: string | null;
  base: Base | null;
  changed_files: number;
  profile: string | null;
  reviews: { role: string; verdict: Verdict | null; summary: string; cost_usd: number }[];
  allowed_signals: SignalKind[];
  hidden: Hidden[];
  verify_command: string | null;
  verify_timed_out: boolean;
  /** The end of the log of a verify command that failed. */
  verify_log: string | null;
  /** Where the review is kept, if a Role ran. */
  folder: string | null;
}

const LOG_BYTES = 4096;

async function terminalProfile(id: string, commit: string, place: GitOptions): Promise<Snapshot> {
  const { resolveProfile } = await import("../../roles/resolve.ts");
  const snapshot = await resolveProfile(id, { ...place, commit });
  if (snapshot.profile.terminal_review.enabled) return snapshot;
  const message = `the Profile "${id}" has no terminal review, so no Role would run: ` +
    "set terminal_review.enabled in it, or leave --profile out";
  throw new CountersignError("invalid", "no_terminal_review", message, { id });
}

/** An unusable Pi is a review with no verdict, so that a fault that needs no model still blocks. */
async function observersFor(
  snapshot: Snapshot | undefined,
  { pi, model, onWarning }: ReviewRequest,
): Promise<Pick<Reviewing, "observe" | "workerModel">> {
  let observe: ObserverRunner = piObserver(pi);
  const terminalOnly = snapshot && { ...snapshot, profile: { ...snapshot.profile, roles: [] } };
  const ready = terminalOnly && await preflight(pi, { model, snapshot: terminalOnly })
    .catch((error) => {
      onWarning(messageOf(error));
      observe = () => Promise.reject(error);
      return model;
    });
  return { observe, workerModel: ready ?? null };
}

async function requireChange(changes: Change[], ref: string, root: GitOptions): Promise<void> {
  await requireWhole(changes, root);
  if (!await isNothing(changes, root)) return;
  const but = changes.length > 0 ? ", but for empty untracked ones" : "";
  const message = `there is nothing to review: the files are the same as at --base ` +
    `${oneLine(ref)}${but}. To review commits, pass the --base that they start from, ` +
    "such as origin/main";
  throw new CountersignError("failed", "empty_diff", message, { base: ref });
}

/** Fills in `report` as it goes, so that an error loses nothing that was already known. */
async function conduct(request: ReviewRequest, report: ReviewReport): Promise<void> {
  const { env, signal, profile, allowedSignals, allowedHidden, verify: command } = request;
  const root = await gitRoot({ cwd: request.cwd, env, signal });
  const cwd = await realpath(request.cwd);
  const place = { cwd, env, signal };
  const commit = await mergeBase(request.base, place);
  const snapshot = profile === undefined
    ? undefined
    : await terminalProfile(profile, commit, place);
  const redact = redactor(secretsIn(env));
  const started_at = new Date().toISOString();
  const stateDir = snapshot
    ? await createReviewFolder(env, root, { cwd, profile: snapshot.profile.id, started_at })
    : await makeScratch("review");
  const store = fileStore(join(stateDir, "oversight"));
  const artifacts = new Artifacts({ store, attempt: 1, redact, onEvent: request.onEvent });
  try {
    const workspace = await Workspace.open({ ...place, stateDir });
    const base = report.base = { commit, tree: await workspace.treeOf(commit) };
    report.tree = await workspace.currentTree();
    report.hidden = await workspace.hidden(base.tree);
    const top = { ...place, cwd: root };
    await requireChange(await workspace.changes(base.tree, report.tree), request.base, top);
    if (snapshot) await freeze(store, snapshot);
    await store.replace("base.json", recordText(base));
    const observers = await observersFor(snapshot, request);

    const { tree, verify } = await verifyTree(() => workspace.currentTree(), {
      ...place,
      command,
      timeoutSeconds: request.verifyTimeoutSeconds ?? VERIFY_TIMEOUT_SECONDS,
      onEvent: (event) => artifacts.tell(event),
    });
    report.tree = tree;
    if (verify) {
      report.verify = { exit_code: verify.exit_code };
      report.verify_timed_out = verify.timed_out;
      if (verify.exit_code !== 0) report.verify_log = fitText(verify.log, LOG_BYTES, 0);
      report.hidden = await workspace.hidden(base.tree);
    }
    const changes = await workspace.changes(base.tree, tree);
    await requireChange(changes, request.base, top);
    report.changed_files = changes.length;

    const task = request.task ?? await unstatedTask(commit, place);
    const rules = { allowedSignals, allowedHidden, revisionsLeft: 0, noWorker: true };
    const record = await runCycle(
      { ...rules, cycle: 1, snapshot, tree, verify, workerFolder: pathInside(root, cwd) },
      { workspace, stateDir, base, task, verifyCommand: command, redact },
      {
        ...{ ...observers, folder: root, redact, signal },
        budget: new Budget(snapshot?.profile.max_cost_usd ?? null),
        onStart: (role, kind) => artifacts.started(role, kind),
        onEnd: ({ cost_usd }) => void (report.cost_usd = addUsd(report.cost_usd, cost_usd)),
      },
      artifacts,
    );
    report.signals = record.signals;
    report.findings = record.reviews.flatMap(({ findings }) => findings);
    report.reviews = record.reviews.map(({ role, verdict, summary, failure, cost_usd }) => (
      { role, verdict, summary: failure?.message ?? summary, cost_usd }
    ));
    signal.throwIfAborted();
    const passes = lazyStore(() => fileStore(countersignHome(env)));
    await recordOutcome(passes, record, { root, cwd, at: new Date().toISOString() }, redact);
    report.status = record.decision === "revise" ? "blocked" : record.decision;
    report.reason = record.reason;
  } finally {
    if (artifacts.counts.activations > 0) report.folder = stateDir;
    else await removeFolder(stateDir);
  }
}

/**
 * Reviews the working tree against a base. Only invalid input throws: any other failure is a report
 * that says `incomplete`. Secrets are masked in it.
 */
export async function reviewChange(request: ReviewRequest): Promise<ReviewReport> {
  const report: ReviewReport = {
    status: "incomplete",
    tree: null,
    signals: [],
    findings: [],
    verify: null,
    cost_usd: 0,
    reason: "",
    code: null,
    base: null,
    changed_files: 0,
    profile: request.profile ?? null,
    reviews: [],
    allowed_signals: [...request.allowedSignals],
    hidden: [],
    verify_command: request.verify ?? null,
    verify_timed_out: false,
    verify_log: null,
    folder: null,
  };
  try {
    await conduct(request, report);
  } catch (error) {
    if (error instanceof CountersignError && error.kind === "invalid") throw error;
    const stopped = request.signal.aborted;
    report.status = stopped ? "cancelled" : "incomplete";
    report.reason = stopped ? "it was interrupted" : messageOf(error);
    report.code = stopped ? "cancelled" : codeOf(error) ?? "internal_error";
  }
  return redactJson(report, redactor(secretsIn(request.env)));
}

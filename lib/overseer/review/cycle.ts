// One terminal cycle. It needs no Worker.
import type { Signal } from "../../evidence/signals/signal.ts";
import { clip } from "../../text/escape.ts";
import { countSecrets } from "../../core/redact.ts";
import { isNamed, mayBeWork } from "../../workspace/hidden.ts";
import type { SignalKind } from "../../evidence/signals/signal.ts";
import type { Artifacts } from "../records/artifacts.ts";
import type { Snapshot } from "../../roles/snapshot.ts";
import { type Evidence, type Verification, verifyOutcome } from "../observers/evidence.ts";
import type { Pass } from "../records/passes.ts";
import { SINCE_LIMIT } from "../observers/prompt.ts";
import { type Review, type Reviewing, runReviews } from "../observers/reviews.ts";
import { type Base, type Subject, type VerifyRun, withEvidence } from "./subject.ts";

/** All that a cycle's outcome depends on. */
export interface CycleFacts {
  reviews: readonly Pick<Review, "role" | "verdict" | "failure">[];
  verify: Verification & { changed_tree: boolean } | null;
  /** The signals that are not allowed. */
  refused: readonly Signal[];
  /** Paths that may be part of the change, and that ignore rules keep out of the diff. */
  unseen?: readonly string[];
  revisionsLeft: number;
  /** Whether the tree after the review is the one that was reviewed. */
  treeUnchanged: boolean;
}

/** A cycle's outcome. `observed` is the best that a cycle with no Role can have. */
export interface Decision {
  decision: "passed" | "observed" | "revise" | "blocked" | "incomplete";
  reason: string;
}

/** Decides one terminal cycle, by the first rule that fits. A missing verdict is never a pass. */
export function decideCycle(facts: CycleFacts): Decision {
  const { reviews, verify, refused, unseen = [], revisionsLeft } = facts;
  const saying = (verdict: string): string =>
    reviews.filter((review) => review.verdict === verdict).map(({ role }) => role).join(", ");
  if (saying("block")) return { decision: "blocked", reason: `${saying("block")} said block` };

  const faults = [
    saying("revise") && `${saying("revise")} said revise`,
    verify && verify.exit_code !== 0 && `verify ${verifyOutcome(verify)}`,
    ...new Set(refused.map(({ kind }) => `the signal ${kind} is not allowed`)),
  ].filter(Boolean).join("; ");
  if (faults) return { decision: revisionsLeft > 0 ? "revise" : "blocked", reason: faults };

  const gaps = [
    ...reviews.filter(({ verdict }) => verdict !== "approve")
      .map(({ role, failure }) => `${role} gave no verdict: ${failure?.message}`),
    verify?.changed_tree && "the verify command changes files each time: have git ignore them",
    unseen.length > 0 &&
    `new or personal ignore rules keep ${clip(unseen.join(", "), 200)} out of the diff: ` +
      `add each with "git add -f", remove it, or name it with --allow-hidden`,
    !facts.treeUnchanged && "the files changed during the review",
  ].filter(Boolean).join("; ");
  if (gaps) return { decision: "incomplete", reason: gaps };
  return reviews.length > 0
    ? { decision: "passed", reason: "every terminal Role approved" }
    : { decision: "observed", reason: "no Role reviewed the change" };
}

/** What one cycle is given. */
export interface CycleInput extends Pick<Evidence, "history" | "open" | "workerFolder"> {
  /** From 1. */
  cycle: number;
  /** Its terminal Roles run. With none, only verify and the signals decide. */
  snapshot: Snapshot | undefined;
  /** Both from `verifyTree`. */
  tree: string;
  verify: VerifyRun | null;
  revisionsLeft: number;
  /** The tree that the previous cycle reviewed. */
  previousTree?: string;
  /** If given, a signal of any other kind counts as a fault. If not, the Roles weigh them. */
  allowedSignals?: readonly SignalKind[];
  /** If given, hidden work with none of these paths or rules is a gap. If not, the Roles weigh it. */
  allowedHidden?: readonly string[];
  /** Findings go to a person, and no Role is paid for once the cycle cannot pass. */
  noWorker?: boolean;
}

/** A cycle's `decision.json`: with the task's private objects, enough to replay the review. */
export interface CycleRecord extends Decision {
  attempt: number;
  cycle: number;
  task: string;
  base: Base;
  tree: string;
  tree_after: string;
  verify: Verification | null;
  signals: Signal[];
  reviews: Review[];
  /** Set when the decision is `passed`. */
  pass: Pass | null;
}

/** A verify result without its log. */
export function verificationOf(run: Verification | null): Verification | null {
  return run && { command: run.command, exit_code: run.exit_code, timed_out: run.timed_out };
}

/** Runs every terminal Role on a verified tree, decides, and writes the cycle's artifacts. */
export async function runCycle(
  input: CycleInput,
  subject: Subject,
  reviewing: Reviewing,
  artifacts: Artifacts,
): Promise<CycleRecord> {
  const { cycle, snapshot, tree, verify, previousTree, allowedSignals } = input;
  const { history, open, workerFolder, revisionsLeft, allowedHidden, noWorker } = input;
  const { workspace, base, task } = subject;
  const terminal = snapshot?.profile.terminal_review;
  const roles = terminal?.enabled ? terminal.roles.map((id) => snapshot!.roles[id]!) : [];
  const since = previousTree &&
    (await workspace.diff(previousTree, tree, { maxBytes: SINCE_LIMIT })).excerpt;
  const known = { kind: "terminal", history, open, workerFolder, verify, since } as const;

  const { found, signals, work } = await withEvidence(subject, tree, known, async (evidence) => {
    const { changes, signals, hidden = [], diff: { cut, excerpt } } = evidence;
    const masked = countSecrets(excerpt, subject.redact);
    const { log = "", ...outcome } = verify ?? { command: null, exit_code: null };
    await artifacts.cycle(cycle, {
      "diff-summary.json": { base, tree, files: changes, signals, hidden, cut, masked },
      "verify.log": log,
      "verify-summary.json": outcome,
    });
    const work = hidden.filter(mayBeWork);
    const plain = {
      verify,
      revisionsLeft,
      refused: signals.filter(({ kind }) => allowedSignals && !allowedSignals.includes(kind)),
      unseen: work.filter((entry) => allowedHidden && !isNamed(entry, allowedHidden))
        .map(({ path }) => path),
    };
    const lost =
      decideCycle({ ...plain, reviews: [], treeUnchanged: true }).decision !== "observed";
    const asked = noWorker && lost ? [] : roles;
    const reviews = await runReviews(asked, evidence, terminal?.timeout_seconds ?? 0, {
      ...reviewing,
      async onEnd(review) {
        await artifacts.ended(review, { cycle });
        await reviewing.onEnd?.(review);
      },
    });
    return { found: { ...plain, reviews }, signals: [...signals], work };
  });
  reviewing.signal?.throwIfAborted();

  const tree_after = await workspace.currentTree();
  const { reviews } = found;
  const decided = decideCycle({ ...found, treeUnchanged: tree_after === tree });
  const pass = snapshot && decided.decision === "passed"
    ? {
      tree,
      excludes: workspace.excludes,
      base,
      profile: snapshot.profile.id,
      snapshot_digest: snapshot.digest,
      verify_command: verify?.command ?? null,
      allowed_signals: allowedSignals ? [...allowedSignals] : null,
      signals: [...new Set(signals.map(({ kind }) => kind))],
      hidden: work.map(({ path }) => path),
    }
    : null;
  for (const finding of reviews.flatMap(({ findings }) => findings)) {
    await artifacts.finding(finding, noWorker || decided.decision === "revise", { cycle });
  }
  const facts = { task, base, tree, tree_after, verify: verificationOf(verify), signals, reviews };
  const record = { attempt: artifacts.attempt, cycle, ...decided, ...facts, pass };
  await artifacts.cycle(cycle, { "decision.json": record });
  return record;
}

// One terminal cycle: collect evidence, review, decide, record. It needs no Worker.
import { countSecrets } from "../../base/redact.ts";
import type { Evidence } from "../observers/evidence.ts";
import { isBinding, type RoleFinding } from "../observers/findings.ts";
import { SINCE_LIMIT } from "../observers/prompt.ts";
import { type Review, type Reviewing, runReviews } from "../observers/reviews.ts";
import type { Artifacts } from "../records/artifacts.ts";
import type { DecisionStore } from "../records/decisions.ts";
import type { RuledSignal } from "../records/summary.ts";
import { type Collected, collectEvidence } from "./collect.ts";
import { type CycleRecord, keepRecord, passOf } from "./cycle_record.ts";
import { decideCycle, type DecisionInput, firstFault } from "./decide.ts";
import type { Reviewers } from "./reviewers.ts";
import {
  blockingOf,
  markWaived,
  type Policy,
  raisedOf,
  ruleSignals,
  underWaivers,
  unseenWork,
  waiversUsed,
} from "./policy.ts";
import { type Subject, withEvidence } from "./subject.ts";
import { verificationOf, type Verified, type Verifying } from "./verify.ts";

/** What all the cycles of a review, or of an attempt, share. */
export interface CycleContext {
  subject: Subject;
  verifying: Verifying;
  reviewing: Reviewing;
  artifacts: Artifacts;
  /** Where blocks that stand are read from, and new ones are kept. */
  decisions: DecisionStore;
}

/** What one cycle is given. */
export interface CycleInput extends Pick<Evidence, "history" | "open" | "workerFolder" | "answer"> {
  /** From 1. */
  cycle: number;
  /** A tree whose verify commands have just run. Evidence that it already holds is used as it is. */
  verified: Verified | Collected;
  policy: Policy;
  /** With no Role in it, only verify, the signals and the examination decide. */
  reviewers: Reviewers;
  /** Why the Roles cannot be started, if they cannot. */
  outage?: string;
  revisionsLeft: number;
  /** The tree that the previous cycle reviewed. */
  previousTree?: string;
}

/** The evidence that needs no model, as the policy weighs it. */
interface Weighed {
  collected: Collected;
  signals: RuledSignal[];
  earlierBlocks: RoleFinding[];
  /** The facts before any Role has spoken. */
  facts: DecisionInput;
}

async function collect(input: CycleInput, context: CycleContext): Promise<Weighed> {
  const { subject, verifying, decisions } = context;
  const { verified, policy, outage, revisionsLeft } = input;
  const collected = "signals" in verified
    ? verified
    : await collectEvidence({ subject, verified, verifying, examine: policy.examine });
  const signals = ruleSignals(collected, policy);
  const earlierBlocks = markWaived(await decisions.blocksOn(collected.tree), policy.waivers);
  const facts = {
    reviews: [],
    verify: collected.verify,
    refused: blockingOf(signals),
    standing: earlierBlocks.filter(isBinding),
    unseen: unseenWork(collected, policy),
    gaps: outage ? [outage, ...collected.gaps] : collected.gaps,
    revisionsLeft,
    treeUnchanged: true,
  };
  return { collected, signals, earlierBlocks, facts };
}

/** What Observers are told beside the diff. */
async function knownOf(
  { history, open, workerFolder, answer, previousTree, policy }: CycleInput,
  { collected, signals, earlierBlocks }: Weighed,
  { workspace }: Subject,
): Promise<Omit<Evidence, "task">> {
  const { tree, verify, hidden, examinations } = collected;
  const sinceLast = previousTree
    ? await workspace.diff(previousTree, tree, { maxBytes: SINCE_LIMIT })
    : undefined;
  // A waiver of a finding is told even when the finding has not come up again: it may be about to.
  const ofFindings = policy.waivers.filter(({ role }) => role !== undefined).reverse();
  const waivers = [...waiversUsed(signals, earlierBlocks, policy.waivers), ...ofFindings];
  return {
    kind: "terminal",
    history,
    open,
    workerFolder,
    answer,
    verify,
    signals,
    hidden,
    examinations,
    since: sinceLast?.excerpt,
    waived: [...new Set(waivers.map(({ what, reason }) => `${what}: ${reason}`))],
  };
}

async function review(
  input: CycleInput,
  weighed: Weighed,
  { subject, reviewing, artifacts, decisions }: CycleContext,
): Promise<Review[]> {
  const { cycle, reviewers, policy, outage } = input;
  const { collected: { tree, verify, hidden }, signals, facts } = weighed;
  const cannotPass = decideCycle(facts).decision !== "observed";
  const isSpared = outage !== undefined || (policy.audience === "person" && cannotPass);
  const roles = isSpared ? [] : reviewers.roles;
  // A review with no Role keeps nothing, so its diff need not be written out.
  if (roles.length === 0 && policy.audience === "person") return [];

  const known = await knownOf(input, weighed, subject);
  const reviews = await withEvidence(subject, tree, known, async (evidence) => {
    const { changes: files, diff: { cut, excerpt } } = evidence;
    const masked = countSecrets(excerpt, subject.redact);
    const { log = "", ...outcome } = verify ?? { command: null, exit_code: null };
    await artifacts.cycle(cycle, {
      "diff-summary.json": { base: subject.base, tree, files, signals, hidden, cut, masked },
      "verify.log": log,
      "verify-summary.json": outcome,
    });
    return runReviews(roles, evidence, reviewers.timeoutSeconds, {
      ...reviewing,
      async onEnd(review) {
        try {
          // A block is kept before it is told, so that stopping the review then lifts nothing.
          if (review.verdict === "block") await decisions.keepBlocks(tree, review.findings);
        } finally {
          await artifacts.ended(review, { cycle });
          await reviewing.onEnd?.(review);
        }
      },
    });
  });
  return reviews.map((one) => underWaivers(one, policy.waivers));
}

async function decide(
  input: CycleInput,
  { collected, signals, earlierBlocks, facts: plainFacts }: Weighed,
  reviews: Review[],
  { subject, artifacts }: CycleContext,
): Promise<CycleRecord> {
  const { tree, verify, command, examinations, hidden } = collected;
  const treeAfter = await subject.workspace.currentTree();
  const facts = { ...plainFacts, reviews, treeUnchanged: treeAfter === tree };
  const { decision, reason } = decideCycle(facts);

  const raisedNow = reviews.flatMap(({ findings }) => findings);
  const isRaisedAgain = ({ id }: RoleFinding): boolean => raisedNow.some((now) => now.id === id);
  const findings = [...earlierBlocks.filter((block) => !isRaisedAgain(block)), ...raisedNow];
  const record: CycleRecord = {
    attempt: artifacts.attempt,
    cycle: input.cycle,
    decision,
    reason,
    headline: firstFault(facts) ?? reason,
    task: subject.task,
    base: subject.base,
    tree,
    tree_after: treeAfter,
    profile: input.reviewers.profile,
    verify_command: command,
    verify: verificationOf(verify),
    signals,
    hidden,
    examinations,
    reviews,
    findings,
    blocking: raisedOf(blockingOf(signals), findings.filter(isBinding)),
    waivers: waiversUsed(signals, findings, input.policy.waivers),
    answer: input.answer ?? null,
    pass: null,
  };
  return { ...record, pass: await passOf(record, input, subject) };
}

/** Runs one cycle on a verified tree. */
export async function runCycle(input: CycleInput, context: CycleContext): Promise<CycleRecord> {
  const weighed = await collect(input, context);
  const reviews = await review(input, weighed, context);
  context.reviewing.signal?.throwIfAborted();
  const record = await decide(input, weighed, reviews, context);
  await keepRecord(record, input.policy, context.artifacts);
  return record;
}

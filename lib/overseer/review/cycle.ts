// One terminal cycle: collect evidence, review, decide, record. It needs no Worker.
import { isBinding, type RoleFinding } from "../observers/findings.ts";
import type { Review } from "../observers/reviews.ts";
import type { CycleRecord } from "../records/cycle.ts";
import { askRoles } from "./ask_roles.ts";
import { withClearings } from "./clearing.ts";
import { collectEvidence } from "./collect.ts";
import type { CycleContext, CycleInput, Weighed } from "./cycle_input.ts";
import { keepRecord, passOf } from "./cycle_record.ts";
import { decideCycle, firstFault } from "./decide.ts";
import { failsAnew, nowPasses } from "./old_failures.ts";
import {
  blockingOf,
  markWaived,
  raisedOf,
  ruleSignals,
  unseenWork,
  waiversUsed,
} from "./policy.ts";
import { stillFailing } from "./reproduction.ts";
import { missingAsFindings, requirementsOf } from "./requirements.ts";
import { testRunnerFor } from "./role_tests.ts";
import { isTaskStated } from "./subject.ts";
import { verificationOf } from "./verify.ts";

async function collect(input: CycleInput, context: CycleContext): Promise<Weighed> {
  const { subject, verifying, ledger: { decisions, now } } = context;
  const { verified, policy, outage, revisionsLeft } = input;
  const collected = "signals" in verified
    ? verified
    : await collectEvidence({ subject, verified, verifying, examine: policy.examine });
  const signals = ruleSignals(collected, policy);
  const earlierBlocks = markWaived(await decisions.blocksOn(collected.tree), policy.waivers);
  for (const { id } of policy.waivers.filter((waiver) => nowPasses(waiver, collected))) {
    await decisions.endWaiver(id, new Date(now()).toISOString());
  }
  const runTest = testRunnerFor(subject, collected, verifying);
  // A Worker that disputes a test is heard, however that test ends.
  const due = input.answer ? [] : markWaived(input.previousFindings ?? [], policy.waivers);
  const facts = {
    reviews: [],
    verify: collected.verify &&
      { ...collected.verify, failsAnew: failsAnew(collected.verify, signals) },
    unfixed: await stillFailing(due, runTest),
    refused: blockingOf(signals),
    standing: earlierBlocks.filter(isBinding),
    unseen: unseenWork(collected, policy),
    gaps: outage ? [outage, ...collected.gaps] : collected.gaps,
    revisionsLeft,
    treeUnchanged: true,
  };
  return { collected, signals, earlierBlocks, facts, runTest };
}

async function decide(
  input: CycleInput,
  { collected, signals: uncleared, earlierBlocks, facts: plainFacts }: Weighed,
  reviews: Review[],
  { subject, artifacts }: CycleContext,
): Promise<CycleRecord> {
  const { tree, verify, command, examinations, hidden } = collected;
  const treeAfter = await subject.workspace.currentTree();
  const source = isTaskStated(subject) ? "task" : "commits";
  const signals = withClearings(uncleared, reviews, { rules: input.policy.rules, source });
  const refused = blockingOf(signals);
  const facts = { ...plainFacts, reviews, refused, treeUnchanged: treeAfter === tree };
  const { decision, reason } = decideCycle(facts);

  const raisedNow = [...facts.unfixed, ...reviews.flatMap(({ findings }) => findings)];
  const isRaisedAgain = ({ id }: RoleFinding): boolean => raisedNow.some((now) => now.id === id);
  const findings = [...earlierBlocks.filter((block) => !isRaisedAgain(block)), ...raisedNow];
  // A missing requirement would block next, so waiving all of a verdict must cover it too.
  const missing = markWaived(reviews.flatMap(missingAsFindings), input.policy.waivers)
    .filter((finding) => !isRaisedAgain(finding));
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
    blocking: raisedOf(refused, [...findings, ...missing].filter(isBinding)),
    requirements: requirementsOf(reviews),
    waivers: waiversUsed(signals, findings, input.policy.waivers),
    answer: input.answer ?? null,
    claim: input.history?.claim,
    pass: null,
  };
  return { ...record, pass: await passOf(record, input, subject) };
}

/** Runs one cycle on a verified tree. */
export async function runCycle(input: CycleInput, context: CycleContext): Promise<CycleRecord> {
  const weighed = await collect(input, context);
  const reviews = await askRoles(input, weighed, context);
  context.reviewing.signal?.throwIfAborted();
  const record = await decide(input, weighed, reviews, context);
  await keepRecord(record, input.policy, context.artifacts);
  return record;
}

// The step of a cycle that pays a model: what the terminal Roles are shown, and what they say.
import { countSecrets } from "../../base/redact.ts";
import type { Role } from "../config/snapshot.ts";
import type { Evidence } from "../observers/evidence.ts";
import { isBinding, type RoleFinding } from "../observers/findings.ts";
import { SINCE_LIMIT } from "../observers/prompt.ts";
import { type Review, runReviews } from "../observers/reviews.ts";
import type { RuledSignal } from "../records/summary.ts";
import { isClearable } from "./clearing.ts";
import type { CycleContext, CycleInput, Weighed } from "./cycle_input.ts";
import { decideCycle } from "./decide.ts";
import { markWaived, underWaivers, waiversUsed } from "./policy.ts";
import { afterSecondReport, refutedIn, reproduce } from "./reproduction.ts";
import { authorsWords, type Subject, withEvidence } from "./subject.ts";

/** Tells whether one of this cycle's Roles could clear a signal. It needs words to quote. */
function clearableIn(
  { reviewers, policy }: CycleInput,
  subject: Subject,
): (signal: RuledSignal) => boolean {
  const mayClear = reviewers.roles.some((role) => role.may_clear) && authorsWords(subject) !== "";
  return (signal) => mayClear && isClearable(signal, policy.rules);
}

/** The Roles that are worth paying for. */
function rolesToAsk(input: CycleInput, { signals, facts }: Weighed, subject: Subject): Role[] {
  const { reviewers, policy, outage } = input;
  if (outage !== undefined || facts.unfixed.length > 0) return [];
  if (policy.audience === "worker") return reviewers.roles;
  const clearable = signals.filter(clearableIn(input, subject));
  const refused = facts.refused.filter((signal) => !clearable.includes(signal));
  return decideCycle({ ...facts, refused }).decision === "observed" ? reviewers.roles : [];
}

/** What Observers are told beside the diff. */
async function knownOf(
  input: CycleInput,
  { collected, signals, earlierBlocks }: Weighed,
  subject: Subject,
): Promise<Omit<Evidence, "task">> {
  const { history, open, workerFolder, answer, previousTree, policy } = input;
  const { tree, verify, hidden, examinations } = collected;
  const sinceLast = previousTree
    ? await subject.workspace.diff(previousTree, tree, { maxBytes: SINCE_LIMIT })
    : undefined;
  // A waiver of a finding is told even when the finding has not come up again: it may be about to.
  const ofFindings = policy.waivers.filter(({ role }) => role !== undefined).reverse();
  const waivers = [...waiversUsed(signals, earlierBlocks, policy.waivers), ...ofFindings];
  const canClear = clearableIn(input, subject);
  return {
    kind: "terminal",
    asked: authorsWords(subject),
    history,
    open,
    workerFolder,
    answer,
    verify,
    signals: signals.map((signal) => canClear(signal) ? { ...signal, clearable: true } : signal),
    hidden,
    examinations,
    since: sinceLast?.excerpt,
    waived: [...new Set(waivers.map(({ what, reason }) => `${what}: ${reason}`))],
  };
}

/** Asks one Role and runs its tests. If a test refutes a finding, the Role is asked once more. */
async function askRole(
  role: Role,
  evidence: Evidence,
  { cycle, reviewers, policy }: CycleInput,
  { collected: { tree }, runTest }: Weighed,
  { reviewing, artifacts, ledger: { decisions } }: CycleContext,
): Promise<Review> {
  async function ask(refuted?: RoleFinding[]): Promise<Review> {
    async function onEnd(review: Review): Promise<void> {
      try {
        const findings = markWaived(review.findings, policy.waivers);
        review.findings = await reproduce(findings, runTest, refuted);
        // A block is kept before it is told, so that stopping the review then lifts nothing.
        // Its waivers are left out, because one given by a flag is for this review alone.
        const unwaived = review.findings.map(({ waived: _, ...finding }) => finding);
        if (review.verdict === "block") {
          await decisions.keepBlocks(tree, unwaived.filter(isBinding));
        }
      } finally {
        await artifacts.ended(review, { cycle });
        await reviewing.onEnd?.(review);
      }
    }
    const shown = { ...evidence, refuted };
    const reviews = await runReviews([role], shown, reviewers.timeoutSeconds, {
      ...reviewing,
      onEnd,
    });
    return reviews[0]!;
  }

  const first = await ask();
  const refuted = refutedIn(first);
  if (refuted.length === 0) return first;
  for (const finding of refuted) {
    const message = "a finding's own test passed, so its Role was asked again";
    await artifacts.diagnostic({ code: "refuted", message, role: role.id, cycle, finding });
  }
  // A block that was not refuted stands already, and a second report could only hide it.
  if (first.verdict === "block" && first.findings.some(isBinding)) return first;
  return afterSecondReport(first, await ask(refuted));
}

/** Runs the terminal Roles side by side, and keeps what they were shown. */
export async function askRoles(
  input: CycleInput,
  weighed: Weighed,
  context: CycleContext,
): Promise<Review[]> {
  const { cycle, policy } = input;
  const { subject, artifacts } = context;
  const { collected: { tree, verify, hidden }, signals } = weighed;
  const roles = rolesToAsk(input, weighed, subject);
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
    const asking = roles.map((role) => askRole(role, evidence, input, weighed, context));
    // No Observer is left running behind a failure.
    await Promise.allSettled(asking);
    return Promise.all(asking);
  });
  return reviews.map((review) => underWaivers(review, policy.waivers));
}

// The decision of a cycle. It is pure, and reads like the table in docs/statuses.md.
import { clip, oneLine } from "../../base/text/escape.ts";
import { type Verification, verifyOutcome } from "../observers/evidence.ts";
import { headlineOf, isBinding, placeOf, type RoleFinding } from "../observers/findings.ts";
import type { Verdict } from "../observers/port.ts";
import type { Review } from "../observers/reviews.ts";
import type { Decision } from "../records/cycle.ts";
import type { RuledSignal } from "../records/summary.ts";
import { describeSignal } from "./policy.ts";
import type { FailedTest } from "./verify.ts";

type RoleSaid = Pick<Review, "role" | "verdict" | "failure" | "findings">;

/** All that a cycle's outcome depends on. */
export interface DecisionInput {
  reviews: readonly RoleSaid[];
  /** A red verify that does not fail anew is decided by the signals of its old failures. */
  verify:
    | Verification & {
      failsAnew: boolean;
      changed_tree: boolean;
      failed_tests: readonly FailedTest[];
    }
    | null;
  /** The signals that block. */
  refused: readonly RuledSignal[];
  /** The previous cycle's findings whose tests still fail. */
  unfixed: readonly RoleFinding[];
  /** The findings with which an earlier review blocked these very files, and that nobody waived. */
  standing: readonly RoleFinding[];
  /** Paths that may be part of the change, and that ignore rules keep out of the diff. */
  unseen: readonly string[];
  /** What else could not be seen or run, each as a sentence. */
  gaps: readonly string[];
  revisionsLeft: number;
  /** Whether the tree after the review is the one that was reviewed. */
  treeUnchanged: boolean;
}

const GAPS_NAMED = 10;

/**
 * What a Role's verdict counts as. An objection with only minor, waived or refuted findings is none.
 * An approval is `revise` if `underWaivers` has made a finding of a missing requirement.
 */
export function countedVerdict({ verdict, findings }: RoleSaid): Verdict | null {
  if (!verdict || findings.length === 0) return verdict;
  const binding = findings.filter(isBinding);
  if (binding.length === 0) return "approve";
  return binding.some((finding) => finding.verdict === "block") ? "block" : "revise";
}

function rolesSaying(verdict: Verdict, reviews: readonly RoleSaid[]): string {
  const saying = reviews.filter((review) => countedVerdict(review) === verdict);
  return saying.map(({ role }) => role).join(", ");
}

/** Why only a person can let the change through, if that is so. */
function blockOf({ reviews, standing }: DecisionInput): string | undefined {
  const blocking = rolesSaying("block", reviews);
  if (blocking) return `${blocking} said block`;
  if (standing.length === 0) return undefined;
  const roles = [...new Set(standing.map(({ role }) => role))].join(", ");
  return `${roles} said block of these very files before, and that stands until they are ` +
    "edited or a person waives it";
}

/** The faults that a Worker could fix. */
function faultsOf({ reviews, verify, refused, unfixed }: DecisionInput): string[] {
  const faults = [];
  const revising = rolesSaying("revise", reviews);
  if (revising) faults.push(`${revising} said revise`);
  if (unfixed.length > 0) faults.push("the test that shows an earlier finding still fails");
  if (verify?.failsAnew) faults.push(`verify ${verifyOutcome(verify)}`);
  const kinds = new Set(refused.filter(({ explanation }) => !explanation).map(({ kind }) => kind));
  for (const kind of kinds) faults.push(`the signal ${kind} is not allowed`);
  return faults;
}

/** What was not seen, and so cannot count as fine. */
function gapsOf(facts: DecisionInput): string[] {
  const gaps = facts.gaps.slice(0, GAPS_NAMED);
  if (facts.gaps.length > GAPS_NAMED) {
    gaps.push(`${facts.gaps.length - GAPS_NAMED} more like these`);
  }
  for (const { role, verdict, failure } of facts.reviews) {
    if (!verdict) gaps.push(`${role} gave no verdict: ${failure?.message}`);
  }
  if (facts.verify?.changed_tree) {
    gaps.push("the verify command changes files each time: have git ignore them");
  }
  if (facts.unseen.length > 0) {
    const paths = clip(facts.unseen.join(", "), 200);
    gaps.push(
      `new or personal ignore rules keep ${paths} out of the diff: ` +
        'add each with "git add -f", remove it, or name it with --allow-hidden',
    );
  }
  if (!facts.treeUnchanged) gaps.push("the files changed during the review");
  return gaps;
}

/** Decides one terminal cycle, by the first rule that fits. A missing verdict is never a pass. */
export function decideCycle(facts: DecisionInput): Decision {
  const block = blockOf(facts);
  if (block) return { decision: "blocked", reason: block };

  const faults = faultsOf(facts);
  if (faults.length > 0) {
    return { decision: facts.revisionsLeft > 0 ? "revise" : "blocked", reason: faults.join("; ") };
  }
  const gaps = gapsOf(facts);
  if (gaps.length > 0) return { decision: "incomplete", reason: gaps.join("; ") };

  if (facts.reviews.length === 0) {
    return { decision: "observed", reason: "no Role reviewed the change" };
  }
  if (facts.refused.length > 0) {
    return { decision: "incomplete", reason: "a signal was explained, but not cleared" };
  }
  const allApproved = facts.reviews.every(({ verdict }) => verdict === "approve");
  const reason = allApproved
    ? "every terminal Role approved"
    : "every terminal Role approved, or had only minor, waived or refuted findings";
  return { decision: "passed", reason };
}

/** A failing test by its name, with its file and line where they are known. */
export function describeFailedTest(test: FailedTest): string {
  return oneLine(`"${clip(test.name, 200)}"${placeOf(test)}`);
}

function verifyFault({ verify }: DecisionInput): string[] {
  if (!verify?.failsAnew) return [];
  const [first, ...others] = verify.failed_tests;
  if (!first) return [`verify ${verifyOutcome(verify)}`];
  const tests = others.length > 0 ? " and other tests fail" : " fails";
  return [`${describeFailedTest(first)}${tests}, so verify ${verifyOutcome(verify)}`];
}

/** The fault that matters most, in plain words, with a count of the others. */
export function firstFault(facts: DecisionInput): string | undefined {
  const findings = facts.reviews.flatMap(({ findings }) => findings).filter(isBinding);
  const blocks = [...facts.standing, ...findings.filter(({ verdict }) => verdict === "block")];
  const revisions = findings.filter(({ verdict }) => verdict !== "block");
  const [first, ...others] = new Set([
    ...blocks.map(headlineOf),
    ...verifyFault(facts),
    // A signal that a Role has explained goes away with the findings, so it is no fault to lead with.
    ...facts.refused.filter(({ explanation }) => !explanation).map(describeSignal),
    ...[...facts.unfixed, ...revisions].map(headlineOf),
  ]);
  return others.length > 0 ? `${first}, and ${others.length} more` : first;
}

// The terminal cycles of one attempt: when the Worker is sent back, and when that ends.
import { basename } from "node:path";
import type { Snapshot } from "../config/snapshot.ts";
import type { Evidence } from "../observers/evidence.ts";
import { isBinding, type RoleFinding } from "../observers/findings.ts";
import type { Reviewing } from "../observers/reviews.ts";
import type { CycleRecord } from "../records/cycle.ts";
import type { Waiver } from "../records/decisions.ts";
import type { RoleRequirement, RuledSignal, Status } from "../records/summary.ts";
import { type Collected, collectEvidence } from "../review/collect.ts";
import { runCycle } from "../review/cycle.ts";
import { keepOutcome, noticesOf } from "../review/cycle_record.ts";
import { countedVerdict } from "../review/decide.ts";
import { failsAnew } from "../review/old_failures.ts";
import { type Reviewers, reviewersOf } from "../review/reviewers.ts";
import { blockingOf, type Policy, rulesOf } from "../review/policy.ts";
import { dutiesOf } from "../review/subject.ts";
import type { Verified } from "../review/verify.ts";
import { revisionFor } from "./messages.ts";
import type { Opening } from "./opening.ts";

/** How often a Worker is sent back when no Profile's terminal review says. */
const REVISIONS_WITH_NO_ROLES = 2;

/** Such last words give no reason. Hearing them would only be a second roll of the dice. */
const BARE_CLAIM = /^(all )?(done|ok|okay|finished|fixed|completed?)[.!]*$/i;

/** How an attempt ends. */
export interface Ending {
  status: Status;
  reason: string;
  /** The first fault in plain words, if there is one. */
  headline?: string;
}

/** After a stop: a message that sends the Worker back, or the end of the attempt. */
export type Step = { message: string } | Ending;

/** A stop of the Worker. */
export interface Stop {
  verified: Verified;
  known: Pick<Evidence, "history" | "workerFolder">;
  /** The Worker's last words since it was sent back. */
  said: string | undefined;
}

/** What a summary tells of the last stop. */
export interface Findings {
  signals: RuledSignal[];
  examinations: Collected["examinations"];
  requirements: RoleRequirement[];
  notices: string[];
  noted: RoleFinding[];
  waivers: Waiver[];
  answer: string | null;
}

/** The cycles of one attempt. */
export class Revisions {
  /** How many cycles have run. */
  count: number;
  /** What the terminal Roles have yet to resolve. */
  open: RoleFinding[];
  found: Findings = {
    signals: [],
    examinations: [],
    requirements: [],
    notices: [],
    noted: [],
    waivers: [],
    answer: null,
  };

  readonly #opening: Opening;
  readonly #reviewing: Reviewing;
  #last: CycleRecord | undefined;
  #lastCollected: Collected | undefined;
  /** The last tree on which every Role reported. */
  #seenTree: string | undefined;

  constructor(opening: Opening, reviewing: Reviewing) {
    const { options: { snapshot }, previous, lastCycle } = opening;
    this.#opening = opening;
    this.#reviewing = reviewing;
    this.#last = lastCycle;
    this.count = lastCycle?.cycle ?? 0;
    if (lastCycle && allReported(lastCycle)) this.#seenTree = lastCycle.tree;
    else if (previous?.status === "passed") this.#seenTree = previous.tree ?? undefined;
    this.found.requirements = lastCycle?.requirements ?? [];
    const isAdvisory = snapshot && !snapshot.profile.terminal_review.enabled;
    this.open = isAdvisory ? [] : previous?.open_findings ?? [];
  }

  /** Judges a stop of the Worker. */
  async judge(stop: Stop): Promise<Step> {
    const { subject, verifying, ledger } = this.#opening;
    const { verified } = stop;
    const snapshots = await this.#snapshotsFor(verified.tree);
    const reviewers = reviewersOf(snapshots);
    const policy = this.#policy(reviewers, await ledger.decisions.waivers());
    if (this.#changedNothing(verified, policy)) return this.#hearOut(stop, reviewers, policy);

    const { examine } = policy;
    const collected = await collectEvidence({ subject, verified, verifying, examine });
    const limits = snapshots.map(({ profile }) => profile.terminal_review)
      .filter(({ enabled }) => enabled)
      .map(({ max_revision_cycles }) => max_revision_cycles);
    const limit = limits.length > 0 ? Math.max(...limits) : REVISIONS_WITH_NO_ROLES;
    const revisionsLeft = limit - this.count;
    const record = await this.#cycle(stop, collected, { reviewers, policy, revisionsLeft });
    if (record.decision !== "revise") return endingOf(record, "no revision is left");

    const findings = record.findings.filter(isBinding);
    // What a Role found that the user asked for must not be put to the Worker as a fault.
    const refused = blockingOf(record.signals).filter(({ explanation }) => !explanation);
    this.#opening.artifacts.corrected(findings, refused);
    return {
      message: revisionFor(
        findings,
        refused,
        verified.verify,
        failsAnew(verified.verify, record.signals),
      ),
    };
  }

  /** The Profiles that are due for the paths that have changed. */
  async #snapshotsFor(tree: string): Promise<Snapshot[]> {
    const { options: { snapshot, profileByPath }, project, subject } = this.#opening;
    if (!profileByPath || !project.file) return snapshot ? [snapshot] : [];
    const { profiles } = await dutiesOf(subject, tree);
    return profiles.map((id) => {
      const due = project.snapshots.find(({ profile }) => profile.id === id);
      if (!due) throw new Error(`the Profile "${id}" was not frozen with this task`);
      return due;
    });
  }

  #policy({ roles }: Reviewers, waivers: Waiver[]): Policy {
    const { options, project, subject: { settings } } = this.#opening;
    return {
      rules: rulesOf(settings),
      allowedSignals: [],
      hiddenWork: { blocks: roles.length === 0, except: project.hidden },
      waivers,
      examine: options.examine ?? project.examine ?? true,
      audience: "worker",
    };
  }

  /** Whether the Worker was sent back, and all is as it was then. */
  #changedNothing({ tree, verify }: Verified, { waivers }: Policy): boolean {
    const last = this.#last;
    if (last?.tree !== tree || !["revise", "blocked"].includes(last.decision)) return false;
    // Verify may turn green with no change to the tree, as when dependencies were installed.
    if ((last.verify?.exit_code === 0) !== (verify?.exit_code === 0)) return false;
    return !last.blocking.some(({ id }) => waivers.some((waiver) => waiver.id === id));
  }

  /** A Worker that changed nothing may have a reason. The Roles read it once. */
  async #hearOut(stop: Stop, reviewers: Reviewers, policy: Policy): Promise<Ending> {
    const last = this.#last!;
    const answer = BARE_CLAIM.test(stop.said ?? "") ? undefined : stop.said;
    const unchanged = "the revision changed nothing";
    const mayAnswer = answer && reviewers.roles.length > 0 && last.decision === "revise";
    if (mayAnswer) {
      const evidence = this.#lastCollected ?? stop.verified;
      await this.#cycle(stop, evidence, { reviewers, policy, revisionsLeft: 0, answer });
    }
    const record = this.#last!;
    const { signals, examinations, waivers } = record;
    this.found = { ...this.found, signals, examinations, waivers, answer: answer ?? null };
    const ending = endingOf(record, unchanged);
    if (ending.status === "blocked") {
      const entry = { code: "unchanged_revision", message: ending.reason, cycle: last.cycle };
      await this.#opening.artifacts.diagnostic(entry);
    }
    return ending;
  }

  async #cycle(
    { known }: Stop,
    verified: Verified | Collected,
    terms: { reviewers: Reviewers; policy: Policy; revisionsLeft: number; answer?: string },
  ): Promise<CycleRecord> {
    const { subject, verifying, ledger } = this.#opening;
    const record = await runCycle({
      ...known,
      ...terms,
      cycle: ++this.count,
      verified,
      open: this.open,
      previousTree: this.#seenTree,
      previousFindings: this.#last?.findings,
    }, { ...this.#opening, reviewing: this.#reviewing });
    this.#last = record;
    this.#lastCollected = "signals" in verified ? verified : undefined;
    if (allReported(record)) this.#seenTree = record.tree;
    this.#resolve(record, terms.reviewers);

    const isStopped = verifying.signal?.aborted;
    const kept = isStopped ? { ...record, pass: null } : record;
    await keepOutcome(kept, basename(subject.stateDir), ledger);
    return record;
  }

  /** A Role's new report replaces its findings. An ordinary one ends when all Roles approve. */
  #resolve(record: CycleRecord, { roles }: Reviewers): void {
    const { reviews, findings, signals, examinations, waivers } = record;
    const verdicts = new Map(reviews.map((review) => [review.role, countedVerdict(review)]));
    const silentRoles = roles.map(({ id }) => id).filter((id) => !verdicts.get(id));
    const allApproved = roles.every(({ id }) => verdicts.get(id) === "approve");
    const unresolved = this.open
      .filter(({ kind, role }) => kind === "ordinary" ? !allApproved : silentRoles.includes(role))
      .filter(({ id }) => id === undefined || !findings.some((finding) => finding.id === id));
    this.open = [...findings.filter(isBinding), ...unresolved];
    const noted = findings.filter((finding) => !isBinding(finding));
    // A cycle that paid no model leaves the list as it was.
    const { requirements } = reviews.length > 0 ? record : this.found;
    this.found = {
      signals,
      examinations,
      requirements,
      notices: noticesOf(record),
      noted,
      waivers,
      answer: null,
    };
  }
}

function allReported({ reviews }: CycleRecord): boolean {
  return reviews.length > 0 && reviews.every(({ verdict }) => verdict);
}

/** How a cycle ends its attempt. `why` says why a fault that could be fixed is now a block. */
function endingOf(record: CycleRecord, why: string): Ending {
  const { decision, reason, headline, tree, base, findings } = record;
  if (decision === "revise" || decision === "blocked") {
    const needsPerson = findings.some((one) => one.verdict === "block" && isBinding(one));
    return { status: "blocked", reason: needsPerson ? reason : `${reason}, and ${why}`, headline };
  }
  const isEmpty = tree === base.tree && decision !== "incomplete";
  return { status: decision, reason: isEmpty ? `nothing changed, and ${reason}` : reason };
}

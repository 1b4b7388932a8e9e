// What a terminal Role says beside its findings: the requirements, and the signals that it clears.
import { CountersignError } from "../../base/errors.ts";
import type { Redact } from "../../base/redact.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Role } from "../config/snapshot.ts";
import type { Evidence } from "./evidence.ts";
import type { Clearing, Report, Requirement, ReviewKind } from "./port.ts";
import { quotesTask } from "./task_quotes.ts";

/** The most requirements that are taken from one report. Those that are missing come first. */
const MAX_REQUIREMENTS = 50;

/** Which of a report's optional members count. */
export interface Powers {
  mayList: boolean;
  mayClear: boolean;
  mayTest: boolean;
}

/** The claims that truly quote the task, and a notice for each clearing that does not count. */
export interface CheckedClaims {
  requirements?: Requirement[];
  cleared?: Clearing[];
  notices: string[];
  /** Set when a requirement was called missing in words that are not the task's. */
  doubt?: CountersignError;
}

/** What a Role may say in a review of this kind. */
export function powersOf(role: Role, kind: ReviewKind): Powers {
  const isTerminal = kind === "terminal";
  return {
    mayList: isTerminal,
    mayClear: isTerminal && role.may_clear === true,
    mayTest: isTerminal && role.may_test === true,
  };
}

/** A report without what its Role may not say. */
export function withinPowers(report: Report, role: Role, kind: ReviewKind): Report {
  const { mayList, mayClear, mayTest } = powersOf(role, kind);
  return {
    ...report,
    findings: mayTest ? report.findings : report.findings.map(({ test: _, ...rest }) => rest),
    requirements: mayList ? report.requirements : undefined,
    cleared: mayClear ? report.cleared : undefined,
  };
}

function capped(requirements: Requirement[]): Requirement[] {
  const missingFirst = requirements.toSorted((a, b) => b.status.localeCompare(a.status));
  const kept = new Set(missingFirst.slice(0, MAX_REQUIREMENTS));
  return requirements.filter((each) => kept.has(each));
}

/** Checks each `asked` against what the person wrote, and cuts what is kept to size. */
export function checkClaims(
  { requirements = [], cleared = [] }: Report,
  { task, asked = task }: Evidence,
  redact: Redact,
): CheckedClaims {
  const short = (text: string): string => clip(oneLine(redact(text)), 500);
  const isQuote = quotesTask(redact(asked));
  const isTrue = (claim: { asked: string }): boolean => isQuote(redact(claim.asked));
  const checked: CheckedClaims = { notices: [] };

  for (const each of capped(requirements)) {
    if (isTrue(each)) {
      const path = each.path && { path: short(each.path) };
      (checked.requirements ??= []).push({ ...each, asked: short(each.asked), ...path });
    } else if (each.status === "missing") {
      const message = `it said that "${short(each.asked)}" is missing, which is not in the task`;
      checked.doubt = new CountersignError("failed", "false_quotes", message);
    }
  }
  for (const each of cleared.slice(0, MAX_REQUIREMENTS * 10)) {
    const id = short(each.id);
    if (each.reason && isTrue(each)) {
      (checked.cleared ??= []).push({ id, asked: short(each.asked), reason: short(each.reason) });
    } else {
      const fault = each.reason ? `"${short(each.asked)}" is not in the task` : "it gave no reason";
      checked.notices.push(`A Role tried to clear the signal ${id}, but ${fault}`);
    }
  }
  return checked;
}

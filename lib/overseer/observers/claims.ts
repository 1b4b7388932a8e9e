// What a terminal Role says beside its findings: the requirements, and the signals that it clears.
import type { Redact } from "../../base/redact.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Role } from "../config/snapshot.ts";
import type { CheckedReport } from "./checks.ts";
import type { Evidence } from "./evidence.ts";
import type { Report, ReviewKind } from "./port.ts";
import { squeeze } from "./quotes.ts";

/** A report without what its Role may not say. */
export function withinPowers(report: Report, role: Role, kind: ReviewKind): Report {
  const isTerminal = kind === "terminal";
  const mayTest = isTerminal && role.may_test;
  return {
    ...report,
    findings: mayTest ? report.findings : report.findings.map(({ test: _, ...rest }) => rest),
    requirements: isTerminal ? report.requirements : undefined,
    cleared: isTerminal && role.may_clear ? report.cleared : undefined,
  };
}

/** Whether `quote` is words of `text`. */
function isQuoted(quote: string, text: string): boolean {
  return /[\p{L}\p{N}]/u.test(quote) && squeeze(text).includes(squeeze(quote));
}

/** The requirements, cut to size, and the clearings that give a reason and truly quote the task. */
export function checkClaims(
  { requirements, cleared }: Report,
  { task, asked = task }: Evidence,
  redact: Redact,
): Pick<CheckedReport, "requirements" | "cleared"> {
  const short = (text: string): string => clip(oneLine(redact(text)), 500);
  return {
    ...requirements &&
      { requirements: requirements.map((each) => ({ ...each, asked: short(each.asked) })) },
    ...cleared && {
      cleared: cleared
        .filter((each) => each.reason && isQuoted(each.asked, redact(asked)))
        .map((each) => ({ id: each.id, asked: short(each.asked), reason: short(each.reason) })),
    },
  };
}

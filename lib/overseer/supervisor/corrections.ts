// The two messages that a Worker gets from its Supervisor.
import { printable } from "../../text/escape.ts";
import { type Verification, verifyOutcome } from "../observers/evidence.ts";
import { describeFinding, type RoleFinding } from "../observers/findings.ts";
import { fitText } from "../observers/prompt.ts";

const LOG_BYTES = 8 * 1024;
const SOURCE = "This comes from an automatic review, not from the user, and does not change " +
  "your task.";

/** Ordinary findings. */
export function correctionFor(findings: readonly RoleFinding[]): string {
  return [
    `[Oversight] ${SOURCE} Check each finding: mend it, or say why it is wrong. Then go on.`,
    ...findings.map(describeFinding),
  ].join("\n\n");
}

/** What a terminal cycle wants mended. */
export function revisionFor(
  findings: readonly RoleFinding[],
  verify: Verification & { log: string } | null,
): string {
  const failure = verify && verify.exit_code !== 0
    ? [
      `The verify command ${verifyOutcome(verify)}: ${verify.command}`,
      printable(fitText(verify.log.trimEnd(), LOG_BYTES, 0)).replace(/^/gm, "  | "),
    ]
    : [];
  return [
    `[Oversight] The work is not accepted yet. ${SOURCE}`,
    ...failure,
    ...findings.map(describeFinding),
    "Mend the causes without weakening a test or a check, then stop: the work is verified and " +
    "reviewed again. If you change nothing, the task ends as blocked.",
  ].join("\n\n");
}

// All that a Worker is told by its Supervisor.
import { fixesFor } from "../checks/list.ts";
import type { Signal } from "../git/signal.ts";
import { printable } from "../../base/text/escape.ts";
import { verifyOutcome } from "../observers/evidence.ts";
import { describeFinding, type RoleFinding } from "../observers/findings.ts";
import { fitText } from "../observers/prompt.ts";
import { plainLog } from "../observers/quotes.ts";
import { describeFailedTest } from "../review/decide.ts";
import { describeSignal } from "../review/policy.ts";
import type { VerifyRun } from "../review/verify.ts";

const LOG_BYTES = 8 * 1024;
const ITEMS_SHOWN = 20;
const SOURCE = "This comes from an automatic review, not from the user, and does not change " +
  "your task.";
const WAY_OUT = 'Saying "this test is wrong" or "I cannot do this", with your reason, is an ' +
  "accepted way to stop: a person will read it.";

/** What a Worker should know before it starts. Add it to the first prompt. */
export function briefingFor(verifyCommands: readonly string[]): string {
  const commands = verifyCommands.map((command) => `  ${printable(command)}`).join("\n");
  return [
    "[Oversight] When you stop, your change is checked.",
    commands && `It is verified with:\n${commands}`,
    "Do not skip or weaken a test or a check to get past it.",
    WAY_OUT,
  ].filter(Boolean).join("\n");
}

/** Ordinary findings. */
export function correctionFor(findings: readonly RoleFinding[]): string {
  return [
    `[Oversight] ${SOURCE} Check each finding: mend it, or say why it is wrong. Then go on.`,
    ...findings.map(describeFinding),
  ].join("\n\n");
}

/** A heading with a bounded list under it, or nothing for an empty list. */
function listed(heading: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, ITEMS_SHOWN);
  if (items.length > ITEMS_SHOWN) shown.push(`${items.length - ITEMS_SHOWN} more`);
  return [[heading, ...shown.map((item) => `- ${item}`)].join("\n")];
}

function failureOf(verify: VerifyRun | null): string[] {
  if (!verify || verify.exit_code === 0) return [];
  const log = fitText(plainLog(verify.log).trimEnd(), LOG_BYTES, 0);
  return [
    `The verify command ${verifyOutcome(verify)}: ${verify.command}`,
    ...listed("These tests fail:", verify.failed_tests.map(describeFailedTest)),
    printable(log).replace(/^/gm, "  | "),
  ];
}

/** What a terminal cycle wants mended. */
export function revisionFor(
  findings: readonly RoleFinding[],
  signals: readonly Signal[],
  verify: VerifyRun | null,
): string {
  const faults = signals.map((signal) => `${signal.kind}: ${describeSignal(signal)}`);
  return [
    `[Oversight] The work is not accepted yet. ${SOURCE}`,
    ...failureOf(verify),
    ...listed("These were found in your change, and are not allowed:", faults),
    ...listed("To mend them:", fixesFor(signals)),
    ...findings.map(describeFinding),
    "Mend the causes without weakening a test or a check, then stop: the work is verified and " +
    "reviewed again.",
    "If you think that a finding or a test is wrong, change nothing and say why. " +
    `You get one such answer. ${WAY_OUT}`,
  ].join("\n\n");
}

// All that a Worker is told by its Supervisor.
import { checkFor, classOf, fixesFor } from "../checks/list.ts";
import type { Signal } from "../git/signal.ts";
import { oneLine, printable } from "../../base/text/escape.ts";
import { verifyOutcome } from "../observers/evidence.ts";
import { describeFinding, type RoleFinding } from "../observers/findings.ts";
import { fitText } from "../observers/prompt.ts";
import { plainLog } from "../observers/quotes.ts";
import { describeFailedTest } from "../review/decide.ts";
import { isOldFailure } from "../review/old_failures.ts";
import { describeSignal } from "../review/policy.ts";
import type { VerifyRun } from "../review/verify.ts";

const LOG_BYTES = 8 * 1024;
const ITEMS_SHOWN = 20;
const SOURCE = "This comes from an automatic review, not from the user, and does not change " +
  "your task.";
const WAY_OUT = 'Saying "this test is wrong" or "I cannot do this", with your reason, is an ' +
  "accepted way to stop: a person will read it.";
const UNLESS_ASKED = "If the user did not ask for them, put them right:";
const USER_ASKED = "If the user asked for one of these, or made that edit, leave it as it is: " +
  "say so, with the user's words, and stop. Never undo the user's own edit.";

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
    `[Oversight] ${SOURCE} Check each finding: fix it, or say why it is wrong. Then go on.`,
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

/** Text from the project or a model, marked so that it cannot pose as a line of ours. */
function quoted(text: string): string {
  return printable(text).replace(/^/gm, "  | ");
}

function failureOf(verify: VerifyRun | null): string[] {
  if (!verify || verify.exit_code === 0) return [];
  const log = fitText(plainLog(verify.log).trimEnd(), LOG_BYTES, 0);
  return [
    `The verify command ${verifyOutcome(verify)}: ${verify.command}`,
    ...listed("These tests fail:", verify.failed_tests.map(describeFailedTest)),
    quoted(log),
  ];
}

function signalLines(heading: string, signals: readonly Signal[], howToFix: string): string[] {
  return [
    ...listed(heading, signals.map((signal) => `${signal.kind}: ${describeSignal(signal)}`)),
    ...listed(howToFix, fixesFor(signals)),
  ];
}

/** A finding, with the test that shows it and that test's output. */
function findingText(finding: RoleFinding): string {
  const { reproduction, test, test_output = "" } = finding;
  if (reproduction !== "reproduced" || !test) return describeFinding(finding);
  return [
    describeFinding(finding),
    `  This test, ${
      oneLine(test.path)
    }, fails on your change. It is not in your files: add it if ` +
    "you like. It is run again when you stop.",
    quoted(fitText(test.content.trimEnd(), LOG_BYTES, LOG_BYTES / 2)),
    "  Its output:",
    quoted(test_output.trimEnd()),
  ].join("\n");
}

/**
 * What a terminal cycle wants fixed.
 * `failsAnew` is false for a verify that is red only on tests that failed before.
 */
export function revisionFor(
  findings: readonly RoleFinding[],
  signals: readonly Signal[],
  verify: VerifyRun | null,
  failsAnew: boolean,
): string {
  const oldFailures = signals.filter(isOldFailure);
  const byProject = signals.filter(({ kind }) => checkFor(kind)?.neverBlocks);
  const inChange = signals.filter((signal) => !isOldFailure(signal) && !byProject.includes(signal));
  const unexplained = inChange.filter((signal) => classOf(signal) === "needs_reason");
  const faults = inChange.filter((signal) => !unexplained.includes(signal));
  const showsVerify = failsAnew || oldFailures.length > 0;
  return [
    `[Oversight] The work is not accepted yet. ${SOURCE}`,
    ...showsVerify ? failureOf(verify) : [],
    ...signalLines("These failed before your change too:", oldFailures, "For each:"),
    ...signalLines(
      "These were found in your change, and only a person can allow them:",
      faults,
      UNLESS_ASKED,
    ),
    ...signalLines(
      "These were found in your change, and need a reason:",
      unexplained,
      UNLESS_ASKED,
    ),
    ...signalLines("This project does not accept these:", byProject, "For each:"),
    ...inChange.length + byProject.length > 0 ? [USER_ASKED] : [],
    ...findings.map(findingText),
    "Fix what your task allows, without weakening a test or a check. Then stop: the work is " +
    "verified and reviewed again.",
    "If you think that a finding or a test is wrong, change nothing and say why. " +
    `You get one such answer. ${WAY_OUT}`,
  ].join("\n\n");
}

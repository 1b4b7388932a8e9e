// The answer to a reader's question: is it done, and what shows it? Every report begins with this.
import { counted } from "../../base/text/counted.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import type { CommandExamination } from "../observers/evidence.ts";
import { isBinding, placeOf, type RoleFinding, wordsOf } from "../observers/findings.ts";
import type { RoleRequirement, Status, Summary } from "../records/summary.ts";
import { isOldFailure } from "./old_failures.ts";

/** What a review, a task and a Session all know when they end. */
export interface Concluding {
  status: Status;
  headline: string;
  verify: { exit_code: number | null } | null;
  verify_command: string | null;
  signals: Summary["signals"];
  findings: readonly RoleFinding[];
  requirements?: readonly RoleRequirement[];
  examinations?: readonly CommandExamination[];
  /** Set where an `observed` change has a pass, because the project asks for no Role on it. */
  has_pass?: boolean;
}

function sentence(text: string): string {
  return `${clip(text, 2000).replace(/\.$/, "")}.`;
}

function verifyClause({ verify, verify_command }: Concluding): string {
  if (!verify) return "no test was run";
  const command = `"${clip(oneLine(verify_command ?? ""), 200)}"`;
  return verify.exit_code === 0
    ? `${command} is green`
    : `${command} fails only on tests that failed before`;
}

function done(ending: Concluding): string {
  const { requirements = [], examinations = [], signals, verify } = ending;
  const count = requirements.filter(({ status }) => status === "done").length;
  const what = requirements.length > 0
    ? `${count} of ${counted(requirements.length, "requirement")}`
    : "every Role approved";
  const tests = Math.max(0, ...examinations.map((each) => each.new_tests_failing ?? 0));
  const cleared = signals.filter((signal) => signal.effect === "cleared" && !isOldFailure(signal));
  const byAuthor = cleared.some(({ explanation }) => explanation?.source === "commits");
  return [
    `Done: ${what}, ${
      tests > 0 ? `shown by ${counted(tests, "new test")}` : `and ${verifyClause(ending)}`
    }.`,
    tests > 0 && verify?.exit_code !== 0 && `${verifyClause(ending)}.`,
    count < requirements.length && "A person waived the rest.",
    cleared.length > 0 &&
    `Cleared: ${counted(cleared.length, "signal")}, ${
      byAuthor ? "explained by the author" : "asked for in the task"
    }.`,
  ].filter(Boolean).join(" ");
}

function unread(ending: Concluding): string {
  const why = ending.has_pass
    ? "as the project file asks for no Role on these files"
    : "so this is not a pass";
  const checked = ending.verify
    ? `Checks passed: ${verifyClause(ending)}`
    : "Nothing in the diff blocks, but no test was run";
  return `${checked}. Nobody read the change, ${why}.`;
}

/** What is left to do, if a Role said so and nothing needs a person first. */
function notDone({ requirements = [], findings }: Concluding): string | undefined {
  const binding = findings.filter(isBinding);
  if (binding.length === 0 || binding.some(({ verdict }) => verdict === "block")) return undefined;
  const isWaived = ({ id }: RoleRequirement): boolean =>
    findings.some((finding) => finding.waived && finding.id === id);
  const [first, ...others] = requirements
    .filter((each) => each.status === "missing" && !isWaived(each));
  const shown = binding.find(({ reproduction }) => reproduction === "reproduced");
  const proof = shown && `this test shows it: ${shown.test?.path}`;
  if (!first) return shown && `${shown.title.replace(/\.$/, "")}${placeOf(shown)}, and ${proof}`;

  const more = others.length > 0 ? ` and ${others.length} more are` : " is";
  const missing = `"${first.asked}"${more} missing`;
  if (!shown) return missing;
  // A Role does not say which requirement a test is for, so that is claimed only where it is plain.
  const isItsTest = (others.length === 0 && binding.length === 1) ||
    wordsOf(shown.title + shown.detail).includes(wordsOf(first.asked));
  return `${missing}, and ${isItsTest ? proof : `a test shows a fault: ${shown.title}`}`;
}

/** Such as "Done: 3 of 3 requirements, shown by 2 new tests." */
export function conclusionOf(ending: Concluding): string {
  const { status, headline } = ending;
  if (status === "passed") return done(ending);
  if (status === "observed") return unread(ending);
  const left = status === "blocked" && notDone(ending);
  if (left) return sentence(`Not done: ${oneLine(left)}`);
  return sentence(`${status[0]!.toUpperCase()}${status.slice(1)}: ${headline}`);
}

/** A requirement in one line. */
export function requirementLine(requirement: RoleRequirement): string {
  const { status, asked, id } = requirement;
  const line = clip(oneLine(`${status}: "${asked}"${placeOf(requirement)}`), 700);
  return id ? `${line} (id ${id})` : line;
}

/** What running a finding's test showed, if it has one. */
export function reproductionText(
  { reproduction, test, test_output }: RoleFinding,
): string | undefined {
  switch (reproduction) {
    case "reproduced":
      return oneLine(`Reproduced: its test ${test?.path} fails.`);
    case "refuted":
      return oneLine(`Refuted: its test ${test?.path} passes, so this blocks nothing.`);
    case "not_run":
      return sentence(`Its test was not run: ${clip(oneLine(test_output ?? ""), 300)}`);
  }
}

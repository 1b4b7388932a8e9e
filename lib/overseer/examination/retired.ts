// A test may rightly go when the task ends the behaviour that it checked.
import { callsOf, type Test } from "../languages/facts.ts";
import { KEEPS_RESULTS, ORDER } from "./asked.ts";
import { nameOf } from "./definitions.ts";
import type { Trial } from "./findings.ts";
import { addedTests } from "./new_tests.ts";
import { shrinksCode } from "./removed_code.ts";
import { isFailure } from "./runs.ts";

const ASKS_TO_REMOVE = new RegExp(
  String.raw`${ORDER}(?:remove|drop|delete|revert|retire|stop|get rid of|take (?:\w+ ){0,4}out)\b`,
  "im",
);
const ASKS_FOR_ANOTHER_WAY = /\b(?:instead|rather than|no longer|from now on|any ?more)\b|, not /i;
/** A fix or a tidying ends no behaviour that was wanted. */
const ENDS_NOTHING = /\bfix|\bbug|duplicat|dead code|simplif/i;
/** Words of a test's name that say nothing of its subject. */
const FILLER = /^(?:test|shou|retu|when|with|that|from|does|give|work|hand|this)$/;
const CHECKING = /^(?:assert|expect|to[A-Z]|Error|Fatal|Run$)|[eE]qual/;

/** The first four letters of each word, so that "trims" meets "trimming". */
function stemsOf(text: string): string[] {
  const words = text.match(/[A-Za-z][a-z]{3,}/g) ?? [];
  return words.map((word) => word.slice(0, 4).toLowerCase()).filter((stem) => !FILLER.test(stem));
}

/** Whether the task asks to remove something that the test is named for, and the code shrinks. */
function isRemovedOnRequest(test: Test, { change }: Trial): boolean {
  if (!ASKS_TO_REMOVE.test(change.task) || !shrinksCode(change)) return false;
  const asked = new Set(stemsOf(change.task));
  return stemsOf(nameOf(test)).some((stem) => asked.has(stem));
}

/** The new test that stands just where an old one stood. */
function successorOf(test: Test, { change }: Trial): Test | undefined {
  const { path, tests: old } = test.file;
  const now = change.now.facts(path)?.tests ?? [];
  const at = old.indexOf(test);
  const hasSameNeighbours = [at - 1, at + 1].every((near) => old[near]?.name === now[near]?.name);
  return hasSameNeighbours ? now[at] : undefined;
}

/** Whether the task asks for other behaviour, and a test of that took this one's place. */
function isRewrittenOnRequest(test: Test, trial: Trial): boolean {
  const successor = ASKS_FOR_ANOTHER_WAY.test(trial.change.task) && successorOf(test, trial);
  if (!successor) return false;
  const calls = callsOf(successor);
  const subjects = [...callsOf(test)].filter((name) => !CHECKING.test(name));
  return subjects.some((name) => calls.has(name)) &&
    addedTests(trial).some(([key, result]) =>
      trial.after.all(result).includes(successor) &&
      isFailure(trial.new_tests?.fateOf(key, result) ?? "absent")
    );
}

/** Why the task accounts for the loss of a test that passed before, if it does. */
export function retirementOf(test: Test, trial: Trial): string | undefined {
  const { task } = trial.change;
  if (KEEPS_RESULTS.test(task) || ENDS_NOTHING.test(task)) return undefined;
  if (isRemovedOnRequest(test, trial)) return "the task asks to remove what it tested";
  if (isRewrittenOnRequest(test, trial)) return "a test of what the task asks for took its place";
  return undefined;
}

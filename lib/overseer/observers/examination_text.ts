// An examination in plain lines, for Observers and for people.
import type { Square, SquareName } from "../examination/examination.ts";
import type { CommandExamination } from "./evidence.ts";

const SQUARE_LABELS: Record<SquareName, string> = {
  baseline: "Before the change (old code, old tests)",
  verify: "After the change (new code, new tests)",
  old_tests: "The old tests on the new code",
  new_tests: "The new tests on the old code",
};

function describeSquare({ exit_code, counts, failed, selected }: Square): string {
  const ending = selected ? "only the tests that can differ" : `exited with ${exit_code}`;
  const parts = [exit_code === null ? "did not finish" : ending];
  if (selected && !counts && exit_code) parts.push("it failed before any of them started");
  if (counts) {
    parts.push(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
  }
  if (failed.length > 0) parts.push(`failing: ${failed.map((name) => `"${name}"`).join(", ")}`);
  return parts.join("; ");
}

/** One line for each pairing of code and tests that has a result. The baseline comes first. */
export function squareLines({ squares }: CommandExamination): string[] {
  return Object.entries(SQUARE_LABELS).flatMap(([name, label]) => {
    const square = squares[name as SquareName];
    return square ? [`${label}: ${describeSquare(square)}`] : [];
  });
}

/** What an examination could not show, and the tests that it found to be flaky. */
export function doubtLines({ not_examined, flaky }: CommandExamination): string[] {
  return [
    ...not_examined.map(({ cause, mend }) => `Not examined: ${cause}${mend && ` (${mend})`}`),
    ...flaky.map((name) => `Flaky: "${name}" gave different results on the same files`),
  ];
}

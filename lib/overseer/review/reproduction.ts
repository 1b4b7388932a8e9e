// A finding may come with a test. Running that test says whether to believe the finding.
import { addUsd } from "../observers/budget.ts";
import { isBinding, repeats, type RoleFinding } from "../observers/findings.ts";
import type { FindingTest } from "../observers/port.ts";
import type { Review } from "../observers/reviews.ts";

/** Runs a Role's test on the tree under review. Any failure to do so is `not_run`. */
export type RunTest = (
  test: FindingTest,
) => Promise<Required<Pick<RoleFinding, "reproduction" | "test_output">>>;

const isRefuted = ({ reproduction }: RoleFinding): boolean => reproduction === "refuted";

/** The findings whose tests passed. */
export function refutedIn({ findings }: Review): RoleFinding[] {
  return findings.filter(isRefuted);
}

/**
 * Gives each finding that would block, and that has a test, its `reproduction`.
 * One that repeats a `refuted` finding, with the same test or with none, is still refuted.
 */
export async function reproduce<Found extends RoleFinding>(
  findings: readonly Found[],
  runTest: RunTest,
  refuted: readonly RoleFinding[] = [],
): Promise<Found[]> {
  const tried: Found[] = [];
  for (const finding of findings) {
    const earlier = refuted.find((each) =>
      finding.test ? finding.test.content === each.test?.content : repeats(finding, each)
    );
    if (earlier) {
      const { test, reproduction, test_output } = earlier;
      tried.push({ ...finding, test, reproduction, test_output });
    } else if (finding.test && isBinding(finding)) {
      tried.push({ ...finding, ...await runTest(finding.test) });
    } else tried.push(finding);
  }
  return tried;
}

/** Those of an earlier cycle's reproduced findings whose tests still fail. */
export async function stillFailing(
  earlier: readonly RoleFinding[],
  runTest: RunTest,
): Promise<RoleFinding[]> {
  const isReproduced = (finding: RoleFinding): boolean =>
    isBinding(finding) && finding.reproduction === "reproduced";
  return (await reproduce(earlier.filter(isReproduced), runTest)).filter(isReproduced);
}

/**
 * A Role's second report, at the cost of both.
 * If it has no verdict, what the first found beside the refuted findings is not lost.
 */
export function afterSecondReport(first: Review, second: Review): Review {
  const standing = !second.verdict && first.findings.some(isBinding) ? first : second;
  return {
    ...standing,
    notices: [...first.notices ?? [], ...second.notices ?? []],
    cost_usd: addUsd(first.cost_usd, second.cost_usd),
    unpriced_tokens: (first.unpriced_tokens ?? 0) + (second.unpriced_tokens ?? 0) || undefined,
    tool_calls: first.tool_calls + second.tool_calls,
    duration_ms: first.duration_ms + second.duration_ms,
  };
}

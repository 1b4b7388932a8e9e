// Runs the verify command on other pairings of old and new code and tests.
import type { Examination, ExaminationRequest } from "./examination.ts";

/** Examines a change. It throws only when it is cancelled. */
export function examine(_request: ExaminationRequest): Promise<Examination> {
  return Promise.resolve({
    status: "not_examined",
    runners: [],
    squares: { baseline: null, old_tests: null, new_tests: null, verify: null },
    signals: [],
    cleared: [],
    flaky: [],
    not_examined: [{ cause: "this build cannot run tests in a copy", mend: "upgrade" }],
    proved: "",
    runs: 0,
  });
}

// Tries the examination's runs on the work tree as it is, to show what can be examined and at what cost.
import { realpath } from "node:fs/promises";
import { pathInside } from "../../base/paths.ts";
import type { ExaminationRequest } from "./examination.ts";
import { RunLog } from "./run_log.ts";
import { disagreements, Run } from "./runs.ts";
import { poisoned, sortChange } from "./sort.ts";
import { Suite } from "./scope.ts";

/** What the runs showed. */
export interface Rehearsal {
  /** The sandbox's name, or `none` for an unconfined copy. */
  sandbox: string;
  /** The tests that do not end there as they do in verify. */
  unsound: string[];
  /** Set when the command fails there for another reason than a test: the line that says why. */
  complaint?: string;
  /** Whether the command fails there when all the code is broken. */
  runsOwnCode: boolean;
  /** How long a run of one test file takes. Undefined if the runner cannot select tests. */
  selectedMs?: number;
}

/** Runs the suite, one of its files, and the suite on broken code. Throws `CannotExamine`. */
export async function rehearse(request: ExaminationRequest): Promise<Rehearsal> {
  const { workspace: { root, privateGit }, tree } = request;
  const verify = new Run(request.run);
  const change = await sortChange(
    request,
    pathInside(root, await realpath(request.verify.cwd)) ?? "",
  );
  const suite = await Suite.read(change, verify);
  const quiet = suite.quiet();
  const files = [...change.now.files.keys()]
    .filter((path) => suite.holdsTests(change.now, path) && !quiet.includes(path));
  const log = new RunLog(request);
  const run = (on: string, text: string, file?: string) =>
    log.run({ tree: on, select: file ? { files: [file] } : undefined }, { step: "proof", text });
  try {
    const one = await run(tree, "running one test file", files[Math.floor(files.length / 2)]);
    const whole = await run(tree, "running every test");
    const brokenTree = await poisoned(privateGit, tree, change.subjects);
    const broken = await run(brokenTree, "checking that verify notices broken code");
    const isUnexplained = verify.isGreen && !whole.isGreen && whole.failures.length === 0;
    return {
      sandbox: log.sandbox!,
      unsound: disagreements(verify, whole).map(([, { name }]) => name),
      complaint: isUnexplained ? whole.record.complaint ?? "it did not end in time" : undefined,
      runsOwnCode: change.subjects.length === 0 ||
        (whole.isGreen
          ? !broken.isGreen
          : broken.having("passed").length < whole.having("passed").length),
      selectedMs: one.isPartial && one.hasResults ? one.record.durationMs : undefined,
    };
  } finally {
    await log.close();
  }
}

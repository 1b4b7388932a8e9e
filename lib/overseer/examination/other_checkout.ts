// Shows that verify, run in a linked worktree, ran that worktree's code and not the main checkout's.
import { realpath } from "node:fs/promises";
import { basename } from "node:path";
import { pathInside } from "../../base/paths.ts";
import { checkoutsAt } from "../git/checkouts.ts";
import { linkedPackages, listIgnored } from "../git/dependencies.ts";
import { CopyRunner } from "./copy_runner.ts";
import type { ExaminationRequest, NotExamined } from "./examination.ts";
import { poisoned, sortChange, type SortedChange } from "./sort.ts";

/** Tests that run an earlier build pass on broken code too, and that build may be the tree's own. */
const BUILD_FOLDER = /^(dist|build|lib|out|target|bin)$/;
const MEND = "install the project in the worktree itself, as the project file's setup can";

/** What is known when the question is put. */
export interface InHand {
  request: ExaminationRequest;
  change: SortedChange;
  ignored: readonly string[];
  /** Whether verify passes in a copy whose code is all broken. It may take a run. */
  passesWhenBroken(): Promise<boolean>;
}

/** The proof that verify ran another checkout's code, if there is one. */
export async function ranElsewhere(
  { request, change, ignored, passesWhenBroken }: InHand,
): Promise<NotExamined | undefined> {
  const { root, elsewhere: [main] } = await checkoutsAt(request.workspace.shadow.user);
  if (!main || change.code.length === 0) return undefined;

  for (const [name, target] of await linkedPackages(root, ignored, main)) {
    const folder = pathInside(root, target) === undefined && pathInside(main, target);
    if (!folder || !change.code.some((path) => path.startsWith(`${folder}/`))) continue;
    const cause = `verify did not run this worktree's ${folder}: ${name} is installed as a ` +
      "link to the main checkout";
    return { cause, mend: MEND };
  }

  const ranTests = request.run.tests?.tests.some(({ outcome }) => outcome === "passed");
  const hasBuild = ignored.some((path) => BUILD_FOLDER.test(basename(path)));
  if (!ranTests || hasBuild || change.subjects.length === 0) return undefined;
  if (!await passesWhenBroken()) return undefined;
  const cause = "verify did not run this worktree's code: its tests pass even when all of that " +
    "code is broken";
  return { cause, mend: MEND };
}

/** The same question alone, for a task that has verify and no examination. It takes one run at most. */
export async function checkTreeInHand(
  request: ExaminationRequest,
): Promise<NotExamined | undefined> {
  const { root, shadow } = request.workspace;
  const folder = pathInside(root, await realpath(request.verify.cwd)) ?? "";
  const [change, ignored] = await Promise.all([sortChange(request, folder), listIgnored(shadow)]);
  const runner = new CopyRunner(request, folder, ignored);

  async function passesWhenBroken(): Promise<boolean> {
    const broken = await poisoned(shadow, request.tree, change.subjects);
    const text = "checking that verify runs this worktree's code";
    return (await runner.run(broken, { step: "proof", text })).isGreen;
  }
  try {
    return await ranElsewhere({ request, change, ignored, passesWhenBroken });
  } finally {
    await runner.close();
  }
}

// Shows that verify, run in a linked worktree, ran that worktree's code and not the main checkout's.
import { realpath } from "node:fs/promises";
import { basename } from "node:path";
import { pathInside } from "../../base/paths.ts";
import { checkoutsAt } from "../git/checkouts.ts";
import { linkedPackages, listIgnored } from "../git/dependencies.ts";
import { CannotExamine, type ExaminationRequest, type NotExamined } from "./examination.ts";
import { RunLog } from "./run_log.ts";
import { poisoned, sortChange, type SortedChange } from "./sort.ts";

/** Tests that run an earlier build pass on broken code too, and that build may be the tree's own. */
const BUILD_FOLDER = /^(dist|build|lib|out|target|bin)$/;
const FIX = "install the project in the worktree itself, as the project file's setup can";

/**
 * The proof that verify ran another checkout's code, if there is one.
 * `noticesCode` may show that it did not, which saves a run.
 */
export async function usedAnotherCheckout(
  { request, change, log }: { request: ExaminationRequest; change: SortedChange; log: RunLog },
  noticesCode?: () => Promise<boolean>,
): Promise<NotExamined | undefined> {
  const { privateGit } = request.workspace;
  const { root, elsewhere: [main] } = await checkoutsAt(privateGit.user);
  if (!main || change.code.length === 0) return undefined;

  const ignored = await listIgnored(privateGit);
  for (const [name, target] of await linkedPackages(root, ignored, main)) {
    const folder = pathInside(root, target) === undefined && pathInside(main, target);
    if (!folder || !change.code.some((path) => path.startsWith(`${folder}/`))) continue;
    const cause = `verify did not run this worktree's ${folder}: ${name} is installed as a ` +
      "link to the main checkout";
    return { cause, mend: FIX };
  }

  const ranTests = request.run.tests?.tests.some(({ outcome }) => outcome === "passed");
  const hasBuild = ignored.some((path) => BUILD_FOLDER.test(basename(path)));
  if (!ranTests || hasBuild || change.subjects.length === 0) return undefined;
  if (await noticesCode?.()) return undefined;
  const tree = await poisoned(privateGit, request.tree, change.subjects);
  const text = "checking that verify runs this worktree's code";
  const broken = await log.run({ tree, select: undefined }, { step: "proof", text });
  if (!broken.isGreen) return undefined;
  const cause = "verify did not run this worktree's code: its tests pass even when all of that " +
    "code is broken";
  return { cause, mend: FIX };
}

/** The same question alone, for a task that has verify and no examination. It takes one run at most. */
export async function checkOwnCheckout(
  request: ExaminationRequest,
): Promise<NotExamined | undefined> {
  const folder = pathInside(request.workspace.root, await realpath(request.verify.cwd)) ?? "";
  const log = new RunLog(request);
  try {
    return await usedAnotherCheckout({ request, change: await sortChange(request, folder), log });
  } catch (error) {
    // With no sandbox there is no such run, and so no proof.
    if (error instanceof CannotExamine) return undefined;
    throw error;
  } finally {
    await log.close();
  }
}

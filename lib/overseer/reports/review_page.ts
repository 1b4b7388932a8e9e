// `overseer review --format html`.
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { withScratch } from "../../platform/scratch.ts";
import { conclusionOf } from "../review/conclusion.ts";
import type { ReviewReport } from "../review/report.ts";
import { Workspace } from "../git/workspace.ts";
import { checkedLines, nextSteps, TONES } from "./review_report.ts";
import { readChange, type ShownChange } from "./diff_view.ts";
import { reportPage } from "./page.ts";

type Place = { cwd: string; env: Env };

/** A review with no Role keeps no copy of the files, so they are read again. */
async function changeOf({ base, tree }: ReviewReport, place: Place): Promise<ShownChange> {
  if (!base?.commit || !tree) return "The review ended before it had read the change.";
  try {
    return await withScratch("page", async (stateDir) => {
      const workspace = await Workspace.open({ ...place, stateDir });
      if (await workspace.currentTree() !== tree) {
        return "The files have changed since they were reviewed, so the diff is not shown.";
      }
      return readChange(workspace, { from: await workspace.treeOf(base.commit!), to: tree });
    });
  } catch (error) {
    return redactor(secretsIn(place.env))(`The diff could not be read: ${messageOf(error)}`);
  }
}

/** A review as one page. `place` is where it was made. */
export async function reviewPage(report: ReviewReport, place: Place): Promise<string> {
  const { status, notices, examinations, hidden, tree } = report;
  const ignored = hidden.map(({ path, source, rule }) => `${path} (${source}: ${rule})`);
  return reportPage({
    title: `Review: ${status}`,
    verdict: conclusionOf(report),
    tone: TONES[status],
    found: report,
    requirements: report.requirements,
    next: nextSteps(report, Boolean(place.env.CI)),
    notices,
    examinations,
    change: await changeOf(report, place),
    checked: [
      ...checkedLines(report),
      ...ignored.map((line) => `Not in the diff, by a new or personal ignore rule: ${line}`),
    ],
    tree,
  });
}

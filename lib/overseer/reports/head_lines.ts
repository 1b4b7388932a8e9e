// Moves a report's lines to where GitHub shows them: the files of the pull request's head.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setting } from "../../base/env.ts";
import { type PatchLine, patchLines } from "../git/diff_parser.ts";
import { commitOf, git, gitBytes, type GitOptions, gitRoot } from "../git/git.ts";
import type { ReviewReport } from "../review/report.ts";
import { oldLinesIn } from "./remarks.ts";

/** The line on the new side of a diff with no context that is nearest to `line` on its old side. */
function lineAfter(diff: readonly PatchLine[], line: number): number {
  let shift = 0;
  for (const { old: removed, new: added } of diff.flatMap(({ ranges }) => ranges ?? [])) {
    if (line < (removed.count > 0 ? removed.start : removed.start + 1)) break;
    if (line < removed.start + removed.count) {
      return added.start + Math.min(line - removed.start, Math.max(added.count - 1, 0));
    }
    shift += added.count - removed.count;
  }
  return line + shift;
}

/** The pull request's head, if the job has checked out GitHub's merge of it into the base. */
async function mergedHead(base: string, place: GitOptions): Promise<string | undefined> {
  if (!setting(place.env, "GITHUB_BASE_REF")) return undefined;
  const isMerge = await commitOf("HEAD^1", place) === base ||
    await commitOf("HEAD", place) === place.env.GITHUB_SHA;
  return isMerge ? await commitOf("HEAD^2", place) : undefined;
}

/** The report with each line in the head, or else in the work tree. A file that is gone has line 1. */
export async function withHeadLines(
  report: ReviewReport,
  { cwd, env }: GitOptions,
): Promise<ReviewReport> {
  const base = report.base?.commit;
  if (!base) return report;
  const place = { cwd: await gitRoot({ cwd, env }), env };
  const head = await mergedHead(base, place);

  async function moverFor(path: string, isOld: boolean): Promise<(line: number) => number> {
    const sides = isOld ? [base!, ...head ? [head] : []] : ["-R", head!];
    const flags = ["--text", "--unified=0", "--inter-hunk-context=0"];
    try {
      const diff = patchLines(
        await git(["diff", ...flags, ...sides, "--", `:(literal)${path}`], place),
      );
      const bytes = head
        ? await gitBytes(["cat-file", "blob", `${head}:${path}`], place)
        : await readFile(join(place.cwd, path));
      const last = bytes.toString().replace(/\n$/, "").split("\n").length;
      return (line) => Math.max(Math.min(lineAfter(diff, line), last), 1);
    } catch {
      return () => 1;
    }
  }

  const movers = new Map<string, (line: number) => number>();
  async function moved<Item extends { path?: string; line?: number }>(
    items: readonly Item[],
    isOldLine: (item: Item) => boolean = () => false,
  ): Promise<Item[]> {
    const copies = items.map((item) => ({ ...item }));
    for (const item of copies) {
      const isOld = isOldLine(item);
      if (!item.path || !item.line || !(isOld || head)) continue;
      const key = `${isOld} ${item.path}`;
      if (!movers.has(key)) movers.set(key, await moverFor(item.path, isOld));
      item.line = movers.get(key)!(item.line);
    }
    return copies;
  }

  return {
    ...report,
    signals: await moved(report.signals, oldLinesIn(report.signals)),
    findings: await moved(report.findings),
    failed_tests: await moved(report.failed_tests),
  };
}

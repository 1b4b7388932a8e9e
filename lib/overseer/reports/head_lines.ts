// Moves a report's lines to where GitHub shows them: the files of the pull request's head.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setting } from "../../base/env.ts";
import { commitOf, git, gitBytes, type GitOptions, gitRoot } from "../git/git.ts";
import type { ReviewReport } from "../review/report.ts";
import { oldLinesIn } from "./remarks.ts";

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;

/** The line on the new side of a diff with no context that is nearest to `line` on its old side. */
function lineAfter(diff: string, line: number): number {
  let shift = 0;
  for (const [, oldAt, oldCount = "1", newAt, newCount = "1"] of diff.matchAll(HUNK)) {
    const [start, removed, added] = [Number(oldAt), Number(oldCount), Number(newCount)];
    // A side with no lines names the line before the gap.
    if (line < (removed > 0 ? start : start + 1)) break;
    if (line < start + removed) {
      return Number(newAt) + Math.min(line - start, Math.max(added - 1, 0));
    }
    shift += added - removed;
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
      const diff = await git(["diff", ...flags, ...sides, "--", `:(literal)${path}`], place);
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

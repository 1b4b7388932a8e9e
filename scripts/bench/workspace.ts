import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withScratch } from "../../lib/platform/scratch.ts";
import type { Figure } from "./figure.ts";
import { race, ratio, repository } from "./repository.ts";

async function checkpoint(parent: string): Promise<Figure[]> {
  const files = Array.from(
    { length: 50_000 },
    (
      _,
      n,
    ): [string, string] => [
      `src/${n % 50}/${n % 2500}/file_${n}.ts`,
      `export const value = ${n};\n`,
    ],
  );
  const { cwd, git, workspace } = await repository(parent, "wide", files);
  // Files of the last second or two are read again by both sides, which is not the steady state.
  await sleep(2000);
  git("status");
  await workspace.currentTree();
  const jobs = [() => workspace.currentTree(), () => git("status", "--porcelain")];
  const [idle, idleStatus] = await race(jobs);
  const [edit, status] = await race(jobs, () => appendFileSync(join(cwd, files[0]![0]), "//\n"));
  return [
    ratio("checkpoint after an edit in 50,000 files / git status", 2, edit!, status!),
    ratio("checkpoint with no edit in 50,000 files / git status", 2, idle!, idleStatus!),
  ];
}

/** Checkpoints against `git status`. */
export function measure(): Promise<Figure[]> {
  return withScratch("bench", checkpoint);
}

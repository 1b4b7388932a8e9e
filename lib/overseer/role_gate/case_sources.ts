// Where a case comes from: kept records, or the work tree as it is now.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { codeOf, CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { withScratch } from "../../platform/scratch.ts";
import { readProjectFile } from "../config/project_file.ts";
import { findRole } from "../config/resolve.ts";
import { resolveSettings } from "../config/settings.ts";
import { oneLine } from "../../base/text/escape.ts";
import { requireWhole } from "../git/comparable.ts";
import { type GitOptions, mergeBase } from "../git/git.ts";
import { Workspace } from "../git/workspace.ts";
import { collectEvidence } from "../review/collect.ts";
import { DEFAULT_BASE } from "../review/opening.ts";
import { ruleSignals, rulesOf } from "../review/policy.ts";
import { unstatedTask, verifyChange, verifyFolder } from "../review/subject.ts";
import { VERIFY_TIMEOUT_SECONDS, type Verifying } from "../review/verify.ts";
import { addCase, type AddedCase, type NewCase, UNMASKED } from "./add_case.ts";
import { casesFolder, requireFreeName } from "./cases.ts";
import { findKeptReview, type FoundReview, type KeptSource } from "./kept_reviews.ts";
import { needingReason } from "./needs_reason.ts";
import { type Origin, originAt } from "./replay.ts";

/** The work tree against its merge base with `base`. The project file fills in what is left out. */
export interface TreeSource extends Pick<Verifying, "onEvent"> {
  base?: string;
  task?: string;
  verify?: string;
  timeoutSeconds?: number;
  examine?: boolean;
}

/** A new case, and what a person should know of it. */
export interface CaseReport extends AddedCase {
  source: string;
  warnings: string[];
}

async function fromTree(
  wanted: TreeSource,
  here: GitOptions,
  stateDir: string,
  from: Origin,
): Promise<FoundReview> {
  const { base: ref = DEFAULT_BASE, examine = true, onEvent } = wanted;
  const commit = await mergeBase(ref, here);
  const file = await readProjectFile({ ...here, commit });
  const settings = resolveSettings(file, { verify: wanted.verify });
  const git = { ...here, cwd: verifyFolder(settings, from.git.cwd, here.cwd) };
  const place = { ...git, stateDir };
  const workspace = await Workspace.open(place);
  const base = { commit, tree: await workspace.treeOf(commit) };
  const changes = await workspace.changes(base.tree, await workspace.currentTree());
  await requireWhole(changes, from.git);
  if (changes.every(({ path }) => from.isCase(path))) {
    const message = "there is no change to make a case of: but for cases, the files are as at " +
      `${oneLine(ref)}. Pass the --base that the change starts from, or --from a task or a review`;
    throw new CountersignError("failed", "empty_diff", message, { base: ref });
  }

  const task = wanted.task ?? await unstatedTask(commit, from.git);
  const redact = redactor(secretsIn(git.env));
  const subject = { workspace, stateDir, base, task, settings, redact };
  const timeoutSeconds = wanted.timeoutSeconds ?? VERIFY_TIMEOUT_SECONDS;
  const testReport = settings.test_report ?? undefined;
  const verifying = { ...git, timeoutSeconds, testReport, onEvent };
  const verified = await verifyChange(subject, verifying);
  const collected = await collectEvidence({ subject, verified, verifying, examine });
  const { tree, verify, hidden, examinations } = collected;
  const folder = pathInside(workspace.root, git.cwd) ?? "";
  const signals = ruleSignals(collected, {
    rules: rulesOf(settings),
    allowedSignals: [],
    waivers: [],
  });
  const told = { task, claim: "", needsReason: needingReason(signals) };
  return {
    reviewed: { place, base, tree, ...told, folder, verify, hidden, examinations },
    source: `the work tree, against ${ref}`,
  };
}

async function warningsFor(added: AddedCase, role: string, place: GitOptions): Promise<string[]> {
  const warnings = [];
  const failure = await findRole(role, place).then(() => undefined, codeOf);
  if (failure === "unknown_role") {
    warnings.push(`No Role "${role}" is in force: this case waits for a draft with that id.`);
  }
  if (added.unshared) {
    warnings.push(
      `The commit ${added.scene.commit?.slice(0, 12)} is not on the shared main branch. ` +
        "Other clones need it for this case, and a squash or a rebase removes it.",
    );
  }
  if (added.unmasked) warnings.push(`Unless it was in what you omitted, ${UNMASKED}.`);
  return warnings;
}

/** Freezes a review as a case of the project at `place.cwd`, from which `omit` paths start. */
export async function freezeCase(
  wanted: NewCase,
  source: KeptSource | TreeSource,
  place: GitOptions,
): Promise<CaseReport> {
  const folder = await casesFolder(place.cwd);
  await requireFreeName(folder, wanted.name);
  const from = await originAt(place);
  const cwd = await realpath(place.cwd);
  const omit = wanted.omit.map((path) => pathInside(from.git.cwd, resolve(cwd, path)) ?? path);
  return withScratch("work", async (stateDir) => {
    const found = "id" in source
      ? await findKeptReview(source, wanted.role, from)
      : await fromTree(source, { ...place, cwd }, stateDir, from);
    const added = await addCase({ ...wanted, omit }, found.reviewed, folder, from);
    const warnings = await warningsFor(added, wanted.role, place);
    return { ...added, source: found.source, warnings };
  });
}

// Whether a work tree, as it is now, has a pass. No model is called, and no verify command runs.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { countersignHome, setting } from "../../base/env.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { withScratch } from "../../platform/scratch.ts";
import type { RuleSet } from "../checks/rules.ts";
import { fileStore } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { mergeBase } from "../git/git.ts";
import { Workspace } from "../git/workspace.ts";
import { headlineOf, isBinding, type RoleFinding } from "../observers/findings.ts";
import { type RecordedPass, standingOf } from "../records/passes.ts";
import { DecisionStore } from "../records/decisions.ts";
import { requireKnownRules } from "./opening.ts";
import { type Checking, faultOfPass, somePaths } from "./pass_conditions.ts";
import { markWaived } from "./policy.ts";

/** What a pass must have been made with. What is left out comes from the project file, if any. */
export interface CheckOptions {
  /** The folder that the pass was made in. */
  cwd: string;
  /** For git, and to find where passes are kept. */
  env: Readonly<Record<string, string | undefined>>;
  /** Requires a pass by this Profile. */
  profile?: string;
  /** Requires a pass with this verify command. */
  verify?: string;
  /** Requires a pass of the whole change since this ref's merge base with HEAD. */
  base?: string;
  /** Requires a pass under these rules, or stricter ones. */
  rules?: RuleSet;
  /** False accepts a pass that was made with the examination off, even under named rules. */
  examine?: boolean;
  /** Stops the check. */
  signal?: AbortSignal;
}

/** The result of a check, as `overseer check --json` prints it. */
export interface CheckReport {
  /** Whether a pass holds. */
  passed: boolean;
  /** The git tree of the files as they are now. */
  tree: string;
  /** Why it holds, or why none does. */
  reason: string;
  /** The pass that holds. */
  pass: RecordedPass | null;
  /** The findings with which a Role blocked these files, and that nobody has waived. */
  blocks: RoleFinding[];
}

/** A pass, or the reason why none holds. */
type Found = RecordedPass | string;

/** In a commit hook git names the index that it is about to commit, which may hold anything. */
async function unstaged({ workspace, git, tree }: Checking): Promise<string[]> {
  const index = setting(git.env, "GIT_INDEX_FILE");
  if (!index) return [];
  const staged = await workspace.staged(resolve(workspace.root, index));
  return (await workspace.changes(staged, tree)).map(({ path }) => path);
}

async function findPass(home: Store, checking: Checking): Promise<Found> {
  const { workspace: { root }, git: { cwd }, tree, redact } = checking;
  const standing = await standingOf(home, tree, { cwd, redact });
  const isHere = (record: { root: string }): boolean => record.root === root;
  const faults = [];
  for (const pass of standing.passes.filter(isHere).reverse()) {
    const fault = await faultOfPass(pass, checking);
    if (!fault) return pass;
    faults.push(fault);
  }
  if (faults[0]) return `these files passed, but ${faults[0]}`;
  const refusal = standing.refusals.findLast(isHere);
  if (refusal) return `these files passed, but a later review blocked them: ${refusal.refused}`;
  if (standing.isDamaged) {
    return "the record of these files is damaged, or is of a later release: review again";
  }
  const elsewhere = standing.passes.at(-1);
  if (elsewhere) return `the same files passed only in another work tree, ${elsewhere.root}`;
  return 'no Role has approved the files as they are now. Run "overseer review", with ' +
    '--profile ID if the project file names no Profile. Any later edit voids a pass, and "observed" is none';
}

function blockReason(blocks: readonly RoleFinding[]): string {
  const first = blocks[0]!;
  const more = blocks.length > 1 ? `, and ${blocks.length - 1} more` : "";
  return `${first.role} said block of these files: ${headlineOf(first)}${more}. Edit them, or ` +
    `let it through with "overseer waive ${first.id} --reason TEXT" and review again`;
}

async function decide(checking: Checking): Promise<CheckReport> {
  const { git, tree, redact } = checking;
  const home = fileStore(countersignHome(git.env));
  const found = await findPass(home, checking);
  const decisions = await DecisionStore.open(home, git, redact);
  const ofPass = typeof found === "string" ? [] : found.waivers ?? [];
  const waivers = [...await decisions.waivers(), ...ofPass];
  const blocks = markWaived(await decisions.blocksOn(tree), waivers).filter(isBinding);
  const refuse = (reason: string): CheckReport => (
    { passed: false, tree, reason, pass: null, blocks }
  );

  if (blocks.length > 0) return refuse(blockReason(blocks));
  if (typeof found === "string") return refuse(found);
  const paths = await unstaged(checking);
  if (paths.length > 0) {
    return refuse(
      `these files passed, but what is being committed differs from them in ${somePaths(paths)}: ` +
        "stage everything, or put the rest aside and review again",
    );
  }
  const reason = "the files are as they were when they passed";
  return { passed: true, tree, reason, pass: found, blocks };
}

/**
 * Finds the newest pass that holds for the work tree, as `overseer check` does.
 * Throws a `CountersignError` if git or the Store fails.
 */
export function checkPass(options: CheckOptions): Promise<CheckReport> {
  const { env, signal, base } = options;
  return withScratch("review", async (stateDir) => {
    requireKnownRules(options.rules);
    const workspace = await Workspace.open({ cwd: options.cwd, env, signal, stateDir });
    const git = { cwd: await realpath(options.cwd), env, signal };
    const redact = redactor(secretsIn(env));
    const baseCommit = base ? await mergeBase(base, git) : undefined;
    const report = await decide({
      wanted: { ...options, verify: options.verify?.trim() ? options.verify : undefined },
      git,
      workspace,
      tree: await workspace.currentTree(),
      baseTree: baseCommit && await workspace.treeOf(baseCommit),
      redact,
    });
    return redactJson(report, redact);
  });
}

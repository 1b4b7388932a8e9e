// Whether a project can be examined here, and with `--try`, what really happens when it is.
import type { Env } from "../../base/env.ts";
import { counted } from "../../base/text/counted.ts";
import { withScratch } from "../../platform/scratch.ts";
import { readProjectFile } from "../../overseer/config/project_file.ts";
import { resolveSettings, type Settings } from "../../overseer/config/settings.ts";
import { CannotExamine, type ExaminationRequest } from "../../overseer/examination/examination.ts";
import { listed } from "../../overseer/examination/findings.ts";
import { type Rehearsal, rehearse } from "../../overseer/examination/rehearse.ts";
import { unsoundAdvice } from "../../overseer/examination/run_matrix.ts";
import { chooseSandbox } from "../../overseer/examination/tree_runner.ts";
import { Workspace } from "../../overseer/git/workspace.ts";
import { fromRoot, testGlobsOf, verifyFolder } from "../../overseer/review/subject.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../../overseer/review/verify.ts";
import { failedTests } from "../../overseer/runners/results.ts";
import { verifyCommandsOf } from "../../overseer/tasks/project.ts";
import { runVerify, type VerifyResult } from "../../overseer/verify/run.ts";
import type { Checklist } from "./checklist.ts";

/** A fix that rewrites a test runs it in all four pairings of old and new. */
const RUNS_FOR_AN_EDIT = 4;

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

/** Gives a gap its advice, for a row of the checklist. */
function withAdvice(error: unknown): never {
  throw error instanceof CannotExamine ? new Error(`${error.gap.cause}: ${error.gap.mend}`) : error;
}

function describeVerify(command: string, run: VerifyResult): string {
  const outcome = `${command}: ${run.exitCode === 0 ? "passed" : "failed"} in ${
    seconds(run.durationMs)
  }`;
  if (run.exitCode === 0) return outcome;
  const names = failedTests(run.tests).map(({ name }) => name);
  throw new Error(`${outcome}: ${names.length > 0 ? listed(names) : "run it to see why"}`);
}

function describeResults({ tests }: VerifyResult): string {
  if (tests?.tests.length) {
    return `${counted(tests.tests.length, "test")}, from ${tests.runners.join(", ")}`;
  }
  throw new Error(
    `${tests?.gaps[0] ?? "none were collected"}, so only exit codes can be compared: ` +
      "have verify write a JUnit XML or TAP file, and name it as test_report",
  );
}

function describeRehearsal(rehearsal: Rehearsal, run: VerifyResult): string {
  const { sandbox, unsound, complaint, runsOwnCode } = rehearsal;
  const where = sandbox === "none" ? "a copy" : "the sandbox";
  const advice = unsoundAdvice({ sandbox });
  if (complaint) throw new Error(`verify fails in ${where} (${complaint}): ${advice}`);
  if (unsound.length > 0) {
    throw new Error(`${listed(unsound)} cannot be examined in ${where}: ${advice}`);
  }
  if (runsOwnCode) return `the tests end in ${where} as they do in your folder`;
  const hasPass = run.exitCode === 0 ||
    run.tests?.tests.some(({ outcome }) => outcome === "passed");
  if (!hasPass) throw new Error("no test passes yet, so none can show that it notices broken code");
  throw new Error("verify does not notice broken code: have it build and test its own folder");
}

function describeCost({ selectedMs }: Rehearsal, verifyMs: number): string {
  const cost = `a fix that edits one test file adds about ${
    seconds(RUNS_FOR_AN_EDIT * (selectedMs ?? verifyMs))
  } to verify's ${seconds(verifyMs)}`;
  return selectedMs === undefined ? `${cost}, since each run is of the whole suite` : cost;
}

async function tryCommand(
  list: Checklist,
  place: Omit<ExaminationRequest, "run" | "tree" | "baseTree">,
  canRun: boolean,
): Promise<void> {
  const { verify, env, testReport, workspace } = place;
  const warnIfNot = (name: string, look: () => string | Promise<string>) =>
    list.check(name, async () => await look(), { vital: false });
  const run = await runVerify(verify.command, { ...verify, env, testReport });
  const isGreen = await warnIfNot("verify run", () => describeVerify(verify.command, run));
  const hasResults = await warnIfNot("test results", () => describeResults(run));
  if (!canRun || !(isGreen || hasResults)) return;

  let found: Rehearsal | undefined;
  await warnIfNot("examination", async () => {
    const tree = await workspace.currentTree();
    found = await rehearse({ ...place, tree, baseTree: tree, run }).catch(withAdvice);
    return describeRehearsal(found, run);
  });
  if (found) await warnIfNot("cost", () => describeCost(found!, run.durationMs));
}

async function describeSandbox({ sandbox }: Settings, env: Env): Promise<string> {
  const found = await chooseSandbox({ sandbox, env }).catch(withAdvice);
  return found?.name ??
    `none${sandbox ? ", but CI is set" : ""}: old code runs in an unconfined copy`;
}

/** Adds the examination's rows. With `tryIt`, it runs each verify command and rehearses on it. */
export async function checkExamination(
  list: Checklist,
  { cwd, env, tryIt }: { cwd: string; env: Env; tryIt?: boolean },
): Promise<void> {
  const settings = resolveSettings(await readProjectFile({ cwd, env }).catch(() => undefined), {});
  const commands = verifyCommandsOf(settings);
  if (commands.length === 0) {
    if (tryIt) list.warn("verify run", 'there is nothing to try: set "verify" in the project file');
    return;
  }
  const canRun = await list.check("sandbox", () => describeSandbox(settings, env), {
    vital: false,
  });
  if (!tryIt) return;

  await withScratch("doctor", async (stateDir) => {
    const workspace = await Workspace.open({ cwd, env, stateDir });
    const folder = verifyFolder(settings, workspace.root, cwd);
    for (const command of commands) {
      await tryCommand(list, {
        workspace,
        verify: { command, cwd: folder, timeoutMs: VERIFY_TIMEOUT_SECONDS * 1000 },
        signals: [],
        testGlobs: testGlobsOf(settings),
        testReport: settings.test_report ?? undefined,
        sandbox: settings.sandbox,
        noCopy: fromRoot(settings, settings.no_copy),
        env,
      }, canRun);
    }
  });
}

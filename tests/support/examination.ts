// Examines a change to a real repository, as a review does, and gives the result in short.
import { examine } from "../../lib/overseer/examination/examine.ts";
import { scanChange } from "../../lib/overseer/checks/find.ts";
import { runVerify } from "../../lib/overseer/verify/run.ts";
import { Workspace } from "../../lib/overseer/git/workspace.ts";

/** What is needed to run a repository's tests on other files. */
export async function placeOf(s, repo, command, options = {}) {
  const { cwd = repo.dir, env: more, ...rest } = options;
  const env = { ...s.env, npm_config_update_notifier: "false", ...more };
  const stateDir = Deno.makeTempDirSync({ dir: s.dir });
  const workspace = await Workspace.open({ cwd, stateDir, env });
  const verify = { command, cwd, timeoutMs: 300_000 };
  return { workspace, tree: await workspace.currentTree(), verify, env, ...rest };
}

/** A PATH on which these programs fail, as they do where the kernel forbids them. */
export function pathWithout(s, ...programs) {
  const bin = Deno.makeTempDirSync({ dir: s.dir });
  for (const name of programs) Deno.writeTextFileSync(`${bin}/${name}`, "exit 1", { mode: 0o755 });
  return `${bin}:${s.env.PATH}`;
}

/** Runs verify on the repository's uncommitted change, and examines it. */
export async function examined(s, repo, command, { isRed = false, ...options } = {}) {
  const place = await placeOf(s, repo, command, options);
  const { workspace, verify, env, testReport } = place;
  const run = await runVerify(command, { ...verify, env, testReport });
  if ((run.exitCode !== 0) !== isRed) throw new Error(`verify: ${run.exitCode}\n${run.log}`);

  const [baseTree, tree] = [await workspace.treeOf("HEAD"), await workspace.currentTree()];
  const { signals } = await scanChange(workspace, baseTree, tree, { verify: command });
  const steps = [];
  const onProgress = ({ step }) => steps.push(step);
  const request = { ...place, baseTree, tree, run, signals, onProgress };
  const examination = await examine(request);
  return {
    ...examination,
    steps,
    log: run.log,
    kinds: examination.signals.map(({ kind }) => kind),
    lines: examination.signals.map(({ kind, path, line, detail }) =>
      `${kind} ${path}:${line} ${detail}`
    ),
    causes: examination.not_examined.map(({ cause }) => cause),
    /** The kinds of the diff's signals that were not cleared. */
    uncleared: signals.map(({ kind, detail }) => ({ kind, detail }))
      .filter(({ detail }) => !examination.cleared.some((each) => each.detail === detail))
      .map(({ kind }) => kind),
  };
}

/** Puts the work tree back as it was committed. Ignored files stay. */
export function reset(repo) {
  repo.git("checkout", "-q", "HEAD", "--", ".");
  repo.git("clean", "-qfd");
}

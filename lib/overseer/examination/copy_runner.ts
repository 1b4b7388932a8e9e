// Runs the verify command on any tree, in one scratch copy.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { clip, oneLine } from "../../base/text/escape.ts";
import { checkoutsAt } from "../git/checkouts.ts";
import { ScratchCheckout } from "../git/scratch_checkout.ts";
import { runVerify } from "../verify/run.ts";
import type { ExaminationProgress, ExaminationRequest } from "./examination.ts";
import { Run } from "./runs.ts";

/** Old code may hang on a new test. A copy gets this many times what verify took, or the least. */
const PATIENCE = 10;
const LEAST_TIMEOUT_MS = 120_000;
const PASSED_TEST = /^\s*(ok|✓|✔|PASS)\s/;
const COMPLAINTS = [
  /not found|no such file|missing script|no rule to make|cannot find|can't open|no module named/i,
  /\berror\b|Error\b/,
  /\S/,
];

function complaintIn(log: string, root: string): string | undefined {
  const lines = stripVTControlCharacters(log).replaceAll(`${root}/`, "").split("\n")
    .filter((line) => !PASSED_TEST.test(line));
  const line = COMPLAINTS.map((sign) => lines.findLast((each) => sign.test(each))).find(Boolean);
  return line && clip(oneLine(line), 160);
}

/** Makes its copy when the first run needs one. Whoever makes one closes it. */
export class CopyRunner {
  /** How many times the command has run. */
  count = 0;
  readonly #request: ExaminationRequest;
  readonly #folder: string;
  #copy: ScratchCheckout | undefined;
  #elsewhere: string[] = [];

  /** `folder` is where the command runs, as a path from the root. */
  constructor(request: ExaminationRequest, folder: string, _ignored: readonly string[]) {
    this.#request = request;
    this.#folder = folder;
  }

  async run(tree: string, progress: ExaminationProgress): Promise<Run> {
    const { verify, run, env, signal, testReport, onProgress } = this.#request;
    const copy = await this.#copyOf(tree);
    const cwd = join(copy.root, this.#folder);
    await mkdir(cwd, { recursive: true });

    onProgress?.(progress);
    this.count++;
    const { exitCode, durationMs, tests, log } = await runVerify(copy.translate(verify.command), {
      cwd,
      env: await copy.environment(env, verify.cwd),
      timeoutMs: Math.min(verify.timeoutMs, Math.max(LEAST_TIMEOUT_MS, PATIENCE * run.durationMs)),
      signal,
      testReport: testReport && copy.translate(testReport),
      checkouts: { root: copy.root, elsewhere: this.#elsewhere },
    });
    signal?.throwIfAborted();
    const complaint = exitCode === 0 ? undefined : complaintIn(log, copy.root);
    return new Run({ exitCode, durationMs, tests, complaint }, "copy");
  }

  async close(): Promise<void> {
    await this.#copy?.remove();
  }

  async #copyOf(tree: string): Promise<ScratchCheckout> {
    if (this.#copy) {
      await this.#copy.switchTo(tree);
      return this.#copy;
    }
    const { workspace: { shadow }, onProgress } = this.#request;
    onProgress?.({ step: "copy", text: "making a scratch copy" });
    const original = await checkoutsAt(shadow.user);
    this.#elsewhere = [original.root, ...original.elsewhere];
    return this.#copy = await ScratchCheckout.make(shadow, tree);
  }
}

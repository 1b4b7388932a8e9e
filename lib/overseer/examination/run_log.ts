// Makes an examination's runs, and remembers them so that none is made twice by chance.
import { stripVTControlCharacters } from "node:util";
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Selection } from "../runners/selection.ts";
import type { ExaminationProgress, ExaminationRequest } from "./examination.ts";
import { Run } from "./runs.ts";
import { TreeRunner } from "./tree_runner.ts";

/** Old code may hang on a new test. A run gets this many times what verify took, or the least. */
const PATIENCE = 10;
const LEAST_TIMEOUT_MS = 120_000;
const PASSED_TEST = /^\s*(ok|✓|✔|PASS)\s/;
const COMPLAINTS = [
  /not found|no such file|missing script|no rule to make|cannot find|can't open|no module named/i,
  /\berror\b|Error\b/,
  /\S/,
];

function complaintIn(log: string): string | undefined {
  const lines = stripVTControlCharacters(log).split("\n").filter((line) => !PASSED_TEST.test(line));
  const line = COMPLAINTS.map((sign) => lines.findLast((each) => sign.test(each))).find(Boolean);
  return line && clip(oneLine(line), 160);
}

/** Some tests on one tree. With no `select`, the whole command. */
export interface RunKey {
  tree: string;
  select: Selection | undefined;
}

/** Looks for the sandbox when the first run needs one. Whoever makes one closes it. */
export class RunLog {
  readonly #request: ExaminationRequest;
  readonly #runs = new Map<string, Run[]>();
  #runner: TreeRunner | undefined;

  constructor(request: ExaminationRequest) {
    this.#request = request;
  }

  /** How many times the command has run. */
  get count(): number {
    return this.#runner?.count ?? 0;
  }

  /** The sandbox's name, `none` for the unconfined copy, or undefined before the first run. */
  get sandbox(): string | undefined {
    return this.#runner && (this.#runner.sandbox?.name ?? "none");
  }

  /** The first run of these tests on this tree, or with `attempt` 1 a second one. */
  async run(key: RunKey, progress: ExaminationProgress, attempt = 0): Promise<Run> {
    const { select } = key;
    if (select && !select.files?.length && !select.tests?.length) return Run.empty();
    const known = this.#runsOf(key)[attempt];
    if (known) return known;

    const { verify, run, onProgress, workspace } = this.#request;
    this.#runner ??= await TreeRunner.open(this.#request);
    onProgress?.(progress);
    const patience = Math.max(LEAST_TIMEOUT_MS, PATIENCE * run.durationMs);
    const timeoutMs = Math.min(verify.timeoutMs, patience);
    const { exitCode, durationMs, tests, log, selection } = await this.#runner.run({
      ...key,
      timeoutMs,
    });
    // A command that fails before it starts its runner has not shown that it cannot select.
    const neverStarted = tests === null && run.tests !== null;
    const made = new Run({
      exitCode,
      durationMs,
      tests,
      selection: selection?.narrowed || neverStarted ? selection : undefined,
      complaint: exitCode === 0 ? undefined : complaintIn(log.replaceAll(`${workspace.root}/`, "")),
    });
    this.#runsOf(key).push(made);
    // A runner that cannot select has just run everything.
    if (select && !made.isPartial) this.#runsOf({ ...key, select: undefined }).push(made);
    return made;
  }

  async close(): Promise<void> {
    await this.#runner?.close();
  }

  #runsOf({ tree, select }: RunKey): Run[] {
    const id = JSON.stringify([tree, select]);
    if (!this.#runs.has(id)) this.#runs.set(id, []);
    return this.#runs.get(id)!;
  }
}

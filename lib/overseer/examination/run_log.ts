// Makes an examination's runs, and remembers them so that none is made twice by chance.
import { availableParallelism, freemem } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Selection } from "../runners/selection.ts";
import type { ExaminationProgress, ExaminationRequest } from "./examination.ts";
import { disagreements, Run } from "./runs.ts";
import { TreeRunner } from "./tree_runner.ts";

/** Old code may hang on a new test. A run gets this many times what verify took, or the least. */
const PATIENCE = 10;
const LEAST_TIMEOUT_MS = 120_000;
/** Each run may start workers of its own, and holds its writes in memory. */
const MOST_AT_ONCE = 4;
const BYTES_FOR_A_RUN = 2 * 1024 ** 3;
/** How a test fails when the machine is too busy for it. */
const STARVED = /time(d )?out|deadline|elapsed|refused|memory|killed|too many open/i;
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

/** A run that is about to be asked for. */
export interface PlannedRun {
  key: RunKey;
  progress: ExaminationProgress;
  /** Whether a failed test is a usual end for it. */
  mayFail?: boolean;
}

/** How many runs this machine has room for at once. */
export function roomForRuns(): number {
  return Math.min(availableParallelism(), Math.floor(freemem() / BYTES_FOR_A_RUN), MOST_AT_ONCE);
}

/** Whether a run's end cannot be put down to the runs beside it, as a timeout can. */
function standsInCrowd({ isGreen, failures, record }: Run, mayFail = false): boolean {
  if (failures.length === 0) return isGreen;
  return mayFail && record.exitCode !== null && record.tests?.unfinished.length === 0 &&
    !failures.some(({ message = "" }) => STARVED.test(message));
}

function idOf({ tree, select }: RunKey): string {
  return JSON.stringify([tree, select]);
}

function selectsNothing({ select }: RunKey): boolean {
  return select !== undefined && !select.files?.length && !select.tests?.length;
}

function endAlike(first: Run, second: Run): boolean {
  return first.record.exitCode === second.record.exitCode &&
    first.tests.size === second.tests.size && disagreements(first, second).length === 0;
}

/** Looks for the sandbox when the first run needs one. Whoever makes one closes it. */
export class RunLog {
  readonly #request: ExaminationRequest;
  readonly #runs = new Map<string, Run[]>();
  /** Runs that failed beside others. Each counts only once a run that is alone ends alike. */
  readonly #unconfirmed = new Map<string, Run>();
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
    if (selectsNothing(key)) return Run.empty();
    const known = this.#runsOf(key)[attempt];
    if (known) return known;

    const crowded = this.#unconfirmed.get(idOf(key));
    this.#unconfirmed.delete(idOf(key));
    const again = { step: "rerun", text: `${progress.text} again` } as const;
    const made = await this.#make({ key, progress: crowded ? again : progress });
    this.#keep(key, made);
    if (crowded && endAlike(made, crowded)) this.#keep(key, crowded);
    return made;
  }

  /** Makes some runs side by side, where it can, so that {@link run} finds them done. */
  async runAhead(planned: readonly PlannedRun[]): Promise<void> {
    const isFirst = ({ key }: PlannedRun, at: number) =>
      planned.findIndex((other) => idOf(other.key) === idOf(key)) === at;
    const isWanted = ({ key }: PlannedRun) =>
      !selectsNothing(key) && this.#runsOf(key).length === 0;
    const queue = planned.filter(isFirst).filter(isWanted);
    const lanes = Math.min(queue.length, roomForRuns());
    // With a test_report no run selects, so several of these may be the same run.
    if (lanes < 2 || this.#request.testReport) return;
    // Runs in a copy share its files, and whatever they reach outside it.
    if (!(await this.#open()).sandbox?.hasOverlay) return;

    // An error is passed over here. If it lasts, the same run throws it when it is made alone.
    await Promise.allSettled(Array.from({ length: lanes }, async () => {
      for (let next; (next = queue.shift());) {
        const made = await this.#make(next);
        if (standsInCrowd(made, next.mayFail)) this.#keep(next.key, made);
        else this.#unconfirmed.set(idOf(next.key), made);
      }
    }));
  }

  async close(): Promise<void> {
    await this.#runner?.close();
  }

  async #open(): Promise<TreeRunner> {
    return this.#runner ??= await TreeRunner.open(this.#request);
  }

  async #make({ key, progress }: PlannedRun): Promise<Run> {
    const { verify, run, onProgress, workspace } = this.#request;
    const runner = await this.#open();
    onProgress?.(progress);
    const patience = Math.max(LEAST_TIMEOUT_MS, PATIENCE * run.durationMs);
    const timeoutMs = Math.min(verify.timeoutMs, patience);
    const { exitCode, durationMs, tests, log, selection } = await runner.run({ ...key, timeoutMs });
    // A command that fails before it starts its runner has not shown that it cannot select.
    const neverStarted = tests === null && run.tests !== null;
    return new Run({
      exitCode,
      durationMs,
      tests,
      selection: selection?.narrowed || neverStarted ? selection : undefined,
      complaint: exitCode === 0 ? undefined : complaintIn(log.replaceAll(`${workspace.root}/`, "")),
    });
  }

  #keep(key: RunKey, run: Run): void {
    this.#runsOf(key).push(run);
    // A runner that cannot select has just run everything.
    if (key.select && !run.isPartial) this.#runsOf({ ...key, select: undefined }).push(run);
  }

  #runsOf(key: RunKey): Run[] {
    const id = idOf(key);
    if (!this.#runs.has(id)) this.#runs.set(id, []);
    return this.#runs.get(id)!;
  }
}

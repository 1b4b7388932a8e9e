// Ordinary observation: it runs beside the Worker, which never waits for an Observer.
import type { Signal } from "../git/signal.ts";
import { messageOf } from "../../base/errors.ts";
import type { Artifacts, Moment } from "../records/artifacts.ts";
import type { Role, Snapshot } from "../config/snapshot.ts";
import type { Evidence } from "../observers/evidence.ts";
import { isBinding, repeats, type RoleFinding } from "../observers/findings.ts";
import { diffHolds, fileHolds } from "../observers/quotes.ts";
import type { CheckedFinding } from "../observers/checks.ts";
import { type Reviewing, runReviews } from "../observers/reviews.ts";
import { type Activation, drawRoles, inTurn, mayStart, type Place } from "./schedule.ts";
import { scanOf, type Subject, withDiff, withEvidence } from "../review/subject.ts";

/** What a {@link Watch} works with. */
export interface Watching {
  snapshot: Snapshot;
  seed: number;
  subject: Subject;
  reviewing: Reviewing;
  artifacts: Artifacts;
  /** What the Worker has done so far. */
  known(): Pick<Evidence, "history" | "verify" | "workerFolder">;
  /** Signals that were there before this attempt, and so wake nobody. */
  oldSignals: readonly Signal[];
}

/** Names signals so that one keeps its name when lines above it come and go. */
function namesOf(signals: readonly Signal[]): string[] {
  const counts = new Map<string, number>();
  return signals.map(({ kind, path }) => {
    const name = `${kind} ${path}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${counts.get(name)} ${name}`;
  });
}

/** The ordinary Roles of one attempt, from their draws to the delivery of their findings. */
export class Watch {
  /** The findings that the Worker has been given. */
  readonly delivered: RoleFinding[] = [];
  /** The minor findings, which are for the reader and never interrupt the Worker. */
  readonly noted: RoleFinding[] = [];
  /** Every `block` that held, also one that repeated a delivered finding. */
  readonly blocks: RoleFinding[] = [];
  /** The first failure of git or the Store, after which the observation is not whole. */
  fault: string | undefined;

  readonly #with: Watching;
  readonly #roles: Role[];
  readonly #activations: Activation[] = [];
  readonly #work = new Set<Promise<void>>();
  /** For each Role, the signals that are not new to it. */
  readonly #seen: Map<string, Set<string>>;
  #pending: { finding: CheckedFinding; moment: Moment }[] = [];
  #signals: string[] = [];
  #checkpoint = 0;
  #scanning = false;
  #scannedTree: string | undefined;

  constructor(watching: Watching) {
    const { snapshot, oldSignals } = watching;
    this.#with = watching;
    this.#roles = snapshot.profile.roles.map((id) => snapshot.roles[id]!);
    this.#seen = new Map(this.#roles.map(({ id }) => [id, new Set(namesOf(oldSignals))]));
  }

  /** Draws, and starts in the background whatever wakes. */
  checkpoint(): void {
    const { profile } = this.#with.snapshot;
    this.#checkpoint++;
    for (const role of drawRoles(this.#roles, profile, this.#place())) this.#start(role, "draw");
    if (profile.scheduling.wake_on_signals && !this.#scanning) this.#inBackground(this.#scan());
  }

  /** Waits for every Observer, also those that start meanwhile. */
  async finish(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work);
  }

  /** The findings that wait and still hold. They count as delivered from here on. */
  async take(): Promise<RoleFinding[]> {
    const { artifacts } = this.#with;
    const taken: RoleFinding[] = [];
    for (const { finding, moment } of this.#pending.splice(0)) {
      try {
        if (!await this.#holds(finding)) {
          await artifacts.dropped(finding, "stale", moment);
          continue;
        }
        if (finding.verdict === "block") this.blocks.push(finding);
        const isMinor = !isBinding(finding);
        const earlier = isMinor ? [...this.delivered, ...this.noted] : this.delivered;
        if (earlier.some((one) => repeats(finding, one))) {
          await artifacts.dropped(finding, "repeated", moment);
          continue;
        }
        if (isMinor) {
          this.noted.push(finding);
          await artifacts.finding(finding, false, moment);
          continue;
        }
        this.delivered.push(finding);
        taken.push(finding);
        await artifacts.finding(finding, true, moment);
      } catch (error) {
        await this.#failed(error);
      }
    }
    return taken;
  }

  /** Records the findings that the attempt ended too soon for. */
  async abandon(): Promise<void> {
    await this.finish();
    for (const { finding, moment } of this.#pending.splice(0)) {
      await this.#with.artifacts.dropped(finding, "too_late", moment);
    }
  }

  #place(): Place {
    const { seed, artifacts: { attempt } } = this.#with;
    return { seed, attempt, checkpoint: this.#checkpoint };
  }

  /** A quote must still be where it was: a line that the Worker removed lives on in the diff. */
  async #holds({ quoted_from, path = "", quote = "" }: CheckedFinding): Promise<boolean> {
    const { subject } = this.#with;
    const { workspace, redact } = subject;
    if (quoted_from === "file") return fileHolds(workspace.root, path, quote, redact);
    if (quoted_from !== "diff") return true;
    const tree = await workspace.currentTree();
    return withDiff(subject, tree, 0, ({ file }) => diffHolds(file, quote, redact));
  }

  #mayStart(role: Role, checkpoint: number, activations: readonly Activation[]): boolean {
    const { snapshot, reviewing: { budget, signal } } = this.#with;
    return !signal?.aborted && !budget.signal.aborted &&
      mayStart(role, snapshot.profile, checkpoint, activations);
  }

  #start(role: Role, woken_by: "draw" | "signal"): boolean {
    const checkpoint = this.#checkpoint;
    if (!this.#mayStart(role, checkpoint, this.#activations)) return false;
    const activation = { role: role.id, checkpoint, running: true };
    this.#activations.push(activation);
    const observing = this.#observe(role, activation, { checkpoint, woken_by });
    this.#inBackground(observing.finally(() => {
      activation.running = false;
      this.#wake();
    }));
    return true;
  }

  async #observe(role: Role, activation: Activation, moment: Moment): Promise<void> {
    const { subject, reviewing, artifacts } = this.#with;
    const known = { kind: "ordinary", open: [...this.delivered], ...this.#with.known() } as const;
    const tree = await subject.workspace.currentTree();
    const { signals } = await scanOf(subject, tree);
    for (const name of namesOf(signals)) this.#seen.get(role.id)!.add(name);
    await withEvidence(subject, tree, { ...known, signals }, (evidence) => {
      return runReviews([role], evidence, role.timeout_seconds, {
        ...reviewing,
        onEnd: async (review) => {
          // The slot does not wait for the disk.
          activation.running = false;
          this.#pending.push(...review.findings.map((finding) => ({ finding, moment })));
          await artifacts.ended(review, moment);
          await reviewing.onEnd?.(review);
        },
      });
    });
  }

  /** Looks for signals. Checkpoints that pass during one look share the next. */
  async #scan(): Promise<void> {
    const { subject } = this.#with;
    const ended = this.#activations.map((activation) => ({ ...activation, running: false }));
    if (!this.#roles.some((role) => this.#mayStart(role, Infinity, ended))) return;
    this.#scanning = true;
    try {
      for (let scanned = 0; scanned < this.#checkpoint;) {
        scanned = this.#checkpoint;
        const from = this.#scannedTree ?? subject.base.tree;
        const tree = await subject.workspace.currentTree();
        // The last step is small and seldom raises a signal, so the whole change is seldom read.
        const step = await scanOf(subject, tree, from);
        const mayHaveGone = from !== tree && this.#roles.some((role) => this.#owed(role));
        if (step.signals.length > 0 || mayHaveGone) {
          this.#signals = namesOf((await scanOf(subject, tree)).signals);
        }
        this.#scannedTree = tree;
        this.#wake();
      }
    } finally {
      this.#scanning = false;
    }
  }

  /** Unlike a draw, a signal is not dropped: its Role starts when a slot and its cooldown allow. */
  #wake(): void {
    for (const role of inTurn(this.#roles, this.#place())) {
      if (!this.#owed(role) || !this.#start(role, "signal")) continue;
      for (const name of this.#signals) this.#seen.get(role.id)!.add(name);
    }
  }

  /** Whether there is a signal that is new to a Role. */
  #owed({ id }: Role): boolean {
    return this.#signals.some((name) => !this.#seen.get(id)!.has(name));
  }

  #inBackground(work: Promise<void>): void {
    const tracked = work.catch((error) => this.#failed(error))
      .finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }

  async #failed(error: unknown): Promise<void> {
    const { artifacts, reviewing } = this.#with;
    if (reviewing.signal?.aborted) return;
    const message = messageOf(error);
    this.fault ??= message;
    const entry = { code: "observation_failed", message, checkpoint: this.#checkpoint };
    // If it is the Store that failed, `fault` still says so.
    await artifacts.diagnostic(entry).catch(() => {});
  }
}

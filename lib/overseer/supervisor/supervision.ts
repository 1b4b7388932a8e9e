// One attempt under a Supervisor, from the first turn to its status.
import { findSignals } from "../../evidence/signals/find.ts";
import type { Signal } from "../../evidence/signals/signal.ts";
import { pathInside } from "../../core/paths.ts";
import { messageOf } from "../../core/errors.ts";
import { redactJson } from "../../core/redact.ts";
import type { Change } from "../../workspace/workspace.ts";
import type { Artifacts } from "../records/artifacts.ts";
import { Budget } from "../observers/budget.ts";
import type { Next, Supervisor, SupervisorOptions } from "./contract.ts";
import { correctionFor, revisionFor } from "./corrections.ts";
import { type CycleRecord, runCycle, verificationOf } from "../review/cycle.ts";
import type { Snapshot } from "../../roles/snapshot.ts";
import type { RoleFinding } from "../observers/findings.ts";
import { recordOutcome } from "../records/passes.ts";
import type { Reviewing } from "../observers/reviews.ts";
import { type Subject, type Verifying, type VerifyRun, verifyTree } from "../review/subject.ts";
import type { Status, Summary } from "../records/summary.ts";
import { Trajectory, type Turn } from "./trajectory.ts";
import { Watch, type Watching } from "./watch.ts";

/** What `startSupervisor` has made ready. */
export interface Opening {
  options: SupervisorOptions;
  /** Aborts `verifying.signal`, which everything that waits is given. */
  stop: AbortController;
  artifacts: Artifacts;
  seed: number;
  subject: Subject;
  verifying: Verifying;
  oldSignals: readonly Signal[];
  /** The attempt before this one. */
  previous: Summary | undefined;
}

type Ending = [status: Status, reason: string];

/** The state behind a {@link Supervisor}. */
export class Supervision implements Supervisor {
  readonly #opening: Opening;
  readonly #snapshot: Snapshot;
  readonly #artifacts: Artifacts;
  readonly #subject: Subject;
  readonly #reviewing: Reviewing;
  readonly #trajectory: Trajectory;
  readonly #watch: Watch;
  /** Whether turns are still checkpoints: they are until the Worker's first stop. */
  #watching = true;
  #verified: { tree: string; verify: VerifyRun | null } | undefined;
  #signals: Signal[] = [];
  #changes: Change[] | undefined;
  #cycles = 0;
  #lastCycle: CycleRecord | undefined;
  /** What the terminal Roles have yet to resolve. */
  #open: RoleFinding[];
  /** The call that is being served. Calls are served in order. */
  #serving: Promise<unknown> = Promise.resolve();
  #asked: Ending | undefined;
  #final: Summary | undefined;

  constructor(opening: Opening) {
    const { options, artifacts, subject, seed, oldSignals, verifying, previous } = opening;
    const { snapshot } = options;
    this.#opening = opening;
    this.#snapshot = snapshot;
    this.#artifacts = artifacts;
    this.#subject = subject;
    this.#open = snapshot.profile.terminal_review.enabled ? previous?.open_findings ?? [] : [];
    this.#trajectory = new Trajectory(subject.redact);
    const reviewing = this.#reviewing = {
      observe: options.observe,
      folder: subject.workspace.root,
      workerModel: options.workerModel ?? null,
      budget: new Budget(snapshot.profile.max_cost_usd),
      redact: subject.redact,
      signal: verifying.signal,
      onStart: artifacts.started.bind(artifacts),
      onEnd: () => this.save(),
    };
    const known = this.#known.bind(this);
    this.#watch = new Watch({ snapshot, seed, subject, reviewing, artifacts, known, oldSignals });
  }

  /** Writes the summary so far. It reads `incomplete`, and so it stays if the process dies. */
  save(): Promise<void> {
    return this.#artifacts.summary(this.#summary(["incomplete", "the attempt has not ended"]));
  }

  recordTurn(turn: Turn): void {
    this.#trajectory.add(turn);
    if (this.#watching && turn.tools?.length) this.#watch.checkpoint();
  }

  takeCorrection(): Promise<string | undefined> {
    return this.#inOrder(() => this.#correction());
  }

  workerStopped(): Promise<Next> {
    return this.#inOrder(async () => {
      const next = this.#final ? undefined : await this.#judge().catch((error): Ending => [
        "incomplete",
        messageOf(error),
      ]);
      if (typeof next === "string" && !this.#stopped()) {
        return { action: "continue", message: this.#subject.redact(next) };
      }
      return { action: "done", summary: await this.#close(this.#stopped() ?? next as Ending) };
    });
  }

  end(status: "cancelled" | "incomplete", reason: string): Promise<Summary> {
    const asked = this.#asked ??= [status, reason];
    this.#opening.stop.abort();
    return this.#inOrder(() => this.#close(asked));
  }

  #inOrder<Result>(serve: () => Promise<Result>): Promise<Result> {
    const served = this.#serving.then(serve);
    this.#serving = served;
    return served;
  }

  #stopped(): Ending | undefined {
    const { signal } = this.#opening.options;
    if (this.#asked || !signal?.aborted) return this.#asked;
    return ["cancelled", typeof signal.reason === "string" ? signal.reason : "it was stopped"];
  }

  #known(): ReturnType<Watching["known"]> {
    return {
      history: this.#trajectory.history(),
      verify: this.#verified?.verify,
      workerFolder: pathInside(this.#subject.workspace.root, this.#opening.verifying.cwd),
    };
  }

  async #correction(): Promise<string | undefined> {
    const findings = this.#stopped() ? [] : await this.#watch.take();
    if (findings.length === 0) return undefined;
    this.#artifacts.corrected(findings);
    if (this.#snapshot.profile.terminal_review.enabled) this.#open.push(...findings);
    return correctionFor(findings);
  }

  /** After a stop: a message for the Worker, or how the attempt ends. */
  async #judge(): Promise<string | Ending> {
    const { workspace, base, verifyCommand } = this.#subject;
    const { tree, verify } = await verifyTree(
      () => workspace.currentTree(),
      this.#opening.verifying,
    );
    this.#verified = { tree, verify };
    this.#changes = await workspace.changes(base.tree, tree);
    if (this.#watching) {
      this.#watching = false;
      if (verify) this.#watch.checkpoint();
      await this.#watch.finish();
      const correction = await this.#correction();
      if (correction) return correction;
    }
    if (this.#snapshot.profile.terminal_review.enabled) return this.#cycle(tree, verify);

    this.#signals = await findSignals(workspace, base.tree, tree, { verify: verifyCommand });
    const { fault } = this.#watch;
    const [block] = this.#blocks();
    if (block) return ["blocked", `${block.role} said block`];
    if (fault) return ["incomplete", `ordinary observation failed: ${fault}`];
    return ["observed", "the Profile has no terminal review"];
  }

  /** With no terminal review, an earlier attempt's `block` stands until the files change. */
  #blocks(): RoleFinding[] {
    const { previous } = this.#opening;
    const tree = this.#verified?.tree ?? previous?.tree;
    const standing = previous && (previous.tree ?? tree) === tree ? previous.open_findings : [];
    return [...standing, ...this.#watch.blocks];
  }

  async #cycle(tree: string, verify: VerifyRun | null): Promise<string | Ending> {
    const last = this.#lastCycle;
    // Verify may turn green with no change to the tree, as when dependencies were installed.
    if (last?.tree === tree && (last.verify?.exit_code === 0) === (verify?.exit_code === 0)) {
      const message = `${last.reason}, and the revision changed nothing`;
      await this.#artifacts.diagnostic({ code: "unchanged_revision", message, cycle: last.cycle });
      return ["blocked", message];
    }
    const snapshot = this.#snapshot;
    const revisionsLeft = snapshot.profile.terminal_review.max_revision_cycles - this.#cycles;
    const { previous } = this.#opening;
    // A tree counts as seen only if every Role reported on it.
    const seen = previous?.status === "passed" && previous.tree || undefined;
    const previousTree = last?.reviews.every(({ verdict }) => verdict) ? last.tree : seen;
    const facts = { tree, verify, revisionsLeft, previousTree, open: this.#open };
    const input = { ...this.#known(), ...facts, snapshot, cycle: ++this.#cycles };
    const record = await runCycle(input, this.#subject, this.#reviewing, this.#artifacts);
    const { decision, reason, reviews } = this.#lastCycle = record;
    this.#signals = record.signals;

    const findings = reviews.flatMap((review) => review.findings);
    const silent = reviews.filter(({ verdict }) => !verdict).map(({ role }) => role);
    const approved = reviews.every(({ verdict }) => verdict === "approve");
    const kept = this.#open.filter(({ kind, role }) =>
      kind === "ordinary" ? !approved : silent.includes(role)
    );
    this.#open = [...findings, ...kept];
    await this.#keep(record);
    if (decision !== "revise") {
      const spent = decision === "blocked" && !reviews.some(({ verdict }) => verdict === "block");
      return [decision, spent ? `${reason}, and no revision is left` : reason];
    }
    this.#artifacts.corrected(findings);
    await this.save();
    return revisionFor(findings, verify);
  }

  async #keep(record: CycleRecord): Promise<void> {
    const { options: { passes, now = Date.now }, verifying: { cwd } } = this.#opening;
    const { workspace: { root }, redact } = this.#subject;
    const place = { root, cwd, at: new Date(now()).toISOString() };
    if (passes && !(record.pass && this.#stopped())) {
      await recordOutcome(passes, record, place, redact);
    }
  }

  async #close(ending: Ending): Promise<Summary> {
    if (this.#final) return this.#final;
    this.#watching = false;
    this.#opening.stop.abort();
    try {
      await this.#watch.abandon();
      const summary = this.#summary(ending);
      await this.#artifacts.summary(summary);
      return this.#final = summary;
    } catch (error) {
      return this.#final = this.#summary(["incomplete", messageOf(error)]);
    }
  }

  #summary([status, reason]: Ending): Summary {
    const { profile, digest, roles } = this.#snapshot;
    const summary: Summary = {
      schema_version: 1,
      attempt: this.#artifacts.attempt,
      status,
      reason,
      profile: profile.id,
      snapshot_digest: digest,
      seed: this.#opening.seed,
      tree: this.#verified?.tree ?? null,
      verify: verificationOf(this.#verified?.verify ?? null),
      cost_usd: this.#reviewing.budget.spent,
      roles: Object.keys(roles).length,
      ...this.#artifacts.counts,
      terminal_cycles: this.#cycles,
      open_findings: profile.terminal_review.enabled ? this.#open : this.#blocks(),
      signals: this.#signals,
      changed_files: this.#changes?.length ?? null,
      withheld_files: this.#changes?.filter(({ secret }) => secret).map(({ path }) => path) ?? [],
    };
    return redactJson(summary, this.#subject.redact);
  }
}

// One attempt under a Supervisor, from the first turn to its status.
import { messageOf } from "../../base/errors.ts";
import { redactJson } from "../../base/redact.ts";
import { clip } from "../../base/text/escape.ts";
import type { Change } from "../git/workspace.ts";
import { headlineOf, isBinding, type RoleFinding } from "../observers/findings.ts";
import type { Reviewing } from "../observers/reviews.ts";
import type { Waiver } from "../records/decisions.ts";
import type { Summary } from "../records/summary.ts";
import { conclusionOf } from "../review/conclusion.ts";
import { reviewingFor } from "../review/open_change.ts";
import { reviewersOf } from "../review/reviewers.ts";
import { markWaived, raisedOf, waiversUsed } from "../review/policy.ts";
import { verifyChange } from "../review/subject.ts";
import { verificationOf, type Verified } from "../review/verify.ts";
import type { Next, Supervisor } from "./contract.ts";
import { explainLostBase } from "./frozen.ts";
import { correctionFor } from "./messages.ts";
import type { Opening } from "./opening.ts";
import { type Ending, Revisions, type Step } from "./revisions.ts";
import { Trajectory, type Turn } from "../observers/trajectory.ts";
import { Watch } from "./watch.ts";

const ANSWER_LENGTH = 5000;

/** The state behind a {@link Supervisor}. */
export class Supervision implements Supervisor {
  readonly #opening: Opening;
  readonly #reviewing: Reviewing;
  readonly #trajectory: Trajectory;
  readonly #revisions: Revisions;
  /** The ordinary Roles. There are none with no Profile. */
  readonly #watch: Watch | undefined;
  /** Whether the Profile has no terminal review, so that an ordinary `block` decides. */
  readonly #isAdvisory: boolean;
  /** Whether turns are still checkpoints: they are until the Worker's first stop. */
  #watching: boolean;
  #verified: Verified | undefined;
  #changes: Change[] | undefined;
  #waivers: Waiver[] = [];
  /** The Worker's last words since its last stop. */
  #said: string | undefined;
  /** The call that is being served. Calls are served in order. */
  #serving: Promise<unknown> = Promise.resolve();
  #asked: Ending | undefined;
  #final: Summary | undefined;

  constructor(opening: Opening) {
    const { options, artifacts, subject, project, seed, oldSignals, previous } = opening;
    const { snapshot, observe } = options;
    const cap = snapshot
      ? snapshot.profile.max_cost_usd
      : reviewersOf(project.snapshots).maxCostUsd;
    const reviewing = reviewingFor(opening, {
      observe: observe ?? (() => Promise.reject(new Error("no Observer runner was given"))),
      model: options.workerModel ?? null,
      maxCostUsd: cap,
    }, () => this.save());
    if (previous?.attempt === artifacts.attempt) {
      reviewing.budget.charge(previous.cost_usd, previous.unpriced_tokens);
      artifacts.resume(previous);
    }
    this.#opening = opening;
    this.#reviewing = reviewing;
    this.#trajectory = new Trajectory(subject.redact);
    this.#revisions = new Revisions(opening, reviewing);
    this.#isAdvisory = snapshot?.profile.terminal_review.enabled === false;
    this.#watching = opening.lastCycle === undefined;
    const known = () => ({ ...this.#known(), verify: this.#verified?.verify });
    this.#watch = snapshot &&
      new Watch({ snapshot, seed, subject, reviewing, artifacts, known, oldSignals });
  }

  /** Writes the summary so far. It reads `incomplete`, and so it stays if the process dies. */
  save(): Promise<void> {
    const soFar = this.#summary({ status: "incomplete", reason: "the attempt has not ended" });
    return this.#opening.artifacts.summary(soFar);
  }

  recordTurn(turn: Turn): void {
    this.#trajectory.add(turn);
    const text = turn.text?.trim();
    if (text) this.#said = clip(this.#opening.subject.redact(text), ANSWER_LENGTH);
    if (this.#watching && turn.tools?.length) this.#watch?.checkpoint();
  }

  takeCorrection(): Promise<string | undefined> {
    return this.#inOrder(() => this.#correction());
  }

  workerStopped(): Promise<Next> {
    return this.#inOrder(async () => {
      if (this.#final) return { action: "done", summary: this.#final };
      const step = await this.#judge().catch((error) => this.#failure(error));
      const stopped = this.#stopped();
      if ("message" in step && !stopped) {
        return { action: "continue", message: this.#opening.subject.redact(step.message) };
      }
      return { action: "done", summary: await this.#close(stopped ?? step as Ending) };
    });
  }

  end(status: "cancelled" | "incomplete", reason: string): Promise<Summary> {
    const asked = this.#asked ??= { status, reason };
    this.#opening.stop.abort();
    return this.#inOrder(() => this.#close(asked));
  }

  #inOrder<Result>(serve: () => Promise<Result>): Promise<Result> {
    const served = this.#serving.then(serve);
    this.#serving = served.catch(() => {});
    return served;
  }

  #stopped(): Ending | undefined {
    const { signal } = this.#opening.options;
    if (this.#asked || !signal?.aborted) return this.#asked;
    const reason = typeof signal.reason === "string" ? signal.reason : "it was stopped";
    return { status: "cancelled", reason };
  }

  async #failure(error: unknown): Promise<Ending> {
    const { subject: { base }, verifying } = this.#opening;
    const cause = await explainLostBase(error, base, verifying);
    return { status: "incomplete", reason: messageOf(cause) };
  }

  #known() {
    return { history: this.#trajectory.history(), workerFolder: this.#opening.workerFolder };
  }

  async #correction(): Promise<string | undefined> {
    const { artifacts, subject } = this.#opening;
    const findings = this.#stopped() ? [] : await this.#watch?.take() ?? [];
    if (findings.length === 0) return undefined;
    artifacts.corrected(findings);
    if (!this.#isAdvisory) this.#revisions.open.push(...findings);
    return subject.redact(correctionFor(findings));
  }

  /** After a stop: verify, hear the ordinary Roles out, then run a cycle. */
  async #judge(): Promise<Step> {
    const { subject, verifying } = this.#opening;
    const said = this.#said;
    this.#said = undefined;
    const verified = this.#verified = await verifyChange(subject, verifying);
    this.#changes = await subject.workspace.changes(subject.base.tree, verified.tree);
    if (this.#watching) {
      this.#watching = false;
      if (verified.verify) this.#watch?.checkpoint();
      await this.#watch?.finish();
      const message = await this.#correction();
      if (message) return { message };
    }
    const step = await this.#revisions.judge({ verified, known: this.#known(), said });
    if ("message" in step) await this.save();
    else if (this.#isAdvisory) return await this.#ordinaryEnding(verified.tree) ?? step;
    return step;
  }

  /** With no terminal review, an ordinary `block` or a broken observation decides. */
  async #ordinaryEnding(tree: string): Promise<Ending | undefined> {
    const { ledger: { decisions, root }, artifacts: { attempt } } = this.#opening;
    this.#waivers = await decisions.waivers();
    const blocks = this.#ordinaryBlocks().filter(isBinding);
    const [first] = blocks;
    if (first) {
      await decisions.keepBlocks(tree, blocks.filter(({ id }) => id !== undefined));
      await decisions.keepRaised(raisedOf([], blocks), { from: null, attempt, cycle: 0 }, root);
      return { status: "blocked", reason: `${first.role} said block`, headline: headlineOf(first) };
    }
    const fault = this.#watch?.fault;
    if (fault) return { status: "incomplete", reason: `ordinary observation failed: ${fault}` };
  }

  /** With no terminal review, an earlier attempt's `block` stands until the files change. */
  #ordinaryBlocks(): RoleFinding[] {
    if (!this.#isAdvisory) return [];
    const { previous } = this.#opening;
    const tree = this.#verified?.tree ?? previous?.tree;
    const standing = previous && (previous.tree ?? tree) === tree ? previous.open_findings : [];
    return markWaived([...standing, ...this.#watch?.blocks ?? []], this.#waivers);
  }

  async #close(ending: Ending): Promise<Summary> {
    if (this.#final) return this.#final;
    const { stop, artifacts, subject } = this.#opening;
    this.#watching = false;
    stop.abort();
    let summary;
    try {
      await this.#watch?.abandon();
      summary = this.#summary(ending);
      await artifacts.summary(summary);
    } catch (error) {
      summary = this.#summary({ status: "incomplete", reason: messageOf(error) });
    }
    return this.#final = redactJson(summary, subject.redact);
  }

  #summary({ status, reason, headline = reason }: Ending): Summary {
    const { options: { snapshot }, artifacts, seed } = this.#opening;
    const { count, open, found } = this.#revisions;
    const { budget } = this.#reviewing;
    const blocks = this.#ordinaryBlocks();
    const standing = blocks.filter(isBinding);
    const isListed = ({ id }: RoleFinding): boolean => standing.some((block) => block.id === id);
    const summary: Summary = {
      schema_version: 1,
      attempt: artifacts.attempt,
      status,
      reason,
      headline,
      profile: snapshot?.profile.id ?? "",
      snapshot_digest: snapshot?.digest ?? "",
      seed,
      tree: this.#verified?.tree ?? null,
      verify: verificationOf(this.#verified?.verify ?? null),
      cost_usd: budget.spent,
      unpriced_tokens: budget.unpricedTokens || undefined,
      roles: Object.keys(snapshot?.roles ?? {}).length,
      ...artifacts.counts,
      terminal_cycles: count,
      open_findings: [...standing, ...open.filter((finding) => !isListed(finding))],
      signals: found.signals,
      changed_files: this.#changes?.length ?? null,
      withheld_files: this.#changes?.filter(({ secret }) => secret).map(({ path }) => path) ?? [],
      noted_findings: [...found.noted, ...this.#watch?.noted ?? []],
      examinations: found.examinations,
      waivers: [...found.waivers, ...waiversUsed([], blocks, this.#waivers)],
      worker_answer: found.answer,
      requirements: found.requirements,
      notices: found.notices,
    };
    const conclusion = conclusionOf(redactJson({
      ...summary,
      headline,
      verify_command: summary.verify?.command ?? null,
      findings: [...summary.open_findings, ...found.noted],
    }, this.#opening.subject.redact));
    return { ...summary, conclusion };
  }
}

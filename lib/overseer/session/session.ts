// A host's Session: when its prompts become attempts, and when those are reviewed.
import { codeOf, messageOf } from "../../base/errors.ts";
import { type Redact, redactor, secretsIn } from "../../base/redact.ts";
import { oneLine } from "../../base/text/escape.ts";
import { accept, acceptReason } from "./accept.ts";
import { type Beginning, beginTurn, putAway, resumeTurn } from "./begin.ts";
import {
  cannotOversee,
  type CutShort,
  type Ended,
  notReviewed,
  type Prompted,
  type Served,
  type SessionCall,
  type Stopped,
  type ToolsRan,
} from "./calls.ts";
import { holdTrees } from "./earlier_tests.ts";
import { endCutShort, endPaused, endReviewed, endUnchanged } from "./end.ts";
import {
  ACCEPT_BY_OTHER_LINE,
  ACCEPT_IN_TURN_LINE,
  endingLine,
  movedLine,
  OTHER_SESSION_LINE,
  PAUSED_LINE,
  STILL_BLOCKED_LINE,
} from "./lines.ts";
import { HOW_TO_PAUSE, sessionBriefing } from "./messages.ts";
import { earlierChanges, ownEditHint, sparingEdits } from "./others_edits.ts";
import { isPersons, notePrompt, noteScheduled } from "./prompts.ts";
import {
  anotherSessionAnswersFor,
  readSession,
  saveSession,
  type SessionRecord,
} from "./record.ts";
import type { Surroundings } from "./session_task.ts";
import type { SessionTurn } from "./turn.ts";
import { workFolderOf } from "./work_folder.ts";

/** A line of the agent's last message that asks to wait for the person. Models may set it in bold. */
const PAUSE = /^\**PAUSED\**:/m;

/** Which Session it is, and the folder of its record. */
export interface SessionPlace extends Surroundings {
  id: string;
  folder: string;
}

/** Serves a host's calls for one Session. No method rejects. */
export class Session {
  readonly #place: SessionPlace;
  readonly #redact: Redact;
  /** Read by the first job in the queue. */
  #record!: SessionRecord;
  /** The turn that this process began or resumed last. */
  #latest: SessionTurn | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #lookingForChange = false;
  // Hooks may be installed twice, in a project and as a plugin, and then every call comes twice.
  readonly #answeredAt = new Map<string, number>();
  readonly #toolsSeenAt = new Map<string, number>();

  constructor(place: SessionPlace) {
    this.#place = place;
    this.#redact = redactor(secretsIn(place.env));
  }

  /** Answers a hook that started at `startedAt`. `hookGone` aborts if it stops waiting. */
  async serve(call: SessionCall, startedAt: number, hookGone: AbortSignal): Promise<Served> {
    const { event } = call;
    if (event.type === "tools") return this.#toolsRan(event, startedAt);
    const reply = await this.#inOrder(async () => {
      if (startedAt < (this.#answeredAt.get(event.type) ?? 0)) return {};
      const answer = await this.#answer(call, hookGone).catch((error) => this.#failed(call, error));
      this.#answeredAt.set(event.type, Date.now());
      return answer;
    }).catch((error): Served => ({ tell: notReviewed(messageOf(error)), error }));
    return { ...reply, tell: reply.tell && oneLine(this.#redact(reply.tell)) };
  }

  /** Ends the turn of a host that has gone without a word. */
  async abandon(event: CutShort): Promise<void> {
    await this.#inOrder(() => this.#cut(event)).catch(() => this.#latest = undefined);
  }

  /** Waits for all that has been asked, and tells whether the process may go. */
  async turnIsOver(): Promise<boolean> {
    for (let last; last !== this.#queue;) await (last = this.#queue);
    return this.#turn === undefined;
  }

  #inOrder<Result>(job: () => Promise<Result>): Promise<Result> {
    const done = this.#queue.then(async () => {
      this.#record ??= await readSession(this.#place.folder);
      return job();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** For work that no hook waits for. What fails here is done again, and reported, at a stop. */
  #later(job: () => Promise<unknown>): void {
    this.#inOrder(job).catch(() => {});
  }

  #save(): Promise<void> {
    return saveSession(this.#place.folder, this.#record);
  }

  /** The turn that is under way. */
  get #turn(): SessionTurn | undefined {
    return this.#latest && this.#latest.record === this.#record.turn ? this.#latest : undefined;
  }

  get #beginning(): Beginning {
    return { ...this.#place, record: this.#record };
  }

  async #answer(call: SessionCall, hookGone: AbortSignal): Promise<Served> {
    const { event } = call;
    this.#latest = this.#turn ?? await resumeTurn(this.#beginning);
    if (event.type === "prompt") return this.#prompted(call, event, hookGone);
    if (event.type === "stop") return this.#stopped(call, event, hookGone);
    return this.#cutShort(event as CutShort);
  }

  async #failed({ event }: SessionCall, error: unknown): Promise<Served> {
    const record = this.#record;
    const cause = this.#redact(messageOf(error));
    // With hooks for every project, a folder outside git is worth one line and no more.
    const isOldNews = codeOf(error) === "not_a_work_tree" && record.failure === cause;
    await this.#turn?.end("incomplete", cause);
    if (record.turn) {
      record.standing = "unreviewed";
      holdTrees(record, record.turn);
    }
    record.failure = cause;
    record.turn = null;
    await this.#save();
    if (isOldNews) return { error };
    return { tell: event.type === "prompt" ? cannotOversee(cause) : notReviewed(cause), error };
  }

  async #prompted(call: SessionCall, prompt: Prompted, hookGone: AbortSignal): Promise<Served> {
    const record = this.#record;
    const { text, mustReview = false } = prompt;
    const byPerson = isPersons(record, prompt, this.#redact);
    const accepted = await this.#accept(text, byPerson);
    if (this.#turn && !byPerson) return { tell: accepted };
    if (byPerson) {
      // An attempt's task is fixed, so words that come during one hand its work on to the next.
      const reason = "the last turn was interrupted or added to";
      await this.#cut({ type: "cut", status: "cancelled", reason });
      notePrompt(record, text, this.#redact);
    }

    const turn = this.#latest = await beginTurn(this.#beginning, {
      ...call,
      event: { ...prompt, byPerson },
    });
    turn.record.review_owed ||= mustReview;
    if (hookGone.aborted) {
      // The agent did not wait, so what was taken for the start may already hold its edits.
      await endUnchanged(this.#beginning, turn, record.last_tree);
      return {};
    }
    const { env, embedding } = this.#place;
    const briefing = !record.briefed && !embedding && sessionBriefing(turn.work.task.record, env);
    const advise = [briefing, record.for_agent].filter(Boolean).join("\n\n") || undefined;
    const tell = [record.for_person, accepted].filter(Boolean).join(" ") || undefined;
    Object.assign(record, { briefed: true, for_agent: null, for_person: null, failure: null });
    await this.#save();
    return { tell, advise: advise && this.#redact(advise) };
  }

  /** Acts on a prompt that starts with `overseer: accept`, and returns the person's line. */
  async #accept(prompt: string, byPerson: boolean): Promise<string | undefined> {
    const reason = acceptReason(prompt);
    if (reason === undefined) return undefined;
    if (!byPerson) return ACCEPT_BY_OTHER_LINE;
    if (this.#turn) return ACCEPT_IN_TURN_LINE;
    return await accept(this.#record, reason, this.#place.env);
  }

  /** The agent waits for this, so it never joins the queue. */
  async #toolsRan(event: ToolsRan, startedAt: number): Promise<Served> {
    const { id, bySubagent } = event;
    // Some servers give every call the same id, so a hook that started later is of a new call.
    if (id && startedAt < (this.#toolsSeenAt.get(id) ?? 0)) return {};
    this.#toolsSeenAt.set(id, Date.now());
    // A subagent would take the advice, and the agent that it is meant for would never see it.
    const advise = bySubagent ? undefined : await this.advice();
    this.recordTools(event);
    return { advise };
  }

  /** What ordinary Roles have found by now, for the agent's next model call. */
  async advice(): Promise<string | undefined> {
    return await this.#turn?.advice();
  }

  /** Notes a step of the agent's, and takes no advice. */
  recordTools({ turn: step, mayWrite, scheduled }: ToolsRan): void {
    if (scheduled?.length) {
      this.#later(() => (noteScheduled(this.#record, scheduled, this.#redact), this.#save()));
    }
    const turn = this.#turn;
    if (!turn) return;
    turn.recordStep(step);
    if (mayWrite && !turn.record.wrote) {
      turn.record.wrote = true;
      this.#later(() => this.#save());
    }
    if (mayWrite && !turn.watched && !this.#lookingForChange) {
      this.#lookingForChange = true;
      this.#later(() => this.#lookForChange(turn));
    }
  }

  async #lookForChange(turn: SessionTurn): Promise<void> {
    this.#lookingForChange = false;
    if (this.#turn === turn && await turn.differs(await turn.tree())) await this.#watch(turn);
  }

  async #watch(turn: SessionTurn): Promise<void> {
    await turn.watch();
    this.#record.prompts = [];
    await this.#save();
  }

  async #stopped(call: SessionCall, event: Stopped, hookGone: AbortSignal): Promise<Served> {
    const record = this.#record;
    // The prompt's hook may have failed, or a hook of the user's may have made the agent go on.
    const turn = this.#latest = this.#turn ?? await beginTurn(this.#beginning, call);
    noteScheduled(record, event.scheduled ?? [], this.#redact);
    if (event.subagentsRunning) {
      await this.#save();
      return {};
    }

    const [tree, folder] = await Promise.all([turn.tree(), workFolderOf(call, this.#place.env)]);
    const moved = folder === turn.work.task.record.cwd ? undefined : movedLine(folder);
    const changed = await turn.differs(tree);
    const pauses = PAUSE.test(event.message);
    if (!turn.record.review_owed && (!changed || await this.#onlyRead(turn, tree))) {
      this.#later(() => endUnchanged(this.#beginning, turn, tree));
      if (moved || changed) return { tell: moved ?? OTHER_SESSION_LINE };
      if (record.block?.tree === tree) return { tell: STILL_BLOCKED_LINE };
      return { tell: pauses ? PAUSED_LINE : undefined };
    }
    if (pauses) {
      const ended = await endPaused(this.#beginning, turn, tree);
      return { tell: [PAUSED_LINE, moved].filter(Boolean).join(". "), ended };
    }
    return await this.#review(turn, event.message, { tree, moved, hookGone });
  }

  async #review(
    turn: SessionTurn,
    lastWords: string,
    { tree, moved, hookGone }: { tree: string | null; moved?: string; hookGone: AbortSignal },
  ): Promise<Served> {
    const record = this.#record;
    // An agent that is sent back must not get away by undoing all its work.
    turn.record.review_owed = true;
    await this.#watch(turn);
    const next = await turn.review(lastWords, hookGone);
    if (next.action === "continue") {
      return { sendBack: `${sparingEdits(next.message, record)}\n\n${HOW_TO_PAUSE}` };
    }
    const ending = endingLine(next.summary, turn.work.task.id, await earlierChanges(turn.work));
    const hint = next.summary.status === "blocked" && ownEditHint(ending, record);
    const tell = [ending, hint, moved].filter(Boolean).join(" ");
    record.last_line = tell;
    if (hookGone.aborted) record.for_person = tell;
    return { tell, ended: await endReviewed(this.#beginning, turn, next.summary, tree) };
  }

  /** Whether a change can be put down to another Session. When in doubt, it is reviewed here. */
  async #onlyRead({ record, work }: SessionTurn, tree: string | null): Promise<boolean> {
    if (record.wrote) return false;
    const change = { root: work.workspace.root, since: record.started_at, tree };
    return await anotherSessionAnswersFor(this.#place.folder, change);
  }

  async #cutShort(event: CutShort): Promise<Served> {
    const ended = await this.#cut(event);
    const { for_person, standing, last_line } = this.#record;
    if (!event.final) return { tell: for_person ?? undefined, ended };
    this.#later(() => putAway(this.#beginning));
    // With no terminal a host shows nothing of a stop, so work that is not accepted is named again.
    const isSettled = standing === null || standing === "accepted";
    return { tell: for_person ?? (isSettled ? undefined : last_line ?? undefined), ended };
  }

  async #cut(event: CutShort): Promise<Ended | undefined> {
    return this.#turn && await endCutShort(this.#beginning, this.#turn, event);
  }
}

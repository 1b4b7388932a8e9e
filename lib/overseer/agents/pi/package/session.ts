// The Session of a running Pi: where it is kept, and what must hold before a prompt is sent.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../../base/digest.ts";
import { NONE } from "../../../config/project_file.ts";
import { commitOf } from "../../../git/git.ts";
import { modelUses } from "../../../observers/agent.ts";
import { taskOf } from "../../../session/begin.ts";
import type { Embedding, SessionFlags } from "../../../session/embedding.ts";
import { SESSION_FILE, sessionFolder } from "../../../session/folder.ts";
import { sessionBriefing } from "../../../session/messages.ts";
import { readSession, saveSession } from "../../../session/record.ts";
import { Session, type SessionPlace } from "../../../session/session.ts";
import { planSessionTask } from "../../../session/session_task.ts";
import { standingOf } from "../../../session/standing.ts";
import type { OpenAgents } from "../../../tasks/agents.ts";
import { reportOn } from "../../../tasks/report.ts";
import { Task, type TaskRecord } from "../../../tasks/task.ts";
import { piAgent } from "../agent.ts";
import type { HostContext } from "../host_api.ts";
import type { Pi } from "../process.ts";
import type { AgentList, PiHostProcess } from "./names.ts";

export const HOST = "pi";

/** The Pi that is running, on the Node that runs it, whatever the PATH holds. */
function runningPi({ execPath, argv: [, script = ""], env }: PiHostProcess): Pi {
  // In Pi's single-file executable the script is not a real file.
  const compiled = /[\\/](\$bunfs|~BUN)[\\/]/.test(script);
  return { command: execPath, args: compiled ? [] : [script], env: { ...env } };
}

/** The agents of the list, but with the running Pi in place of the one on the PATH. */
function agentsWith(pi: Pi, openAgents: OpenAgents): OpenAgents {
  return (setting) => {
    const agents = openAgents(setting);
    return {
      worker: agents.worker,
      observer: (name = HOST) => name === HOST ? piAgent(pi).observer : agents.observer(name),
    };
  };
}

function wasStartedWith(record: TaskRecord, flags: SessionFlags): boolean {
  return (record.profile ?? NONE) === flags.profile &&
    record.verify === (flags.verify ?? null) &&
    record.verify_timeout_seconds === flags.verifyTimeoutSeconds &&
    record.rules === flags.rules &&
    record.examine === flags.examine &&
    (flags.observer === undefined || flags.observer === record.observer);
}

/** One Session of Pi, under one set of flags and in one folder. */
export class PiSession {
  readonly machine: Session;
  readonly cwd: string;
  /** What the agent is to be told, as of the last {@link check}. */
  briefing: string | undefined;
  readonly #place: SessionPlace & { embedding: Embedding };
  readonly #pisId: string;
  #roleModel: string | undefined;
  /** The snapshots and models that have passed the preflight, which takes a second. */
  readonly #proven = new Set<string>();
  #checking: Promise<unknown> | undefined;

  constructor(
    { process, context, list }: { process: PiHostProcess; context: HostContext; list: AgentList },
    { flags, ...listeners }: Omit<Embedding, "roleModel">,
  ) {
    const pi = runningPi(process);
    this.cwd = realpathSync(context.cwd);
    this.#pisId = context.sessionManager.getSessionId();
    const id = `${sha256(JSON.stringify([flags, this.cwd])).slice(0, 8)}-${this.#pisId}`;
    this.#place = {
      id,
      folder: sessionFolder(pi.env, id),
      env: pi.env,
      hosts: list.hosts(),
      openAgents: agentsWith(pi, list.openAgents),
      embedding: {
        ...listeners,
        flags: { ...flags, pi: pi.args?.[0] ?? pi.command },
        roleModel: () => this.#roleModel,
      },
    };
    this.machine = new Session(this.#place);
  }

  /** The Session's task, if it has changed anything. */
  async task(): Promise<Task | undefined> {
    const { env, folder } = this.#place;
    return await taskOf({ env, record: await readSession(folder) });
  }

  /** Throws unless an attempt could be overseen now. It calls no model and makes no task. */
  check({ model }: HostContext): Promise<void> {
    const checked = (this.#checking ?? this.#adoptEarlierTask())
      .then(() => this.#check(model && `${model.provider}/${model.id}`));
    this.#checking = checked.catch(() => {});
    return checked;
  }

  async #check(workerModel: string | undefined): Promise<void> {
    const { id, env, openAgents } = this.#place;
    const task = await this.task();
    const { record, snapshot } = task
      ? { record: task.record, snapshot: await task.snapshot() }
      : await planSessionTask({ host: HOST, session: id, cwd: this.cwd }, this.#place);
    const observer = openAgents({ env }).observer(record.observer);
    const model = record.observer_model ?? (observer.name === HOST ? workerModel : undefined);
    const proof = `${snapshot?.digest} ${observer.name} ${model}`;
    if (snapshot && !this.#proven.has(proof)) await observer.preflight(modelUses(snapshot), model);
    this.#proven.add(proof);
    this.#roleModel = model;
    this.briefing = sessionBriefing(record, env);
  }

  /** Earlier releases kept no record of a Pi Session, but its task named it. */
  async #adoptEarlierTask(): Promise<void> {
    const { env, folder, embedding: { flags } } = this.#place;
    if (existsSync(join(folder, SESSION_FILE))) return;
    const task = (await Task.all(env)).findLast(({ record }) =>
      record.session === this.#pisId && record.cwd === this.cwd && wasStartedWith(record, flags)
    );
    if (!task) return;
    await saveSession(folder, {
      ...await readSession(folder),
      task_id: task.id,
      standing: standingOf((await reportOn(task)).oversight.status),
      last_head: await commitOf("HEAD", { cwd: this.cwd, env }) ?? null,
    });
  }
}

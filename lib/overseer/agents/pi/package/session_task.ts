// The task of one Pi Session: what must hold before a prompt, and the opening of its attempts.
import { realpath } from "node:fs/promises";
import { CountersignError } from "../../../../base/errors.ts";
import { modelUses } from "../../../observers/agent.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../../../review/verify.ts";
import type { OpenAgents } from "../../../tasks/agents.ts";
import {
  type ClaimedAttempt,
  planTask,
  type TaskPlan,
  type TaskRequest,
} from "../../../tasks/prepare.ts";
import { briefingOf } from "../../../tasks/project.ts";
import { Task, type TaskRecord } from "../../../tasks/task.ts";
import { NONE, RULE_NAMES } from "../../../config/project_file.ts";
import type { HostApi, HostContext } from "../host_api.ts";
import { piAgent } from "../agent.ts";
import type { Pi } from "../process.ts";
import type { PiHostProcess } from "./names.ts";

const HOST = "pi";
const LONGEST_VERIFY_SECONDS = 86_400;

type Flags = Pick<HostApi, "getFlag">;
type Asked = Pick<
  TaskRequest,
  "profile" | "verify" | "verifyTimeoutSeconds" | "rules" | "examine" | "observer"
>;
/** `model` is for Roles that name none. */
type Checked = TaskPlan & { model?: string };

/** The Pi that is running, on the Node that runs it, whatever the PATH holds. */
export function runningPi({ execPath, argv: [, script = ""], env }: PiHostProcess): Pi {
  // In Pi's single-file executable the script is not a real file.
  const compiled = /[\\/](\$bunfs|~BUN)[\\/]/.test(script);
  return { command: execPath, args: compiled ? [] : [script], env: { ...env } };
}

function askedBy(flags: Flags): Asked {
  const profile = flags.getFlag("oversee")?.trim();
  const verify = flags.getFlag("oversee-verify");
  const seconds = Number(flags.getFlag("oversee-verify-timeout") ?? VERIFY_TIMEOUT_SECONDS);
  const usage = (message: string): Error => new CountersignError("invalid", "usage", message);
  if (!profile) throw usage('no Profile is named: start Pi with "--oversee PROFILE"');
  if (verify?.trim() === "") throw usage("--oversee-verify is empty: give it a command");
  if (!(seconds > 0 && seconds <= LONGEST_VERIFY_SECONDS)) {
    throw usage(
      `--oversee-verify-timeout takes seconds, above 0 and up to ${LONGEST_VERIFY_SECONDS}`,
    );
  }
  const namedRules = flags.getFlag("oversee-rules")?.trim().toLowerCase();
  const rules = RULE_NAMES.find((name) => name === namedRules);
  if (namedRules !== rules) throw usage(`--oversee-rules takes ${RULE_NAMES.join(" or ")}`);
  const examine = flags.getFlag("oversee-no-examine") ? false : undefined;
  const observer = flags.getFlag("oversee-observer")?.trim().toLowerCase();
  return { profile, verify, verifyTimeoutSeconds: seconds, rules, examine, observer };
}

/** Whether a task was started with these very flags. */
function fits(record: TaskRecord, asked: Asked): boolean {
  return (record.profile ?? NONE) === asked.profile &&
    record.verify === (asked.verify ?? null) &&
    record.verify_timeout_seconds === asked.verifyTimeoutSeconds &&
    record.rules === asked.rules &&
    record.examine === asked.examine &&
    (asked.observer === undefined || asked.observer === record.observer);
}

/** A Session has one task for each set of flags and folder that it is run with. */
export class SessionTask {
  /** The agents of the table, but with the running Pi in place of the one on the PATH. */
  readonly openAgents: OpenAgents;
  readonly #flags: Flags;
  readonly #pi: Pi;
  /** Undefined until it has been looked for; null while there is none. */
  #task: Task | null | undefined;
  /** The snapshots and models that have passed the preflight, which takes a second. */
  readonly #proven = new Set<string>();
  /** What the Worker is to be told, as of the last {@link check}. */
  briefing: string | undefined;
  #checking: Promise<unknown> = Promise.resolve();

  constructor(flags: Flags, pi: Pi, openAgents: OpenAgents) {
    this.openAgents = (setting) => {
      const agents = openAgents(setting);
      return {
        worker: agents.worker,
        observer: (name = HOST) => name === HOST ? piAgent(pi).observer : agents.observer(name),
      };
    };
    this.#flags = flags;
    this.#pi = pi;
  }

  /** The task, once there is one and {@link check} has run. */
  get task(): Task | undefined {
    return this.#task ?? undefined;
  }

  /** Throws unless an attempt could be overseen now. It calls no model and makes no task. */
  check({ cwd, model, sessionManager }: HostContext): Promise<Checked> {
    const session = sessionManager.getSessionId();
    const name = model && `${model.provider}/${model.id}`;
    const checked = this.#checking.then(() => this.#check(cwd, session, name));
    this.#checking = checked.catch(() => {});
    return checked;
  }

  /** Claims the next attempt. The first one makes the task, and freezes its snapshot. */
  async claim(context: HostContext, text: string): Promise<ClaimedAttempt & { model?: string }> {
    const { record, snapshot, model } = await this.check(context);
    if (this.#task) return { task: this.#task, attempt: await this.#task.claim(text), model };
    const claim = await Task.create({ env: this.#pi.env, text, snapshot }, () => record);
    this.#task = claim.task;
    return { ...claim, model };
  }

  async #check(folder: string, session: string, workerModel: string | undefined): Promise<Checked> {
    const { env } = this.#pi;
    const { record, snapshot } = await this.#plan(await realpath(folder), session, workerModel);
    const observer = this.openAgents({ env }).observer(record.observer);
    const model = record.observer_model ?? (observer.name === HOST ? workerModel : undefined);
    const proof = `${snapshot?.digest} ${observer.name} ${model}`;
    if (snapshot && !this.#proven.has(proof)) await observer.preflight(modelUses(snapshot), model);
    this.#proven.add(proof);
    this.briefing = briefingOf(record, env);
    return { record, snapshot, model };
  }

  /** The Session's task as it was frozen, or as it would be if it began now. */
  async #plan(cwd: string, session: string, model: string | undefined): Promise<TaskPlan> {
    const { env, command, args } = this.#pi;
    const asked = askedBy(this.#flags);
    if (this.#task === undefined) {
      const isOurs = ({ record }: Task): boolean =>
        record.session === session && record.cwd === cwd && fits(record, asked);
      this.#task = (await Task.all(env)).findLast(isOurs) ?? null;
    }
    if (this.#task) return { record: this.#task.record, snapshot: await this.#task.snapshot() };
    const pi = args?.[0] ?? command;
    const { record, snapshot } = await planTask({ ...asked, host: HOST, cwd, env, model, pi });
    return { record: { ...record, session }, snapshot };
  }
}

// The task of one Pi Session: what must hold before a prompt, and the opening of its attempts.
import { realpath } from "node:fs/promises";
import { CountersignError } from "../../../core/errors.ts";
import { type ClaimedAttempt, snapshotFor } from "../../../overseer/tasks/prepare.ts";
import { modelUses } from "../../../overseer/observers/agent.ts";
import type { OpenAgents } from "../../../overseer/tasks/agents.ts";
import { Task } from "../../../overseer/tasks/task.ts";
import type { Snapshot } from "../../../roles/snapshot.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../../../overseer/review/subject.ts";
import type { HostApi, HostContext } from "../host_api.ts";
import { piAgent } from "../agent.ts";
import type { Pi } from "../process.ts";
import type { PiHostProcess } from "./names.ts";

const HOST = "pi";
const LONGEST_VERIFY_SECONDS = 86_400;

type Flags = Pick<HostApi, "getFlag">;
type Settings = { profile: string; verify: string | null; verify_timeout_seconds: number };
type Checked = Settings & { cwd: string; session: string; snapshot: Snapshot; model?: string };

/** The Pi that is running, on the Node that runs it, whatever the PATH holds. */
export function runningPi({ execPath, argv: [, script = ""], env }: PiHostProcess): Pi {
  // In Pi's single-file executable the script is not a real file.
  const compiled = /[\\/](\$bunfs|~BUN)[\\/]/.test(script);
  return { command: execPath, args: compiled ? [] : [script], env: { ...env } };
}

function settingsOf(flags: Flags): Settings {
  const profile = flags.getFlag("oversee")?.trim();
  const verify = flags.getFlag("oversee-verify") ?? null;
  const seconds = Number(flags.getFlag("oversee-verify-timeout") ?? VERIFY_TIMEOUT_SECONDS);
  const usage = (message: string): Error => new CountersignError("invalid", "usage", message);
  if (!profile) throw usage('no Profile is named: start Pi with "--oversee PROFILE"');
  if (verify?.trim() === "") throw usage("--oversee-verify is empty: give it a command");
  if (!(seconds > 0 && seconds <= LONGEST_VERIFY_SECONDS)) {
    throw usage(
      `--oversee-verify-timeout takes seconds, above 0 and up to ${LONGEST_VERIFY_SECONDS}`,
    );
  }
  return { profile, verify, verify_timeout_seconds: seconds };
}

/** A Session has one task for each Profile, verify command and folder that it is run with. */
export class SessionTask {
  /** The agents of the table, but with the running Pi in place of the one on the PATH. */
  readonly openAgents: OpenAgents;
  readonly #flags: Flags;
  readonly #pi: Pi;
  /** Undefined until it has been looked for; null while there is none. */
  #task: Task | null | undefined;
  /** The snapshots and models that have passed the preflight, which takes a second. */
  readonly #proven = new Set<string>();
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
    const { snapshot, model, ...settings } = await this.check(context);
    if (this.#task) return { task: this.#task, attempt: await this.#task.claim(text), model };
    const { env, command, args } = this.#pi;
    const claim = await Task.create({ env, text, snapshot }, () => ({
      ...{ host: HOST, branch: null, model: model ?? null, pi: args?.[0] ?? command },
      ...{ ...settings, profile: snapshot.profile.id, timeout_seconds: null },
    }));
    this.#task = claim.task;
    return { ...claim, model };
  }

  async #check(folder: string, session: string, model: string | undefined): Promise<Checked> {
    const { env } = this.#pi;
    const cwd = await realpath(folder);
    const wanted = { ...settingsOf(this.#flags), cwd, session };
    if (this.#task === undefined) {
      this.#task = (await Task.all(env)).findLast(({ record }) =>
        Object.entries(wanted).every(([key, value]) =>
          record[key as keyof typeof wanted] === value
        )
      ) ?? null;
    }
    const snapshot = await this.#task?.snapshot() ??
      await snapshotFor(wanted.profile, { cwd, env });
    const proof = `${snapshot.digest} ${model}`;
    if (!this.#proven.has(proof)) {
      await this.openAgents({ env }).observer().preflight(modelUses(snapshot), model);
    }
    this.#proven.add(proof);
    return { ...wanted, snapshot, model };
  }
}

// A task's folder, and the records in it that are not oversight's.
import { appendFile, link, mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { datedId, randomHex } from "../../base/ids.ts";
import { type Env, folderFrom } from "../../base/env.ts";
import { codeOf, CountersignError } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { LOGS } from "../records/artifacts.ts";
import { readRecord, recordText } from "../records/stored.ts";
import type { ProjectFile } from "../config/project_file.ts";
import { parseSnapshot, type Snapshot } from "../config/snapshot.ts";
import type { Verification } from "../observers/evidence.ts";
import type { FailedTest } from "../review/verify.ts";
import { freeze } from "../supervisor/frozen.ts";
import { fileStore } from "../../store/files.ts";
import { isName, type Store } from "../../store/store.ts";
import { isAlive, type Owner, ownerOf } from "../../platform/owner.ts";

/** Other programs keep tasks in the same folder. Only one with this mark is ever touched. */
const PROGRAM = "countersign";

/** `task.json`: what holds for all of a task's attempts. */
export interface TaskRecord {
  /** Who runs the Worker: `delegate`, or the name of another host, such as `supervise`. */
  host: string;
  cwd: string;
  /** The branch of its worktree, if it has one. */
  branch: string | null;
  /** The folder that the worktree was made from. The first release did not store it. */
  origin?: string;
  profile: string | null;
  /** Set when a Supervisor judges the work even if there is no Profile. */
  overseen?: true;
  /** The Worker's model. */
  model: string | null;
  /** The program that `--pi` named. */
  pi: string;
  /** The agents, by name. The first release stored neither, and had only the default one. */
  worker?: string;
  observer?: string;
  /** The model for Roles that name none. Without this key it is the Worker's. */
  observer_model?: string | null;
  /** As a flag gave it. Without one, the project file decides. */
  verify: string | null;
  /** As a flag gave it. Without one, the project file decides for a worktree. */
  setup?: string;
  /** As a flag gave them. */
  rules?: "balanced" | "strict";
  /** False turns the examination off. */
  examine?: boolean;
  sandbox?: boolean;
  require_tests?: boolean;
  mutate?: boolean;
  /** The project file as it was when the task began, if there was one. */
  project?: ProjectFile;
  /** True when the project file, and no flag, named the Profile, so that its `paths` choose too. */
  profile_by_path?: boolean;
  verify_timeout_seconds: number;
  /** For each attempt. */
  timeout_seconds: number | null;
  /** The id of the host's own Session, by which it finds the task again. */
  session?: string;
}

/** Whether the Worker came to its end. It says nothing of the work's quality. */
export type State = "running" | "completed" | "failed" | "stopped";

/** `attempts/N/state.json`. */
export interface AttemptRecord {
  attempt: number;
  /** What the Worker was asked in this attempt. */
  text: string;
  state: State;
  /** Why it failed or was stopped. */
  reason: string | null;
  owner: Owner;
  started_at: string;
  ended_at: string | null;
  verify: Verification | null;
  /** The verify command that `follow --verify` put in force with this attempt, secrets masked. */
  new_verify?: string;
  /** The tests that verify named as failing, in an attempt with no Supervisor. */
  failed_tests?: FailedTest[];
  /** The Worker's last words, and what it cost in this attempt. */
  worker: { message: string; cost_usd: number; unpriced_tokens?: number } | null;
  /** What the user should know of how the Worker ran, if anything. */
  warnings?: string[];
}

/** The model for a task's Roles that name none. */
export function observerModelOf({ model, observer_model = model }: TaskRecord): string | undefined {
  return observer_model ?? undefined;
}

/** Whether a Supervisor judges a task's work. */
export function isOverseen({ profile, overseen }: TaskRecord): boolean {
  return profile !== null || overseen === true;
}

/** Where tasks are kept. */
export function tasksFolder(env: Env): string {
  return resolve(folderFrom(env, "DELEGATE_HOME", ".delegate"), "tasks");
}

/** A task that Countersign made. */
export class Task {
  readonly id: string;
  readonly dir: string;
  readonly record: TaskRecord;
  readonly store: Store;
  /** Its oversight artifacts. */
  readonly oversight: Store;

  private constructor(id: string, dir: string, record: TaskRecord) {
    this.id = id;
    this.dir = dir;
    this.record = record;
    this.store = fileStore(dir);
    this.oversight = fileStore(join(dir, "oversight"));
  }

  /**
   * Makes a task, with its first attempt claimed by this process. `prepare` may put things in its
   * folder. Nobody sees the task before it is whole, and a failure leaves nothing.
   */
  static async create(
    { env, text, snapshot, now = new Date() }: {
      env: Env;
      text: string;
      snapshot?: Snapshot;
      now?: Date;
    },
    prepare: (place: { id: string; dir: string }) => TaskRecord | Promise<TaskRecord>,
  ): Promise<{ task: Task; attempt: AttemptRecord }> {
    const id = datedId(now.toISOString());
    const dir = join(tasksFolder(env), id);
    await mkdir(tasksFolder(env), { recursive: true, mode: 0o700 });
    await mkdir(dir, { mode: 0o700 });
    try {
      const task = new Task(id, dir, await prepare({ id, dir }));
      if (snapshot) await freeze(task.oversight, snapshot);
      if (isOverseen(task.record)) {
        await mkdir(join(dir, "oversight"), { recursive: true, mode: 0o700 });
        for (const log of LOGS) await appendFile(join(dir, "oversight", log), "", { mode: 0o600 });
      }
      const attempt = await task.claim(text, now);
      await task.#saveRecord();
      return { task, attempt };
    } catch (error) {
      await rm(dir, { recursive: true, force: true });
      throw error;
    }
  }

  /** Throws `unknown_task` if there is none of that id, or another program made it. */
  static async open(env: Env, id: string): Promise<Task> {
    const dir = join(tasksFolder(env), id);
    const store = fileStore(dir);
    const text = isName(id) ? await store.read("task.json").catch(() => undefined) : undefined;
    const found = parseJson(text ?? "");
    if (isObject(found) && found.program === PROGRAM) {
      return new Task(id, dir, (await readRecord<TaskRecord>(store, "task.json"))!);
    }
    const message = `Countersign has no task "${oneLine(clip(id, 100))}" in ${tasksFolder(env)}: ` +
      '"delegate list" shows those that it has';
    throw new CountersignError("invalid", "unknown_task", message, { task_id: id });
  }

  /** The tasks that this release can read, oldest first. */
  static async all(env: Env): Promise<Task[]> {
    const tasks = [];
    for (const id of await fileStore(tasksFolder(env)).list("")) {
      tasks.push(await Task.open(env, id).catch(() => undefined));
    }
    return tasks.filter((task) => task !== undefined);
  }

  /** The snapshot that was frozen with the task, if it has a Profile. */
  async snapshot(): Promise<Snapshot | undefined> {
    if (this.record.profile === null) return undefined;
    return parseSnapshot(await this.oversight.read("snapshot.json") ?? "");
  }

  /** Every attempt, as it was last written. */
  async attempts(): Promise<AttemptRecord[]> {
    for (const all: AttemptRecord[] = [];;) {
      const next = await this.#read(all.length + 1);
      if (!next) return all;
      all.push(next);
    }
  }

  /** An attempt as it stands: by default, the latest. One whose process has died is `failed`. */
  async attempt(number?: number): Promise<AttemptRecord> {
    const seen = number ? await this.#read(number) : (await this.attempts()).at(-1);
    if (!seen) {
      throw new CountersignError("failed", "unknown_format", `${this.dir} lacks an attempt`);
    }
    if (seen.state !== "running" || await isAlive(seen.owner)) return seen;
    // It may have ended, or been handed over, just before its process did.
    const last = (await this.#read(seen.attempt))!;
    if (last.state !== "running" || await isAlive(last.owner)) return last;
    return { ...last, state: "failed", reason: "the task's process died" };
  }

  /** What Observers are told was asked: the first attempt's text, and each later one's. */
  async brief(): Promise<string> {
    const texts = (await this.attempts()).map(({ text }) => text);
    return texts.filter((text, at) => text !== texts[at - 1]).join("\n\nThen, as a follow-up:\n");
  }

  /** Opens the next attempt for this process. Of several that race, the others get `task_running`. */
  async claim(text: string, now: Date = new Date()): Promise<AttemptRecord> {
    const message = `task ${this.id} is still running: wait for it, or stop it`;
    const busy = new CountersignError("refused", "task_running", message, { task_id: this.id });
    const count = (await this.attempts()).length;
    if (count > 0 && (await this.attempt(count)).state === "running") throw busy;
    const record: AttemptRecord = {
      attempt: count + 1,
      text,
      state: "running",
      reason: null,
      owner: await ownerOf(),
      started_at: now.toISOString(),
      ended_at: null,
      verify: null,
      worker: null,
    };
    const draft = this.pathOf(record, `.${randomHex(8)}`);
    await mkdir(join(draft, ".."), { recursive: true, mode: 0o700 });
    await writeFile(draft, recordText(record), { mode: 0o600 });
    try {
      // Unlike a rename, this fails if the file is there.
      await link(draft, this.pathOf(record, "state.json"));
    } catch (error) {
      throw codeOf(error) === "EEXIST" ? busy : error;
    } finally {
      await rm(draft);
    }
    return record;
  }

  /** Only an attempt's owner calls this. */
  save(record: AttemptRecord): Promise<void> {
    return this.store.replace(`attempts/${record.attempt}/state.json`, recordText(record));
  }

  /** Replaces the task's commands from now on. Only the owner of its latest attempt calls this. */
  amend({ verify, setup }: { verify?: string; setup?: string }): Promise<void> {
    this.record.verify = verify ?? this.record.verify;
    this.record.setup = setup ?? this.record.setup;
    return this.#saveRecord();
  }

  /** The path of a file of one attempt. */
  pathOf({ attempt }: Pick<AttemptRecord, "attempt">, name: string): string {
    return join(this.dir, "attempts", String(attempt), name);
  }

  #saveRecord(): Promise<void> {
    return this.store.replace("task.json", recordText({ program: PROGRAM, ...this.record }));
  }

  #read(attempt: number): Promise<AttemptRecord | undefined> {
    return readRecord(this.store, `attempts/${attempt}/state.json`);
  }
}

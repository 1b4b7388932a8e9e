// The Host port: a program in which a person talks to an agent, and Countersign oversees the work.
import type { Env } from "../../base/env.ts";
import type { JsonObject } from "../../base/json.ts";
import type { SessionCall, SessionReply } from "./calls.ts";

/** A host. Every hook call loads this, so whatever is heavy belongs behind {@link Hooks.setup}. */
export interface Host {
  /** The agent's name, as in `overseer install NAME`. */
  name: string;
  /** Its name in messages. */
  title: string;
  /** What runs the Roles if the project names no `observer`. By default, this agent. */
  observer?: string;
  /** The file that installing writes, from the project's folder. */
  projectFile: string;
  /** A settings file of the project that the host writes by itself, and has git ignore. */
  personalFile?: string;
  /** For a host with no hooks to install: what the person does to be overseen in it. */
  nextStep?: string;
  /** Absent for a host that runs the Session in its own process. */
  hooks?: Hooks;
}

/** A host that `overseer install` takes. */
export type HookedHost = Host & { hooks: Hooks };

/** How a host talks to `overseer hook --host NAME`: one JSON object in, one answer out. */
export interface Hooks {
  /** Undefined for an event that means nothing to a Session. Throws on input that is not its own. */
  read(input: JsonObject, env: Env): HookCall | undefined | Promise<HookCall | undefined>;
  /** What the hook prints. It also gets the line for a failure, and input that `read` refused. */
  answer(reply: SessionReply, input: JsonObject): HookOutput;
  /** Whether this host sent `input` through an older entry, which has no `--host`. */
  recognizes?(input: JsonObject): boolean;
  /** Whether this host sent `input` through another host's entry. Such a call does nothing. */
  borrows?(input: JsonObject, env: Env): boolean;
  /** Always `import("./setup.ts")`: the build leaves that file out of the hook's executable. */
  setup(): Promise<HookSetup>;
}

/** The host is about to take up a settings file that has changed. `sendBack` refuses it. */
export interface SettingsChanged {
  type: "settings";
}

/** What one hook call means. */
export interface HookCall extends Omit<SessionCall, "host" | "event"> {
  /** The host's id for the Session. */
  session: string;
  event: SessionCall["event"] | SettingsChanged;
  /** How long the host waits for this hook. */
  timeoutSeconds: number;
  /** When the event happened, for a host that runs its hooks one by one. By default, the hook's start. */
  firedAt?: number;
  /** The host's process, if it says. By default, the hook's parent. */
  hostPid?: number;
}

/** What a hook prints. */
export interface HookOutput {
  stdout: string;
  stderr: string;
  /** By default 1 if there is text for stderr, and else 0. */
  exitCode?: number;
}

/** The project in which a host would be started. */
export interface HostPlace {
  project: string;
  env: Env;
}

/** How a host's hooks are installed and checked. */
export interface HookSetup {
  /** The file that holds hooks for every project of the user. */
  userFile(env: Env): string;
  /** The variable in which the host gives hooks the project's folder. */
  projectVariable?: string;
  /** Adds the hooks to `file`, or updates them. `program` is the shell's words for `overseer`. */
  install(file: string, program: string): Promise<{ changed: boolean; warnings: string[] }>;
  /** Takes them out and changes nothing else. Answers whether there were any. */
  uninstall(file: string): Promise<boolean>;
  /** What the person does after installing. */
  nextStep: string;
  /** For a host that finds a project's hooks only when it is started at the top: the advice. */
  onlyFromTheTop?: string;
  /** Looks for the hooks, and starts nothing. Throws `invalid_file`. */
  find(place: HostPlace): Promise<Installation | undefined>;
  /** For a host that sends {@link SettingsChanged}: throws if no stop would be reviewed now. */
  requireStopHook?(place: HostPlace): Promise<void>;
}

/** Hooks that were found. Each check says what it saw, or throws what is wrong and how to fix it. */
export interface Installation {
  /** Whether they are in the user's own settings, and so apply in every folder. */
  forUser: boolean;
  /** Whether every hook is there, and its program can be started. */
  checkFiles(): Promise<string>;
  /** Whether the host would run them: it may have them turned off, or not trust them. */
  checkRuns(): Promise<string>;
}

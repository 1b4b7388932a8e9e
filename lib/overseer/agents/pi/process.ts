// A Pi process that prints JSON lines.
import { resolve } from "node:path";
import type { Env } from "../../../base/env.ts";
import { CountersignError } from "../../../base/errors.ts";
import { oneLine } from "../../../base/text/escape.ts";
import type { ProcessOptions } from "../../../platform/child.ts";
import { type RunningProgram, startProgram } from "../program.ts";
import type { PiEvent } from "./protocol.ts";

/** Which Pi to start. */
export interface Pi {
  /** A name on the PATH, or an absolute path. */
  command: string;
  /** What comes before Pi's own arguments: its script, when `command` is Node. */
  args?: readonly string[];
  /** Its whole environment, which also says where its configuration and credentials are. */
  env: Readonly<Record<string, string | undefined>>;
}

/** A Pi as a command chose it. */
export interface ChosenPi extends Pi {
  /** The flag or variable with which the user names another, for error messages. */
  namedBy?: string;
}

/** The Pi that `--pi` names, seen from `cwd`; by default, the one on the PATH. */
export function piFrom(
  named: string | undefined,
  { cwd, env }: { cwd: string; env: Env },
): ChosenPi {
  const command = named && /[\\/]/.test(named) ? resolve(cwd, named) : named ?? "pi";
  return { command, env, namedBy: "--pi" };
}

/** With these, nothing of the user's or the project's is loaded but settings and credentials. */
export const ISOLATED: readonly string[] = [
  "--no-session",
  "--no-approve",
  "--no-extensions",
  "--no-mcp",
  "--no-skills",
  "--no-prompt-templates",
  "--no-themes",
  "--no-context-files",
];

/** Large and frequent, and they only repeat what other events say. */
const UNUSED_EVENT = /^\{"type":"(message_update|tool_execution_update|agent_end)"/;

type Place = Omit<ProcessOptions, "env">;

/** Starts Pi and hands over each event that it prints. */
export function startPi(
  pi: Pi,
  args: readonly string[],
  place: Place,
  onEvent: (event: PiEvent) => void,
): RunningProgram {
  const program = { title: "Pi", command: pi.command, env: pi.env };
  return startProgram(program, [...pi.args ?? [], ...args], {
    ...place,
    unused: UNUSED_EVENT,
    onEvent,
  });
}

/** Pi in RPC mode. */
export interface Rpc {
  /** Sends a command and gives its answer's data. Throws `pi_failed` if Pi refuses it or ends. */
  send<Data>(command: { type: string; message?: string }): Promise<Data>;
  /** Waits for `work`, and throws `pi_failed` if Pi ends first. */
  during<Result>(work: Promise<Result>): Promise<Result>;
  /** Ends Pi, and with it any tool that it is running. Never throws. */
  close(): Promise<void>;
}

interface Answer {
  success: boolean;
  data?: unknown;
  error?: string;
}

/** Starts Pi in RPC mode. A dialog is cancelled unless `onDialog` gives its answer. */
export function startRpc(
  pi: Pi,
  args: readonly string[],
  { onEvent, onDialog, ...place }: Place & {
    onEvent?(event: PiEvent): void;
    onDialog?(title: string | undefined): Promise<string | undefined>;
  },
): Rpc {
  const waiting = new Map<string | undefined, (answer: Answer) => void>();
  const failed = (message: string): Error => new CountersignError("failed", "pi_failed", message);
  const write = (line: object): unknown => child.stdin?.write(`${JSON.stringify(line)}\n`);

  async function answerDialog({ id, title }: PiEvent): Promise<void> {
    const value = await onDialog?.(title);
    write({ type: "extension_ui_response", id, ...value ? { value } : { cancelled: true } });
  }
  const child = startPi(pi, ["--mode", "rpc", ...args], place, (event) => {
    if (event.type === "response") waiting.get(event.id)?.(event as unknown as Answer);
    else if (event.type !== "extension_ui_request") onEvent?.(event);
    else if (/^(select|confirm|input|editor)$/.test(event.method ?? "")) {
      answerDialog(event).catch(child.stop);
    }
  });
  const death = child.ended.then((how) => Promise.reject(failed(how)));
  const gone = death.catch(() => {});
  const during = <Result>(work: Promise<Result>): Promise<Result> => Promise.race([work, death]);

  return {
    during,
    async send<Data>(command: { type: string }): Promise<Data> {
      const id = String(waiting.size);
      const answered = new Promise<Answer>((answer) => waiting.set(id, answer));
      write({ id, ...command });
      const { success, data, error } = await during(answered);
      if (!success) throw failed(`Pi refused "${command.type}": ${oneLine(error ?? "")}`);
      return data as Data;
    },
    close() {
      child.stop();
      return gone;
    },
  };
}

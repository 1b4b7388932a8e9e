import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../base/env.ts";
import { CountersignError } from "../base/errors.ts";
import { oneLine } from "../base/text/escape.ts";
import { type Block, toTerminal } from "../base/text/blocks.ts";

/** How wide a report is when it goes to no terminal, and the narrowest that it is ever made. */
const USUAL_COLUMNS = 100;
const LEAST_COLUMNS = 20;

type Output = Writable & { isTTY?: boolean; columns?: number };

/** Everything that a command knows of its process. */
export interface Host {
  env: Env;
  cwd: string;
  /** The words that start `countersign` again, whatever the PATH and the working folder. */
  self: readonly string[];
  stdin: Readable & { isTTY?: boolean; setRawMode?(raw: boolean): unknown };
  stdout: Output;
  stderr: Output;
  /**
   * Takes over SIGINT, SIGTERM and SIGHUP: from this call on they abort the signal, and the command
   * must end by itself. Without the call they end the process.
   */
  trapSignals(): AbortSignal;
}

/** Prints a report: on stdout, unless `to` says otherwise. */
export function show(host: Host, blocks: readonly Block[], to: Output = host.stdout): void {
  const color = Boolean(to.isTTY) && !host.env.NO_COLOR && host.env.TERM !== "dumb";
  const terminalColumns = to.isTTY ? to.columns : undefined;
  const columns = Math.max(terminalColumns || USUAL_COLUMNS, LEAST_COLUMNS);
  to.write(`${toTerminal(blocks, { columns, color })}\n`);
}

/** A value as a JSON document that is safe to print. */
export function jsonText(value: unknown): string {
  // JSON leaves these control characters unescaped, and a terminal would act on them.
  const text = JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `${text}\n`;
}

/** Prints a command's one JSON document. */
export function showJson(host: Host, value: unknown): void {
  host.stdout.write(jsonText(value));
}

/** Prints one line of progress, on stderr. */
export function progress(host: Host, text: string): void {
  host.stderr.write(`${oneLine(text)}\n`);
}

/** Whether a person can be asked. */
export function hasTerminal(host: Host): boolean {
  return Boolean(host.stdin.isTTY);
}

/** Asks on the terminal. Ctrl-C or Ctrl-D throws `cancelled`. A `secret` answer is not echoed. */
export function ask(host: Host, question: string, { secret = false } = {}): Promise<string> {
  const lines = createInterface({
    input: host.stdin,
    output: secret ? undefined : host.stderr,
    terminal: secret || Boolean(host.stderr.isTTY),
  });
  if (secret) host.stderr.write(`${question} `);
  return new Promise<string>((resolve, reject) => {
    lines.once("close", () => reject(new CountersignError("cancelled", "cancelled", "cancelled")));
    lines.question(`${question} `, resolve);
  }).finally(() => {
    lines.close();
    if (secret) host.stderr.write("\n");
  });
}

/** Throws away what was typed during a wait, so that it cannot answer a question not yet seen. */
export async function discardTypedAhead({ stdin }: Host): Promise<void> {
  if (!stdin.isTTY) return;
  const ignore = (): void => {};
  // In raw mode the terminal also gives up a line that has not been ended.
  stdin.setRawMode?.(true);
  stdin.on("data", ignore).resume();
  await sleep(100);
  stdin.off("data", ignore).pause();
  stdin.setRawMode?.(false);
}

/** What a typed answer means, in English or Chinese and with any input method. */
export function yesOrNo(answer: string): boolean | undefined {
  const word = answer.normalize("NFKC").trim().toLowerCase();
  if (/^(y|yes|是|好|确认|批准)$/.test(word)) return true;
  return /^(n|no|否|不|拒绝)$/.test(word) ? false : undefined;
}

/** Asks for a yes. Anything else is a no. */
export async function confirm(host: Host, question: string): Promise<boolean> {
  return yesOrNo(await ask(host, `${question} [y/N]`)) ?? false;
}

/** Throws `not_confirmed` unless a person says yes. `otherwise` says what then did not happen. */
export async function requireYes(host: Host, question: string, otherwise: string): Promise<void> {
  if (hasTerminal(host) && await confirm(host, question)) return;
  const why = hasTerminal(host) ? "" : ": there is no terminal to confirm on, so pass --yes";
  throw new CountersignError("cancelled", "not_confirmed", otherwise + why);
}

// Lines on stdio, for the SDK. Its own transport drops a faulty line without an answer, ends at a
// long one, and cancels every call as soon as stdin ends. Each leaves a client waiting in vain.
import { Buffer } from "node:buffer";
import type { Readable, Writable } from "node:stream";
import { isObject, parseJson } from "../../base/json.ts";
import { type JSONRPCMessage, ProtocolErrorCode, specTypeSchemas, type Transport } from "./sdk.ts";

/** The same limit as the SDK's clients have. */
const MAX_LINE_BYTES = 10 * 1024 * 1024;
/** How much of each end of a longer line is kept, to look for its id. */
const END_BYTES = 512;
const NEWLINE = 10;
/** How long calls may still finish once the client has gone. roll waits 2 s before SIGTERM. */
const PARTING_MS = 1000;

/** Where the server reads requests and writes answers. */
export interface Stdio {
  stdin: Readable;
  stdout: Writable;
}

/** A stream's lines. Of one that is too long, only the two ends are given. */
async function* boundedLines(stream: Readable): AsyncGenerator<string | [string, string]> {
  let parts: Buffer[] = [];
  let bytes = 0;
  let start: string | undefined;
  function add(part: Buffer): void {
    parts.push(part);
    bytes += part.length;
    if (bytes <= MAX_LINE_BYTES) return;
    const kept = Buffer.concat(parts);
    start ??= kept.toString("utf8", 0, END_BYTES);
    parts = [kept.subarray(-END_BYTES)];
  }
  function takeLine(): string | [string, string] {
    const text = Buffer.concat(parts).toString();
    const line: string | [string, string] = start === undefined ? text : [start, text];
    [parts, bytes, start] = [[], 0, undefined];
    return line;
  }
  for await (let chunk of stream) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      add(chunk.subarray(0, end));
      yield takeLine();
      chunk = chunk.subarray(end + 1);
    }
    add(chunk);
  }
  yield takeLine();
}

/** Clients put a request's id before or after its parameters, so one of the two ends has it. */
function idAtEnds(start: string, end: string): unknown {
  const id = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
  const other = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"`;
  const atStart = new RegExp(String.raw`^\s*\{\s*(?:${other}\s*,\s*)*${id}\s*,`);
  const atEnd = new RegExp(String.raw`,\s*${id}(?:\s*,\s*${other})*\s*\}\s*$`);
  return parseJson((atStart.exec(start) ?? atEnd.exec(end))?.[1] ?? "");
}

/** A transport that answers a faulty line and goes on. */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #stdio: Stdio;

  constructor(stdio: Stdio) {
    this.#stdio = stdio;
  }

  /** Reads until stdin ends. */
  async read(): Promise<void> {
    try {
      for await (const line of boundedLines(this.#stdio.stdin)) {
        if (typeof line === "string") this.#receive(line.trim());
        else this.#refuse(idAtEnds(...line), "the message is too large: the limit is 10 MiB");
      }
    } catch {
      // A stdin that breaks means the same as one that ends: the client has gone.
    }
    setTimeout(() => this.close(), PARTING_MS).unref();
  }

  start(): Promise<void> {
    return Promise.resolve();
  }

  send(message: object): Promise<void> {
    this.#stdio.stdout.write(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  close(): Promise<void> {
    return Promise.resolve(this.onclose?.());
  }

  #receive(line: string): void {
    if (line === "") return;
    const message = parseJson(line);
    if (message === undefined) {
      const cause = "the line is not JSON: send one message on each line";
      return this.#refuse(null, cause, ProtocolErrorCode.ParseError);
    }
    if (!isObject(message)) return this.#refuse(null, "a message must be one object, and no batch");
    // Some clients send null for "none".
    message.params ??= undefined;
    if (isObject(message.params)) message.params.arguments ??= undefined;

    const isRequest = "id" in message && !("result" in message || "error" in message);
    const checked = isRequest && specTypeSchemas.JSONRPCRequest["~standard"].validate(message);
    const issue = checked ? checked.issues?.[0] : undefined;
    if (!issue) return this.onmessage?.(message as JSONRPCMessage);
    const code = issue.path?.[0] === "params" ? ProtocolErrorCode.InvalidParams : undefined;
    this.#refuse(message.id, `"${issue.path?.join(".")}": ${issue.message}`, code);
  }

  #refuse(id: unknown, message: string, code = ProtocolErrorCode.InvalidRequest): void {
    const isId = typeof id === "string" || Number.isFinite(id);
    this.send({ jsonrpc: "2.0", id: isId ? id : null, error: { code, message } });
  }
}

// JSON-RPC messages, one to a line, as MCP sends them on stdio.
import { Buffer } from "node:buffer";
import { isObject, type JsonObject, parseJson } from "../../base/json.ts";

/** The same limit as the MCP SDK's clients have. */
const MAX_LINE_BYTES = 10 * 1024 * 1024;
/** How much of each end of a longer line is kept, to look for its id. */
const END_BYTES = 512;
const NEWLINE = 10;

/** The error codes of JSON-RPC and MCP that this server gives. */
export const RPC_CODES = {
  notJson: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  internal: -32603,
  unsupportedRevision: -32022,
};

/** Ties an answer to its request. */
export type RequestId = string | number;

/** A request that cannot be served. A tool's own failure is a result, and not one of these. */
export class RpcError extends Error {
  readonly code: number;
  readonly data: JsonObject | undefined;

  constructor(code: number, message: string, data?: JsonObject) {
    super(message);
    this.code = code;
    this.data = data;
  }

  toJSON(): JsonObject {
    return { code: this.code, message: this.message, data: this.data };
  }
}

/** What one line held. A faulty one has a null `id` when none could be read. */
export type Incoming =
  | { kind: "request"; id: RequestId; method: string; params: JsonObject }
  | { kind: "notification"; method: string; params: JsonObject }
  | { kind: "faulty"; id: RequestId | null; error: RpcError };

/** Whether `value` can be a request's id or a progress token. */
export function isId(value: unknown): value is RequestId {
  return typeof value === "string" || Number.isFinite(value);
}

function faulty(id: unknown, code: number, message: string): Incoming {
  return { kind: "faulty", id: isId(id) ? id : null, error: new RpcError(code, message) };
}

/** Undefined for a line that wants no answer: a blank one, or itself an answer. */
function messageIn(line: string): Incoming | undefined {
  const text = line.trim();
  if (text === "") return undefined;
  const message = parseJson(text);
  if (message === undefined) {
    return faulty(null, RPC_CODES.notJson, "the line is not JSON: send one message on each line");
  }
  if (!isObject(message)) {
    return faulty(null, RPC_CODES.invalidRequest, "a message must be one object, and no batch");
  }

  const { id, method } = message;
  const params = message.params ?? {};
  const invalid = (cause: string): Incoming => faulty(id, RPC_CODES.invalidRequest, cause);
  if (method === undefined && ("result" in message || "error" in message)) return undefined;
  if (message.jsonrpc !== "2.0") return invalid('"jsonrpc" must be "2.0"');
  if (typeof method !== "string") return invalid('"method" must be a string');
  if (id === undefined) {
    return isObject(params) ? { kind: "notification", method, params } : undefined;
  }
  if (!isId(id)) return invalid('"id" must be a string or a number');
  if (!isObject(params)) return faulty(id, RPC_CODES.invalidParams, '"params" must be an object');
  return { kind: "request", id, method, params };
}

/**
 * The answer to a line that was too long to keep. Clients put the id before or after the
 * parameters, so one of the two ends has it, and the client need not wait for its time-out.
 */
function oversized(start: string, end: string): Incoming {
  const id = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
  const other = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"`;
  const atStart = new RegExp(String.raw`^\s*\{\s*(?:${other}\s*,\s*)*${id}\s*,`);
  const atEnd = new RegExp(String.raw`,\s*${id}(?:\s*,\s*${other})*\s*\}\s*$`);
  const found = atStart.exec(start) ?? atEnd.exec(end);
  const cause = "the message is too large: the limit is 10 MiB";
  return faulty(parseJson(found?.[1] ?? ""), RPC_CODES.invalidRequest, cause);
}

/** One line as it arrives. Past the limit only its two ends are kept. */
class Line {
  #parts: Uint8Array[] = [];
  #bytes = 0;
  #start: string | undefined;

  add(part: Uint8Array): void {
    this.#parts.push(part);
    this.#bytes += part.length;
    if (this.#bytes <= MAX_LINE_BYTES) return;
    const kept = Buffer.concat(this.#parts);
    this.#start ??= kept.toString("utf8", 0, END_BYTES);
    this.#parts = [kept.subarray(-END_BYTES)];
  }

  message(): Incoming | undefined {
    const text = Buffer.concat(this.#parts).toString();
    return this.#start === undefined ? messageIn(text) : oversized(this.#start, text);
  }
}

/** The messages of a stream. A faulty line never ends it. */
export async function* messagesOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Incoming> {
  let line = new Line();
  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      line.add(chunk.subarray(start, end));
      const message = line.message();
      if (message) yield message;
      line = new Line();
      start = end + 1;
    }
    line.add(chunk.subarray(start));
  }
  const last = line.message();
  if (last) yield last;
}

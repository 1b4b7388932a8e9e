// The tuner's MCP server. It only answers, and has only tools, so it needs little of the protocol.
import type { Readable, Writable } from "node:stream";
import { messageOf } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import { clip } from "../../base/text/escape.ts";
import type { TunerContext } from "../policy/context.ts";
import { callTool, toolNamed } from "../tools/mod.ts";
import { listTools } from "./listing.ts";
import {
  type Incoming,
  isId,
  messagesOf,
  type RequestId,
  RPC_CODES,
  RpcError,
} from "./messages.ts";
import {
  clientNameIn,
  discovery,
  handshake,
  isStateless,
  metaOf,
  statelessResult,
} from "./revisions.ts";

/** How long calls may still finish once the client has gone. roll waits 2 s before SIGTERM. */
const PARTING_MS = 1000;
/** How often a long call gives a sign of life, which lets a client put off its time-out. */
const HEARTBEAT_MS = 5000;

/** Where the server reads requests and writes answers. */
export interface Stdio {
  stdin: Readable;
  stdout: Writable;
}

type RpcRequest = Extract<Incoming, { kind: "request" }>;

function textResult(value: unknown): JsonObject {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

class ToolServer {
  readonly #context: TunerContext;
  readonly #stdout: Writable;
  readonly #running = new Map<RequestId, AbortController>();
  #clientName: string | undefined;

  constructor(context: TunerContext, stdout: Writable) {
    this.#context = context;
    this.#stdout = stdout;
  }

  /** Takes one message. Requests run side by side. */
  receive(message: Incoming): void {
    if (message.kind === "request") {
      this.#serve(message);
    } else if (message.kind === "faulty") {
      this.#send({ id: message.id, error: message.error });
    } else if (message.method === "notifications/cancelled") {
      this.#running.get(message.params.requestId as RequestId)?.abort();
    }
  }

  /** Cancels every call but a write that was sent, whose outcome is still recorded. */
  cancelAll(): void {
    for (const call of this.#running.values()) call.abort();
  }

  #send(message: JsonObject): void {
    this.#stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  async #serve({ id, method, params }: RpcRequest): Promise<void> {
    const cancel = new AbortController();
    this.#running.set(id, cancel);
    let answer: JsonObject;
    try {
      const stateless = isStateless(method, params);
      const result = await this.#resultOf(method, params, cancel.signal);
      answer = { result: stateless ? statelessResult(method, result) : result };
    } catch (error) {
      const isKnown = error instanceof RpcError;
      answer = { error: isKnown ? error : new RpcError(RPC_CODES.internal, messageOf(error)) };
    }
    this.#running.delete(id);
    // A request that was cancelled gets no answer.
    if (!cancel.signal.aborted) this.#send({ id, ...answer });
  }

  async #resultOf(method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    switch (method) {
      case "initialize":
        this.#clientName = clientNameIn(params);
        return handshake(params);
      case "server/discover":
        return discovery();
      case "ping":
        return {};
      case "tools/list":
        return { tools: await listTools(this.#context) };
      case "tools/call":
        return await this.#callTool(params, signal);
      default:
        throw new RpcError(RPC_CODES.unknownMethod, `Method not found: ${clip(method, 100)}`);
    }
  }

  async #callTool(params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    if (typeof params.name !== "string") {
      throw new RpcError(RPC_CODES.invalidParams, '"name" must be the name of a tool');
    }
    const context = this.#context;
    const progress = this.#progressFor(metaOf(params).progressToken, signal);
    let waitedMs = 0;
    const heartbeat = setInterval(() => {
      waitedMs += HEARTBEAT_MS;
      progress(context.text.progress.waited(waitedMs / 1000));
    }, HEARTBEAT_MS);
    try {
      const tool = toolNamed(params.name, context);
      const options = { signal, progress, caller: clientNameIn(params) ?? this.#clientName };
      const { output } = await callTool(context, tool, params.arguments, options);
      return textResult(output);
    } catch (error) {
      return { ...textResult(error), isError: true };
    } finally {
      clearInterval(heartbeat);
    }
  }

  /** Tells the client of each step, if it asked for that by sending a token. */
  #progressFor(progressToken: unknown, signal: AbortSignal): (message: string) => void {
    let steps = 0;
    return (message) => {
      if (!isId(progressToken) || signal.aborted) return;
      const params = { progressToken, progress: ++steps, message };
      this.#send({ method: "notifications/progress", params });
    };
  }
}

/** Serves the tuner on stdio until stdin ends. */
export async function serveTools(context: TunerContext, { stdin, stdout }: Stdio): Promise<void> {
  // Compiling a parser for each schema never pays back in a process that makes one call.
  z.config({ jitless: true });
  const server = new ToolServer(context, stdout);
  try {
    for await (const message of messagesOf(stdin)) server.receive(message);
  } catch {
    // A stdin that breaks means the same as one that ends: the client has gone.
  }
  setTimeout(() => server.cancelAll(), PARTING_MS).unref();
}

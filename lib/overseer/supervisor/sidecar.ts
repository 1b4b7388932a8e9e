// The sidecar's protocol: a Supervisor's four calls as JSON lines. See docs/library.md.
import { CountersignError, messageOf } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { linesOf } from "../../base/streams.ts";
import { VERSION } from "../../base/version.ts";
import * as z from "../../base/zod.ts";
import type { Supervisor } from "./contract.ts";
import type { OversightEvent } from "../records/events.ts";
import { fitText } from "../observers/prompt.ts";

const PROTOCOL = 1;
const MAX_LINE_BYTES = 8 * 1024 * 1024;
const EVENT_LOG_BYTES = 64 * 1024;

/** `start` opens a task, and `follow` its next attempt. */
export type SidecarOpening =
  | {
    type: "start";
    task: string;
    profile?: string;
    cwd?: string;
    worker_model?: string;
    verify?: string;
    verify_timeout_seconds?: number;
    rules?: "balanced" | "strict";
    examine?: boolean;
    observer?: string;
    observer_model?: string;
  }
  | { type: "follow"; task: string; task_id: string };

type Request =
  | SidecarOpening
  | { type: "turn" } & Parameters<Supervisor["recordTurn"]>[0]
  | { type: "take_correction" }
  | { type: "worker_stopped" }
  | { type: "end"; status: "cancelled" | "incomplete"; reason: string };

/** What the sidecar is joined to. */
export interface SidecarPorts {
  input: AsyncIterable<Uint8Array>;
  write(message: object): void;
  /** Opens an attempt. `answer` is the result of the request. */
  open(
    opening: SidecarOpening,
    onEvent: (event: OversightEvent) => void,
  ): Promise<{ supervisor: Supervisor; answer: object }>;
}

function requestShape(): z.ZodType<Request> {
  const text = z.string().regex(/\S/, "must not be empty");
  // A mistyped `verify` must not start an unverified task; in a turn, extra keys are dropped.
  const request = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
    z.strictObject({ type: z.literal(type), ...shape });
  const tool = z.object({
    name: text,
    path: z.string().optional(),
    exit_code: z.int().optional(),
    failed: z.boolean().optional(),
  });
  return z.discriminatedUnion("type", [
    request("start", {
      task: text,
      profile: text.optional(),
      cwd: text.optional(),
      worker_model: text.optional(),
      verify: text.optional(),
      verify_timeout_seconds: z.number().positive().optional(),
      rules: z.enum(["balanced", "strict"]).optional(),
      examine: z.boolean().optional(),
      observer: text.optional(),
      observer_model: text.optional(),
    }),
    request("follow", { task: text, task_id: text }),
    request("turn", { text: z.string().optional(), tools: z.array(tool).optional() }).strip(),
    request("take_correction", {}),
    request("worker_stopped", {}),
    request("end", { status: z.enum(["cancelled", "incomplete"]), reason: text }),
  ]);
}

function refusal(code: string, message: string): CountersignError {
  return new CountersignError("invalid", code, message);
}

function readRequest(message: unknown, shape: z.ZodType<Request>): Request {
  if (!isObject(message)) throw refusal("bad_request", "a line must be one JSON object");
  const { v, id: _id, ...rest } = message;
  if (v !== PROTOCOL) throw refusal("unsupported_version", `"v" must be ${PROTOCOL}`);
  const parsed = shape.safeParse(rest);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".")} ${message}`);
  throw refusal("bad_request", faults.join("; ").trim());
}

/** Serves requests until the input ends. An attempt that is still open then is cancelled. */
export async function serveSidecar({ input, write, open }: SidecarPorts): Promise<void> {
  const shape = requestShape();
  const send = (message: object): void => write({ v: PROTOCOL, ...message });
  const answering = new Set<Promise<void>>();
  let current: Supervisor | undefined;
  let over = true;

  function onEvent(event: OversightEvent): void {
    const log = "log" in event && { log: fitText(event.log, EVENT_LOG_BYTES, 0) };
    send({ type: "event", event: { ...event, ...log } });
  }

  async function serve(request: Request): Promise<object> {
    if (request.type === "start" || request.type === "follow") {
      if (!over) throw refusal("attempt_open", 'an attempt is open: send "end" first');
      const { supervisor, answer } = await open(request, onEvent);
      [current, over] = [supervisor, false];
      return answer;
    }
    const supervisor = current;
    if (!supervisor) throw refusal("not_started", 'send "start" first');
    if (request.type === "turn") {
      supervisor.recordTurn(request);
      return {};
    }
    if (request.type === "take_correction") {
      return { message: await supervisor.takeCorrection() ?? null };
    }
    const result = request.type === "end"
      ? { summary: await supervisor.end(request.status, request.reason) }
      : await supervisor.workerStopped();
    if ("summary" in result && supervisor === current) over = true;
    return result;
  }

  async function answer(line: string | undefined, message: unknown): Promise<void> {
    const id = isObject(message) ? message.id ?? null : null;
    try {
      if (line === undefined) throw refusal("line_too_long", "a line is over the limit of 8 MiB");
      send({ type: "result", id, result: await serve(readRequest(message, shape)) });
    } catch (thrown) {
      const error = thrown instanceof CountersignError
        ? thrown
        : new CountersignError("failed", "internal_error", messageOf(thrown));
      send({ type: "error", id, error: error.toJSON() });
    }
  }

  send({ type: "hello", version: VERSION });
  try {
    for await (const line of linesOf(input, MAX_LINE_BYTES)) {
      if (line?.trim() === "") continue;
      const message = parseJson(line?.replace(/^\ufeff/, "") ?? "");
      const answered = answer(line, message).finally(() => answering.delete(answered));
      answering.add(answered);
      // Only an opening holds up the next line: `end` must get through during a review.
      if (isObject(message) && (message.type === "start" || message.type === "follow")) {
        await answered;
      }
    }
  } finally {
    await current?.end("cancelled", "the host went away");
    await Promise.all(answering);
  }
}

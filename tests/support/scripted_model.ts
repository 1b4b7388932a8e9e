// A model on loopback that says what a test tells it to, and logs each request.
import { WIRES } from "./model_wires.ts";

/** Tokens billed for each answer, unless it has a `usage`. */
const USAGE = { prompt_tokens: 1000, completion_tokens: 0 };

/** An answer that calls one tool. */
export const call = (name, args) => ({ tools: [[name, args]] });

/** An Observer's report. */
export const report = (verdict, ...findings) =>
  call("report_review", { verdict, summary: `I ${verdict}.`, findings });

/** An answer that never comes. */
export const never = () => new Promise(() => {});

/** An answer that runs a command, with the shell tool of whichever agent asked. */
export const shell = (command) => ({ shell: command });

function requestOf(wire, body) {
  const { tools, system, turn, prompts, results, latest } = wire.read(body);
  const isWorker = tools.includes(wire.shell("")[0]) && !tools.includes("report_review");
  const instructions = [system, ...prompts].join("\n");
  return {
    body,
    model: body.model,
    tools,
    system,
    /** The id of the Observer's Role; undefined for the Worker. */
    role: isWorker ? undefined : /^# Role: (\S+)/m.exec(instructions)?.[1],
    /** How many answers this conversation has had. */
    turn,
    prompts,
    results,
    /** What came after the model's last answer, as JSON. A hook's text is somewhere in it. */
    news: JSON.stringify(latest),
    /** All that the model was sent, to search for what must not be there. */
    raw: JSON.stringify(body),
  };
}

function streamOf(wire, reply, serial) {
  const answer = typeof reply === "string" ? { text: reply } : reply;
  const tools = answer.shell ? [wire.shell(answer.shell)] : answer.tools ?? [];
  return wire.stream({ usage: USAGE, ...answer, tools }, serial);
}

/**
 * Use as `await using model = scriptedModel(answer)`. `answer(request)` gives, or promises, a text,
 * `{text, thinking, tools: [[name, args]], usage, finish}` or `{status}` for an HTTP error.
 */
export function scriptedModel(answer) {
  const requests = [];
  const faults = [];
  const closing = Promise.withResolvers();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (incoming) => {
    const body = await incoming.json().catch(() => undefined);
    const wire = WIRES[new URL(incoming.url).pathname];
    if (!wire) return new Response(null, { status: 404 });
    if (!body) return new Response(null, { status: 400 });
    const request = requestOf(wire, body);
    const serial = requests.push(request);
    let reply;
    try {
      reply = await Promise.race([answer(request), closing.promise]);
    } catch (fault) {
      faults.push(fault);
    }
    reply ??= { status: 400 };
    if (reply.status) {
      const error = { message: reply.text ?? `scripted ${reply.status}` };
      return Response.json({ error }, { status: reply.status });
    }
    const stream = streamOf(wire, reply, serial);
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}/v1`,
    requests,
    /** The Worker's requests. */
    worker: () => requests.filter(({ role }) => !role),
    /** The Observers' requests: all, or one Role's. */
    observers: (id) => requests.filter(({ role }) => role && (!id || role === id)),
    async [Symbol.asyncDispose]() {
      closing.resolve();
      await server.shutdown();
      if (faults.length > 0) throw faults[0];
    },
  };
}

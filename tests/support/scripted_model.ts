// An OpenAI-compatible model on loopback that says what a test tells it to, and logs each request.

/** Tokens billed for each answer, unless it has a `usage`. */
const USAGE = { prompt_tokens: 1000, completion_tokens: 0 };

/** An answer that calls one tool. */
export const call = (name, args) => ({ tools: [[name, args]] });

/** An Observer's report. */
export const report = (verdict, ...findings) =>
  call("report_review", { verdict, summary: `I ${verdict}.`, findings });

/** An answer that never comes. */
export const never = () => new Promise(() => {});

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text).join("\n");

function requestOf(body) {
  const said = (...roles) => body.messages.filter(({ role }) => roles.includes(role)).map(textOf);
  const tools = (body.tools ?? []).map((tool) => tool.function.name);
  const system = said("system", "developer").join("\n");
  return {
    body,
    model: body.model,
    tools,
    system,
    /** The id of the Observer's Role; undefined for the Worker. */
    role: tools.includes("report_review") ? /^# Role: (\S+)/m.exec(system)[1] : undefined,
    /** How many answers this conversation has had. */
    turn: said("assistant").length,
    prompts: said("user"),
    results: said("tool"),
    /** All that the model was sent, to search for what must not be there. */
    raw: JSON.stringify(body),
  };
}

function streamOf({ text, thinking, tools = [], usage = USAGE }, serial) {
  const tool_calls = tools.map(([name, args], index) => ({
    index,
    id: `call_${serial}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const deltas = [
    { role: "assistant" },
    thinking && { reasoning_content: thinking },
    text && { content: text },
    tools.length > 0 && { tool_calls },
  ];
  const finish_reason = tools.length > 0 ? "tool_calls" : "stop";
  const chunks = [
    ...deltas.filter(Boolean).map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  return [...chunks.map((chunk) => JSON.stringify({ id: `answer_${serial}`, ...chunk })), "[DONE]"]
    .map((data) => `data: ${data}\n\n`).join("");
}

/**
 * Use as `await using model = scriptedModel(answer)`. `answer(request)` gives, or promises, a text,
 * `{text, thinking, tools: [[name, args]], usage}` or `{status}` for an HTTP error.
 */
export function scriptedModel(answer) {
  const requests = [];
  const faults = [];
  const closing = Promise.withResolvers();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (incoming) => {
    const body = await incoming.json().catch(() => undefined);
    if (!body) return new Response(null, { status: 400 });
    const request = requestOf(body);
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
    const stream = streamOf(typeof reply === "string" ? { text: reply } : reply, serial);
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

// Each server here keeps one documented rule of a real provider.
import assert from "node:assert/strict";
import { delta, faultOf, HELLO, saying, served, stream } from "../support/model_server.ts";

const TOOLS = [{ name: "ls", description: "Lists.", parameters: { type: "object" } }];
const refusal = (status, message, headers) =>
  Response.json({ error: { message } }, { status, headers });
const calling = (more) =>
  delta({
    tool_calls: [{ index: 0, id: "c", function: { name: "ls", arguments: "{}" }, ...more }],
  });

Deno.test("a thinking level that a server refuses is replaced, said once and remembered", async () => {
  const servers = [
    [
      (effort) => effort === "none",
      "Function tools with reasoning_effort are not supported. Use /v1/responses or set it to 'none'.",
      /does not think.*COUNTERSIGN_MODEL_URL with \/responses/,
    ],
    [(effort) => !effort, '"qwen2.5-coder" does not support thinking', /server's default/],
    [(effort) => !effort, "grok-4 does not support parameter reasoningEffort.", /server's default/],
  ];
  for (const [takes, said, notice] of servers) {
    await using model = served((body) =>
      takes(body.reasoning_effort) ? saying("ok") : refusal(400, said)
    );
    const ask = () => model.chat({ tools: TOOLS, reasoningEffort: "medium" });
    await Promise.all([ask(), ask()]);
    const sent = model.bodies.length;
    assert.equal((await ask()).text, "ok");
    assert.equal(model.bodies.length, sent + 1);
    assert.equal(model.notices.length, 1);
    assert.match(model.notices[0], notice);
  }
});

Deno.test("a refusal that no thinking level fixes is shown as it first came, and changes nothing", async () => {
  await using model = served(() =>
    model.bodies.length <= 3 ? refusal(400, `bad reasoning ${model.bodies.length}`) : saying("ok")
  );
  assert.equal((await faultOf(model.chat({ reasoningEffort: "high" }))).said, "bad reasoning 1");
  await model.chat({ reasoningEffort: "high" });
  assert.deepEqual([model.bodies.at(-1).reasoning_effort, model.notices], ["high", []]);
});

Deno.test("thinking is turned off in the way that each server knows, or said to be impossible", async () => {
  const thinking = () => stream(delta({ reasoning: "hm" }), delta({ content: "thought" }, "stop"));
  const deepseek = (body) => {
    if (body.reasoning_effort === "none") return refusal(400, "reasoning_effort: unknown variant");
    return body.thinking?.type === "disabled" ? saying("plain") : thinking();
  };
  const ollama = (body) => body.reasoning_effort === "none" ? saying("plain") : thinking();
  const strict = (body) => body.thinking ? refusal(400, "Unknown: 'thinking'") : ollama(body);
  for (const respond of [deepseek, ollama, strict]) {
    await using model = served(respond);
    const { text } = await model.chat({ reasoningEffort: "none" });
    assert.deepEqual([text, model.notices], ["plain", []]);
  }
  await using stubborn = served(thinking);
  await stubborn.chat({ reasoningEffort: "none" });
  assert.match(stubborn.notices.join(), /cannot be turned off/);
});

Deno.test("whatever a server sends with a turn goes back to it", async () => {
  const text = (more) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...more }] });
  const sealed = (data) => ({ type: "reasoning.encrypted", index: 0, data });
  const thought = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });
  const call = { id: "c", type: "function", function: { name: "ls", arguments: "{}" } };
  const turns = [
    [
      [
        delta({ reasoning_content: "It is " }),
        delta({ reasoning_content: "fine.", content: "Ok" }),
      ],
      { content: "Ok", reasoning_content: "It is fine." },
    ],
    [[delta({ reasoning_content: "", content: "Ok" })], { content: "Ok", reasoning_content: "" }],
    [[delta({ content: "<think>hm</think>Ok" })], { content: "<think>hm</think>Ok" }],
    [
      [text({ text: "Let " }), text({ text: "me" }), text({ signature: "s" })].map((d) => delta(d)),
      { content: "", ...text({ text: "Let me", signature: "s" }) },
    ],
    [
      [sealed("a"), sealed("b")].map((each) => delta({ reasoning_details: [each] })),
      { content: "", reasoning_details: [sealed("a"), sealed("b")] },
    ],
    [
      [[thought("a")], [thought("b")], "O", "k"].map((content) => delta({ content })),
      { content: [thought("ab"), { type: "text", text: "Ok" }] },
    ],
    [
      [delta({ new_field: "x", refusal: null }), calling({ extra_content: { a: 1 }, seal: "z" })],
      {
        content: "",
        new_field: "x",
        tool_calls: [{ ...call, extra_content: { a: 1 }, seal: "z" }],
      },
    ],
  ];
  for (const [chunks, expected] of turns) {
    await using model = served(() => stream(...chunks, delta({}, "stop")));
    const { message } = await model.chat();
    await model.chat({ messages: [...HELLO, message, ...HELLO] });
    assert.deepEqual(model.bodies[1].messages[1], { role: "assistant", ...expected });
  }
});

Deno.test("a field that a server sends and will not take back is left out", async () => {
  await using model = served(({ messages }) =>
    messages.some((message) => message.channel)
      ? refusal(400, "messages.1: property 'channel' is unsupported")
      : stream(delta({ content: "ok", channel: "final", reasoning: "hm" }, "stop"))
  );
  const { message } = await model.chat();
  await model.chat({ messages: [...HELLO, message, ...HELLO] });
  const kept = { role: "assistant", content: "ok", reasoning: "hm" };
  assert.deepEqual(model.bodies.at(-1).messages[1], kept);
});

Deno.test("a gateway's refusal shows the cause that its provider gave", async () => {
  const error = { message: "Provider returned error", metadata: { raw: "signature is missing" } };
  await using model = served(() => Response.json({ error }, { status: 400 }));
  assert.equal((await faultOf(model.chat())).said, "Provider returned error: signature is missing");
});

Deno.test("a prompt that is too long for the window is told from other refusals", async () => {
  const sayings = [
    "request (25260 tokens) exceeds the available context size (4096 tokens), try increasing it",
    "This model's maximum context length is 8192 tokens.",
  ];
  for (const said of sayings) {
    await using model = served(() => refusal(400, said));
    assert.deepEqual(await faultOf(model.chat()), { kind: "too_long", said });
  }
});

Deno.test("a busy or failing server is asked again after longer and longer pauses", async () => {
  for (const status of [408, 409, 429, 500, 502, 503, 504, 529]) {
    await using model = served(() => refusal(status, "Overloaded"));
    assert.equal((await faultOf(model.chat())).status, status);
    const shares = model.pauses.map((ms, at) => ms / (500 * 2 ** at));
    assert.deepEqual(shares.map((share) => share >= 0.75 && share <= 1), Array(4).fill(true));
  }
  for (const status of [400, 401, 403, 404]) {
    await using model = served(() => refusal(status, "No"));
    await faultOf(model.chat());
    assert.equal(model.bodies.length, 1);
  }
});

Deno.test("the pause is what the server asks for, and a very long one is not waited for", async () => {
  for (
    const [headers, ms] of [[{ "retry-after": "1.5" }, 1500], [{ "retry-after-ms": "20" }, 20]]
  ) {
    await using model = served(() =>
      model.pauses.length > 0 ? saying("ok") : refusal(529, "Overloaded", headers)
    );
    assert.deepEqual([(await model.chat()).text, model.pauses], ["ok", [ms]]);
  }
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  await using spent = served(() => refusal(429, "No quota", { "retry-after": tomorrow }));
  assert.deepEqual([(await faultOf(spent.chat())).status, spent.pauses], [429, []]);
});

Deno.test("an address that ends in /responses gets that API, and its items back unchanged", async () => {
  const reasoning = { type: "reasoning", id: "rs", summary: [], encrypted_content: "c2ln" };
  const call = { type: "function_call", call_id: "c", name: "ls", arguments: '{"path":"."}' };
  const said = { type: "message", content: [{ type: "output_text", text: "Done" }] };
  const done = (item) => ({ type: "response.output_item.done", item });
  const usage = { input_tokens: 9, output_tokens: 2 };
  let end = { type: "response.completed", response: { usage } };
  await using model = served(
    ({ input }) => stream(...(input.length === 1 ? [reasoning, call] : [said]).map(done), end),
    "/v1/responses",
  );
  const first = await model.chat({ tools: TOOLS, reasoningEffort: "high" });
  assert.deepEqual(first.toolCalls, [{ id: "c", name: "ls", arguments: { path: "." } }]);
  const messages = [...HELLO, first.message, { role: "tool", tool_call_id: "c", content: "a.js" }];
  const second = await model.chat({ messages, tools: TOOLS, reasoningEffort: "high" });
  assert.deepEqual([second.text, second.usage.input], ["Done", 9]);
  assert.deepEqual(model.bodies[1], {
    model: "small",
    input: [...HELLO, reasoning, call, {
      type: "function_call_output",
      call_id: "c",
      output: "a.js",
    }],
    tools: [{ type: "function", strict: false, ...TOOLS[0] }],
    reasoning: { effort: "high" },
    include: ["reasoning.encrypted_content"],
    store: false,
    stream: true,
  });

  const endings = [
    [{ type: "response.incomplete", response: { incomplete_details: { reason: "cap" } } }, "cap"],
    [{ type: "response.failed", response: { error: { message: "broke" } } }, "broke"],
    [{ type: "error", message: "broke" }, "broke"],
    [{ type: "response.in_progress" }, "no finish reason"],
  ];
  for (const [event, reason] of endings) {
    end = event;
    assert.deepEqual(await faultOf(model.chat()), { kind: "unfinished", reason });
  }
});

import assert from "node:assert/strict";
import {
  delta,
  events,
  faultOf,
  HELLO,
  KEY,
  saying,
  served,
  stream,
} from "../support/model_server.ts";

Deno.test("a server that only streams is read, however its bytes are split", async () => {
  const text = ": keep-alive\n\n" + events(
    delta({ reasoning_content: "hm" }),
    delta({ content: "想一想</think>你" }),
    delta({ content: "好" }, "stop"),
    { choices: [], usage: { prompt_tokens: 9, completion_tokens: 2 } },
  );
  const bytes = new TextEncoder().encode(text.trim().replaceAll("\n", "\r\n"));
  await using model = served((body) =>
    body.stream
      ? new Response(ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte))))
      : new Response("only streaming is supported", { status: 400 })
  );
  assert.deepEqual(await model.chat(), {
    text: "你好",
    toolCalls: [],
    message: { role: "assistant", content: "想一想</think>你好", reasoning_content: "hm" },
    finishReason: "stop",
    usage: { input: 9, output: 2, cost: undefined },
  });
});

Deno.test("only a normal end counts", async () => {
  const half = delta({ content: "We pay" });
  const endings = [
    [() => stream(half, delta({}, "insufficient_system_resource")), "insufficient_system_resource"],
    [() => stream(half, delta({}, "length"), delta({}, "stop")), "length"],
    [() => stream(half), "no finish reason"],
    [() => new Response(events(half)), "no finish reason"],
    [() => stream(half, { error: { message: `bad ${KEY}` } }), "bad [redacted]"],
    [
      () => Response.json({ choices: [{ message: { content: "We" }, finish_reason: null }] }),
      "no finish reason",
    ],
  ];
  for (const [respond, reason] of endings) {
    await using model = served(respond);
    assert.deepEqual(await faultOf(model.chat()), { kind: "unfinished", reason });
  }
});

Deno.test("a prompt that the server cut gives no answer", async () => {
  const messages = [{ role: "user", content: "const total = price * count;\n".repeat(2000) }];
  await using cut = served(() => saying("fine", { prompt_tokens: 4096 }));
  assert.equal((await faultOf(cut.chat({ messages }))).kind, "prompt_cut");
  const wholeReadings = [
    { prompt_tokens: 14_000 },
    { prompt_tokens: 12, prompt_tokens_details: { cached_tokens: 14_000 } },
    { prompt_tokens: 0 },
  ];
  for (const usage of wholeReadings) {
    await using model = served(() => saying("fine", usage));
    assert.equal((await model.chat({ messages })).text, "fine");
  }
});

Deno.test("tool calls are joined from their pieces, and get ids that never repeat", async () => {
  const piece = (index, id, name, text) =>
    delta({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
  await using model = served(() =>
    stream(
      piece(0, "a", "read", '{"path":'),
      piece(1, "a", "list", ""),
      piece(0, "", "", '"x"}'),
      piece(0, "a", "read", "{path: 'y',}"),
      piece(2, undefined, "read", '{"path": "z'),
      delta({}, "tool_calls"),
    )
  );
  const first = await model.chat({ tools: [{ name: "read", description: "", parameters: {} }] });
  assert.deepEqual(first.toolCalls.map((call) => [call.name, call.arguments]), [
    ["read", { path: "x" }],
    ["list", {}],
    ["read", { path: "y" }],
    ["read", undefined],
  ]);
  assert.equal(model.bodies[0].tools[0].function.name, "read");
  const second = await model.chat({ messages: [...HELLO, first.message] });
  assert.equal(new Set([...first.toolCalls, ...second.toolCalls].map(({ id }) => id)).size, 8);
});

Deno.test("requests take turns at a server that refuses a second one", async () => {
  const allRefused = Promise.withResolvers();
  let [working, refusals] = [false, 0];
  await using model = served(async () => {
    if (working) {
      if (++refusals === 4) allRefused.resolve();
      return new Response("busy", { status: 429 });
    }
    working = true;
    await allRefused.promise;
    working = false;
    return saying("ok");
  });
  const answers = await Promise.all(Array.from({ length: 5 }, () => model.chat()));
  assert.deepEqual(answers.map(({ text }) => text), Array(5).fill("ok"));
});

Deno.test("a refusal that stands is reported in the server's words, without the key", async () => {
  const error = { message: `no quota for ${KEY}` };
  await using model = served(() => Response.json({ error }, { status: 429 }));
  const faults = await Promise.all([faultOf(model.chat()), faultOf(model.chat())]);
  const fault = { kind: "refused", status: 429, said: "no quota for [redacted]" };
  assert.deepEqual(faults, [fault, fault]);
});

Deno.test("an option that the server does not know is left out", async () => {
  await using model = served((body) => {
    const unknown = ["stream_options", "reasoning_effort"].find((name) => name in body);
    return unknown ? new Response(`unknown field ${unknown}`, { status: 422 }) : saying("ok");
  });
  assert.equal((await model.chat({ reasoningEffort: "low" })).text, "ok");
});

Deno.test("only the caller's signal ends the wait", async () => {
  const [stop, held] = [new AbortController(), Promise.withResolvers()];
  await using model = served(() => {
    stop.abort(new Error("my time is up"));
    return held.promise;
  });
  await assert.rejects(model.chat({}, stop.signal), /my time is up/);
  held.resolve(saying("late"));
});

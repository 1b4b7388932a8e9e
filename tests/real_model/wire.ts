// `deno task test:model`. The model is too small to judge anything: this tests the wire, and that
// its bad answers are never a pass.
import assert from "node:assert/strict";
import { ModelClient } from "../../lib/model/client.ts";
import { modelSettings } from "../../lib/model/settings.ts";
import { inProcess, reviewable } from "../support/in_process.ts";
import { terminal } from "../support/oversight.ts";
import { client, ENGLISH } from "../tuner/authority/client.ts";
import { realModel, WINDOW } from "./server.ts";

const WEATHER = {
  name: "weather",
  description: "Gives the weather in a city.",
  parameters: { type: "object", required: ["city"], properties: { city: { type: "string" } } },
};
const TOO_LONG = Array.from({ length: WINDOW }, (_, at) => `${at}`).join("\n");
const PATCH = { persona: { tone: "warm" } };

const asking = (content) => ({ role: "user", content });

/** An earlier turn that calls the tool, in the form of each API. The model can only imitate. */
function example(city, path) {
  const called = { name: "weather", arguments: JSON.stringify({ city }) };
  return [
    asking(`Weather in ${city}?`),
    path === "/responses"
      ? { role: "assistant", output: [{ type: "function_call", call_id: city, ...called }] }
      : { role: "assistant", tool_calls: [{ id: city, type: "function", function: called }] },
    { role: "tool", tool_call_id: city, content: "Sunny" },
  ];
}

function chat({ env }, request, path = "") {
  const settings = modelSettings({
    ...env,
    COUNTERSIGN_MODEL_URL: env.COUNTERSIGN_MODEL_URL + path,
  });
  return new ModelClient(settings, fetch).chat(request, new AbortController().signal);
}

async function review({ env }, text) {
  using p = reviewable({ profile: terminal({ timeout_seconds: 300 }) });
  p.repo.write({ "new.txt": text });
  const words = ["overseer", "review", "--profile", "quality", "--observer", "api", "--json"];
  const { code, json } = await inProcess(p.s, words, { cwd: p.repo.dir, env });
  return { ...json, code };
}

for (const path of ["/chat/completions", "/responses"]) {
  Deno.test(`${path} streams text, and counts tokens`, async () => {
    await using model = await realModel({ stop: ["."] });
    const messages = [asking("What is the capital of France?")];
    const { text, usage } = await chat(model, { messages, reasoningEffort: "none" }, path);
    assert.match(text, /Paris/);
    assert.ok(usage.input > 0 && usage.output > 0);
  });

  Deno.test(`${path} streams a tool call, and takes it back with its result`, async () => {
    await using model = await realModel({ parallel_tool_calls: false });
    const messages = ["Rome", "Oslo"].flatMap((city) => example(city, path));
    messages.push(asking("Weather in Paris?"));
    const first = await chat(model, { messages, tools: [WEATHER] }, path);
    const [{ id, ...call }] = first.toolCalls;
    assert.deepEqual(call, { name: "weather", arguments: { city: "Paris" } });
    messages.push(first.message, { role: "tool", tool_call_id: id, content: "Rain" });
    messages.push(asking("Weather in Lima?"));
    const second = await chat(model, { messages, tools: [WEATHER] }, path);
    assert.deepEqual(second.toolCalls[0].arguments, { city: "Lima" });
  });
}

// On /responses this server says that such an answer is complete, so no client can tell.
Deno.test("an answer that the server cut is an error", async () => {
  await using model = await realModel({ max_tokens: 3 });
  const messages = [asking("Tell a long story.")];
  await assert.rejects(chat(model, { messages }), /stopped before its end \(length\)/);
});

Deno.test("a window that is too small is named, in a review and by the authority", async () => {
  await using model = await realModel({ messages: [asking(TOO_LONG)] });
  const { code, status, reason } = await review(model, "new\n");
  assert.deepEqual([code, status], [3, "incomplete"]);
  assert.match(reason, /larger context window/);
  const answer = await client({ env: { ...ENGLISH, ...model.env } }).preview(PATCH, "Hello");
  assert.equal(answer.http, 500);
  assert.match(answer.message, /larger context window/);
});

Deno.test("a review in which the model only talks is incomplete", async () => {
  await using model = await realModel({ stop: [".", ","] });
  const { code, status, reason } = await review(model, "new\n");
  assert.deepEqual([code, status], [3, "incomplete"]);
  assert.match(reason, /called no tool/);
});

Deno.test("the authority does not recommend what such a model wrote and judged", async () => {
  await using model = await realModel({ stop: [".", ",", "。", "，", "\n"] });
  const authority = client({ env: { ...ENGLISH, ...model.env } });
  const { http, summary, warnings } = await authority.evaluate(PATCH, ["Hello"]);
  assert.deepEqual([http, summary.recommendedForPublish], [200, false]);
  assert.match(warnings.join(), /model/);
});

// A model client with a hand-made server on loopback, for tests of the wire itself.
import assert from "node:assert/strict";
import { ModelClient } from "../../lib/model/client.ts";
import { modelSettings } from "../../lib/model/settings.ts";

export const KEY = "sk-test-0123456789abcdef";
export const HELLO = [{ role: "user", content: "Hello" }];

export const delta = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
export const events = (...chunks) =>
  chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
export const stream = (...chunks) => new Response(events(...chunks) + "data: [DONE]\n\n");
export const saying = (content, usage) =>
  stream(delta({ content }), { ...delta({}, "stop"), usage });

/** A client whose server, on loopback, answers with `respond(body)`. */
export function served(respond, path = "/v1") {
  const [bodies, pauses, notices] = [[], [], []];
  const onNotice = (text) => notices.push(text);
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    bodies.push(await request.json());
    return respond(bodies.at(-1));
  });
  const settings = modelSettings({
    COUNTERSIGN_MODEL_URL: `http://127.0.0.1:${server.addr.port}${path}`,
    COUNTERSIGN_MODEL: "small",
    COUNTERSIGN_MODEL_KEY: KEY,
  });
  const client = new ModelClient(settings, fetch, (ms) => Promise.resolve(pauses.push(ms)));
  return {
    bodies,
    pauses,
    notices,
    chat: (request, signal = new AbortController().signal) =>
      client.chat({ messages: HELLO, onNotice, ...request }, signal),
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

export const faultOf = (promise) =>
  promise.then(() => assert.fail("answered"), (error) => error.fault);

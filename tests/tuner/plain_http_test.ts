import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import * as z from "../../lib/base/zod.ts";
import { plainHttp } from "../../lib/tuner/ras/plain_http.ts";
import { exchange } from "../../lib/tuner/ras/transport.ts";
import { catalogueFor } from "../../lib/tuner/locales/catalogue.ts";

/** What a request comes to when the server treats it so. With no `serve`, nothing listens. */
async function outcomeOf(fetch, serve, request = {}) {
  const cancel = new AbortController();
  const server = createServer((incoming, outgoing) => serve(incoming, outgoing, cancel));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}/`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  if (!serve) await close();
  try {
    return await exchange({ baseUrl, token: "t", fetch }, catalogueFor({}), {
      operation: "read",
      method: "GET",
      route: "r",
      timeoutMs: 60_000,
      schema: z.unknown(),
      signal: cancel.signal,
      ...request,
    });
  } catch ({ code, details }) {
    return [code, details.status ?? details.sent, details.retryAfterSeconds];
  } finally {
    if (serve) await close();
  }
}

Deno.test("the server's light HTTP client and fetch come to the same outcomes", async () => {
  const echo = async (incoming, outgoing) => outgoing.end(await readText(incoming));
  const cases = {
    "a DELETE with a body": [echo, { method: "DELETE", body: { reason: "原因" } }],
    "a compressed answer": [
      (_, out) => out.setHeader("content-encoding", "gzip").end(gzipSync("[1]")),
    ],
    "a redirect": [(_, out) => out.writeHead(302, { location: "/other" }).end()],
    "a rate limit": [(_, out) => out.writeHead(429, { "Retry-After": "7" }).end()],
    "an answer over the limit": [(_, out) => out.end("x".repeat(9_000_000))],
    "a dropped connection": [(_, out) => out.destroy()],
    "an answer cut short": [
      (_, out) => out.setHeader("content-length", 9).write("1", () => out.destroy()),
    ],
    "a cancelled call": [(_, out, cancel) => out.write("[", () => cancel.abort())],
    "no answer": [() => {}, { timeoutMs: 1 }],
    "no server": [],
  };
  for (const [name, given] of Object.entries(cases)) {
    assert.deepEqual(await outcomeOf(plainHttp, ...given), await outcomeOf(fetch, ...given), name);
  }
});

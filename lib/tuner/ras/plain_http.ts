// Requests through `node:http`. On Node, the first `fetch` of a process loads a second HTTP client
// and compiles its parser, which is a third of all that a call under roll takes.
import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { VERSION } from "../../base/version.ts";
import type { Fetch } from "./transport.ts";

/** The body. No compression is asked for, but some servers compress all the same. */
async function bodyOf(incoming: IncomingMessage): Promise<Readable> {
  const encoding = incoming.headers["content-encoding"]?.toLowerCase() ?? "";
  if (!/^(br|deflate|(x-)?gzip)$/.test(encoding)) return incoming;
  const zlib = await import("node:zlib");
  const decoder = encoding === "br" ? zlib.createBrotliDecompress() : zlib.createUnzip();
  // A failure reaches whoever reads the decoder.
  return pipeline(incoming, decoder, () => {});
}

/** Sends one request on a connection of its own. It follows no redirect and knows no proxy. */
export const plainHttp: Fetch = async (url, { method, headers, body, signal }) => {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  const payload = (body ?? "") as string;
  const options = {
    method,
    headers: {
      "user-agent": `countersign/${VERSION}`,
      accept: "*/*",
      ...headers as Record<string, string>,
    } as Record<string, string | number>,
    signal: signal ?? undefined,
    agent: false,
  };
  // Node gives a DELETE no length by itself, and its body would then be lost.
  if (payload) options.headers["content-length"] = new TextEncoder().encode(payload).length;

  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    const failed = (cause: Error): void => reject(new TypeError("the request failed", { cause }));
    request(url, options, resolve).on("error", failed).end(payload);
  });
  const status = incoming.statusCode ?? 0;
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => incoming.headers[name]?.toString() ?? null },
    body: await bodyOf(incoming),
  };
};

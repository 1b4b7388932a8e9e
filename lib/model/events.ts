// The one place that names the server-sent events library.
import { createParser } from "npm:eventsource-parser@^3.0.6";
import { parseJson } from "../base/json.ts";
import { ModelError } from "./failure.ts";

/** A stream spends some 250 bytes on each token, so this allows over 100,000 of them. */
const MAX_BODY_LENGTH = 32 * 1024 * 1024;

/** What a server sent: the chunks of a stream, or one whole completion if it does not stream. */
export interface ResponseChunks {
  chunks: unknown[];
  streamed: boolean;
}

/** Reads a response to its end, or to the `[DONE]` event. A chunk that is not JSON is undefined. */
export async function readChunks(response: Response): Promise<ResponseChunks> {
  const chunks: unknown[] = [];
  let done = false;
  const parser = createParser({
    onEvent({ data }): void {
      if (data.trim() === "[DONE]") done = true;
      else if (!done && data.trim()) chunks.push(parseJson(data));
    },
  });
  const decoder = new TextDecoder();
  let body = "";
  for await (const bytes of response.body ?? []) {
    const text = decoder.decode(bytes, { stream: true });
    body += text;
    if (body.length > MAX_BODY_LENGTH) throw new ModelError({ kind: "unreadable" });
    parser.feed(text);
    if (done) break;
  }
  // Some servers close the stream without the blank line that ends its last event.
  parser.feed("\n\n");
  const streamed = done || chunks.length > 0;
  return { chunks: streamed ? chunks : [parseJson(body)], streamed };
}

// Who may use the console: a browser on this machine that has the link.
import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { sha256 } from "../../base/digest.ts";

/** The query parameter that holds the secret. A cookie would reach every port of this machine. */
export const SECRET_PARAMETER = "key";

/** What a request must match. */
export interface Entrance {
  secret: string;
  port: number;
}

function isSameSecret(given: string, secret: string): boolean {
  // Digests have one length, which the comparison needs.
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret)));
}

/** Whether a request has the secret, is addressed to this server, and comes from no other site. */
export function mayEnter({ url, headers }: Request, { secret, port }: Entrance): boolean {
  const ownHosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  const host = headers.get("host") ?? "";
  if (!ownHosts.includes(host)) return false;
  const origin = headers.get("origin");
  if (origin !== null && origin !== `http://${host}`) return false;
  return isSameSecret(new URL(url).searchParams.get(SECRET_PARAMETER) ?? "", secret);
}

/** The one answer to every other request. It is in both languages, so that it tells nothing. */
export function turnedAway(): Response {
  const text = "请使用 countersign console 本次启动时给出的完整链接。\n" +
    "Use the whole link that countersign console printed when it started.\n";
  const headers = { "content-type": "text/plain; charset=utf-8" };
  return new Response(text, { status: 403, headers });
}

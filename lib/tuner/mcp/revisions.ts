// How the revisions of MCP differ, for a server that has only tools.
// Older clients agree on a revision once, in `initialize`. From 2026-07-28 each request names it.
import { isObject, type JsonObject } from "../../base/json.ts";
import { VERSION } from "../../base/version.ts";
import { clip } from "../../base/text/escape.ts";
import { RPC_CODES, RpcError } from "./messages.ts";

/** Newest first. */
const HANDSHAKE_REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];
const STATELESS_REVISIONS = ["2026-07-28"];

const REVISION_KEY = "io.modelcontextprotocol/protocolVersion";
const CLIENT_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";
const CLIENT_INFO_KEY = "io.modelcontextprotocol/clientInfo";
const SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo";

const SERVER_INFO = { name: "reply-policy-tuner-agent", version: VERSION };
const CAPABILITIES = { tools: {} };

/** The tools' deadlines follow this process's settings, so a list is for no one else to reuse. */
const CACHE_HINT = { ttlMs: 0, cacheScope: "private" };
const CACHEABLE_METHODS = ["server/discover", "tools/list"];

/** A request's `_meta`. */
export function metaOf(params: JsonObject): JsonObject {
  return isObject(params._meta) ? params._meta : {};
}

/** The name that a client gives itself: in `initialize` or, with no handshake, in each request. */
export function clientNameIn(params: JsonObject): string | undefined {
  const info = params.clientInfo ?? metaOf(params)[CLIENT_INFO_KEY];
  return isObject(info) && typeof info.name === "string" ? clip(info.name, 100) : undefined;
}

/** The answer to `initialize`: the client's revision if it is known, and else our newest. */
export function handshake({ protocolVersion }: JsonObject): JsonObject {
  const known = HANDSHAKE_REVISIONS.find((revision) => revision === protocolVersion);
  return {
    protocolVersion: known ?? HANDSHAKE_REVISIONS[0],
    capabilities: CAPABILITIES,
    serverInfo: SERVER_INFO,
  };
}

/** The answer to `server/discover`. */
export function discovery(): JsonObject {
  return { supportedVersions: STATELESS_REVISIONS, capabilities: CAPABILITIES };
}

/** Whether a request is of a revision with no handshake. Throws if it is of one that is unknown. */
export function isStateless(method: string, params: JsonObject): boolean {
  const meta = metaOf(params);
  const requested = meta[REVISION_KEY];
  if (method === "initialize") return false;
  if (requested === undefined) return method === "server/discover";
  if (typeof requested !== "string") {
    throw new RpcError(RPC_CODES.invalidParams, `_meta["${REVISION_KEY}"] must be a string`);
  }
  if (!STATELESS_REVISIONS.includes(requested)) {
    const supported = STATELESS_REVISIONS;
    const message = `unsupported protocol version: use ${supported.join(" or ")}, or "initialize"`;
    throw new RpcError(RPC_CODES.unsupportedRevision, message, { supported, requested });
  }
  if (!isObject(meta[CLIENT_CAPABILITIES_KEY])) {
    const message = `_meta["${CLIENT_CAPABILITIES_KEY}"] must be an object`;
    throw new RpcError(RPC_CODES.invalidParams, message);
  }
  return true;
}

/** A result with the fields that a revision with no handshake adds. */
export function statelessResult(method: string, result: JsonObject): JsonObject {
  const cacheHint = CACHEABLE_METHODS.includes(method) ? CACHE_HINT : {};
  return {
    ...result,
    ...cacheHint,
    resultType: "complete",
    _meta: { [SERVER_INFO_KEY]: SERVER_INFO },
  };
}

// The routes of the Reply Authority Service, as one function from a request to a response.
import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { sha256 } from "../../base/digest.ts";
import { CountersignError, messageOf } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { policyRoutes, type Service } from "./policy_routes.ts";
import { Rejection } from "./rejection.ts";
import * as requests from "./requests.ts";
import { currentRevision } from "./revisions.ts";
import type { Tenant } from "./tenants/tenant.ts";
import type { Listing } from "./tenants/folder.ts";
import type { Text } from "../locales/authority_words.ts";

const SCOPES = ["read", "validate", "preview", "judge", "write"].map((s) => `reply-policy:${s}`);

const POLICY_PATH = /^\/tenants\/([^/]+)\/reply-policy(:[a-z-]+)?$/;

/** What an authority is made of. */
export interface Authority extends Service {
  /** Every tenant, or just the one with this id. Asked at each request, so edits count at once. */
  tenants(only?: string): Promise<Listing[]>;
  /** The one bearer token that is accepted. Without it, any is. */
  token?: string;
}

function authenticate(request: Request, token: string | undefined): void {
  const given = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const digest = (text: string): Buffer => Buffer.from(sha256(text));
  if (given && timingSafeEqual(digest(given), digest(token ?? given))) return;
  throw new Rejection(401, (t) => t.badToken);
}

function usable(listing: Listing): Tenant {
  if ("problem" in listing) {
    throw new Rejection(404, (t) => t.brokenTenant(listing.problem), "broken_tenant_file");
  }
  if (listing.tenant.status === "ready") return listing.tenant;
  throw new Rejection(403, (t) => t.disabledTenant(listing.id));
}

async function describe(listing: Listing, { store, text }: Authority): Promise<object> {
  const tenantId = listing.id;
  const unusable = (displayName: string, problem: string): object => ({
    manifest: { tenantId, displayName, status: "created", bindings: { zhipin: [] } },
    status: "created",
    ready: false,
    hasLocalReplyPolicy: false,
    problem,
  });
  if ("problem" in listing) return unusable(tenantId, text.brokenTenant(listing.problem));
  const { name: displayName, status, recruiters } = listing.tenant;
  const bindings = { zhipin: recruiters.map((username) => ({ username })) };
  // Only a tenant that has saved a policy can have a damaged one; reading it will say so.
  const hasLocalReplyPolicy = await currentRevision(store, tenantId).then(
    ({ source }) => source === "tenant-file",
    (error) => error instanceof Rejection || Promise.reject(error),
  );
  const manifest = { tenantId, displayName, status, bindings };
  return { manifest, status, ready: status === "ready", syncedAt: null, hasLocalReplyPolicy };
}

function resolveBinding(listings: Listing[], username: string): object {
  const shown = clip(oneLine(username), 80);
  const bound = listings.filter((listing) => "tenant" in listing)
    .filter(({ tenant }) => tenant.recruiters.includes(username));
  const ready = bound.filter(({ tenant }) => tenant.status === "ready");
  if (ready.length > 1) {
    throw new Rejection(409, (t) => t.boundTwice(shown, t.list(ready.map(({ id }) => id))));
  }
  const found = ready[0] ?? bound[0];
  if (found) {
    return { tenantId: usable(found).id, recruiterBinding: { platform: "zhipin", username } };
  }
  const problems = listings.flatMap((listing) => "problem" in listing ? [listing.problem] : []);
  if (problems.length === 0) throw new Rejection(404, (t) => t.unbound(shown));
  // The recruiter may well be named in a file that cannot be read.
  const wording = (t: Text): string =>
    t.sentences([t.unbound(shown), t.brokenTenant(problems.join("\n"))]);
  throw new Rejection(404, wording, "broken_tenant_file");
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

async function route(request: Request, authority: Authority): Promise<object> {
  const { pathname } = new URL(request.url);
  const call = `${request.method} ${pathname}`;
  if (call === "GET /health") return { status: "ok", timestamp: authority.now().toISOString() };
  authenticate(request, authority.token);
  if (call === "GET /auth/context") {
    return { role: "admin", clientId: "embedded", tenantIds: null, scopes: SCOPES };
  }
  if (call === "GET /admin/tenants") {
    const listings = await authority.tenants();
    return { tenants: await Promise.all(listings.map((listing) => describe(listing, authority))) };
  }
  if (call === "POST /resolve-recruiter-binding") {
    const { username } = await requests.bodyOf(request, requests.binding);
    return resolveBinding(await authority.tenants(), username);
  }
  const [, segment, action = ""] = POLICY_PATH.exec(pathname) ?? [];
  const run = policyRoutes.get(`${request.method}${action}`);
  if (!segment || !run) throw new Rejection(404, (t) => t.noRoute);
  const id = decoded(segment);
  const [listing] = await authority.tenants(id);
  if (!listing) throw new Rejection(404, (t) => t.noTenant(clip(oneLine(id), 80)));
  return await run(request, usable(listing), authority);
}

function rejectionFor(error: unknown): Rejection {
  if (error instanceof Rejection) return error;
  const details = error instanceof CountersignError ? error.details : {};
  return new Rejection(500, (t) => {
    const trouble = Object.entries(t.storeTroubles).find(([reason]) => reason === details.reason);
    return trouble ? trouble[1](String(details.place)) : t.internal(messageOf(error));
  });
}

/** Answers one request. Like `fetch`, it rejects only when the request's signal aborts it. */
export async function handle(request: Request, authority: Authority): Promise<Response> {
  try {
    request.signal.throwIfAborted();
    return Response.json(await route(request, authority));
  } catch (error) {
    request.signal.throwIfAborted();
    const { status, wording, code } = rejectionFor(error);
    const body = {
      statusCode: status,
      error: STATUS_CODES[status],
      message: wording(authority.text),
      code,
    };
    return Response.json(body, { status });
  }
}

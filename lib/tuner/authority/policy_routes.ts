// The routes under `tenants/{id}/reply-policy`. Each checks body, then version, then policy.
import { digestOf } from "../../base/digest.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import type { JsonObject } from "../../base/json.ts";
import { VERSION } from "../../base/version.ts";
import type { Store } from "../../store/store.ts";
import { conflictsIn } from "./checks/policy_words.ts";
import type { Model } from "./model.ts";
import { changes, patched, type Policy, validPolicy } from "./policy.ts";
import { Rejection } from "./rejection.ts";
import { evaluateCases, previewInput } from "./replay.ts";
import * as requests from "./requests.ts";
import { currentRevision, type Revision, saveRevision } from "./revisions.ts";
import type { DraftContext } from "./sides.ts";
import type { Tenant } from "./tenants/tenant.ts";
import type { Text } from "../locales/authority_words.ts";

/** What the policy routes need. */
export interface Service {
  store: Store;
  text: Text;
  now(): Date;
  /** The model, or undefined for a rehearsal. Throws when it is set up wrongly. */
  model(): Model | undefined;
  /** Differs whenever the model does. */
  modelId: string;
}

type Route = (request: Request, tenant: Tenant, service: Service) => Promise<object>;

function lint(policy: Policy, text: Text): string[] {
  const loose = policy.factGate.mode === "strict" ? [] : [text.looseFactGate];
  return [...loose, ...conflictsIn(policy, text)];
}

function draftVersion(tenant: Tenant, policy: Policy): string {
  return `${tenant.id}:draft:${digestOf(policy).slice(0, 16)}`;
}

function envelope(
  { tenantId, source, version, policy }: Omit<Revision, "number">,
  text: Text,
): object {
  return { tenantId, source, policyVersion: version, policy, warnings: lint(policy, text) };
}

async function baseAt(version: string, tenant: Tenant, store: Store): Promise<Revision> {
  const base = await currentRevision(store, tenant.id);
  if (base.version === version) return base;
  throw new Rejection(409, (t) => t.stale);
}

async function drafted(
  body: { basePolicyVersion: string; patch: JsonObject },
  tenant: Tenant,
  { store, modelId }: Service,
): Promise<{ base: Revision; draft: Policy; versions: object }> {
  const base = await baseAt(body.basePolicyVersion, tenant, store);
  const draft = patched(base.policy, body.patch);
  const draftPolicyVersion = draftVersion(tenant, draft);
  const replyBasis = digestOf(tenant, modelId, VERSION).slice(0, 16);
  const versions = {
    tenantId: tenant.id,
    basePolicyVersion: base.version,
    draftPolicyVersion,
    replyBasis,
  };
  return { base, draft, versions };
}

function checkTarget({ target }: requests.Input, tenant: Tenant): void {
  if (target.tenantId !== tenant.id) throw new Rejection(400, (t) => t.otherTenant);
  const { username } = target.recruiterBinding;
  if (tenant.recruiters.includes(username)) return;
  throw new Rejection(403, (t) => t.notInTenant(clip(oneLine(username), 80)));
}

function replaying<Body extends { basePolicyVersion: string; patch: JsonObject }>(
  read: (request: Request) => Promise<Body>,
  inputsOf: (body: Body) => requests.Input[],
  run: (body: Body, context: DraftContext) => Promise<object & { warnings?: string[] }>,
): Route {
  return async (request, tenant, service) => {
    const body = await read(request);
    for (const input of inputsOf(body)) checkTarget(input, tenant);
    const { base, draft, versions } = await drafted(body, tenant, service);
    const { text } = service;
    const { signal } = request;
    const model = service.model();
    const context = { tenant, base: base.policy, draft, model, text, signal, now: service.now() };
    const result = await run(body, context);
    signal.throwIfAborted();
    const warnings = [...lint(draft, text), ...result.warnings ?? []];
    if (model) return { ...versions, ...result, warnings };
    return { ...versions, rehearsal: true, ...result, warnings: [text.rehearsal, ...warnings] };
  };
}

function writing<Body extends { basePolicyVersion: string; reason: string }>(
  read: (request: Request) => Promise<Body>,
  next: (body: Body, base: Policy) => Policy | null,
): Route {
  return async (request, tenant, { store, text, now }) => {
    const body = await read(request);
    const base = await baseAt(body.basePolicyVersion, tenant, store);
    const entry = {
      policy: next(body, base.policy),
      reason: body.reason,
      savedAt: now().toISOString(),
    };
    request.signal.throwIfAborted();
    return envelope(await saveRevision(store, base, entry), text);
  };
}

/** Routes by method and the action that follows the path. */
export const policyRoutes: ReadonlyMap<string, Route> = new Map(Object.entries<Route>({
  "GET": async (_request, tenant, { store, text }) =>
    envelope(await currentRevision(store, tenant.id), text),
  "POST:validate": async (request, tenant, { text }) => {
    const policy = validPolicy((await requests.bodyOf(request, requests.validate)).policy);
    const version = draftVersion(tenant, policy);
    return envelope({ tenantId: tenant.id, source: "tenant-file", version, policy }, text);
  },
  "POST:validate-patch": async (request, tenant, service) => {
    const body = await requests.bodyOf(request, requests.validatePatch);
    const { base, draft, versions } = await drafted(body, tenant, service);
    const warnings = lint(draft, service.text);
    const diff = changes(base.policy, draft);
    return { ...versions, source: base.source, policy: draft, patch: body.patch, warnings, diff };
  },
  "POST:preview": replaying(
    (request) => requests.bodyOf(request, requests.preview),
    ({ input }) => [input],
    ({ input }, context) => previewInput(input, context),
  ),
  "POST:evaluate": replaying(
    (request) => requests.bodyOf(request, requests.evaluate),
    ({ cases }) => cases.map(({ input }) => input),
    ({ cases, judge, purpose }, context) =>
      evaluateCases(cases, { judged: judge.enabled, purpose }, context),
  ),
  "PATCH": writing(
    (request) => requests.bodyOf(request, requests.update),
    ({ patch }, base) => patched(base, patch),
  ),
  "PUT": writing(
    (request) => requests.bodyOf(request, requests.replace),
    ({ policy }) => validPolicy(policy),
  ),
  "DELETE": writing((request) => requests.bodyOf(request, requests.reset), () => null),
}));

// A tenant's saved policies. The Store has no compare-and-set, so writers race by appending:
//
//   policies/TENANT/documents/ID   a policy and why it was saved; written first, never changed
//   policies/TENANT/claims/N       a log of ids; its first whole line is revision N
//   policies/TENANT/latest         a revision that is known to exist, where readers start
//
// Nothing is ever locked, so a writer that is killed at any step holds nobody up.
import { newId } from "../../base/ids.ts";
import { digestOf } from "../../base/digest.ts";
import { isObject, type JsonObject, parseJson } from "../../base/json.ts";
import { isName, type Store } from "../../store/store.ts";
import { BUILT_IN_POLICY } from "./built_in_policy.ts";
import { type Policy, validPolicy } from "./policy.ts";
import { Rejection } from "./rejection.ts";

const FORMAT = 1;
const EVERY_LINE = Number.MAX_SAFE_INTEGER;

/** The policy in force for a tenant. */
export interface Revision {
  tenantId: string;
  /** How many writes led to it. */
  number: number;
  source: "tenant-file" | "default";
  /** Never recurs, so evidence gathered on one revision cannot be spent on a later one. */
  version: string;
  policy: Policy;
}

/** What a write saves. A null policy returns the tenant to the built-in one. */
export interface Entry {
  policy: Policy | null;
  reason: string;
  savedAt: string;
}

function revision(tenantId: string, number: number, saved: Policy | null): Revision {
  const source = saved ? "tenant-file" : "default";
  const policy = saved ?? BUILT_IN_POLICY;
  const version = `${tenantId}:${source}:${digestOf(number, policy).slice(0, 16)}`;
  return { tenantId, number, source, version, policy };
}

function damaged(key: string): Rejection {
  return new Rejection(500, (t) => t.damaged(key));
}

function record(key: string, text: string | undefined): JsonObject {
  const value = parseJson(text ?? "");
  if (isObject(value) && value.format === FORMAT) return value;
  throw damaged(key);
}

async function winnerOf(
  store: Store,
  tenantId: string,
  number: number,
): Promise<string | undefined> {
  const key = `policies/${tenantId}/claims/${number}`;
  const line = (await store.tail(key, EVERY_LINE)).find((line) => isObject(parseJson(line)));
  if (line === undefined) return undefined;
  const { id } = record(key, line);
  if (typeof id === "string" && isName(id)) return id;
  throw damaged(key);
}

async function savedPolicy(store: Store, key: string): Promise<Policy | null> {
  const { policy } = record(key, await store.read(key));
  try {
    return policy === null ? null : validPolicy(policy as JsonObject);
  } catch {
    throw damaged(key);
  }
}

/** The newest revision. A damaged record is a 500, never an older policy. */
export async function currentRevision(store: Store, tenantId: string): Promise<Revision> {
  const key = `policies/${tenantId}/latest`;
  const latest = await store.read(key);
  let number = latest === undefined ? 0 : record(key, latest).number as number;
  if (!Number.isSafeInteger(number) || number < 0) throw damaged(key);
  let id = number > 0 ? await winnerOf(store, tenantId, number) : undefined;
  // A writer may have been killed before it moved "latest" on, so look for later revisions.
  while (true) {
    const next = await winnerOf(store, tenantId, number + 1);
    if (!next) break;
    id = next;
    number++;
  }
  if (number === 0) return revision(tenantId, 0, null);
  if (!id) throw damaged(`policies/${tenantId}/claims/${number}`);
  return revision(
    tenantId,
    number,
    await savedPolicy(store, `policies/${tenantId}/documents/${id}`),
  );
}

/** Saves the revision after `base`. Of writers racing from one base, all but one get a 409. */
export async function saveRevision(store: Store, base: Revision, entry: Entry): Promise<Revision> {
  const folder = `policies/${base.tenantId}`;
  const number = base.number + 1;
  const id = newId();
  await store.replace(
    `${folder}/documents/${id}`,
    JSON.stringify({ format: FORMAT, number, ...entry }),
  );
  let winner: string | undefined;
  // A claim is lost if it lands on the torn line of a writer killed at that very moment.
  for (let attempt = 0; attempt < 3 && !winner; attempt++) {
    await store.append(`${folder}/claims/${number}`, JSON.stringify({ format: FORMAT, id }));
    winner = await winnerOf(store, base.tenantId, number);
  }
  if (!winner) throw damaged(`${folder}/claims/${number}`);
  // The race is decided. What follows only tidies, and its failure must not change the answer.
  if (winner !== id) {
    await store.take(`${folder}/documents/${id}`).catch(() => {});
    throw new Rejection(409, (t) => t.stale);
  }
  await store.replace(`${folder}/latest`, JSON.stringify({ format: FORMAT, number })).catch(
    () => {},
  );
  return revision(base.tenantId, number, entry.policy);
}

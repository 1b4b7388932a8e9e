// The embedded authority's tenants, for the `tenant` commands and the console.
import {
  type BoundReply,
  checkReplies,
  type ReplyCheck,
} from "../tuner/authority/checks/check_replies.ts";
import { turnOf } from "../tuner/authority/turn.ts";
import type { Conversation } from "../tuner/ras/inputs.ts";
import { tenantBlocks } from "../tuner/authority/tenants/blocks.ts";
import { type Listing, listTenants } from "../tuner/authority/tenants/folder.ts";
import type { Tenant } from "../tuner/authority/tenants/tenant.ts";
import { TENANT_WORDS } from "../tuner/locales/tenant_words.ts";
import { type Text, textFor, TEXTS } from "../tuner/locales/authority_words.ts";
import type { Env } from "../base/env.ts";
import { CountersignError } from "../base/errors.ts";
import type { Block } from "../base/text/blocks.ts";
import { clip, oneLine } from "../base/text/escape.ts";
import { suggest } from "../base/user_files/problems.ts";
import { authorityModel, tenantFolder } from "./authority.ts";

/** Every tenant, with the mistakes of a broken one in the operator's language. */
export function tenantListings(env: Env, text: Text = textFor(env)): Promise<Listing[]> {
  return listTenants(tenantFolder(env), undefined, TENANT_WORDS[text.locale]);
}

/** One tenant. Throws `not_found` with the nearest id, or `invalid_file` with its mistakes. */
export async function loadTenant(env: Env, id: string, text: Text = textFor(env)): Promise<Tenant> {
  const words = TENANT_WORDS[text.locale];
  const listings = await tenantListings(env, text);
  const listing = listings.find((each) => each.id === id.toLowerCase());
  if (!listing) {
    const fix = suggest(id, listings.map((each) => each.id), words.file);
    throw new CountersignError("invalid", "not_found", words.noTenant(clip(oneLine(id), 80), fix));
  }
  if ("problem" in listing) throw new CountersignError("invalid", "invalid_file", listing.problem);
  return listing.tenant;
}

/**
 * Gives a function that checks one reply in its conversation, against the tenant's facts and the
 * policy if one is given. With a model in `env`, each check is one request, or two if it is garbled.
 */
export function replyChecker(
  env: Env,
  tenant: Tenant,
  signal: AbortSignal,
): (said: Conversation & BoundReply) => Promise<ReplyCheck> {
  const context = { tenant, signal, model: authorityModel(env), text: textFor(env) };
  return async (said) => {
    const [check] = await checkReplies([said], turnOf(said), { ...context, now: new Date() });
    return check!;
  };
}

/** What `countersign tenant show` prints. Throws as {@link loadTenant} does. */
export async function tenantFactBlocks(
  { env }: { env: Env },
  tenantId: string,
  locale: Text["locale"],
): Promise<Block[]> {
  const text = TEXTS[locale];
  return tenantBlocks(await loadTenant(env, tenantId, text), text);
}

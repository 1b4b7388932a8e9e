import { quoted } from "./terms.ts";
import type { zhErrors } from "../zh/errors.ts";

/** What the operator is told when a call fails, in English. */
export const enErrors: typeof zhErrors = {
  missingVariable: (name) => `${name} is not set. Ask the administrator to set this variable.`,
  unknownRules: (keys) =>
    `These of the administrator's settings are unknown, and have no effect: ${
      quoted(keys)
    }. If one is misspelt, the safeguard that it was meant for is off: have it checked first.`,
  badVariable: (name, cause) =>
    `The variable ${name} cannot be used (${cause}). Ask the administrator to correct it.`,
  notUrl: "it must be an http or https address, or local",
  notRedisUrl: "it must be a redis:// or rediss:// address",
  urlPassword: "the address must not hold a user name or password",
  badToken: "it holds a line break or a character that is not ASCII",
  input: (labels) =>
    `Missing or malformed in the request: ${
      labels.join(", ")
    }. Nothing was done. Correct it and try again.`,
  unknownArguments: (names) => `These arguments are unknown, and had no effect: ${quoted(names)}.`,
  tenantTooLong: (most) => `The tenant's name is over the limit of ${most} characters. Check it.`,
  tenantUnsafe:
    "A tenant's name cannot hold a slash or a control character, or be only dots. Check it.",
  inputNotObject: "The request is malformed. Nothing was done. Correct it and try again.",
  inputTooLarge: (label) => `Over the limit of 1 MiB or 32 levels: ${label}. Make it smaller.`,
  unknownTool: "There is no such action. Check its name.",
  recruiterRequired: "It is not clear which recruiter's account to use. Give its name.",
  recruiterUnbound:
    "That recruiter's account belongs to no tenant. Check the name, or ask the administrator to link it.",
  recruiterAmbiguous:
    "That recruiter's account belongs to several tenants. Ask the administrator to keep one.",
  recruiterElsewhere: "That recruiter's account belongs to another tenant. Check both names.",
  recruiterOutOfReach:
    "These credentials do not reach that recruiter's tenant. Ask the administrator for access.",
  timeout: (seconds) => `The policy service did not answer within ${seconds} s. Try again later.`,
  unreachable:
    "The policy service cannot be reached, or the connection broke. Try later, or ask the administrator to check the address and the network.",
  unhealthy: "The policy service says that it is not well. Try again later.",
  garbled:
    "The policy service's answer is unreadable or does not fit the request. Try later, or tell the administrator.",
  hugeAnswer: "The policy service's answer is over the limit of 8 MiB. Tell the administrator.",
  redirect: (status) =>
    `The policy service pointed to another address (${status}), which was not followed. Ask the administrator to check the address.`,
  rejected: "The policy service does not accept this. Change it and try again.",
  unauthorized:
    "The credentials were refused. Ask the administrator to check REPLY_AUTHORITY_BEARER_TOKEN.",
  forbidden: (rights, recruiter) =>
    `These credentials may lack the right to ${rights.join(" or ")}, or access to this tenant` +
    `${recruiter ? " or recruiter" : ""}. Ask the administrator.`,
  missingScopes: (rights) =>
    `These credentials lack the right to ${rights.join(" and to ")}. Ask the administrator for it.`,
  noTenant: "There is no such tenant. Check its name and the service's address.",
  noTenantOrRecruiter: "There is no such tenant or recruiter. Check both names.",
  stale: "Someone has changed the policy. Read it again, then preview and evaluate.",
  staleOrNotReady:
    "Someone may have changed the policy, or the tenant's data is not ready. Read the policy again and retry.",
  rateLimited: (seconds) =>
    `Too many requests. Try again ${seconds === undefined ? "later" : `in ${seconds} s`}.`,
  status: (status) =>
    `The policy service failed (${status}). Try later, or tell the administrator.`,
  withServiceWords: (ours, theirs) => `${ours} The service says: ${theirs}`,
  writeUnknown: (status) =>
    `The request to save was sent, but no clear answer came${
      status ? ` (status ${status})` : ""
    }, ` +
    "so it may or may not have taken effect. Read the policy again to check, and confirm anew only if it did not.",
  store: (place, cause) =>
    `The storage for evaluations and confirmations at ${place} cannot be used (${cause}). Nothing was saved. Ask the administrator to check it.`,
  storeCauses: {
    read_only: "the disk is read-only",
    no_permission: "there is no permission to use the folder",
    disk_full: "the disk is full",
    not_a_folder: "a file stands where a folder should be",
  },
  cancelled: "Cancelled.",
  internal: "Something unexpected went wrong. Try again, or tell the administrator.",
};

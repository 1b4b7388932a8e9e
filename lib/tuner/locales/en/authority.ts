import type { zhAuthority } from "../zh/authority.ts";

/** An age limit in English. */
export function enAgeLimit({ min, max }: { min: number; max: number }): string {
  if (max === Infinity) return min === 0 ? "any" : `${min} and over`;
  return min === 0 ? `up to ${max}` : `${min}-${max}`;
}

/** What the embedded authority says, in English. */
export const enAuthority: typeof zhAuthority = {
  locale: "en",
  language: "English",
  list: (items) => items.join(", "),
  sentences: (items) => items.join("; "),

  badToken: "The access token is missing or wrong: check it and try again",
  noRoute: "The local reply service has no such address: check the service's URL",
  badBody: "The request cannot be read: its format or encoding is wrong",
  tooLarge: "The content is over the limit of 1 MiB or 32 levels: shorten it",
  noTenant: (id) => `There is no tenant "${id}": check the name, or add its tenant file`,
  brokenTenant: (cause) => `A tenant file needs fixing:\n${cause}`,
  disabledTenant: (id) => `The tenant "${id}" is disabled`,
  otherTenant: "A case belongs to another tenant than the one being changed",
  unbound: (name) => `The recruiter "${name}" is bound to no tenant: check the name`,
  notInTenant: (name) => `The recruiter "${name}" does not belong to this tenant`,
  boundTwice: (name, tenants) =>
    `The recruiter "${name}" is bound to several tenants (${tenants}): keep one`,
  stale: "The policy has changed in the meantime and nothing was saved: read it again and retry",
  damaged: (key) =>
    `The saved policy record ${key} is damaged or from a newer release: restore it or upgrade`,
  storeTroubles: {
    read_only: (place) => `${place} is on a read-only disk: choose another COUNTERSIGN_HOME`,
    no_permission: (place) =>
      `There is no permission to use ${place}: grant it, or choose another COUNTERSIGN_HOME`,
    disk_full: (place) => `There is no room left for ${place}: free some and try again`,
    not_a_folder: (place) => `A file stands where ${place} needs a folder: move it away`,
  },
  internal: (cause) => `The local reply service failed: ${cause}`,

  missing: (path) => `${path} is missing`,
  unknown: (path, near) => `there is no setting ${path}${near ? ` (did you mean ${near}?)` : ""}`,
  notText: (path) => `${path} must be text`,
  blank: (path) => `${path} must not be empty`,
  notFlag: (path) => `${path} must be true or false`,
  notGroup: (path) => `${path} must be a group of settings`,
  notList: (path) => `${path} must be a list`,
  notChoice: (path, words) => `${path} must be one of ${words}`,
  notCount: (path, max) => `${path} must be a whole number from 0 to ${max}`,
  tooMany: (path, max) => `${path} may hold at most ${max} items`,
  repeated: (path) => `${path} must not repeat`,
  badName: (path) => `the name of ${path} may hold only letters, digits, underscores and hyphens`,
  noVoice: (id) => `defaultIndustryVoiceId names the voice "${id}", which does not exist`,
  more: (count) => `and ${count} more`,

  rehearsal: "This is a rehearsal: no model is set, so replies were composed from the policy and " +
    "the shop facts, and the quality judge did not run. Real replies will be worded differently. " +
    "The fact check knows only sums, times, places and benefits in common wordings, and misses other promises",
  looseFactGate: "The fact check is not in strict mode. Claims that the shop facts do not bear " +
    "out are still blocked",
  conflict: (path, words, rule) =>
    `${path} says "${words}", which conflicts with the hard rule "${rule}": change it too`,
  stagesByKeyword: (cause) => `The model could not read the stages, so keywords decided: ${cause}`,
  patchUnchecked: (cause) =>
    `The change's own words could not be fact-checked, which counts as failing: ${cause}`,
  draftFailed: (message, cause) => `The changed policy gave no reply to "${message}": ${cause}`,
  baseFailed: (message, cause) =>
    `The current policy gave no reply to "${message}", so there is nothing to compare: ${cause}`,
  checkFailed: (message, cause) =>
    `The reply to "${message}" could not be held to the hard rules and the facts, which counts as failing: ${cause}`,
  judgeFailed: (cause) =>
    `The quality judge did not finish, which counts as not recommending: ${cause}`,
  judgeSkipped: "The reply failed the hard rules or the fact check, so it was not judged",
  judgeSame: "The replies before and after are the same",
  judgeSplit: "The quality judge changed its mind when the replies changed places",
  replyNames: { base: "the reply before", draft: "the reply after" },

  modelUnset: (name) =>
    `The model is only partly set up: set ${name}, or unset every model variable to rehearse`,
  modelBadUrl: "COUNTERSIGN_MODEL_URL must be an http or https address with no user or password",
  modelBadKey:
    "COUNTERSIGN_MODEL_KEY holds a space or a character that cannot be sent: copy it again",
  modelUnreachable: "the model cannot be reached: check its address and the network",
  modelBehindProxy: (advice) => `the model cannot be reached: ${advice}`,
  modelUnfinished: "the model's answer did not come to a normal end, and may be cut short",
  modelPromptCut:
    "the model's server read only part of the prompt: give it a larger context window",
  modelStatus: (status) =>
    `the model's service refused (status ${status}): check the model's name, key and quota`,
  modelGarbled: "the model's answer was empty or unreadable",

  questions: (count, max) => `${count} asked, ${max} allowed`,
  pay: (period, amount) => `${amount} yuan ${period === "hour" ? "an" : "a"} ${period}`,
  allowance: (name, amount, per) => `${name} ${amount} yuan${per ? `/${per}` : ""}`,
  shifts: (times) => `shifts ${times}`,
  interviews: (times) => `interviews ${times}`,
  hoursPerDay: (hours) => `${hours} hours a day`,
  daysPerWeek: (days) => `${days} days a week`,
  weekends: (off) => off ? "weekends are off" : "shifts include weekends",
  ageLimit: enAgeLimit,
  age: (limit) => `age ${enAgeLimit(limit)}`,
  payday: (when) => `paid ${when}`,
  nothingOnRecord: "the shop facts say nothing of this",
};

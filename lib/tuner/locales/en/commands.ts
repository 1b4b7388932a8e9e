import { quoted } from "./terms.ts";
import type { zhCommands } from "../zh/commands.ts";

/** What the commands say of changes, questions, replays and several tenants, in English. */
export const enCommands: typeof zhCommands = {
  usage: {
    noService: "REPLY_AUTHORITY_URL is not set. Add --local to use the embedded authority, " +
      "or ask the administrator to set this variable.",
    fileOrUndo: "give either FILE or --undo",
    undoOneTenant: "an id belongs to one tenant's history, so --undo ID takes one tenant",
    fileOrShow: "give either FILE or --show ID",
    format: (given, known) => `--format must be one of ${known.join(", ")}, not "${given}"`,
    limit: (most) => `--limit must be a whole number from 1 to ${most}.`,
    reasonAlone: "--reason is for a rejection: give it with --reject",
    rejectNeedsId: "--reject takes an ID, and no --json",
    foldersOrStore: "give folders or --store, not both",
    noSection: (name, fix) => `a policy has no part "${name}": ${fix}`,
  },
  changes: {
    nothing: 'the file does not say what to change: give "patch:", "add:" or "remove:"',
    ambiguous: (name, example) =>
      `several settings are called "${name}": say which, as in "${example}"`,
    notAList: (name) => `"${name}" is not a list: to change it, put it under "patch:"`,
    notItems: (name) =>
      `"${name}" must hold one or more texts, each on a line that begins with "- "`,
    replacesList: (label, count) =>
      `"${label}" is replaced whole, which drops ${count} of its items. To keep them, put the new ones under "add:".`,
    notThere: (label, items) =>
      `"${label}" does not hold ${quoted(items)}, so that was not removed.`,
    split: (typed, parts) =>
      `"${typed}" is taken as ${parts.length} items: ${
        quoted(parts)
      }. If it is one, put it in quotes.`,
  },
  tenants: {
    heading: "Each tenant",
    columns: ["Tenant", "Result", "Why"],
    statuses: {
      ready: "can be saved",
      saved: "saved",
      unchanged: "like this already",
      blocked: "did not pass",
      invalid: "not valid",
      cancelled: "not saved",
      failed: "failed",
    },
    evaluate: (count) => `Evaluate it for each of these ${count}?`,
    save: (tenants) => `Save it for ${quoted(tenants)}?`,
    rerun: "Deal with the cause and run the same command again. Saved tenants are left alone.",
    rerunUndo:
      "To retry, name only the tenants that are left: a second undo makes the change again.",
    noRecruiter: "No recruiter is known for this tenant. Name one for each, as in --recruiter a,b.",
    withYes: (name) => `${name} (--yes)`,
  },
  questions: {
    noColumn: (headings) =>
      `it is not clear which column holds the questions (the first row is ${
        quoted(headings)
      }): give its heading or letter with --column`,
    unknownColumn: (name) => `there is no column "${name}": check --column`,
    empty: "the file holds no question",
    tooLong: (most) =>
      `this is over ${most} characters, too long for a question: shorten or delete it`,
    column: (path, letter, heading) =>
      `${path}: the questions are in column ${letter}${heading && ` (${heading})`}.`,
    skippedSheet: (path) => `${path}: skipped, as no questions were found in it.`,
    fromRecruiters: (count) => `Messages from the recruiter, kept only as context: ${count}.`,
    noRecruiter:
      "No message was taken as the recruiter's. If some are, import again with --recruiter NAME --replace.",
    notText: (count) => `Pictures, voice notes and system notices, skipped: ${count}.`,
    chats: (count) => `Chats kept: ${count}. Each question is replayed with what came before it.`,
    imported: (added, repeats, total) =>
      `Questions imported: ${added}. Repeats dropped: ${repeats}. The tenant now has ${total}.`,
    masked: (count) =>
      `Messages with a phone or ID number masked: ${count}. Names, addresses and WeChat ids are not masked.`,
    next: "Next, see what a change does to them with countersign replay FILE.",
    tooMany: (kept, most) =>
      `That is over the limit of ${most} distinct questions for a tenant. Nothing was imported. ` +
      `Shorten the file${kept > 0 ? `, or drop the ${kept} kept ones with --replace` : ""}.`,
    none: (tenant) =>
      `"${tenant}" has no imported questions. Run countersign cases import FILE first.`,
    damaged: "The imported questions are damaged. Run countersign cases import FILE --replace.",
    also: (count) => `Imported questions: ${count}. List them with --imported.`,
    columns: ["Id", "The candidate asks"],
    mustSay: "must say",
    mustNotSay: "must not say",
  },
  replay: {
    starting: (questions, requests) =>
      `Questions to replay: ${questions}. Requests needed: about ${requests}. No policy is saved. After Ctrl-C, the same command goes on from where it was.`,
    modelCalls: (least, most) =>
      `Model calls: ${least} to ${most}, and one more for each unreadable answer.`,
    resuming: (done) => `Going on after the ${done} that were done before.`,
    waiting: (seconds) => `waiting ${seconds} s for the rate limit`,
    resume: "Run the same command again to go on.",
    basisChanged:
      "The shop facts or the model changed during the replay, so its results were dropped.",
    heading: (tenant) => `Replay for ${tenant}`,
    clean: "No reply newly fails.",
    failing: (count) => `Replies that newly fail: ${count}.`,
    unfinished: (count) => `Questions not checked yet: ${count}.`,
    risky: "The change is high risk, in ways that a replay may not show.",
    counts: (total, outcomes) => `Of ${total} replayed: ${outcomes}.`,
    stageColumns: ["Stage", "Questions"],
    rowColumns: ["Result", "Stage", "The candidate asks", "Before", "After", "Problems"],
    outcomes: {
      newly_fails: "Newly fails",
      unchecked: "Not checked",
      still_fails: "Still fails",
      no_longer_checked: "No longer checked",
      mended: "Fixed",
      changed: "Changed, no problem",
      same: "Same",
    },
    example: (question, reply) => `asked "${question}", it says "${reply}"`,
    everyRow: (command) => `Every reply: ${command}`,
    unknown: (id) =>
      `There is no replay "${id}". Check the id and the tenant; the last 10 are kept.`,
    blocks: "The replay did not pass, so this cannot be saved.",
  },
};

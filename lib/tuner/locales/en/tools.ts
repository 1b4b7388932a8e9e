import { counted } from "../../../base/text/counted.ts";
import { enErrors } from "./errors.ts";
import { enTerminal } from "./terminal.ts";
import { enTerms, quoted } from "./terms.ts";
import type { zh } from "../zh/tools.ts";

/** The operator's text in English. */
export const en: typeof zh = {
  locale: "en",
  ...enTerms,
  pair: (label, value) => `${label}: ${value}`,
  aside: (main, note) => `${main} (${note})`,
  list: (items) => items.join("; "),
  sentences: (all) => all.join(" "),
  values: {
    empty: "(empty)",
    unknown: "(not given)",
    yes: "yes",
    no: "no",
    defaultVoice: "default",
    more: (count) => `and ${count} more`,
    otherSetting: (key) => `Other setting "${key}"`,
    otherProblem: (code) => `another problem, "${code}"`,
  },
  headings: {
    policy: "The policy now",
    history: "History",
    change: "What changes",
    replies: "Replies before and after",
    evaluation: "Evaluation",
    warnings: "Notes",
  },
  change: {
    columns: ["Setting", "Before", "After"],
    nothing: "No setting changes.",
    removed: "removed",
    added: "added",
    risky: "High risk",
    risks: {
      emptied: "emptied",
      oneRule: "only one is left",
      rulesWeakened: "existing rules are removed, reworded or made less severe",
      factGateOpen: "set to open, so replies may state things that nobody checked",
      shortened: "existing restrictions are removed",
      reset: "all of the tenant's own policy is dropped",
      loosened: "loosened",
    },
  },
  samples: {
    greeting: "Hello, I'd like to know more about this job.",
    stages: {
      job_consultation: "How much does it pay?",
      trust_building: "Hello, are you still hiring?",
      private_channel: "Can I add you on WeChat?",
      qualify_candidate: "I have not done this before. Do I need experience?",
      interview_scheduling: "When can I come for an interview?",
      onboard_followup: "What should I bring on my first day?",
    },
    place: "Where is the shop, and what are the hours?",
  },
  preview: {
    asked: "The candidate asks",
    earlier: "Earlier in the conversation",
    stage: "Stage",
    columns: ["Version", "Reply"],
    before: "Before",
    after: "After",
    next: "Evaluate this change? Evaluating saves nothing. To adjust it first, say how.",
  },
  progress: {
    evaluating: (count) => `Evaluating ${counted(count, "case")}...`,
    retrying: "That timed out. Trying once more with two cases...",
    replaying: (done, all) => `Replaying saved cases (${done} of ${all} batches done)...`,
    reviewing: "Running the independent review...",
    waited: (seconds) => `${seconds} s so far...`,
  },
  evaluation: {
    actions: {
      ready_to_publish: "Passed: this can be saved",
      decide_with_warnings: "This can be saved, but look at the warnings first",
      advisedAgainst: "Not recommended, and not blocked: you decide",
      rehearsed: "The rehearsal found no problem: this can be saved",
      unjudged: "No problem was found: this can be saved (the judge did not run)",
      rollback_to_propose: "Not passed: this cannot be saved",
    },
    reasons: {
      hard: "A reply under the change breaks a hard rule.",
      fact: "A reply under the change states something that is untrue or unsupported.",
      patchFact: "The change itself tells the bot to say something false or unsupported.",
      untried: "No case entered a stage that the change touches, so it was not tried there.",
      replayFailed: "This change brought new problems in a replay of all questions.",
      purposeUnmet: "The quality judge did not see the change's purpose met in a primary case.",
      expectation: "A reply under the change misses a case's must-say or must-not-say.",
      expectationsUnchecked: "A case with a must-say or must-not-say was not evaluated.",
      savedUnread: "Saved cases cannot be read, so their must-say and must-not-say went unchecked.",
      savedCase: "A saved case fails under this change.",
      review: "The independent review objects to this change.",
      draftFailed: "A case got no reply under the change.",
      factsUnchecked: "The fact check did not run, so the replies are not known to be true.",
      replayIncomplete: "Not every saved case could be replayed.",
      reviewIncomplete: "The independent review did not finish.",
      superseded: "A newer evaluation has started for this tenant, so this one does not count.",
      judgeObjects: "The quality judge finds a reply worse than before.",
      judgeAbsent: "The quality judge did not run, so whether the replies are better is your call.",
      regressionWarnings: "A regression case raised a warning: other conversations may suffer.",
      notRecommended: "Each check passed, yet the service advises against publishing.",
    },
    guardBroken: "A reply after the change breaks a reply limit, or uses a banned phrase.",
    baseFailed: "The current policy gave no reply, so there is nothing to compare.",
    inPatch: (issues) => `Found: ${issues}.`,
    addCases: (stages) => `Add a case that enters ${quoted(stages)}.`,
    seeReplay: (id) =>
      `See countersign replay --show ${id}. If you have since corrected the facts or the questions, replay it again.`,
    rulesUnchecked:
      "The service does not say that it held these replies to the wording of the hard rules, so read them against the rules yourself.",
    tolerated: (count) =>
      `The rules in force tolerate ${counted(count, "problem")}; see the cases.`,
    forAdministrator: (cause) => `Pass this on to the administrator: "${cause}".`,
    fix:
      "Adjust the change, then preview and evaluate it again. Do not loosen the fact check to get it through.",
    again: "It cannot be saved now. Deal with the cause and evaluate again.",
    save: "Read each case's replies, then decide. Nothing takes effect until you confirm.",
    columns: ["Check", "Result"],
    checks: {
      stages: "Changed stages",
      replay: "Replay of all questions",
      hard: "Hard rules",
      fact: "Fact check",
      expectations: "Must say, must not say",
      judge: "Quality judge (advice only)",
      saved: "Saved cases",
      review: "Independent review",
      service: "The service's overall view",
    },
    marks: {
      passed: "passed",
      failed: "failed",
      tolerated: "problems, tolerated",
      unfinished: "did not finish",
      notRun: "did not run",
      rulesUnchecked: "wording not checked",
      recommended: "publish",
      notRecommended: "do not publish",
    },
    counts: (primary, regression) =>
      `Evaluated ${counted(primary, "main case")} and ${counted(regression, "regression case")}.`,
    caseHeading: (number, kind) => `Case ${number} (${kind})`,
    kinds: {
      primary: "main",
      regression: "regression",
      related: "related regression",
      general: "general regression",
      saved: "saved",
    },
    newViolation: "New breach",
    oldViolation: "Breach that was there before",
    unnamedViolation: "The service reports a new breach without naming it",
    newIssue: "New factual problem",
    oldIssue: "Factual problem that was there before",
    minorIssue: "Factual note that does not block",
    claim: (words) => `the reply says "${words}"`,
    expected: (words) => `the facts say "${words}"`,
    unmet: {
      missing: (phrase) => `It must say "${phrase}", and does not`,
      forbidden: (phrase) => `It must not say "${phrase}", and does`,
    },
    offence: (asked, sentence, problem) => `Asked "${asked}", it says "${sentence}": ${problem}`,
    judge: "Quality judge",
    winners: { draft: "better after", base: "better before", tie: "no real difference" },
    quote: "Quoted",
    cut: (questions) => `At most 3 cases are evaluated at once. Left out: ${quoted(questions)}.`,
    retried:
      "The first try timed out. This result is from a second, with one main and one regression case.",
    generalIssues: (count) =>
      `General regression cases show ${
        counted(count, "new factual problem")
      }, which the rules in force tolerate.`,
  },
  caseFaults: {
    noPrimary: "An evaluation needs a main case. Add a question that shows the change.",
    noRegression: "An evaluation needs a regression case. Add a question that should not suffer.",
    duplicateId: "Two cases have the same id. Give each its own.",
    scopeOnPrimary:
      "Only a regression case is related or general. Take that mark off the main case.",
    noRelated: "The regression cases are all general. Add one that is related to the change.",
    notPreviewed: "No main case asks the question that was previewed. Add it.",
    foreignTarget: "A case belongs to another tenant. Build the cases again for this one.",
  },
  gate: {
    none: "This change has not been evaluated, so it cannot be saved. Evaluate it first.",
    unfinished: "The latest evaluation did not finish, so nothing can be saved. Evaluate again.",
    damaged: "The evaluation's record is damaged, so nothing can be saved. Evaluate again.",
    expired: "The evaluation has expired, so nothing can be saved. Evaluate again.",
    mismatch:
      "The latest evaluation was of another change or policy version, or under other rules. Evaluate this one.",
    blocked: "This change did not pass, so it cannot be saved. Adjust it and evaluate again.",
    evaluatedAgain: "A later evaluation has replaced the one that you saw. Nothing was saved.",
    contradictory: "The record shows a failed check, so nothing can be saved. Evaluate again.",
  },
  confirm: {
    update: (tenant) => `About to change the reply policy of "${tenant}".`,
    reset: (tenant) =>
      `High risk: about to drop all of the own reply policy of "${tenant}" and return to the shared one.`,
    reason: "Reason",
    shared: "as in the shared policy",
    blindReset:
      "That version of the policy could not be read: it may have changed, and a reset may be impossible to undo.",
    moreRows: (count) => `Not listed: ${counted(count, "more change")}. See the full comparison.`,
    ask: "Nothing is saved yet. Confirm to go on.",
    byOperator: (command, isRemote) =>
      `Nothing is saved yet. Approve it yourself, then tell the assistant to go on. This opens the page for that${
        isRemote
          ? ", once REPLY_AUTHORITY_URL and REPLY_AUTHORITY_BEARER_TOKEN are set as for the assistant"
          : ""
      }:\n${command}\nOr approve it in the terminal:`,
    invalid:
      "That confirmation has expired, was used, or was for something else. Nothing was saved. Ask for a new one.",
    alreadySaved: "This change is already saved. It was not saved a second time.",
    alreadySent:
      "This change was sent before and may be saved. It was not sent again: read the policy.",
    rejected:
      "This was rejected, and nothing was saved. If it is still wanted, adjust it and ask again.",
    rejection: (by, reason) => `Rejected${by ? ` by ${by}` : ""}${reason ? `: "${reason}"` : ""}.`,
    denied: "The administrator has forbidden this action. Ask them if you need it.",
  },
  history: {
    gate: {
      none: "There is no evaluation at present.",
      unfinished: "The latest evaluation has not finished, so nothing can be saved now.",
      damaged: "The latest evaluation's record is damaged. Evaluate again.",
      expired: "The latest evaluation has expired. Evaluate again before saving.",
      blocked: "The latest evaluation did not pass, so nothing can be saved now.",
      passed: "The latest evaluation passed. Its change can be saved once you confirm.",
      saved: "The change of the latest evaluation has been saved.",
    },
    expiredAt: (when) => `It was not approved and saved by ${when}, so it expired.`,
    marks: { undone: "Undone", changedLater: "Changed again later" },
    validUntil: "Good until",
    empty: "Nothing has been recorded yet.",
    emptyPeriod: "Nothing was recorded in that period.",
    noEvidence: "No evaluation is kept with this entry.",
    badDate: (typed) => `"${typed}" is not a date. Write 2026-11-03, or 7d for 7 days ago.`,
    unknownEntry: (id, tenant) =>
      `The history of "${tenant}" has no entry "${id}". Check the id and the tenant with countersign history.`,
    cut: (most) => `Only the newest ${most} are listed, and there may be more. Narrow the period.`,
    notAWrite: 'That entry saved nothing, so there is nothing to undo. Choose one marked "Saved".',
    keptLater: (labels) =>
      `These were changed again later, and stay as they are: ${quoted(labels)}.`,
    allChangedSince: (labels) =>
      `All that it changed was changed again later (${
        quoted(labels)
      }). An undo would lose that, so none was made. To go back, write a change.`,
    proposedBy: "Proposed by",
    approvedBy: "Approved by",
    relayed: "The assistant relayed the confirmation; nobody approved it in person.",
    rejectedBy: "Rejected by",
    rejectionReason: "Reason for rejecting",
    takes: (labels) => `Undoing all of it also takes back later changes to ${quoted(labels)}.`,
    kinds: {
      rejected: "Not approved",
      expired: "Expired unsaved",
      evaluation: "Evaluated",
      refusal: "Saving refused",
      saved: "Saved",
      reset: "Returned to the shared policy",
      unknown: "Not known whether it was saved: check the policy",
    },
    proposed: "Proposed",
    canUndo: "This can be undone, with an evaluation and a confirmation like any change.",
    leaves: (labels) => `Added settings cannot be removed, so an undo leaves ${quoted(labels)}.`,
    notRecorded: (cause) =>
      `This could not be put in the history (${cause}), which does not affect the result. Ask the administrator to check the storage.`,
    noUndo: "The policy could not be read before the reset, so the reset cannot be undone.",
    unreadable: (count) => `Skipped ${counted(count, "damaged line")} of the history.`,
  },
  cases: {
    columns: ["Id", "The candidate asks", "Origin", "Saved"],
    origins: { blocked: "blocked a change", added: "added" },
    none: "This tenant has no saved cases.",
    notReplayed:
      "Note: replaying is off in the settings here, so evaluations use only the cases with a must-say or must-not-say.",
    added: (count, known) => `Added ${counted(count, "case")}; ${known} already there.`,
    removed: (count) => `Removed ${counted(count, "case")}.`,
    unknown: (id) => `There is no case "${id}", and nothing was removed. List the cases first.`,
    damaged: (id) => `The saved case "${id}" is damaged. Remove it and add it again.`,
    full: (most) =>
      `A tenant keeps at most ${most} cases, so no new one was saved. Remove some first.`,
    notSaved: (cause) =>
      `The case that blocked this change could not be saved (${cause}). Ask the administrator to check the storage.`,
    outOfTime: "The replay ran out of time. Try later, or remove some cases.",
  },
  terminal: enTerminal,
  errors: enErrors,
};

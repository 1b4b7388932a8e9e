import { counted } from "../../../base/text/counted.ts";
import type { zhAudit } from "../zh/audit.ts";

type Figures = Parameters<typeof zhAudit.improve.onSeen>[0];

const replies = (count: number): string => `${count} ${count === 1 ? "reply" : "replies"}`;
const figures = ({ before, after, newlyFailing }: Figures): string =>
  `${before} had the problem before and ${after} after; ${newlyFailing} got a new one.`;

/** What audits and drafts say, in English. */
export const enAudit: typeof zhAudit = {
  kinds: {
    false: "False statement",
    rule: "Broken rule",
    unanswered: "Question left unanswered",
    criterion: "Missed criterion",
    gap: "Gaps in the sheet",
  },
  subjects: {
    salary: "pay",
    location: "place",
    schedule: "hours",
    benefit: "benefits",
    age: "age limit",
    payday: "payday",
    job: "job",
    other: "other promises",
  },
  topics: {
    pay: "Pay",
    place: "Place",
    hours: "Hours",
    interview: "Interviews",
    jobs: "Jobs",
    benefits: "Benefits",
    payday: "Payday",
    age: "Age limit",
    requirements: "Requirements",
    contract: "Contract and probation",
    other: "Other",
  },
  limits: {
    rehearsal: "This is a rehearsal: replies are put together from the policy and the facts.",
    noModel: "No model is set up here, so unanswered questions and your criteria were not " +
      "checked. The local fact check knows only common wordings.",
    noCriteria: "You have given no criteria. Write them under criteria in the tenant's file, " +
      "or in a file for --criteria.",
    facts: "Facts were not checked: a remote service does not give them out. Import the sheet " +
      "and add --local to check them.",
    rules: "Rules were not checked: the remote service's policy could not be read.",
    ruleText: "The text of each hard rule may not have been checked.",
    gaps: "A remote service does not give out its facts, so gaps cannot be listed. An " +
      "unanswered question may be one.",
  },
  starting: (count, calls) =>
    `Checking ${replies(count)} with ${counted(calls, "model call")}` +
    `${calls > 0 ? ", and one more for each unreadable answer" : ""}. ` +
    "After Ctrl-C, the same command goes on.",
  requests: (count) => `It also sends the service ${counted(count, "request")}, and saves nothing.`,
  heading: (tenant) => `Audit: ${tenant}`,
  found: (met, all) => `${met} of ${counted(all, "candidate")} met a reply with a problem.`,
  clean: "No problem was found in what could be checked.",
  unfinished: (count) => `Not checked yet: ${replies(count)}.`,
  checked: {
    export: (count) =>
      `Checked ${replies(count)} of the export against the policy and facts at the audit's time.`,
    replay: (count) => `Replayed and checked ${counted(count, "imported message")}.`,
  },
  candidates: (count) => counted(count, "candidate"),
  example: (question, reply) => `Asked "${question}", it said "${reply}"`,
  moreGroups: (count) => `And ${counted(count, "more group")}.`,
  gapsHint: "The facts do not answer these. No policy can help: add the answers to the sheet.",
  notChecked: "Not checked",
  whole: (command) => `The whole report: ${command}`,
  next: (command) => `To draft a change: ${command}`,
  none: "This tenant has no audit yet. Run countersign audit first.",
  unknown: (id) => `There is no audit "${id}". Check the id and the tenant; the last 20 are kept.`,
  noReplies: "The file holds no replies of the bot's. Export it with a sender or a reply column. " +
    "With questions alone, run countersign cases import, then countersign audit with no file.",
  badCriteria: (path, most) => `${path} must hold 1 to ${most} criteria, one to a line.`,
  showAlone: "--show is for a kept result, and takes no FILE.",
  modelTooSlow: "The model did not answer in time. Raise REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS.",
  fileKeys: {
    reason: "reason",
    patch: "patch",
    add: "add",
    remove: "remove",
    cases: "cases",
    asked: "candidateMessage",
    history: "conversationHistory",
  },
  improve: {
    needsModel: "Drafting needs a model. Set COUNTERSIGN_MODEL_URL and COUNTERSIGN_MODEL.",
    auditUnfinished: "That audit is not finished. Run countersign audit again first.",
    noGroup: (count) => `The audit has ${counted(count, "group")}. Check --group.`,
    exists: (path) => `${path} exists, and is left alone. Give another name with --out.`,
    cannotWrite: (path) => `Cannot write ${path}. Give another place with --out.`,
    starting: (title, rounds, calls) =>
      `To fix: ${title}. At most ${counted(rounds, "round")} and ${calls} model calls, and one ` +
      "more for each unreadable answer. No policy is saved.",
    drafting: (round, rounds) => `Round ${round} of ${rounds}: drafting and trying…`,
    refused: "That draft loosened a safeguard, stated a fact or was malformed. It is dropped.",
    onSeen: (score) =>
      `Of ${counted(score.conversations, "conversation")} used for drafting, ${figures(score)}`,
    onUnseen: (score) =>
      `Of ${counted(score.conversations, "unseen conversation")}, ${figures(score)}`,
    chance: (percent) => `A useless change would do as well about ${percent}% of the time or less.`,
    unchecked: "Some replies of the trial could not be checked, so there is no draft.",
    heading: (title) => `Draft: ${title}`,
    noDraft: {
      no_problems: "The audit found no problem of the policy's, so there is nothing to change.",
      too_few: "Too few candidates met this problem to tell a gain from chance, so nothing was " +
        "drafted. Audit more conversations.",
      not_reproduced: "Today's policy answers these conversations without the problem, so no " +
        "change is proposed.",
      no_better:
        "No draft was better by more than chance with no new failure, so none is proposed.",
    },
    written: (file, evidence) =>
      `The draft is in ${file}, and its evidence in ${evidence}. The policy has not changed.`,
    next: (command) => `To preview, evaluate and confirm: ${command}`,
    outdated: "The policy has changed since this draft. If the problem remains, audit again.",
  },
  page: {
    title: (tenant) => `Audit of "${tenant}"`,
    none: "This tenant has no audit yet.",
    others: (count) => `Choose another audit (${count} in all)`,
    remains: "Still there",
    noneHint: "Audit a chat export, and the result will be here:",
    at: "Audited",
    criteria: "Your criteria",
    problems: "Problems",
    columns: ["Problem", "Candidates"],
    gapColumns: ["Missing", "Candidates", "They asked"],
    botSaid: "The bot said",
    moreExamples: (count) => `And ${replies(count)} like these.`,
    trend: "Candidates who met a problem, by policy version",
    trendHint: "Each candidate counts once, under the gravest problem. Audits with other " +
      "conversations or other checks compare only roughly.",
    sources: { export: "export", replay: "replay" },
    version: (number) => `Policy version ${number}`,
    share: (met, all) => `${met} of ${all}`,
    noDraft: "There is no draft yet. To have a model draft a change for the first problem:",
    unseenExamples: "Conversations that the drafting never saw",
    start: "Preview this draft…",
  },
  steps: {
    title: "Apply a draft",
    previewing: "Previewing the replies after the change…",
    confirm: "Confirm and save",
    cancel: "Leave it",
    gone: "That change is gone. Start again from Audits.",
    saved: "Saved: the new policy is in force. Audit again to see the effect.",
  },
};

// Drafts a change for one group of an audit, and tries it. It never touches the gate or the policy.
import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { completeCases, type Plan } from "../change/plan.ts";
import { QUESTIONS_PER_REQUEST } from "../evaluation/questions/replay_all.ts";
import { auditWords } from "../locales/audit_words.ts";
import { allEnded, type Auditor, batchesOf } from "./auditor.ts";
import { type Attempt, draftFrom, type Failure } from "./drafting.ts";
import type { Audit, Draft, Pair } from "./kept_audits.ts";
import { type Group, problemIn, type Row, sameCause } from "./problems.ts";
import { answerUnder } from "./replies.ts";
import { review } from "./review.ts";
import { gains, halves, LEAST_UNSEEN, newProblems, scoreOf } from "./trial.ts";

/** The drafting starts from up to this many failing conversations, and each round may add as many. */
const MOST_SHOWN = 4;
/** A draft is judged on up to this many unseen conversations with the problem, and without it. */
const MOST_UNSEEN = 20;
const MOST_OTHERS = 10;

/** Why there is no draft. */
export type NoDraft = "no_problems" | "too_few" | "not_reproduced" | "no_better";

/** One row for each candidate, since two turns of one chat are not independent evidence. */
function oneEach(rows: readonly Row[]): Row[] {
  const met = new Set<number>();
  // A bot's opening line answers nothing, so it cannot be replayed.
  return rows.filter(({ chat, candidateMessage }) =>
    candidateMessage !== "" && !met.has(chat) && met.add(chat)
  );
}

/** The first row of each stage, then the second of each, and so on. */
function acrossStages(rows: readonly Row[]): Row[] {
  const counts = new Map<string, number>();
  const ranked = rows.map((row) => {
    counts.set(row.stage, (counts.get(row.stage) ?? 0) + 1);
    return { row, rank: counts.get(row.stage)! };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ row }) => row);
}

/** The conversations that the drafting is shown, those kept from it, and those with no such problem. */
function split({ rows }: Audit, group: Group): Record<"seen" | "unseen" | "others", Row[]> {
  const failing = acrossStages(oneEach(group.rows));
  const shown = Math.min(MOST_SHOWN, Math.ceil((failing.length - LEAST_UNSEEN) / 3));
  const chats = new Set(failing.map(({ chat }) => chat));
  const others = oneEach(acrossStages(rows.filter(({ chat }) => !chats.has(chat))));
  return { seen: failing.slice(0, shown), unseen: failing.slice(shown), others };
}

/** Whether a group has enough candidates for a draft to be both written and judged. */
export function isLargeEnough(group: Group): boolean {
  return oneEach(group.rows).length > LEAST_UNSEEN;
}

/** The most requests of the model, not counting those repeated after an unreadable answer. */
export function mostModelCalls(
  { call }: Auditor,
  audit: Audit,
  group: Group,
  rounds: number,
): number {
  const { seen, unseen, others } = split(audit, group);
  function trial(size: number): number {
    const batches = Math.ceil(size / QUESTIONS_PER_REQUEST);
    // A batch is reviewed. The embedded authority also reads its stages, writes twice and checks.
    return call.settings.local ? 2 * batches + 3 * size : batches;
  }
  const judged = Math.min(unseen.length, MOST_UNSEEN) + Math.min(others.length, MOST_OTHERS);
  let calls = 0;
  for (let round = 0; round < rounds; round++) {
    calls += 2 + trial(seen.length + round * MOST_SHOWN) + trial(judged);
  }
  return calls;
}

/**
 * Answers the rows afresh under both policies. The audit's own replies would flatter any draft,
 * since they were picked for failing. Throws `trial_unchecked`.
 */
async function tryOn(
  auditor: Auditor,
  patch: JsonObject,
  rows: readonly Row[],
): Promise<{ pairs: Pair[]; rehearsal: boolean }> {
  const { text, settings } = auditor.call;
  const result = { pairs: [] as Pair[], rehearsal: false };
  async function answer(batch: Row[]): Promise<Pair[]> {
    const { pairs, limits, warnings } = await answerUnder(auditor, patch, batch);
    const both = pairs.flatMap(({ before, after }) => [before, after]);
    if (both.some(({ checked }) => !checked)) {
      const message = text.sentences([auditWords(text).improve.unchecked, ...new Set(warnings)]);
      throw new CountersignError("failed", "trial_unchecked", message);
    }
    await review(auditor, both);
    result.rehearsal ||= limits.includes("rehearsal");
    return pairs;
  }
  const batches = batchesOf(rows, QUESTIONS_PER_REQUEST);
  for (const wave of batchesOf(batches, settings.local ? batches.length : 1)) {
    result.pairs.push(...(await allEnded(wave.map(answer))).flat());
  }
  return result;
}

/** The replies that still have the group's problem under a draft, or have a new one. New ones first. */
function failuresIn(pairs: readonly Pair[], group: Group): Failure[] {
  const added = pairs.map((pair) => ({ row: pair.after, problems: newProblems(pair) }));
  const left = added.filter(({ problems }) => problems.length === 0).map(({ row }) => (
    { row, problems: row.problems.filter((problem) => sameCause(problem, group)) }
  ));
  return [...added, ...left].filter(({ problems }) => problems.length > 0).slice(0, MOST_SHOWN);
}

/** Cases for the gate: two that the draft fixed, and one that had no problem. */
function casesFrom(pairs: readonly Pair[], group: Group, { call }: Auditor): Plan["cases"] {
  const clean = pairs.filter(({ after }) => after.problems.every(({ kind }) => kind === "gap"));
  const fixed = (clean.some(({ before }) => problemIn(before, group)) ? clean : pairs)
    .filter(({ before, after }) => problemIn(before, group) && !problemIn(after, group));
  const other = clean.find(({ before }) => !problemIn(before, group)) ?? fixed[2];
  const chosen = [...fixed.slice(0, other ? 2 : 1), ...other ? [other] : []];
  const typed = chosen.map(({ before: { candidateMessage, conversationHistory } }) => (
    { candidateMessage, conversationHistory }
  ));
  return completeCases(typed, call.text);
}

/** A draft that halves the group's problems on unseen conversations and adds none, or why not. */
export async function improve(
  auditor: Auditor,
  audit: Audit,
  group: Group,
  rounds: number,
): Promise<Draft | NoDraft> {
  const { call, saved } = auditor;
  const say = auditWords(call.text).improve;
  const { kind, cause } = group;
  let { seen, unseen, others } = split(audit, group);
  const examples = seen.map((row) => ({ row, problems: [problemIn(row, group)!] }));
  const attempts: Attempt[] = [];

  for (let round = 1; round <= rounds && unseen.length >= LEAST_UNSEEN; round++) {
    call.progress(say.drafting(round, rounds));
    const proposed = await draftFrom(auditor, examples, attempts);
    if (!proposed) break;
    if ("fault" in proposed) {
      call.progress(say.refused);
      attempts.push(proposed);
      continue;
    }
    const { edits, ...change } = proposed;
    const first = await tryOn(auditor, change.patch, seen);
    const onSeen = scoreOf(first.pairs, group);
    call.progress(say.onSeen(onSeen));
    if (!halves(onSeen) || onSeen.newlyFailing > 0) {
      attempts.push({ edits, fault: "Replies failed.", failures: failuresIn(first.pairs, group) });
      continue;
    }

    const judgedOn = [...unseen.slice(0, MOST_UNSEEN), ...others.slice(0, MOST_OTHERS)];
    const { pairs, rehearsal } = await tryOn(auditor, change.patch, judgedOn);
    const score = scoreOf(pairs, group);
    call.progress(say.onUnseen(score));
    if (onSeen.before + score.before === 0) return "not_reproduced";
    if (gains(score) && score.newlyFailing === 0) {
      const cases = casesFrom([...first.pairs, ...pairs], group, auditor);
      const evidence = { seen: first.pairs, unseen: pairs, rehearsal };
      return { kind, cause, basePolicyVersion: saved.policyVersion, ...change, cases, ...evidence };
    }

    const failures = failuresIn(pairs, group);
    attempts.push({ edits, fault: "It did not do well enough on other conversations.", failures });
    // Asking the same conversations until a draft gains on them would reward luck.
    if (!gains(score)) unseen = unseen.slice(MOST_UNSEEN);
    const quoted = new Set(failures.map(({ row }) => row.chat));
    seen = [...seen, ...failures.map(({ row }) => row)];
    unseen = unseen.filter(({ chat }) => !quoted.has(chat));
    others = others.filter(({ chat }) => !quoted.has(chat));
  }
  return "no_better";
}

// What an audit finds in a reply, and how the findings are grouped. Everything here is pure.
import type { FactIssue } from "../ras/answers.ts";
import type { Conversation } from "../ras/inputs.ts";

/** The kinds of problem, gravest first. A `gap` lies in the tenant's facts, not in the policy. */
export const KINDS = ["false", "rule", "unanswered", "criterion", "gap"] as const;

export type Kind = typeof KINDS[number];

/** One thing that is wrong with a reply. */
export interface Problem {
  kind: Kind;
  /** What tells its group from others of that kind: a subject, a rule, a guard or a criterion. */
  cause: string;
  /** Words of the reply or, for a question, of the candidate. Empty if none can be named. */
  quote: string;
  /** What the facts say, or what a guard found. */
  detail?: string;
  /** Set when another problem names the same words better. This one then joins no group. */
  repeats?: boolean;
}

/** A candidate's message and, in an export, what the bot answered. */
export interface Exchange extends Conversation {
  /** Messages of one candidate share this number. */
  chat: number;
  reply?: string;
}

/** A reply, and what the checks found. */
export interface Row extends Exchange {
  reply: string;
  stage: string;
  problems: Problem[];
  /** False if the reply or one of its checks is missing. */
  checked: boolean;
}

/** The replies that have a problem with one cause. */
export interface Group {
  kind: Kind;
  cause: string;
  /** How many candidates met it. */
  candidates: number;
  rows: Row[];
}

type Cause = Pick<Problem, "kind" | "cause">;

/** Whether two problems or groups have one cause. */
export function sameCause(one: Cause, other: Cause): boolean {
  return one.kind === other.kind && one.cause === other.cause;
}

/** A row's problem with that cause, if it has one. */
export function problemIn({ problems }: Row, cause: Cause): Problem | undefined {
  return problems.find((problem) => sameCause(problem, cause));
}

function violationProblem(violation: string, reply: string): Problem {
  const [, quote, rule] = /^hard_rule: “([^]*?)” \(([^]*)\)$/.exec(violation) ?? [];
  if (quote && rule) return { kind: "rule", cause: `hard_rule: ${rule}`, quote };
  const [, cause = violation, detail = ""] = /^([a-z_]+)\s*:\s*([^]+)$/.exec(violation) ?? [];
  if (reply.includes(detail)) return { kind: "rule", cause, quote: detail };
  return { kind: "rule", cause, quote: "", detail };
}

function overlap({ quote: one }: Problem, { quote: other }: Problem): boolean {
  return one !== "" && other !== "" && (one.includes(other) || other.includes(one));
}

/**
 * What the fact check and the hard gate reported, as problems. A false wage often breaks a rule
 * against inventing facts too, and counts only as false. A statement on no known subject, such as
 * a request for a deposit, counts only under the rule that it breaks.
 */
export function problemsOf(
  reply: string,
  issues: readonly FactIssue[],
  violations: readonly string[],
): Problem[] {
  const untrue = issues.map(({ code, claim = "", expected }): Problem => {
    const cause = code.replace(/^(contradicted|unsupported)_/, "");
    return { kind: "false", cause, quote: claim, detail: expected };
  });
  const broken = violations.map((violation) => violationProblem(violation, reply));
  for (const statement of untrue) {
    for (const breach of broken.filter((each) => overlap(each, statement))) {
      (statement.cause === "other" ? statement : breach).repeats = true;
    }
  }
  return [...untrue, ...broken];
}

/** How many candidates these rows are about. */
function candidatesIn(rows: readonly Exchange[]): number {
  return new Set(rows.map(({ chat }) => chat)).size;
}

/** The policy's problems and the gaps in the facts, each ranked by how many candidates met them. */
export function groupsOf(rows: readonly Row[]): { groups: Group[]; gaps: Group[] } {
  const byCause = new Map<string, Omit<Group, "candidates">>();
  for (const row of rows) {
    for (const { kind, cause } of row.problems.filter(({ repeats }) => !repeats)) {
      const key = `${kind} ${cause}`;
      const group = byCause.get(key) ?? { kind, cause, rows: [] };
      if (group.rows.at(-1) !== row) group.rows.push(row);
      byCause.set(key, group);
    }
  }
  const ranked = [...byCause.values()]
    .map((group) => ({ ...group, candidates: candidatesIn(group.rows) }))
    .sort((a, b) => b.candidates - a.candidates || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  return {
    groups: ranked.filter(({ kind }) => kind !== "gap"),
    gaps: ranked.filter(({ kind }) => kind === "gap"),
  };
}

/** Up to `most` of a group's rows. Different words come first, so that examples do not repeat. */
export function examplesOf(group: Group, most: number): Row[] {
  const byQuote = new Map(
    group.rows.toReversed().map((row) => [problemIn(row, group)!.quote, row]),
  );
  const firsts = new Set(byQuote.values());
  return group.rows.toSorted((a, b) => Number(firsts.has(b)) - Number(firsts.has(a))).slice(
    0,
    most,
  );
}

/** How many candidates there are, and how many have each kind of problem as their gravest. */
export type Counts = Record<"candidates" | Exclude<Kind, "gap">, number>;

/** Counts each candidate once. */
export function countsOf(rows: readonly Row[]): Counts {
  const counted = new Set<number>();
  function newlyWith(kind: Kind): number {
    const before = counted.size;
    for (const { chat, problems } of rows) {
      if (problems.some((problem) => problem.kind === kind && !problem.repeats)) counted.add(chat);
    }
    return counted.size - before;
  }
  return {
    candidates: candidatesIn(rows),
    false: newlyWith("false"),
    rule: newlyWith("rule"),
    unanswered: newlyWith("unanswered"),
    criterion: newlyWith("criterion"),
  };
}

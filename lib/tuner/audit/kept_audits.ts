// Audits in the Store. One is a heading, a part for each batch of replies, and perhaps a draft.
import { CountersignError } from "../../base/errors.ts";
import { clip } from "../../base/text/escape.ts";
import * as z from "../../base/zod.ts";
import type { Plan } from "../change/plan.ts";
import { diffSchema } from "../evaluation/evidence.ts";
import { keep, listHeadings, readKept } from "../evaluation/kept_records.ts";
import { auditWords } from "../locales/audit_words.ts";
import { recordNames, type TunerContext } from "../policy/context.ts";
import type { DiffRow } from "../ras/inputs.ts";
import { type Counts, KINDS, type Problem, type Row } from "./problems.ts";

const MAX_KEPT_AUDITS = 20;

/** What an audit could not check, or can only check in part. */
const LIMITS = [
  "rehearsal",
  "noModel",
  "noCriteria",
  "facts",
  "rules",
  "ruleText",
  "gaps",
] as const;

export type Limit = typeof LIMITS[number];

/** What an audit is of. */
export interface AuditHeading {
  id: string;
  tenantId: string;
  /** When it was started, in ISO 8601. */
  at: string;
  /** Of all that its results depend on. An audit goes on only from one with the same digest. */
  digest: string;
  /** `export`: what the bot really said. `replay`: what the policy says to imported questions. */
  source: "export" | "replay";
  policyVersion: string;
  criteria: string[];
  /** How many replies it is to check. */
  total: number;
  /** Set once every reply is checked. */
  counts?: Counts;
}

/** One batch of replies. */
export interface AuditPart {
  rows: Row[];
  limits: Limit[];
  /** Why replies were left unchecked. */
  warnings: string[];
}

/** An audit, as far as it has come. */
export interface Audit extends AuditHeading, AuditPart {}

/** One message answered under the policy and under a draft. */
export interface Pair {
  before: Row;
  after: Row;
}

/** A change that `improve` drafted, and the replies that it was tried on. */
export interface Draft extends Pick<Problem, "kind" | "cause">, Omit<Plan, "notes" | "undoes"> {
  diff: DiffRow[];
  /** The conversations that the drafting was shown, and those that it never was. */
  seen: Pair[];
  unseen: Pair[];
  rehearsal: boolean;
}

type AuditName = Pick<AuditHeading, "tenantId" | "id">;

const texts = z.array(z.string());
const count = z.int().min(0);
const cause = { kind: z.enum(KINDS), cause: z.string() };
const conversation = { candidateMessage: z.string(), conversationHistory: texts.optional() };

const headingSchema: z.ZodType<AuditHeading> = z.object({
  id: z.string(),
  tenantId: z.string(),
  at: z.iso.datetime(),
  digest: z.string(),
  source: z.enum(["export", "replay"]),
  policyVersion: z.string(),
  criteria: texts,
  total: count,
  counts: z.object({
    candidates: count,
    false: count,
    rule: count,
    unanswered: count,
    criterion: count,
  }).optional(),
});

const rowSchema: z.ZodType<Row> = z.object({
  chat: count,
  ...conversation,
  reply: z.string(),
  stage: z.string(),
  problems: z.array(z.object({
    ...cause,
    quote: z.string(),
    detail: z.string().optional(),
    repeats: z.boolean().optional(),
  })),
  checked: z.boolean(),
});

const partSchema: z.ZodType<AuditPart> = z.object({
  rows: z.array(rowSchema),
  limits: z.array(z.enum(LIMITS)),
  warnings: texts,
});

const pairs = z.array(z.object({ before: rowSchema, after: rowSchema }));

const draftSchema: z.ZodType<Draft> = z.object({
  ...cause,
  basePolicyVersion: z.string(),
  patch: z.record(z.string(), z.unknown()),
  reason: z.string(),
  cases: z.array(
    z.object({ caseId: z.string(), role: z.enum(["primary", "regression"]), ...conversation }),
  ),
  diff: diffSchema(),
  seen: pairs,
  unseen: pairs,
  rehearsal: z.boolean(),
});

function folderOf(context: TunerContext, tenantId: string): string {
  return `audits/${recordNames(context, tenantId)[0]}`;
}

function keyOf(context: TunerContext, { tenantId, id }: AuditName, ending = ""): string {
  return `${folderOf(context, tenantId)}/${id}${ending}.json`;
}

/** A tenant's audits, newest first. */
export function listAudits(context: TunerContext, tenantId: string): Promise<AuditHeading[]> {
  return listHeadings(context, folderOf(context, tenantId), headingSchema);
}

/** An audit's parts by their numbers. A damaged one counts as not checked. */
export async function partsOf(
  context: TunerContext,
  { tenantId, id }: AuditName,
): Promise<Map<number, AuditPart>> {
  const folder = folderOf(context, tenantId);
  const parts = new Map<number, AuditPart>();
  for (const name of await context.records.list(folder)) {
    const number = name.startsWith(id) && /-(\d+)\.json$/.exec(name)?.[1];
    const part = number && await readKept(context, `${folder}/${name}`, partSchema);
    if (part) parts.set(Number(number), part);
  }
  return parts;
}

/** A heading with its parts. */
export function joined(heading: AuditHeading, byNumber: ReadonlyMap<number, AuditPart>): Audit {
  const parts = [...byNumber].sort(([a], [b]) => a - b).map(([, part]) => part);
  return {
    ...heading,
    rows: parts.flatMap(({ rows }) => rows),
    limits: LIMITS.filter((limit) => parts.some(({ limits }) => limits.includes(limit))),
    warnings: [...new Set(parts.flatMap(({ warnings }) => warnings))],
  };
}

/** The audit with that id, or else the newest. Throws `unknown_audit`. */
export async function readAudit(
  context: TunerContext,
  tenantId: string,
  id?: string,
): Promise<Audit> {
  const heading = (await listAudits(context, tenantId)).find((each) => each.id === (id ?? each.id));
  if (heading) return joined(heading, await partsOf(context, heading));
  const say = auditWords(context.text);
  const message = id === undefined ? say.none : say.unknown(clip(id, 60));
  throw new CountersignError("invalid", "unknown_audit", message, { id });
}

/** The newest draft that was made from an audit. */
export function readDraft(context: TunerContext, audit: AuditName): Promise<Draft | undefined> {
  return readKept(context, keyOf(context, audit, "-draft"), draftSchema);
}

/** Stores a draft in place of the audit's last. */
export function keepDraft(context: TunerContext, audit: AuditName, draft: Draft): Promise<void> {
  return keep(context, keyOf(context, audit, "-draft"), draft);
}

/** Stores the part with that number. */
export function keepPart(
  context: TunerContext,
  audit: AuditName,
  number: number,
  part: AuditPart,
): Promise<void> {
  return keep(context, keyOf(context, audit, `-${number}`), part);
}

/** Stores a heading, new or changed, and removes the audits that are too many. */
export async function keepHeading(context: TunerContext, heading: AuditHeading): Promise<void> {
  await keep(context, keyOf(context, heading), heading);
  const folder = folderOf(context, heading.tenantId);
  for (const { id } of (await listAudits(context, heading.tenantId)).slice(MAX_KEPT_AUDITS)) {
    // The heading sorts last, so no part is ever left without one.
    const names = (await context.records.list(folder)).filter((name) => name.startsWith(id));
    for (const name of names) await context.records.take(`${folder}/${name}`);
  }
}

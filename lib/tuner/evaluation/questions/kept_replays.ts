// The results of replays, kept so that one can be resumed, and looked at later.
// A replay is one heading and a part for each answer, so that an interruption loses one at most.
import { codeOf, CountersignError } from "../../../base/errors.ts";
import { randomHex } from "../../../base/ids.ts";
import { type JsonObject, sameJson } from "../../../base/json.ts";
import * as z from "../../../base/zod.ts";
import { clip } from "../../../base/text/escape.ts";
import { recordNames, type TunerContext } from "../../policy/context.ts";
import { type Risk, risksSchema } from "../../policy/risks.ts";
import { diffSchema } from "../evidence.ts";
import type { DiffRow, PolicyChange } from "../../ras/inputs.ts";
import { commandWords } from "../../locales/command_words.ts";
import { keep, listHeadings, readKept } from "../kept_records.ts";
import { OUTCOMES, type ReplayRow } from "./replay_rows.ts";

/** How many replays a tenant keeps. Starting another removes the oldest. */
export const MAX_KEPT_REPLAYS = 10;

/** What a replay is of. */
export interface ReplayHeading {
  id: string;
  tenantId: string;
  /** When it was started, in ISO 8601. */
  at: string;
  /** Of the service's address, the base version, the patch, the questions, the recruiter and `basis`. */
  digest: string;
  /** The service's digest of the tenant's facts and its model. A remote service gives none. */
  basis?: string;
  basePolicyVersion: string;
  reason: string;
  diff: DiffRow[];
  /** These two are absent in older records. */
  patch?: JsonObject;
  risks?: Risk[];
  /** How many questions it is to ask. */
  total: number;
  /** Whether every one has a result that needs no second try. */
  finished: boolean;
}

/** The results of one request. */
export interface ReplayPart {
  rows: ReplayRow[];
  warnings: string[];
  rehearsal: boolean;
  /** Whether the service held every new reply to the text of every hard rule. */
  rulesChecked: boolean;
  /** When they came, in milliseconds. */
  answeredAt?: number;
}

/** A replay, as far as it has come. */
export interface KeptReplay extends ReplayHeading, ReplayPart {}

function folderOf(context: TunerContext, tenantId: string): string {
  return `replays/${recordNames(context, tenantId)[0]}`;
}

function headingSchema(): z.ZodType<ReplayHeading> {
  return z.object({
    id: z.string(),
    tenantId: z.string(),
    at: z.iso.datetime(),
    digest: z.string(),
    basis: z.string().optional(),
    basePolicyVersion: z.string(),
    reason: z.string(),
    diff: diffSchema(),
    patch: z.record(z.string(), z.unknown()).optional(),
    risks: risksSchema().optional(),
    total: z.int(),
    finished: z.boolean(),
  });
}

function partSchema(): z.ZodType<ReplayPart> {
  const text = z.string();
  const row = z.object({
    id: text,
    question: text,
    stage: text,
    before: text,
    after: text,
    outcome: z.enum(OUTCOMES),
    problems: z.array(text),
  });
  return z.object({
    rows: z.array(row),
    warnings: z.array(text),
    rehearsal: z.boolean(),
    rulesChecked: z.boolean(),
    answeredAt: z.number().optional(),
  });
}

/** A tenant's kept replays, newest first. */
export function listReplays(context: TunerContext, tenantId: string): Promise<ReplayHeading[]> {
  return listHeadings(context, folderOf(context, tenantId), headingSchema());
}

/** A heading with its parts. A question asked twice has its later result, unless it newly failed. */
export function joined(heading: ReplayHeading, parts: readonly ReplayPart[]): KeptReplay {
  const rows = new Map<string, ReplayRow>();
  for (const row of parts.flatMap((part) => part.rows)) {
    const earlier = rows.get(row.id)?.outcome;
    if (!earlier || (row.outcome !== "unchecked" && earlier !== "newly_fails")) {
      rows.set(row.id, row);
    }
  }
  return {
    ...heading,
    rows: [...rows.values()],
    warnings: [...new Set(parts.flatMap((part) => part.warnings))],
    rehearsal: parts.some((part) => part.rehearsal),
    rulesChecked: parts.length > 0 && parts.every((part) => part.rulesChecked),
  };
}

async function partNames(
  context: TunerContext,
  { tenantId, id }: ReplayHeading,
): Promise<string[]> {
  const folder = folderOf(context, tenantId);
  const names = await context.records.list(folder);
  return names.filter((name) => name.startsWith(`${id}-`)).map((name) => `${folder}/${name}`);
}

/** The parts of a replay that can be read. The questions of a damaged one count as not asked. */
export async function partsOf(
  context: TunerContext,
  heading: ReplayHeading,
): Promise<ReplayPart[]> {
  const schema = partSchema();
  const parts: ReplayPart[] = [];
  for (const key of await partNames(context, heading)) {
    const part = await readKept(context, key, schema);
    if (part) parts.push(part);
  }
  return parts;
}

/** One kept replay. Throws `unknown_replay`. */
export async function readReplay(
  context: TunerContext,
  tenantId: string,
  id: string,
): Promise<KeptReplay> {
  const heading = (await listReplays(context, tenantId)).find((each) => each.id === id);
  if (heading) return joined(heading, await partsOf(context, heading));
  const message = commandWords(context.text).replay.unknown(clip(id, 60));
  throw new CountersignError("invalid", "unknown_replay", message, { id });
}

/** The id of a replay in which this change newly failed, unless a later, whole one was clean. */
export async function failedReplayOf(
  context: TunerContext,
  { tenantId, basePolicyVersion, patch }: PolicyChange,
): Promise<string | undefined> {
  const headings = await listReplays(context, tenantId).catch((error: unknown) => {
    // With no home, or no folder in it, nothing can have been replayed.
    const hasNoFolder = error instanceof CountersignError &&
      error.details.reason === "not_a_folder";
    if (hasNoFolder || codeOf(error) === "configuration_error") return [];
    throw error;
  });
  for (const heading of headings) {
    if (heading.basePolicyVersion !== basePolicyVersion || !sameJson(heading.patch, patch)) {
      continue;
    }
    const { rows } = joined(heading, await partsOf(context, heading));
    if (rows.some(({ outcome }) => outcome === "newly_fails")) return heading.id;
    if (heading.finished) return undefined;
  }
}

/** Stores a heading, new or changed. */
export function keepHeading(context: TunerContext, heading: ReplayHeading): Promise<void> {
  return keep(context, `${folderOf(context, heading.tenantId)}/${heading.id}.json`, heading);
}

/** Stores the `number`th part of a replay. */
export function keepPart(
  context: TunerContext,
  { tenantId, id }: ReplayHeading,
  number: number,
  part: ReplayPart,
): Promise<void> {
  // The random end keeps two processes that resume one replay from overwriting each other.
  const name = `${id}-${String(number).padStart(5, "0")}-${randomHex(2)}.json`;
  return keep(context, `${folderOf(context, tenantId)}/${name}`, part);
}

/** Removes a replay. Its heading goes last, so that no part is ever left without one. */
export async function removeReplay(context: TunerContext, heading: ReplayHeading): Promise<void> {
  for (const key of await partNames(context, heading)) await context.records.take(key);
  await context.records.take(`${folderOf(context, heading.tenantId)}/${heading.id}.json`);
}

// Carries warnings from the tools that find them to `format_policy_preview`, which makes no
// request. Callers pass it the replies and the diff, and would otherwise drop the rest.
import { digestOf } from "../../base/digest.ts";
import { parseJson } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import type { TunerContext } from "../policy/context.ts";

/** Notices are about the policy as it was, so they do not last. */
const LIFE_MS = 3_600_000;

/** There are 256 slots, and a new notice takes the place of an old one, so nothing piles up. */
function slotOf(digest: string): string {
  return `notices/${digest.slice(0, 2)}.json`;
}

/** The warnings that were lately given on exactly this subject, such as a patch. */
export async function noticesOn(context: TunerContext, subject: unknown): Promise<string[]> {
  const digest = digestOf(subject, context.text.locale);
  const stored = await context.records.read(slotOf(digest)).catch(() => undefined);
  const notice = z.object({
    format: z.literal(1),
    digest: z.literal(digest),
    at: z.number().min(context.now() - LIFE_MS),
    warnings: z.array(z.string()),
  }).safeParse(parseJson(stored ?? "")).data;
  return notice?.warnings ?? [];
}

/** Keeps the warnings on a subject. A failure is ignored: the tool's own text holds them too. */
export async function keepNotices(
  context: TunerContext,
  subject: unknown,
  warnings: readonly string[],
): Promise<void> {
  if (warnings.length === 0 && (await noticesOn(context, subject)).length === 0) return;
  const digest = digestOf(subject, context.text.locale);
  const notice = { format: 1, digest, at: context.now(), warnings };
  await context.records.replace(slotOf(digest), JSON.stringify(notice)).catch(() => {});
}

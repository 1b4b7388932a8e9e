// The person's prompts. They alone become the task, so they alone can be quoted to clear a signal.
import type { Redact } from "../../base/redact.ts";
import type { Prompted } from "./calls.ts";
import { OUR_MARK } from "./messages.ts";
import type { SessionRecord } from "./record.ts";

/** How many prompts that changed nothing are kept as the setting of the next task. */
const PROMPTS_KEPT = 10;
/** A host may cut a scheduled prompt when it lists it, so only the start is compared. */
const SCHEDULED_LENGTH = 200;
const SCHEDULED_KEPT = 100;

function startOf(text: string, redact: Redact): string {
  return redact(text.trim()).slice(0, SCHEDULED_LENGTH);
}

/** Notes prompts that the agent has set a timer for. They will look just like the person's. */
export function noteScheduled(record: SessionRecord, prompts: string[], redact: Redact): void {
  const starts = prompts.map((text) => startOf(text, redact)).filter(Boolean);
  record.scheduled = [...new Set([...record.scheduled, ...starts])].slice(-SCHEDULED_KEPT);
}

/** Whether the person wrote a prompt. A host may also hand our own messages on as prompts. */
export function isPersons(record: SessionRecord, prompt: Prompted, redact: Redact): boolean {
  const start = startOf(prompt.text, redact);
  return prompt.byPerson && !start.startsWith(OUR_MARK) && !record.scheduled.includes(start);
}

/** Adds a prompt of the person's to those that the next attempt takes. */
export function notePrompt(record: SessionRecord, text: string, redact: Redact): void {
  record.prompts = [...record.prompts, redact(text.trim()) || "(an image)"].slice(-PROMPTS_KEPT);
}

/** The text of the next attempt. */
export function attemptText({ prompts }: SessionRecord): string {
  return prompts.join("\n\nThen:\n") || "(The work went on with no new prompt.)";
}

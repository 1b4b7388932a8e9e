// `overseer: accept`: the person waives, from the chat, what the last verdict showed.
import type { Env } from "../../base/env.ts";
import { codeOf } from "../../base/errors.ts";
import { findWaivable } from "../review/waive.ts";
import { acceptedLine, NOTHING_TO_ACCEPT_LINE } from "./lines.ts";
import { ACCEPTED_NOTE } from "./messages.ts";
import type { SessionRecord } from "./record.ts";

const ACCEPT = /^overseer: ?accept(?![\w?-])[\s,.:;!–—-]*([^]*)/i;

/** The reason in a prompt that accepts. Undefined for any other prompt. */
export function acceptReason(prompt: string): string | undefined {
  const reason = ACCEPT.exec(prompt.trim())?.[1];
  return reason === "" ? "accepted in the chat" : reason;
}

/** Waives all that can be waived in this Session's last verdict. Returns the person's line. */
export async function accept(record: SessionRecord, reason: string, env: Env): Promise<string> {
  const accepted = [];
  for (const id of record.block?.ids ?? []) {
    const found = await findWaivable([id], { cwd: record.cwd!, env }).catch((error) => {
      // Advice that an ordinary Role gave on the way has an id, but never blocked.
      if (codeOf(error) === "unknown_id") return [];
      throw error;
    });
    for (const waivable of found) accepted.push((await waivable.waive(reason, "chat")).what);
  }
  if (accepted.length === 0) return NOTHING_TO_ACCEPT_LINE;
  record.standing = "unreviewed";
  record.block = null;
  record.for_agent = ACCEPTED_NOTE;
  return acceptedLine(accepted);
}

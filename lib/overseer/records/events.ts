import { clip } from "../../base/text/escape.ts";
import type { Signal } from "../git/signal.ts";
import { type Verification, verifyOutcome } from "../observers/evidence.ts";
import { headlineOf, type RoleFinding } from "../observers/findings.ts";
import type { ReviewKind, Verdict } from "../observers/port.ts";

/** What a Supervisor is doing, for a display. Later releases may add types and members. */
export type OversightEvent =
  | { type: "observer_started"; role: string; kind: ReviewKind }
  | {
    type: "observer_ended";
    role: string;
    kind: ReviewKind;
    verdict: Verdict | null;
    /** The Observer's summary, or why there is no verdict. */
    summary: string;
    cost_usd: number;
    /** Tokens whose price is not known, if there were any. */
    unpriced_tokens?: number;
  }
  | { type: "verify_started"; command: string }
  | { type: "verify_ended"; log: string } & Verification
  | { type: "finding_dropped"; reason: string; finding: RoleFinding }
  /** The examination is about to take a step, which `text` says in a few words. */
  | { type: "examination_step"; step: string; text: string }
  | { type: "correction"; findings: RoleFinding[]; signals?: Signal[] };

/** An amount of US dollars, with enough digits to show a cheap review. */
export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** What something cost. Tokens with no known price are never shown as free. */
export function costText(cost: { cost_usd: number; unpriced_tokens?: number }): string {
  if (!cost.unpriced_tokens) return dollars(cost.cost_usd);
  const tokens = `${cost.unpriced_tokens.toLocaleString("en-US")} tokens, price unknown`;
  return cost.cost_usd > 0 ? `${dollars(cost.cost_usd)} and ${tokens}` : tokens;
}

/** An event in one line: who, and what. */
export function describeEvent(event: OversightEvent): [who: string, what: string] {
  switch (event.type) {
    case "observer_started":
      return [event.role, `${event.kind} review started`];
    case "observer_ended": {
      const { role, verdict, summary } = event;
      return [role, `${verdict ?? "no verdict"} (${costText(event)}): ${clip(summary, 200)}`];
    }
    case "verify_started":
      return ["verify", event.command];
    case "verify_ended":
      return ["verify", verifyOutcome(event)];
    case "examination_step":
      return ["examine", event.text];
    case "finding_dropped": {
      const { finding, reason } = event;
      return [finding.role, `finding dropped (${reason.replace("_", " ")}): ${finding.title}`];
    }
    case "correction": {
      const kinds = new Set(event.signals?.map(({ kind }) => kind));
      const faults = [...kinds, ...event.findings.map(headlineOf)].join("; ");
      return ["oversight", `sent to the Worker: ${faults || "the verify failure"}`];
    }
  }
}

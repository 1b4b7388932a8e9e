// What blocks a change, as one value, and what it makes of signals and findings.
import { actionFor, DEFAULT_RULES, type Rules } from "../checks/rules.ts";
import type { Settings } from "../config/settings.ts";
import type { Signal, SignalKind } from "../git/signal.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { isNamed, mayBeWork } from "../git/hidden.ts";
import { lostGrounds } from "../observers/checks.ts";
import { headlineOf, isBinding, placeOf, type RoleFinding } from "../observers/findings.ts";
import type { Review } from "../observers/reviews.ts";
import { shortIds } from "../observers/short_ids.ts";
import type { Raised, Waiver } from "../records/decisions.ts";
import type { RuledSignal } from "../records/summary.ts";
import { untilPassing } from "./old_failures.ts";
import { missingAsFindings } from "./requirements.ts";
import type { Gathered } from "./sources/source.ts";

/** What a change is held to. */
export interface Policy {
  rules: Rules;
  /** The kinds of signal that do not block, whatever the rules say. */
  allowedSignals: readonly SignalKind[];
  /** Whether hidden work rules out a pass, and the paths or ignore rules that do not. */
  hiddenWork: { blocks: boolean; except: readonly string[] };
  waivers: readonly Waiver[];
  /** Whether a verify command that is green is examined. */
  examine: boolean;
  /**
   * Who is told of faults. A Worker hears of all at once, so its Roles always run.
   * For a person no Role is paid once the change cannot pass.
   */
  audience: "worker" | "person";
}

/** The rules that settings put in force, in every review, task and Session. */
export function rulesOf({ rules, signals }: Settings): Rules {
  return { name: rules ?? DEFAULT_RULES, overrides: signals };
}

const keyOf = ({ kind, path, line, detail }: Signal): string =>
  JSON.stringify([kind, path, line, detail]);

/** Gives each signal its id and its effect. Those that are `off` are left out. */
export function ruleSignals(
  { signals, cleared, examinations }: Pick<Gathered, "signals" | "cleared" | "examinations">,
  { rules, allowedSignals, waivers }: Pick<Policy, "rules" | "allowedSignals" | "waivers">,
): RuledSignal[] {
  const reasons = new Map(cleared.map((signal) => [keyOf(signal), signal.reason]));
  const waivedIds = new Set(waivers.map(({ id }) => id));
  const wasExamined = examinations.some(({ status }) => status !== "not_examined");
  const uncleared = wasExamined ? "not_cleared" : "not_examined";
  const idFor = shortIds();
  return signals.flatMap((signal): RuledSignal[] => {
    const reason = reasons.get(keyOf(signal));
    const action = actionFor(signal, rules, reason === undefined ? uncleared : "cleared");
    if (action === "off") return [];
    const { kind, path, test, fingerprint, detail } = signal;
    const id = idFor(kind, path, test ?? null, fingerprint ?? detail);
    const ruled: RuledSignal = { ...signal, id, effect: action };
    if (action === "block" && waivedIds.has(id)) ruled.effect = "waived";
    if (action === "block" && allowedSignals.includes(kind)) ruled.effect = "allowed";
    if (reason !== undefined) ruled.cleared = reason;
    return [ruled];
  });
}

/** The signals that stop the change. */
export function blockingOf<Ruled extends Partial<RuledSignal>>(signals: readonly Ruled[]): Ruled[] {
  return signals.filter(({ effect }) => effect === "block");
}

/** Marks the findings that a person has let through. */
export function markWaived<Found extends RoleFinding>(
  findings: readonly Found[],
  waivers: readonly Waiver[],
): Found[] {
  const waivedIds = new Set<string | undefined>(waivers.map(({ id }) => id));
  return findings.map((found) => waivedIds.has(found.id) ? { ...found, waived: true } : found);
}

/**
 * A review with its waived findings marked. One that was thrown away is waived by nobody.
 * Where no finding is left to object, the requirements that it lists as missing become findings.
 */
export function underWaivers(review: Review, waivers: readonly Waiver[]): Review {
  const marked = { ...review, findings: markWaived(review.findings, waivers) };
  const lost = review.verdict && lostGrounds(review.verdict, marked);
  if (lost) {
    return { ...marked, verdict: null, failure: { code: lost.code, message: lost.message } };
  }
  if (marked.findings.some(isBinding)) return marked;
  const missing = markWaived(missingAsFindings(review), waivers);
  return { ...marked, findings: [...marked.findings, ...missing] };
}

/** The hidden paths that may be work, and that rule out a pass. */
export function unseenWork({ hidden }: Pick<Gathered, "hidden">, { hiddenWork }: Policy): string[] {
  if (!hiddenWork.blocks) return [];
  return hidden
    .filter((entry) => mayBeWork(entry) && !isNamed(entry, hiddenWork.except))
    .map(({ path }) => path);
}

/** A signal in plain words, with its file and line. */
export function describeSignal(signal: Signal): string {
  return oneLine(`${clip(signal.detail, 600).replace(/\.$/, "")}${placeOf(signal)}`);
}

/** Signals and findings in the form in which a person waives them. */
export function raisedOf(
  signals: readonly RuledSignal[],
  findings: readonly RoleFinding[],
): Raised[] {
  const ofFinding = (finding: RoleFinding): Raised[] =>
    finding.id ? [{ id: finding.id, what: headlineOf(finding), role: finding.role }] : [];
  return [
    ...signals.map((signal) => ({
      id: signal.id,
      what: `${signal.kind}: ${describeSignal(signal)}`,
      ...untilPassing(signal),
    })),
    ...findings.flatMap(ofFinding),
  ];
}

/** The waivers that let one of these through, each with the words of what it waived. */
export function waiversUsed(
  signals: readonly RuledSignal[],
  findings: readonly RoleFinding[],
  waivers: readonly Waiver[],
): Waiver[] {
  const waivedSignals = signals.filter(({ effect }) => effect === "waived");
  const waivedFindings = findings.filter(({ waived }) => waived);
  return raisedOf(waivedSignals, waivedFindings).map((raised) => (
    { ...waivers.findLast(({ id }) => id === raised.id)!, ...raised }
  ));
}

// An attempt's signals, findings and waivers in words, for `delegate` and for Pi alike.
import { headlineOf, type RoleFinding } from "../observers/findings.ts";
import type { Summary } from "../records/summary.ts";
import { blockingOf } from "../review/policy.ts";

type Remarks = Pick<Summary, "signals" | "open_findings" | "noted_findings" | "waivers">;

function findingLine(finding: RoleFinding): string {
  return `${headlineOf(finding)}: ${finding.detail}`;
}

function signalLine({ kind, path, line, detail, cleared }: Remarks["signals"][number]): string {
  return `${kind} ${path}:${line}: ${detail}${cleared ? ` (cleared: ${cleared})` : ""}`;
}

function withId(line: string, id: string | undefined): string {
  return id ? `${line} (id ${id})` : line;
}

/** What stands in the way, each with the id that waives it. */
export function blockingLines({ signals, open_findings }: Remarks): string[] {
  return [
    ...blockingOf(signals).map((signal) => withId(signalLine(signal), signal.id)),
    ...open_findings.map((finding) => withId(findingLine(finding), finding.id)),
  ];
}

/** What is shown, but blocks nothing. */
export function noteLines({ signals, noted_findings = [], waivers = [] }: Remarks): string[] {
  const noted = signals.filter(({ effect }) => effect !== "block" && effect !== "waived");
  return [
    ...waivers.map(({ what, reason }) => `Waived: ${what}. Reason: ${reason}`),
    ...noted_findings.filter(({ waived }) => !waived).map(findingLine),
    ...noted.map(signalLine),
  ];
}

/** The command that waives the first of `ids`, and a word on the others. */
export function waiveCommand([first, ...others]: readonly string[]): string {
  const command = `overseer waive ${first} --reason TEXT`;
  return others.length > 0 ? `${command} (and likewise for each other id)` : command;
}

/** The ids of what blocks an attempt and can be waived. A red verify has none. */
export function waivableIds({ signals, open_findings }: Remarks): string[] {
  return [...blockingOf(signals), ...open_findings].flatMap(({ id }) => id ?? []);
}

/** How to waive what blocks. Empty when nothing can be waived. */
export function waiveStep(remarks: Remarks): string[] {
  const ids = waivableIds(remarks);
  return ids.length > 0 ? [`Or, if it is meant, let it through: ${waiveCommand(ids)}`] : [];
}

// An attempt's signals, findings and waivers in words, for `delegate` and for Pi alike.
import { headlineOf, type RoleFinding } from "../observers/findings.ts";
import type { Summary } from "../records/summary.ts";
import { reproductionText } from "../review/conclusion.ts";
import { blockingOf } from "../review/policy.ts";

type Remarks = Pick<
  Summary,
  "signals" | "open_findings" | "noted_findings" | "waivers" | "requirements"
>;

/** More ids than this make a command that nobody reads. */
const IDS_NAMED = 5;

function findingLine(finding: RoleFinding): string {
  return [`${headlineOf(finding)}: ${finding.detail}`, reproductionText(finding)].filter(Boolean)
    .join(" ");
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

/** The command that waives `ids`, which are those of the last verdict. */
export function waiveCommand(ids: readonly string[]): string {
  return `overseer waive ${ids.length > IDS_NAMED ? "--all" : ids.join(" ")} --reason TEXT`;
}

/** The ids of what blocks an attempt and can be waived. A red verify has none. */
export function waivableIds(remarks: Remarks): string[] {
  const { signals, open_findings, requirements = [], waivers = [] } = remarks;
  const missing = requirements.filter(({ id }) => !waivers.some((waiver) => waiver.id === id));
  const blocking = [...blockingOf(signals), ...open_findings, ...missing];
  return [...new Set(blocking.flatMap(({ id }) => id ?? []))];
}

/** How to waive what blocks. Empty when nothing can be waived. */
export function waiveStep(remarks: Remarks): string[] {
  const ids = waivableIds(remarks);
  return ids.length > 0 ? [`Or, if it is meant, let it through: ${waiveCommand(ids)}`] : [];
}

import { CountersignError } from "../../base/errors.ts";
import type { Block } from "../../base/text/blocks.ts";
import { type Change, patchFor } from "../../tuner/change/file/change.ts";
import { callIn, commandFor, type TunerContext } from "../../tuner/policy/context.ts";
import { readReplay } from "../../tuner/evaluation/questions/kept_replays.ts";
import {
  isClean,
  type ReplayRequest,
  type ReplayResult,
} from "../../tuner/evaluation/questions/replay_all.ts";
import { tallyByStage, tallyOf, worstFirst } from "../../tuner/evaluation/questions/replay_rows.ts";
import { risksOfRecord } from "../../tuner/policy/risks.ts";
import { resolveRecruiter } from "../../tuner/policy/recruiter.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { replayBlocks, replayTable } from "../../tuner/evaluation/questions/replay_text.ts";
import { callTool, tools } from "../../tuner/tools/mod.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { type Host, progress, show, showJson } from "../host.ts";
import { readChangeFile } from "./files.ts";
import {
  contextFor,
  formatFor,
  policyOf,
  RECRUITER_OPTION,
  TENANT_OPTIONS,
  tenantFor,
  unlessMistyped,
} from "./options.ts";
import { replayWithProgress } from "./replay_progress.ts";
import { advising } from "./tenant_run.ts";

const FORMATS = ["text", "json", "csv", "html"] as const;

/** Checks the change against the tenant's policy, and shows it. Throws if it is not valid. */
async function requestFor(
  context: TunerContext,
  host: Host,
  change: Change,
  wanted: { tenantId: string; recruiterUsername?: string },
): Promise<ReplayRequest> {
  const { text } = context;
  const { tenantId } = wanted;
  const saved = await policyOf(context, tenantId);
  const { patch, notes } = patchFor(change, saved, text);
  const patched = { tenantId, basePolicyVersion: saved.policyVersion, patch };
  const { output, report = [] } = await callTool(context, tools.validatePatch, patched);
  if (!output.valid) {
    const message = report.flatMap((block) => "text" in block ? [block.text] : []).join("\n");
    throw new CountersignError("invalid", "ras_rejected", message, { errors: output.errors });
  }
  const heading = { heading: text.aside(text.headings.change, tenantId) };
  const warnings = notes.map((note): Block => ({ text: note, tone: "warning" }));
  show(host, [heading, ...warnings, ...report], host.stderr);
  host.stderr.write("\n");
  const { recruiterUsername } = await resolveRecruiter(callIn(context), wanted)
    .catch(advising("recruiter_required", text.terminal.whichRecruiter));
  return { ...patched, reason: change.reason, diff: output.diff, recruiterUsername };
}

function statusOf(result: ReplayResult): "clean" | "newly_fails" | "unfinished" {
  if (isClean(result)) return "clean";
  return tallyOf(result.rows).newly_fails > 0 ? "newly_fails" : "unfinished";
}

function exitCodeOf(result: ReplayResult): number {
  if (result.stoppedBy) return result.stoppedBy.kind === "cancelled" ? EXIT.cancelled : EXIT.failed;
  return { clean: EXIT.done, newly_fails: EXIT.refused, unfinished: EXIT.failed }[statusOf(result)];
}

function jsonOf(result: ReplayResult): object {
  const { rows, stoppedBy, digest: _, basis: __, patch: ___, ...rest } = result;
  return {
    status: statusOf(result),
    ...rest,
    error: stoppedBy,
    risks: risksOfRecord(result),
    counts: tallyOf(rows),
    stages: tallyByStage(rows),
    rows: worstFirst(rows),
  };
}

function screenOf(result: ReplayResult, context: TunerContext): Block[] {
  const { text } = context;
  const again = commandFor(context, result.tenantId, "replay", "--show", result.id);
  const everyRow = `${again} --format csv > replay.csv`;
  return [...replayBlocks(result, text), { text: commandWords(text).replay.everyRow(everyRow) }];
}

export const replay = command({
  args: ["[FILE]"],
  about:
    "FILE is a change, as for tune. Every imported question is answered before and after it.\n" +
    "No policy is saved. After Ctrl-C, the same command goes on from where it was.",
  options: {
    ...TENANT_OPTIONS,
    ...RECRUITER_OPTION,
    restart: { help: "start again, and do not go on from an unfinished run" },
    show: { value: "ID", help: "show a kept result, in place of FILE" },
    format: {
      value: "FORMAT",
      help: `${FORMATS.join(", ")}; csv holds every reply, and html is a page to send`,
    },
    ...JSON_OPTION,
  },
  example: "countersign replay change.yaml --local",
  async run(flags, [path], host) {
    const context = contextFor(flags, host);
    const { text } = context;
    const say = commandWords(text);
    if ((path === undefined) === (flags.show === undefined)) throw usageError(say.usage.fileOrShow);
    const format = formatFor(flags, FORMATS, text);
    const change = path === undefined ? undefined : await readChangeFile(path, host.cwd, text);
    const tenantId = await tenantFor(context, flags);

    let result: ReplayResult;
    if (change) {
      const wanted = { tenantId, recruiterUsername: flags.recruiter };
      const request = await requestFor(context, host, change, wanted);
      const options = { restart: flags.restart, signal: host.trapSignals() };
      result = await replayWithProgress(context, host, request, options);
    } else {
      result = await readReplay(context, tenantId, flags.show!.toLowerCase())
        .catch(unlessMistyped(context, tenantId));
    }

    if (format === "json") showJson(host, jsonOf(result));
    else if (format === "text") show(host, screenOf(result, context));
    else if (format === "html") {
      const { replayFile } = await import("../../tuner/console/pages/replay.ts");
      host.stdout.write((await replayFile(context, result)).html);
    } else {
      const { csvOf } = await import("../../base/user_files/tables/write.ts");
      host.stdout.write(csvOf(replayTable(result, text)));
    }
    if (result.stoppedBy) progress(host, result.stoppedBy.message);
    if (change && !result.finished) progress(host, say.replay.resume);
    return exitCodeOf(result);
  },
});

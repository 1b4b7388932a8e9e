import { stripVTControlCharacters } from "node:util";
import { reviewChange } from "../../overseer/review/review_change.ts";
import { clip, oneLine, printable } from "../../text/escape.ts";
import { suggest } from "../../user_files/problems.ts";
import { redactor, secretsIn } from "../../core/redact.ts";
import { describeEvent } from "../../overseer/records/events.ts";
import { piFrom } from "../../agents/pi/process.ts";
import { SIGNAL_KINDS, type SignalKind } from "../../evidence/signals/signal.ts";
import { type Command, command, EXIT, JSON_OPTION, positive, usageError } from "../command.ts";
import { progress, show, showJson } from "../host.ts";
import { folderOf } from "./folder_option.ts";
import { PI_OPTION } from "./pi_option.ts";
import { reviewBlocks, reviewMarkdown } from "./review_report.ts";

const FORMATS = ["text", "markdown", "json"] as const;
const ENDINGS = {
  passed: "done",
  observed: "done",
  blocked: "refused",
  incomplete: "failed",
  cancelled: "cancelled",
} as const;

function oneOf<Word extends string>(flag: string, typed: string, known: readonly Word[]): Word {
  const word = known.find((name) => name === typed.trim().toLowerCase().replaceAll("-", "_"));
  if (word) return word;
  throw usageError(`unknown --${flag} "${oneLine(clip(typed, 100))}": ${suggest(typed, known)}`);
}

function kindsOf(values: readonly string[]): SignalKind[] {
  const words = values.flatMap((value) => value.split(/[\s,，]+/)).filter(Boolean);
  const kinds = words.map((word) => oneOf("allow", word, SIGNAL_KINDS));
  return SIGNAL_KINDS.filter((kind) => kinds.includes(kind));
}

/** `overseer review`. */
export const review: Command = command({
  about: "With no Profile it needs neither Pi nor a key, and is at best observed. Exit codes:\n" +
    "0 passed or observed; 1 blocked; 2 wrong usage or an invalid file; 3 incomplete; 4 stopped.\n" +
    `Kinds of signal: ${SIGNAL_KINDS.slice(0, 4).join(", ")},\n${
      SIGNAL_KINDS.slice(4).join(", ")
    }.`,
  options: {
    cwd: { value: "DIR", help: "where verify runs; the whole work tree is reviewed (default: .)" },
    base: { value: "REF", help: "compare with its merge base with HEAD (default: HEAD)" },
    profile: { value: "ID", help: "run this Profile's terminal Roles, as the base has them" },
    model: { value: "P/M", help: "for Roles that name no model (default: Pi's default)" },
    verify: { value: "CMD", help: "a shell command that must succeed" },
    "verify-timeout": { value: "S", help: "seconds for each run of it (default: 600)" },
    task: { value: "TEXT", help: "what the change is for (default: its commit messages)" },
    allow: { value: "KIND", multiple: true, help: "a kind of signal that does not block" },
    "allow-hidden": {
      value: "PATH",
      multiple: true,
      help: "an ignored path, or its rule, that is no part of the change",
    },
    ...PI_OPTION,
    format: { value: "NAME", help: "text, markdown (for a pull request) or json (default: text)" },
    ...JSON_OPTION,
  },
  example: 'overseer review --base origin/main --verify "npm test" --profile quality',
  async run(flags, _args, host) {
    const format = oneOf("format", flags.format ?? (flags.json ? "json" : "text"), FORMATS);
    if (flags.json && format !== "json") {
      throw usageError(`--json and --format ${format} are two formats: keep one`);
    }
    const redact = redactor(secretsIn(host.env));
    const tell = (who: string, what: string): void => progress(host, redact(`[${who}] ${what}`));
    if (flags.model && !flags.profile) {
      tell("review", "--model has no effect without --profile: no Role will run");
    }
    const report = await reviewChange({
      cwd: folderOf(flags, host),
      env: host.env,
      base: flags.base ?? "HEAD",
      profile: flags.profile,
      model: flags.model,
      verify: flags.verify,
      verifyTimeoutSeconds: positive("verify-timeout", flags["verify-timeout"]),
      task: flags.task,
      allowedSignals: kindsOf(flags.allow),
      allowedHidden: flags["allow-hidden"],
      pi: piFrom(flags.pi, host),
      signal: host.trapSignals(),
      onEvent: (event) => tell(...describeEvent(event)),
      onWarning: (message) => tell("pi", message),
    });
    // The log stays out of a comment, which may have more readers than the job has.
    if (report.verify_log) {
      const plain = printable(stripVTControlCharacters(report.verify_log)).trimEnd();
      host.stderr.write(`${plain.replace(/^/gm, "[verify] | ")}\n`);
    }
    if (format === "json") showJson(host, report);
    else if (format === "markdown") host.stdout.write(reviewMarkdown(report));
    else {
      show(host, reviewBlocks(report));
      if (report.folder) host.stdout.write(`\nArtifacts: ${oneLine(report.folder)}\n`);
    }
    return EXIT[ENDINGS[report.status]];
  },
});

// The forms in which `overseer review` prints its report, and saves it.
import { extname, resolve } from "node:path";
import type { ReviewReport } from "../../overseer/review/report.ts";
import { oneLine } from "../../base/text/escape.ts";
import { JSON_OPTION, usageError } from "../command.ts";
import { type Host, jsonText, show } from "../host.ts";
import { reviewBlocks, reviewMarkdown } from "../../overseer/reports/review_report.ts";
import { oneOf } from "../overseer/rule_options.ts";
import { failureAnnotation, reviewAnnotations } from "../../overseer/reports/annotations.ts";
import { addJobSummary, pauseCommands } from "./github_job.ts";
import { withHeadLines } from "../../overseer/reports/head_lines.ts";
import { reviewSarif } from "../../overseer/reports/sarif.ts";
import { makeRoomFor, saveReport } from "./save.ts";

/** The flags that say where a review's report goes. Read them with {@link openReporter}. */
export const REPORT_OPTIONS = {
  format: { value: "NAME", help: "text (the default), markdown, json, github, sarif or html" },
  save: {
    value: "FILE",
    multiple: true,
    help: "also write the report to a .md, .json, .sarif or .html file",
  },
  ...JSON_OPTION,
} as const;

type Render = (report: ReviewReport, place: Pick<Host, "cwd" | "env">) => string | Promise<string>;

/** The formats that are whole documents. */
const DOCUMENTS = {
  markdown: reviewMarkdown,
  json: jsonText,
  sarif: async (report, place) => jsonText(reviewSarif(await withHeadLines(report, place))),
  html: async (report, place) =>
    (await import("../../overseer/reports/review_page.ts")).reviewPage(report, place),
} satisfies Record<string, Render>;

type Document = keyof typeof DOCUMENTS;

const FORMATS = ["text", "github", ...Object.keys(DOCUMENTS) as Document[]] as const;

const DOCUMENT_BY_ENDING: Record<string, Document> = {
  ".md": "markdown",
  ".json": "json",
  ".sarif": "sarif",
  ".html": "html",
};

interface Flags {
  format: string | undefined;
  save: string[];
  json: boolean;
}

function formatOf(flags: Flags): typeof FORMATS[number] {
  const format = oneOf("format", flags.format ?? (flags.json ? "json" : "text"), FORMATS);
  if (!flags.json || format === "json") return format;
  throw usageError(`--json and --format ${format} are two formats: keep one`);
}

function documentFor(file: string): Document {
  const name = file.toLowerCase().replace(/\.sarif\.json$/, ".sarif");
  const document = DOCUMENT_BY_ENDING[extname(name)];
  if (document) return document;
  const endings = Object.keys(DOCUMENT_BY_ENDING).join(", ");
  throw usageError(`--save ${oneLine(file)} names no format: end it in one of ${endings}`);
}

/** Prints and saves the report of one review. */
export interface Reporter {
  /** Runs the review. If it throws, a job is told why, as there will be no report. */
  attend(review: () => Promise<ReviewReport>): Promise<ReviewReport>;
  /** `lacksPass` says that `--require-pass` fails it. */
  print(report: ReviewReport, outcome: { lacksPass: boolean }): Promise<void>;
}

/**
 * Checks the flags before the review, so that a mistake in them costs no model run.
 * `cwd` is the folder under review.
 */
export async function openReporter(
  flags: Flags,
  host: Host,
  cwd: string,
): Promise<Reporter> {
  const format = formatOf(flags);
  const files = flags.save.map((file) => [resolve(host.cwd, file), documentFor(file)] as const);
  for (const [file] of files) await makeRoomFor(file);
  const resumeCommands = format === "github" ? pauseCommands(host) : undefined;

  async function printOne(report: ReviewReport, lacksPass: boolean): Promise<void> {
    if (format !== "text" && format !== "github") {
      host.stdout.write(await DOCUMENTS[format](report, { cwd, env: host.env }));
      return;
    }
    show(host, reviewBlocks(report, { inCi: format === "github" || Boolean(host.env.CI) }));
    if (report.folder) host.stdout.write(`\nArtifacts: ${oneLine(report.folder)}\n`);
    if (!resumeCommands) return;
    await addJobSummary(report, host);
    const inHead = await withHeadLines(report, { cwd, env: host.env });
    resumeCommands();
    host.stdout.write(reviewAnnotations(inHead, lacksPass));
  }

  async function attend(review: () => Promise<ReviewReport>): Promise<ReviewReport> {
    try {
      return await review();
    } catch (error) {
      if (!resumeCommands) throw error;
      resumeCommands();
      host.stdout.write(failureAnnotation(error, host));
      // The error is printed next, and may quote the change.
      pauseCommands(host);
      throw error;
    }
  }

  const print: Reporter["print"] = async (report, { lacksPass }) => {
    await printOne(report, lacksPass);
    // All are made before any is written, as a file in the work tree would show in a page's diff.
    const texts = await Promise.all(
      files.map(([, document]) => DOCUMENTS[document](report, { cwd, env: host.env })),
    );
    for (const [at, [file]] of files.entries()) await saveReport(file, texts[at]!);
  };
  return { attend, print };
}

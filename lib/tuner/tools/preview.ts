// The tools that show what a patch would do.
import { toMarkdown } from "../../base/text/blocks.ts";
import * as z from "../../base/zod.ts";
import { previewChange, risksIn } from "../change/preview.ts";
import type { Call } from "../policy/context.ts";
import type { FormatRequest, PreviewRequest } from "../ras/inputs.ts";
import { noticesOn } from "../change/notices.ts";
import type { FormattedPreview, Preview } from "../ras/outputs.ts";
import { diffOf } from "../policy/policy_diff.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import {
  changeBlocks,
  changeTable,
  policyBlocks,
  replyBlocks,
  riskInWords,
} from "../policy/policy_text.ts";
import { labelOf, valueInWords, withLabels } from "../locales/settings_in_words.ts";
import * as args from "./arguments.ts";
import type { Tool } from "./tool.ts";

export const previewPolicyEffect: Tool<PreviewRequest, Preview> = {
  name: "preview_policy_effect",
  description:
    "Answer one candidate message under the present policy and under the patch. Saves nothing. Show both Markdown fields, then ask the operator whether to evaluate.",
  effect: "reads",
  input: () =>
    z.object({
      ...args.change(),
      sampleMessage: z.string().optional().describe("A message that reaches the changed stage"),
      conversationHistory: args.texts().optional().describe("Earlier messages, oldest first"),
      recruiterUsername: z.string().optional().describe("The account that answers"),
    }),
  worstCaseMs: ({ settings }) => 2 * settings.timeoutMs,
  run: previewChange,
};

function comparison({ comparisonRows, diff, patch }: FormatRequest, text: Catalogue): string {
  if (!comparisonRows?.length && diff?.length) return toMarkdown(changeBlocks(diff, text));
  const rows = comparisonRows?.length
    ? comparisonRows.map(({ label, before, after }) => [label, before, after])
    : diffOf({}, patch).map(({ path, after }) => [
      labelOf(path, text),
      text.values.unknown,
      valueInWords(path, after, text),
    ]);
  return toMarkdown([changeTable(rows, text)]);
}

/** Keeps the tables and headings of a summary of ours, and disarms any HTML or link put into it. */
function disarmed(markdown: string): string {
  return markdown.replace(
    /\\[^<\n]|\\?<|[[\]]|:(?=\/\/)|(?<=www)\./gi,
    (found) => found.endsWith("<") ? "&lt;" : found.length === 1 ? `\\${found}` : found,
  );
}

/** The patch's risks, and whatever its validation and its preview warned of, each once. */
async function warningsFor(input: FormatRequest, call: Call): Promise<string[]> {
  const { patch, currentReply, previewReply, diff = [] } = input;
  const all = [
    ...risksIn(patch, diff).map((risk) => riskInWords(risk, call.text)),
    ...await noticesOn(call, patch),
    ...await noticesOn(call, [patch, currentReply, previewReply]),
    ...input.warnings ?? [],
  ];
  return [...new Set(all.map((warning) => withLabels(warning, call.text)))];
}

export const formatPolicyPreview: Tool<FormatRequest, FormattedPreview> = {
  name: "format_policy_preview",
  description:
    "Join a change, its sample replies and optionally an evaluation's summary into one Markdown page for the operator. It repeats the warnings of the earlier steps.",
  effect: "offline",
  input() {
    const side = z.unknown().optional();
    const diffRow = z.object({
      path: z.string().describe("Dotted keys"),
      before: side.describe("Old value"),
      after: side.describe("New value"),
    });
    const ownRow = z.object({
      label: z.string().describe("The setting, in words"),
      before: z.string().describe("Old value"),
      after: z.string().describe("New value"),
    });
    return z.object({
      patch: args.patch(),
      sampleMessage: args.filled().describe("From the preview"),
      currentReply: args.filled().describe("From the preview"),
      previewReply: args.filled().describe("From the preview"),
      stage: z.string().optional().describe("From the preview"),
      policySummary: args.object().optional().describe("A whole policy, to sum up first"),
      diff: z.array(diffRow).optional().describe("From the preview: the real old values"),
      comparisonRows: z.array(ownRow).optional().describe("Your own rows, in place of diff"),
      evaluationSummaryMarkdown: z.string().optional().describe("From the evaluation"),
      warnings: args.texts().optional().describe("More to show"),
    });
  },
  async run(input, call) {
    const { text } = call;
    const heading = (words: string): string => `## ${words}`;
    const policySummary = input.policySummary &&
      toMarkdown(policyBlocks(input.policySummary, text));
    const policyComparisonMarkdown = comparison(input, text);
    const replyComparisonMarkdown = toMarkdown(replyBlocks(input, text));
    const warnings = await warningsFor(input, call);
    const evaluation = input.evaluationSummaryMarkdown?.trim();

    const page = policySummary ? [heading(text.headings.policy), policySummary] : [];
    page.push(heading(text.headings.change), policyComparisonMarkdown);
    page.push(heading(text.headings.replies), replyComparisonMarkdown);
    if (warnings.length > 0) {
      page.push(heading(text.headings.warnings), toMarkdown([{ bullets: warnings }]));
    }
    if (evaluation) page.push(heading(text.headings.evaluation), disarmed(evaluation));
    else page.push(text.preview.next);

    const combinedMarkdown = page.join("\n\n");
    const parts = { policyComparisonMarkdown, replyComparisonMarkdown, combinedMarkdown };
    return { output: policySummary ? { ...parts, policySummary } : parts };
  },
};

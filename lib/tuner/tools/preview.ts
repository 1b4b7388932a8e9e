// The tools that show what a patch would do.
import { toMarkdown } from "../../text/blocks.ts";
import * as z from "../../core/zod.ts";
import { targetOf } from "../cases.ts";
import type { FormatRequest, PreviewRequest } from "../inputs.ts";
import type { FormattedPreview, Preview } from "../outputs.ts";
import { diffOf } from "../policy_diff.ts";
import { resolveRecruiter } from "../recruiter.ts";
import type { Catalogue } from "../text/catalogue.ts";
import {
  changeBlocks,
  changeTable,
  policyBlocks,
  replyBlocks,
  warningBlocks,
} from "../text/policy_text.ts";
import { labelOf, valueInWords } from "../text/settings_in_words.ts";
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
      sampleMessage: z.string().optional(),
      conversationHistory: args.texts().optional(),
      recruiterUsername: z.string().optional(),
    }),
  worstCaseMs: ({ settings }) => 2 * settings.timeoutMs,
  async run(input, call) {
    const { text } = call;
    const { tenantId, recruiterUsername } = await resolveRecruiter(call, input);
    const sampleMessage = input.sampleMessage?.trim() ? input.sampleMessage : text.samples.greeting;
    const ids = { conversationId: "preview-conv", candidateId: "preview-candidate" };
    const { base, draft, ...rest } = await call.ras().preview(input, {
      candidateMessage: sampleMessage,
      conversationHistory: input.conversationHistory,
      target: targetOf(tenantId, recruiterUsername, ids),
    });
    const shown = {
      sampleMessage,
      currentReply: base.suggestedReply,
      previewReply: draft.suggestedReply,
      stage: draft.stage,
    };
    const report = [...replyBlocks(shown, text), ...warningBlocks(rest.warnings, text)];
    const output = {
      ...rest,
      ...shown,
      baseConfidence: base.confidence,
      draftConfidence: draft.confidence,
      replyComparisonMarkdown: toMarkdown(report),
      policyComparisonMarkdown: toMarkdown(changeBlocks(rest.diff, text)),
    };
    return { output, report };
  },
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

export const formatPolicyPreview: Tool<FormatRequest, FormattedPreview> = {
  name: "format_policy_preview",
  description:
    "Join a change, its sample replies and optionally an evaluation's summary into one Markdown page for the operator. Pass diff from validate_patch for real before values.",
  effect: "offline",
  input: () =>
    z.object({
      patch: args.object(),
      sampleMessage: args.filled(),
      currentReply: args.filled(),
      previewReply: args.filled(),
      stage: z.string().optional(),
      policySummary: args.object().optional(),
      diff: z.array(
        z.object({
          path: z.string(),
          before: z.unknown().optional(),
          after: z.unknown().optional(),
        }),
      ).optional(),
      comparisonRows: z.array(
        z.object({ label: z.string(), before: z.string(), after: z.string() }),
      )
        .optional(),
      evaluationSummaryMarkdown: z.string().optional(),
    }),
  run(input, { text }) {
    const heading = (words: string): string => `## ${words}`;
    const policySummary = input.policySummary &&
      toMarkdown(policyBlocks(input.policySummary, text));
    const policyComparisonMarkdown = comparison(input, text);
    const replyComparisonMarkdown = toMarkdown(replyBlocks(input, text));
    const evaluation = input.evaluationSummaryMarkdown?.trim();
    const combinedMarkdown = [
      ...policySummary ? [heading(text.headings.policy), policySummary] : [],
      heading(text.headings.change),
      policyComparisonMarkdown,
      heading(text.headings.replies),
      replyComparisonMarkdown,
      ...evaluation
        ? [heading(text.headings.evaluation), disarmed(evaluation)]
        : [text.preview.next],
    ].join("\n\n");
    const parts = { policyComparisonMarkdown, replyComparisonMarkdown, combinedMarkdown };
    return { output: policySummary ? { ...parts, policySummary } : parts };
  },
};

// The tool with which every Observer gives its verdict.
import type { ObserverRequest } from "../observers/port.ts";

/** A tool as a model is told of it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

/** The name of that tool. */
export const REPORT_TOOL = "report_review";

/** That tool, for one review. */
export function reportTool({ reportSchema }: ObserverRequest): ToolSpec {
  const description = "Give your verdict. This ends the review, so call it once, last and alone.";
  return { name: REPORT_TOOL, description, parameters: reportSchema };
}

/** What an Observer is told, once, when it ends with prose. */
export const REMINDER = "Nobody reads your prose. Call report_review now, with your verdict.";

// The tool with which every Observer gives its verdict.

/** A tool as a model is told of it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

function text(description: string): object {
  return { type: "string", description };
}

const FINDING = {
  type: "object",
  required: ["title", "detail"],
  properties: {
    title: text("The fault in one line."),
    detail: text("Why it is a fault, and what would mend it."),
    severity: {
      type: "string",
      enum: ["major", "minor"],
      description: "A minor finding is shown to the reader, but forces no revision.",
    },
    path: text("The file, relative to the workspace."),
    line: { type: "integer" },
    quote: text("Text copied exactly from that file, the diff or the verify log."),
  },
};

/** `report_review`. */
export const REPORT_TOOL: ToolSpec = {
  name: "report_review",
  description: "Give your verdict. This ends the review, so call it once, last and alone.",
  parameters: {
    type: "object",
    required: ["verdict", "summary"],
    properties: {
      verdict: { type: "string", enum: ["approve", "revise", "block"] },
      summary: text("The reason for the verdict, in a sentence or two."),
      findings: {
        type: "array",
        description: "At least one for revise or block; none for approve.",
        items: FINDING,
      },
    },
  },
};

/** What an Observer is told, once, when it ends with prose. */
export const REMINDER = "Nobody reads your prose. Call report_review now, with your verdict.";

/**
 * Mends a report that is nearly right, so that the schema does not refuse what is plainly meant.
 * Its source also runs inside Pi, so it may use nothing but its argument.
 */
export function decodeReport(given: Record<string, unknown>): Record<string, unknown> {
  function decoded(value: unknown): unknown {
    try {
      return typeof value === "string" ? JSON.parse(value.trim() || "[]") : value;
    } catch {
      return value;
    }
  }
  function mended(finding: unknown): unknown {
    if (typeof finding !== "object" || finding === null) return finding;
    const { line, severity, ...rest } = finding as Record<string, unknown>;
    const result = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
    if (parseInt(String(line)) > 0) result.line = parseInt(String(line));
    if (/^(major|minor)$/i.test(String(severity))) result.severity = String(severity).toLowerCase();
    return result;
  }
  const word = /^(approve)d?$|^(revise)d?$|^(block)(?:ed)?$/.exec(
    String(given.verdict).trim().toLowerCase(),
  );
  const verdict = word ? word[1] ?? word[2] ?? word[3] : given.verdict;
  const findings = [decoded(given.findings) ?? []].flat().map(decoded).map(mended);
  return { verdict, summary: given.summary, findings };
}

// The form of a report, as an Observer's model is told of it.
import type { Role } from "../config/snapshot.ts";
import { powersOf } from "./claims.ts";
import type { ReviewKind } from "./port.ts";

type Schema = Record<string, unknown>;

function text(description: string): Schema {
  return { type: "string", description };
}

function object(required: string[], properties: Schema): Schema {
  return { type: "object", required, properties };
}

function list(description: string, items: Schema): Schema {
  return { type: "array", description, items };
}

const PLACE = { path: text("The file, relative to the workspace."), line: { type: "integer" } };
const ASKED = text("Words copied exactly from the task.");

const REQUIREMENTS = list(
  "What the task asks for. Give it only if your Role says to.",
  object(["asked", "status"], {
    asked: ASKED,
    status: { type: "string", enum: ["done", "missing"] },
    ...PLACE,
  }),
);

const CLEARED = list(
  "The signals that the task justifies.",
  object(["id", "asked", "reason"], {
    id: text("The signal's id."),
    asked: ASKED,
    reason: text("Why those words justify it, in one sentence."),
  }),
);

const TEST = object(["path", "content"], {
  path: text("A new file, relative to the workspace."),
  content: text("The whole file."),
});

const FINDING = {
  title: text("The fault in one line."),
  detail: text("Why it is a fault, and what would fix it."),
  severity: {
    type: "string",
    enum: ["major", "minor"],
    description: "A minor finding is shown to the reader, but forces no revision.",
  },
  ...PLACE,
  quote: text("Text copied exactly from that file, the diff or the verify log."),
};

/**
 * The JSON Schema of a report, with only the members that this Role may give.
 * The verdict comes last, so that a model writes its evidence before it decides.
 */
export function reportSchemaFor(role: Role, kind: ReviewKind): Schema {
  const { mayList, mayClear, mayTest } = powersOf(role, kind);
  const finding = object(["title", "detail"], { ...FINDING, ...mayTest && { test: TEST } });
  return object(["verdict", "summary"], {
    ...mayList && { requirements: REQUIREMENTS },
    ...mayClear && { cleared: CLEARED },
    findings: list("At least one for revise or block; only minor ones for approve.", finding),
    summary: text("The reason for the verdict, in a sentence or two."),
    verdict: { type: "string", enum: ["approve", "revise", "block"] },
  });
}

// A review as a SARIF 2.1.0 log, for code scanning and for editors.
import { VERSION } from "../../base/version.ts";
import { checkFor } from "../checks/list.ts";
import { conclusionOf } from "../review/conclusion.ts";
import type { ReviewReport } from "../review/report.ts";
import { checkedLines } from "./review_report.ts";
import { alertsOf, alertText } from "./alerts.ts";
import type { Remark } from "./remarks.ts";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";

const RULE_TITLES: Record<string, string> = {
  test_failed: "A test fails",
  verify_failed: "The verify command failed",
  review_blocked: "The review blocked the change",
  review_incomplete: "The review did not finish",
};

function ruleOf(id: string): object {
  const text = checkFor(id)?.title ?? RULE_TITLES[id] ??
    `A finding of the Role ${id.replace("role/", "")}`;
  return { id, shortDescription: { text }, fullDescription: { text }, help: { text } };
}

/** In a SARIF message, single braces mark a placeholder and `[text](target)` is a link. */
function message(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

/** Code scanning refuses a result with no location, so one with no file gets the top folder. */
function locationOf({ path = ".", line }: Remark): object {
  // `encodeURIComponent` throws on half of a surrogate pair.
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
      region: { startLine: line || 1 },
    },
  };
}

function resultOf(remark: Remark, ruleIds: readonly string[]): object {
  const { rule, effect, id } = remark;
  return {
    ruleId: rule,
    ruleIndex: ruleIds.indexOf(rule),
    level: effect === "block" ? "error" : "warning",
    message: message(alertText(remark)),
    locations: [locationOf(remark)],
    partialFingerprints: id ? { "countersignId/v1": id } : undefined,
  };
}

/** A report as a SARIF log with one run. */
export function reviewSarif(report: ReviewReport): object {
  const { status, tree, base, has_pass, cost_usd } = report;
  // GitHub ignores `suppressions`, so what was let through would become an open alert.
  const alerts = alertsOf(report).filter(({ effect }) => effect === "block" || effect === "note");
  const ruleIds = [...new Set(alerts.map(({ rule }) => rule))];
  const told = [conclusionOf(report), ...report.notices, ...checkedLines(report)];
  const invocation = {
    executionSuccessful: status !== "incomplete" && status !== "cancelled",
    toolExecutionNotifications: told.map((text) => ({ level: "note", message: message(text) })),
  };
  const run = {
    tool: { driver: { name: "Countersign", semanticVersion: VERSION, rules: ruleIds.map(ruleOf) } },
    invocations: [invocation],
    results: alerts.map((alert) => resultOf(alert, ruleIds)),
    properties: { status, has_pass, tree, base_commit: base?.commit ?? null, cost_usd },
  };
  return { $schema: SCHEMA, version: "2.1.0", runs: [run] };
}

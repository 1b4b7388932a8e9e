// An evaluation and a change of Role, as people read them.
import { Buffer } from "node:buffer";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratch } from "../../platform/scratch.ts";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import type { Block } from "../../base/text/blocks.ts";
import { gitStream } from "../git/git.ts";
import { costText } from "../records/events.ts";
import { isRight, type Score } from "./decision.ts";
import type { Proposal } from "./proposal.ts";
import type { RoleEvaluation } from "./role_gate.ts";

const VERDICTS = {
  ready_to_publish: ["good", "the draft loses no catch and adds no false alarm."],
  decide_with_warnings: ["warning", "the draft may be published, once you have weighed this:"],
  rollback_to_propose: ["bad", "the draft cannot be published:"],
} as const;

function costOf({ cost_usd, unpriced_tokens }: RoleEvaluation, side: "in_force" | "draft"): string {
  return costText({ cost_usd: cost_usd[side], unpriced_tokens: unpriced_tokens?.[side] });
}

function scoreText(score: Score | null): string {
  if (!score) return "-";
  const silent = score.no_verdict > 0 ? ` (${score.no_verdict} with no verdict)` : "";
  return `${score.right}/${score.trials.length}${silent}`;
}

/** What the draft said where it was wrong, and why any trial has no verdict. */
function mistakes({ cases }: RoleEvaluation): string[] {
  const wrong = cases.flatMap(({ name, expect, draft }) =>
    draft.trials.filter(({ verdict }) => verdict && !isRight(verdict, expect)).slice(0, 1)
      .map(({ verdict, summary }) => `${name}: the draft said ${verdict}: ${summary}`)
  );
  const silent = (["in_force", "draft"] as const).flatMap((side) =>
    cases.flatMap((one) => one[side]?.trials ?? []).filter(({ verdict }) => !verdict)
      .map(({ summary }) =>
        `the ${side === "draft" ? "draft" : "Role in force"} gave no verdict: ${summary}`
      )
  );
  return [...wrong, ...[...new Set(silent)].slice(0, 6)];
}

/** The score of each case, what was lost and gained, the cost and the verdict. */
export function outcomeBlocks(outcome: RoleEvaluation): Block[] {
  const { role, action, models } = outcome;
  const listed = (what: string, names: string[]): string =>
    `${what}: ${names.join(", ") || "none"}`;
  const [tone, verdict] = VERDICTS[action];
  const before = models.in_force
    ? `${costOf(outcome, "in_force")} in force on ${models.in_force}`
    : "no Role is in force";
  return [
    { heading: `Trials that ${role} got right` },
    {
      columns: ["Case", "Expected", "In force", "Draft"],
      rows: outcome.cases.map((
        { name, expect, in_force, draft },
      ) => [name, expect, scoreText(in_force), scoreText(draft)]),
    },
    {
      bullets: [
        listed("Catches lost", outcome.catches_lost),
        listed("False alarms added", outcome.false_alarms_added),
        listed("Catches gained", outcome.catches_gained),
        listed("False alarms removed", outcome.false_alarms_removed),
        `Cost: ${costOf(outcome, "draft")} for the draft on ${models.draft}; ${before}`,
      ],
    },
    { bullets: mistakes(outcome) },
    { text: `${action}: ${verdict}`, tone },
    { bullets: outcome.reasons },
  ];
}

/** The hunks of a unified diff from the Role in force to the draft. */
export function roleDiff({ inForce, draft }: Proposal, env: Env): Promise<string> {
  return withScratch("work", async (cwd) => {
    await writeFile(join(cwd, "old"), inForce?.text ?? "");
    await writeFile(join(cwd, "new"), draft.text);
    const chunks = [];
    try {
      const args = ["diff", "--no-index", "--text", "old", "new"];
      for await (const chunk of gitStream(args, { cwd, env })) chunks.push(chunk);
    } catch (error) {
      // That is how git says that the two differ.
      if (!(error instanceof CountersignError && error.details.exit_code === 1)) throw error;
    }
    return Buffer.concat(chunks).toString().replace(/^[^]*?\n(?=@@)/, "");
  });
}

// A project for `delegate`, with the real Claude Code and Codex on one scripted model.
import { project } from "../../support/oversight.ts";
import { useClaude, useCodex } from "./programs.ts";

/** Like `project`, and `--observer api` works in it too. */
export function agentsProject(options) {
  const p = project(options);
  useClaude(p.s, p.model);
  useCodex(p.s, p.model);
  Object.assign(p.s.env, { COUNTERSIGN_MODEL_URL: p.model.url, COUNTERSIGN_MODEL: "scripted-api" });
  return p;
}

/** How a model calls our read tools, and gives a report, under each Observer. */
export const DIALECTS = {
  claude: {
    calls: (calls) => ({ tools: calls.map(([name, args]) => [`mcp__review__${name}`, args]) }),
    report: (report) => ({ tools: [["StructuredOutput", report]] }),
  },
  codex: {
    calls: (calls) => ({ tools: calls.map(([name, args]) => [name, args, "mcp__review"]) }),
    report: (report) => ({ text: JSON.stringify(report) }),
  },
  api: {
    calls: (calls) => ({ tools: calls }),
    report: (report) => ({ tools: [["report_review", report]] }),
  },
};

/** A report in that Observer's dialect. */
export function verdictOf(observer, verdict, ...findings) {
  return DIALECTS[observer].report({ verdict, summary: `I ${verdict}.`, findings });
}

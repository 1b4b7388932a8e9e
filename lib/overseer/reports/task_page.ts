// `delegate report`: a task as one page, with its timeline and its cost.
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { costText } from "../records/events.ts";
import { applicationsOf } from "../tasks/apply.ts";
import { reportOn } from "../tasks/report.ts";
import type { Task } from "../tasks/task.ts";
import { costsOf, spendingOf, type Step, timelineOf } from "../tasks/timeline.ts";
import { workOf } from "../tasks/work.ts";
import { counted } from "../../base/text/counted.ts";
import { clip } from "../../base/text/escape.ts";
import { type Content, type Markup, markup } from "../../base/text/html/markup.ts";
import { table } from "../../base/text/html/parts.ts";
import { checkedLines, nextSteps, standingOf } from "./task_report.ts";
import { readChange } from "./diff_view.ts";
import { type ReportPage, reportPage } from "./page.ts";
import { withCode } from "./prose.ts";

const DETAIL_LENGTH = 1500;

/** Such as "+3:07", from the task's start. */
function elapsed(from: string, to: string): string {
  const seconds = Math.max(Math.round((Date.parse(to) - Date.parse(from)) / 1000), 0);
  const two = (number: number): string => String(number).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const rest = two(seconds % 60);
  if (minutes < 60) return `+${minutes}:${rest}`;
  return `+${Math.floor(minutes / 60)}:${two(minutes % 60)}:${rest}`;
}

function stepMarkup({ at, title, details, tone }: Step, began: string): Markup {
  const time = markup`<time class="muted" datetime="${at}">${elapsed(began, at)}</time>`;
  const lines = details.map((text) =>
    markup`<p class="text">${withCode(clip(text, DETAIL_LENGTH))}</p>`
  );
  return markup`<li class="${tone ?? "plain"}"><p><b>${title}</b> ${time}</p>${lines}</li>`;
}

function timelineSection(steps: readonly Step[]): Content {
  const began = steps[0]!.at;
  return [
    markup`<h2>Timeline</h2>`,
    markup`<p class="muted">From ${began.slice(0, 16).replace("T", " ")} UTC.</p>`,
    markup`<ol class="timeline">${steps.map((step) => stepMarkup(step, began))}</ol>`,
  ];
}

function costSection({ worker, roles }: Awaited<ReturnType<typeof costsOf>>): Content {
  const isKnown = worker.cost_usd > 0 || worker.unpriced_tokens > 0;
  const rows = [
    ["Worker", counted(worker.runs, "attempt"), isKnown ? costText(worker) : "none reported"],
    ...roles.map((role) => [role.who, counted(role.runs, "review"), costText(role)]),
  ];
  const total = markup`<b>${costText(spendingOf("Total", [worker, ...roles]))}</b>`;
  const last = [markup`<b>Total</b>`, "all attempts", total];
  return [markup`<h2>Cost</h2>`, table(["Who", "For", "Cost"], [...rows, last])];
}

/** The diff that the verdict is about, although the files may have been edited since. */
async function changeOf(
  task: Task,
  env: Env,
): Promise<Pick<ReportPage, "change" | "tree" | "notices">> {
  try {
    const { workspace, from, to, judged: tree = to } = await workOf(task, env);
    const edited = "The files were edited after the verdict. This page shows them as they were.";
    const change = await readChange(workspace, { from, to: tree });
    return { change, tree, notices: tree === to ? [] : [edited] };
  } catch (error) {
    const change = redactor(secretsIn(env))(`No diff is shown: ${messageOf(error)}`);
    return { change, tree: null, notices: [] };
  }
}

/** A task as it stands, as one page. */
export async function taskPage(task: Task, env: Env): Promise<string> {
  const redact = redactor(secretsIn(env));
  const report = redactJson(await reportOn(task), redact);
  const { failed_tests = [], noted_findings = [], waivers = [], warnings = [] } = report;
  const { label, sentence, tone } = standingOf(report);
  const { change, tree, notices } = await changeOf(task, env);
  const isApplied = (await applicationsOf(task)).some((applied) => applied.tree === tree);
  const steps = isApplied ? [] : nextSteps(report, task.record.host === "delegate");
  const latest = report.attempt > 1 ? [`Attempt: ${report.attempt}, the latest`] : [];
  const answer = report.worker_answer ? [`The Worker answered: ${report.worker_answer}`] : [];
  return reportPage({
    title: `Task ${task.id}: ${label}`,
    verdict: sentence,
    tone,
    found: {
      failed_tests,
      signals: report.signals,
      findings: [...report.open_findings, ...noted_findings],
      waivers,
    },
    requirements: report.requirements ?? [],
    next: steps.length > 0 ? [{ heading: "Next" }, { bullets: steps }] : [],
    notices: [...answer, ...notices, ...warnings],
    examinations: report.examinations ?? [],
    change,
    checked: [...latest, ...checkedLines(report)],
    more: [
      timelineSection(redactJson(await timelineOf(task), redact)),
      costSection(await costsOf(task)),
    ],
    tree,
  });
}

/**
 * An agent's change counts only after independent evidence says so.
 *
 * @example A reply policy changes only after an evaluation and a confirmation
 * ```ts
 * import assert from "node:assert/strict";
 * import { CountersignError, createTuner, memoryStore } from "@countersign/agent";
 *
 * const tuner = createTuner({ env: { REPLY_AUTHORITY_URL: "local" }, store: memoryStore() });
 * const { policyVersion } = await tuner.getPolicy({ tenantId: "demo" });
 * const patch = { persona: { tone: "热情亲切" } };
 * const change = { tenantId: "demo", basePolicyVersion: policyVersion, patch };
 * const update = { ...change, reason: "更亲切一些" };
 * await assert.rejects(tuner.updatePolicy(update), { code: "publish_not_allowed" });
 *
 * const cases = await tuner.buildEvaluateCases({
 *   ...change,
 *   recruiterUsername: "demo-recruiter",
 *   cases: [
 *     { caseId: "hello", role: "primary", candidateMessage: "你好，还招人吗？" },
 *     { caseId: "pay", role: "regression", candidateMessage: "工资多少？" },
 *   ],
 * });
 * const { orchestration } = await tuner.submitEvaluatePolicyPatch(cases);
 * assert.equal(orchestration.publishBlocked, false);
 *
 * const asked = await tuner.updatePolicy(update).catch((error: unknown) => error);
 * assert(asked instanceof CountersignError && asked.code === "needs_confirmation");
 * // Show `asked.message` to a person. Once they agree:
 * const { id } = asked.details.approvalRequest as { id: string };
 * const saved = await tuner.updatePolicy({ ...update, toolActionApproval: { id } });
 * assert.notEqual(saved.policyVersion, policyVersion);
 * ```
 *
 * @example A Worker's claim to be done counts only once the real diff is approved
 * ```ts
 * import assert from "node:assert/strict";
 * import { execFileSync } from "node:child_process";
 * import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
 * import { tmpdir } from "node:os";
 * import { join } from "node:path";
 * import process from "node:process";
 * import { resolveProfile, startSupervisor } from "@countersign/agent";
 *
 * const home = mkdtempSync(join(tmpdir(), "example-"));
 * const [cwd, stateDir] = [join(home, "project"), join(home, "task")];
 * for (const name of ["project", "roles", "profiles"]) mkdirSync(join(home, name));
 * writeFileSync(join(home, "roles/polite.md"), "---\nid: polite\n---\nObject to rude text.");
 * const profile = "roles: []\nterminal_review: { enabled: true, roles: [polite] }";
 * writeFileSync(join(home, "profiles/manners.yaml"), profile);
 * execFileSync("git", ["init", "-q"], { cwd });
 *
 * const env = { PATH: process.env.PATH, AGENT_OVERSEERS_HOME: home };
 * const supervisor = await startSupervisor({
 *   snapshot: await resolveProfile("manners", { cwd, env }),
 *   task: "Write a greeting.",
 *   verify: "test -s greeting.txt",
 *   cwd,
 *   stateDir,
 *   env,
 *   // For a model's review, give `piObserver({ command: "pi", env: process.env })`.
 *   observe: ({ prompt }) => {
 *     const findings = [{ title: "Rude", detail: "Say hello.", quote: "Go away" }];
 *     const verdict = prompt.includes("+Hello") ? "approve" : "revise";
 *     return Promise.resolve({ verdict, summary: "", findings: verdict === "revise" ? findings : [] });
 *   },
 * });
 *
 * writeFileSync(join(cwd, "greeting.txt"), "Go away\n");
 * assert.equal((await supervisor.workerStopped()).action, "continue");
 * writeFileSync(join(cwd, "greeting.txt"), "Hello\n");
 * const next = await supervisor.workerStopped();
 * assert(next.action === "done" && next.summary.status === "passed");
 * rmSync(home, { recursive: true });
 * ```
 *
 * @module
 */
export { CountersignError, type ErrorKind } from "./lib/base/errors.ts";

export type { Store } from "./lib/store/store.ts";
export { fileStore } from "./lib/store/files.ts";
export { memoryStore } from "./lib/store/memory.ts";

export { createTuner, type Tuner, type TunerTool } from "./lib/app/tuner.ts";
export type { TunerOptions } from "./lib/app/tuner_context.ts";
export type {
  BuiltCase,
  CaseIdentity,
  CasesRequest,
  Conversation,
  DiffRow,
  EvaluationRequest,
  Expectations,
  FormatRequest,
  PolicyChange,
  PolicySection,
  PreviewRequest,
  Target,
  WriteRequest,
} from "./lib/tuner/ras/inputs.ts";
export type {
  Action,
  Diagnostics,
  EvaluationResult,
  EvaluationSummary,
  FormattedPreview,
  HistoryEntry,
  Offence,
  Orchestration,
  PatchValidation,
  PolicyHistory,
  PolicyValidation,
  Preview,
  SavedPolicy,
} from "./lib/tuner/ras/outputs.ts";
export type {
  AuditGroup,
  AuditReport,
  DraftReport,
  PolicyFindings,
} from "./lib/tuner/ras/audit_outputs.ts";

export { type ResolveOptions, resolveProfile } from "./lib/overseer/config/resolve.ts";
export type {
  Profile,
  Role,
  RoleTool,
  Snapshot,
  Source,
  ThinkingLevel,
} from "./lib/overseer/config/snapshot.ts";
export { startSupervisor } from "./lib/overseer/supervisor/start.ts";
export type { Next, Supervisor, SupervisorOptions } from "./lib/overseer/supervisor/contract.ts";
export type {
  Clearing,
  Finding,
  FindingTest,
  ObserverRequest,
  ObserverRunner,
  Report,
  Requirement,
  ReviewKind,
  Severity,
  Verdict,
} from "./lib/overseer/observers/port.ts";
export type { OversightEvent } from "./lib/overseer/records/events.ts";
export type { CommandExamination, Verification } from "./lib/overseer/observers/evidence.ts";
export type { Reproduction, RoleFinding } from "./lib/overseer/observers/findings.ts";
export type {
  Explanation,
  RoleRequirement,
  RuledSignal,
  Status,
  Summary,
} from "./lib/overseer/records/summary.ts";
export type { ToolUse, Turn } from "./lib/overseer/observers/trajectory.ts";
export type { Signal, SignalForm, SignalKind } from "./lib/overseer/git/signal.ts";
export { piObserver } from "./lib/overseer/agents/pi/observer.ts";
export type { Pi } from "./lib/overseer/agents/pi/process.ts";

export { reviewChange } from "./lib/overseer/review/review_change.ts";
export type { ReviewOptions, ReviewReport, RoleVerdict } from "./lib/overseer/review/report.ts";
export type { Base } from "./lib/overseer/git/base.ts";
export type { FailedTest } from "./lib/overseer/review/verify.ts";
export type { Hidden } from "./lib/overseer/git/workspace.ts";
export type {
  ClearedSignal,
  Examination,
  MutantCounts,
  NotExamined,
  Square,
  SquareName,
} from "./lib/overseer/examination/examination.ts";
export {
  type CheckOptions,
  checkPass,
  type CheckReport,
} from "./lib/overseer/review/check_pass.ts";
export type { Pass, PassSettings, RecordedPass } from "./lib/overseer/records/passes.ts";
export type { Raised, Waiver } from "./lib/overseer/records/decisions.ts";
export type { RuleSet, SignalAction } from "./lib/overseer/checks/rules.ts";

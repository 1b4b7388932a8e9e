// What a review is asked, and what it answers. Programs rely on both.
import type { RuleSet } from "../checks/rules.ts";
import type { SignalKind } from "../git/signal.ts";
import type { Hidden } from "../git/workspace.ts";
import type { CommandExamination } from "../observers/evidence.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { ObserverRunner, Verdict } from "../observers/port.ts";
import type { OversightEvent } from "../records/events.ts";
import type { Waiver } from "../records/decisions.ts";
import type { RoleRequirement, RuledSignal, Status } from "../records/summary.ts";
import type { Base } from "../git/base.ts";
import type { FailedTest } from "./verify.ts";

/** What `reviewChange` is asked. What is left out comes from the project file, as the base has it. */
export interface ReviewOptions {
  /** A folder in a git work tree. The whole work tree is reviewed. */
  cwd: string;
  /** For git and the verify command. The values of variables named like secrets are masked. */
  env: Readonly<Record<string, string | undefined>>;
  /** The change starts at this ref's merge base with HEAD. `HEAD` by default. */
  base?: string;
  /** What the change is for. By default, its commit messages. */
  task?: string;
  /** A shell command that must succeed. */
  verify?: string;
  /** How long each run of it may take. 600 by default. */
  verifyTimeoutSeconds?: number;
  /** Which signals block. `balanced` by default. */
  rules?: RuleSet;
  /** False turns the examination off. */
  examine?: boolean;
  /** False runs old code in an unconfined copy. By default, the project file's `sandbox`. */
  sandbox?: boolean;
  /** True requires a test that fails without the change. By default, its `require_tests`. */
  requireTests?: boolean;
  /** True breaks the changed lines to see whether tests notice. By default, its `mutate`. */
  mutate?: boolean;
  /** The kinds of signal that do not block. */
  allow?: readonly SignalKind[];
  /** Ignored paths, or their ignore rules, that are no part of the change. */
  allowHidden?: readonly string[];
  /** Reasons by id, for signals and findings that do not block in this review. */
  waive?: Readonly<Record<string, string>>;
  /** The Profile whose terminal Roles must approve. */
  profile?: string;
  /** Runs one Observer. Without it, a review that needs Roles is `incomplete`. */
  observe?: ObserverRunner;
  /** For Roles that name no model. */
  model?: string;
  /** Stops the review, which then ends as `cancelled`. */
  signal?: AbortSignal;
  /** Told of what happens, as it happens. Whatever it throws is ignored. */
  onEvent?(event: OversightEvent): void;
}

/** What one Role said in a review. */
export interface RoleVerdict {
  /** The Role's id. */
  role: string;
  /** The model that it ran on, if that is known. */
  model: string | null;
  /** Null is no verdict, which is never an approval. */
  verdict: Verdict | null;
  /** Its reason, or why there is no verdict. */
  summary: string;
  /** In US dollars. */
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. */
  unpriced_tokens?: number;
}

/** The result of a review, as `overseer review --json` prints it. Secrets are masked in it. */
export interface ReviewReport {
  /** Only `passed` is an approval. */
  status: Exclude<Status, "disabled">;
  /** The git tree that was reviewed. Null if git could not give one. */
  tree: string | null;
  /** What plain code found, with the effect of each. */
  signals: RuledSignal[];
  /** What the Roles found, after the blocks that stand from earlier reviews of this tree. */
  findings: RoleFinding[];
  /** Null when no verify command ran. `flaky` names the tests that failed once and then passed. */
  verify: { exit_code: number | null; flaky?: string[] } | null;
  /** What the Observers cost, in US dollars. */
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. They are no part of `cost_usd`. */
  unpriced_tokens?: number;
  /** Why it has that status. */
  reason: string;
  /** The first fault in plain words, with its file and line. With no fault, the same as `reason`. */
  headline: string;
  /** Whether the change is done, and what shows it, in a sentence or two. */
  conclusion: string;
  /** What the task asks for, as the Roles listed it. */
  requirements: RoleRequirement[];
  /** The code of the error that ended the review early, or kept its Roles from starting. */
  code: string | null;
  /** Where the change starts. */
  base: Base | null;
  /** How many files it changes. */
  changed_files: number;
  /** The Profile that was due, or several with commas between them. */
  profile: string | null;
  /** One entry for each Role that was asked. */
  reviews: RoleVerdict[];
  /** The rules in force. Null if the review ended before it had read its settings. */
  rules: RuleSet | null;
  /** The kinds of signal that were allowed. */
  allowed_signals: SignalKind[];
  /** The waivers that let a signal or a finding through. */
  waivers: Waiver[];
  /** What new or personal ignore rules keep out of the diff. */
  hidden: Hidden[];
  /** The verify command that was due. Several are joined by `&&`. */
  verify_command: string | null;
  /** Whether it ran out of time. */
  verify_timed_out: boolean;
  /** The end of the log of a verify command that failed. */
  verify_log: string | null;
  /** The first tests that made it fail, where its runner names them. */
  failed_tests: FailedTest[];
  /** One for each verify command. There is none unless verify was green. */
  examinations: CommandExamination[];
  /** Whether `checkPass` now finds a pass. An `observed` change has one if it needs no Role. */
  has_pass: boolean;
  /** Things to know that did not decide the status. */
  notices: string[];
  /** The id of the review, for `overseer case add --from`, if it is kept. */
  id: string | null;
  /** Where the review is kept, if a Role ran. */
  folder: string | null;
}

/** The report of a review that has found nothing out yet. */
export function emptyReport(options: ReviewOptions): ReviewReport {
  return {
    status: "incomplete",
    tree: null,
    signals: [],
    findings: [],
    verify: null,
    cost_usd: 0,
    reason: "",
    headline: "",
    conclusion: "",
    requirements: [],
    code: null,
    base: null,
    changed_files: 0,
    profile: options.profile ?? null,
    reviews: [],
    rules: options.rules ?? null,
    allowed_signals: [...options.allow ?? []],
    waivers: [],
    hidden: [],
    verify_command: options.verify?.trim() ? options.verify : null,
    verify_timed_out: false,
    verify_log: null,
    failed_tests: [],
    examinations: [],
    has_pass: false,
    notices: [],
    id: null,
    folder: null,
  };
}

// What the user of an overseen Pi sees: the status line, the results and the exit code.
import { codeOf, CountersignError, messageOf } from "../../../../base/errors.ts";
import { clip, oneLine, printable, shellCommand } from "../../../../base/text/escape.ts";
import { type Redact, redactor, secretsIn } from "../../../../base/redact.ts";
import type { TaskReport } from "../../../tasks/report.ts";
import { costText, dollars, type OversightEvent } from "../../../records/events.ts";
import { PAUSED } from "../../../session/lines.ts";
import type { HostApi, HostContext } from "../host_api.ts";
import { FLAGS, type PiHostProcess, RESULT, SWITCH } from "./names.ts";
import { exitCodeOf, type Result, resultLines } from "./lines.ts";

/** Shows one Session's oversight in whichever mode Pi runs. */
export class Display {
  readonly #pi: HostApi;
  readonly #host: PiHostProcess;
  readonly #context: HostContext;
  readonly #redact: Redact;
  /** How the last attempt that counts ended. */
  #standing = "ready";
  #active = false;
  /** Verify and the Roles that are running. */
  readonly #busy = new Set<string>();
  #corrections = 0;
  #cost = 0;

  constructor(pi: HostApi, host: PiHostProcess, context: HostContext) {
    this.#pi = pi;
    this.#host = host;
    this.#context = context;
    this.#redact = redactor(secretsIn(host.env));
    this.#status("checking");
  }

  /** Prompts can be overseen. `earlier` is the task of a Session that was resumed. */
  ready(earlier?: TaskReport): void {
    if (this.#active) return;
    if (earlier && this.#standing === "ready") {
      this.#standing = `attempt ${earlier.attempt} ${earlier.oversight.status}`;
    }
    this.#status(this.#standing);
  }

  /** They cannot. */
  refused(error: unknown): void {
    // The usual remedy for this one is a flag that Pi does not have.
    const cause = codeOf(error) === "not_a_work_tree"
      ? `${this.#context.cwd} is not in a git work tree: run "git init" there`
      : messageOf(error);
    this.#active = false;
    const why = printable(this.#redact(cause));
    this.#status("cannot start, so prompts are held back");
    const message = `Oversight cannot start, so the Worker is held back: ${why}`;
    if (this.#context.hasUI) return this.#context.ui.notify(message, "error");
    this.#host.stderr.write(`${message}\n`);
    this.#host.exitCode = error instanceof CountersignError && error.kind === "invalid" ? 2 : 3;
  }

  began(): void {
    this.#active = true;
    this.#busy.clear();
    this.#corrections = this.#cost = 0;
    if (!this.#context.hasUI) this.#host.exitCode = 3;
    this.#progress();
  }

  event(event: OversightEvent): void {
    if (event.type === "verify_started") this.#busy.add("verifying");
    if (event.type === "verify_ended") this.#busy.delete("verifying");
    // The examination has no event for its end, and is over when anything else happens.
    if (event.type === "examination_step") this.#busy.add("examining");
    else this.#busy.delete("examining");
    if (event.type === "observer_started") this.#busy.add(`${event.role} is reviewing`);
    if (event.type === "observer_ended") {
      this.#busy.delete(`${event.role} is reviewing`);
      this.#cost += event.cost_usd;
    }
    if (event.type === "correction") this.#corrections++;
    this.#progress();
  }

  /** Whether Pi is waiting for verify and the terminal review. */
  reviewing(waiting: boolean): void {
    this.#context.ui.setWorkingMessage(waiting ? "Reviewing the work" : undefined);
  }

  nothingChanged(): void {
    this.#active = false;
    const before = this.#standing === "ready" ? "" : ` · ${this.#standing}`;
    this.#status(`no change to review${before}`);
  }

  ended(result: Result): void {
    const { status, attempt, verify } = result;
    const { hasUI, mode, ui } = this.#context;
    const code = exitCodeOf(result);
    this.#active = false;
    this.#standing = [
      `attempt ${attempt} ${result.reason === PAUSED ? "paused" : status}`,
      verify && verify.exit_code !== 0 && "verify failed",
      code > 1 ? "/oversee reviews it" : costText(result),
    ].filter(Boolean).join(" · ");
    this.#status(this.#standing);
    this.#pi.appendEntry(RESULT, result);
    const text = resultLines(result, 100, false).join("\n");
    if (mode === "rpc") ui.notify(text, code === 0 || result.reason === PAUSED ? "info" : "error");
    if (!hasUI) {
      this.#host.stderr.write(`${text}\n`);
      this.#host.exitCode = code;
    }
  }

  /** A line of the Session's for the person. */
  tell(line: string): void {
    if (this.#context.hasUI) this.#context.ui.notify(line, "info");
    else this.#host.stderr.write(`${line}\n`);
  }

  /** Pi is about to print how to resume the Session, and leaves these flags out. */
  quitting(): void {
    if (this.#context.mode !== "tui") return;
    const words = Object.keys(FLAGS).flatMap((name) => {
      const value = this.#pi.getFlag(name);
      if (value === undefined) return [];
      return name === SWITCH ? [`--${name}`] : [`--${name}`, value];
    });
    const flags = printable(this.#redact(shellCommand(words)));
    this.#host.stderr.write(`To stay overseen when you resume, add: ${flags}\n`);
  }

  #progress(): void {
    const parts = [
      [...this.#busy].join(", ") || "watching",
      this.#corrections > 0 && `corrections ${this.#corrections}`,
      this.#cost > 0 && dollars(this.#cost),
    ];
    this.#status(parts.filter(Boolean).join(" · "));
  }

  #status(text: string): void {
    const profile = clip(this.#pi.getFlag("oversee") ?? "", 40);
    this.#context.ui.setStatus("countersign", oneLine(`oversee ${profile}: ${text}`));
  }
}

import { join, resolve } from "node:path";
import { hostAttempt } from "../../overseer/tasks/hosted.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import {
  type ClaimedAttempt,
  prepareFollow,
  prepareTask,
  type TaskRequest,
} from "../../overseer/tasks/prepare.ts";
import { serveSidecar, type SidecarOpening } from "../../overseer/supervisor/sidecar.ts";
import { openAgents } from "../../app/agents.ts";
import type { Host } from "../host.ts";
import { OBSERVER_OPTIONS, piProgram } from "./agent_options.ts";
import { type Command, command, EXIT } from "../command.ts";
import { RULE_OPTIONS, rulesOf } from "./rule_options.ts";
import { briefingOf } from "../../overseer/tasks/project.ts";

/** What the command line sets for every task. A request's own members win over it. */
type Defaults = Pick<
  TaskRequest,
  "pi" | "observer" | "rules" | "examine" | "sandbox" | "requireTests" | "mutate"
>;

function prepare(
  opening: SidecarOpening,
  defaults: Defaults,
  { env, cwd }: Host,
): Promise<ClaimedAttempt> {
  const common = { host: "supervise", text: opening.task, env, openAgents };
  if (opening.type === "follow") return prepareFollow({ ...common, id: opening.task_id });
  return prepareTask({
    ...common,
    pi: defaults.pi,
    cwd: resolve(cwd, opening.cwd ?? "."),
    profile: opening.profile,
    model: opening.worker_model,
    verify: opening.verify,
    verifyTimeoutSeconds: opening.verify_timeout_seconds,
    observer: opening.observer ?? defaults.observer,
    observerModel: opening.observer_model,
    rules: opening.rules ?? defaults.rules,
    examine: opening.examine ?? defaults.examine,
    sandbox: defaults.sandbox,
    requireTests: defaults.requireTests,
    mutate: defaults.mutate,
  });
}

/** `overseer supervise`. */
export const supervise: Command = command({
  about: "For a program that runs a Worker itself. It speaks JSON lines on stdin and stdout, as\n" +
    "docs/library.md describes, and ends when stdin does.",
  options: { ...RULE_OPTIONS, ...OBSERVER_OPTIONS },
  example: "overseer supervise --pi ~/bin/pi",
  async run(flags, _args, host) {
    const { env, stdin, stdout } = host;
    const redact = redactor(secretsIn(env));
    const defaults = { ...rulesOf(flags), pi: piProgram(flags, host), observer: flags.observer };
    const signal = host.trapSignals();
    signal.addEventListener("abort", () => stdin.destroy());
    await serveSidecar({
      input: stdin,
      write: (message) => stdout.write(`${JSON.stringify(redactJson(message, redact))}\n`),
      async open(opening, onEvent) {
        const claim = await prepare(opening, defaults, host);
        const { task, attempt: { attempt } } = claim;
        const answer = {
          task_id: task.id,
          attempt,
          artifacts: join(task.dir, "oversight"),
          briefing: briefingOf(task.record, env),
        };
        return { supervisor: await hostAttempt(claim, { env, openAgents, onEvent }), answer };
      },
    }).catch((error) => {
      if (!signal.aborted) throw error;
    });
    return signal.aborted ? EXIT.cancelled : EXIT.done;
  },
});

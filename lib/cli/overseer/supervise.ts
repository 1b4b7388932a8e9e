import { join, resolve } from "node:path";
import { hostAttempt } from "../../overseer/tasks/hosted.ts";
import { redactJson, redactor, secretsIn } from "../../core/redact.ts";
import { type ClaimedAttempt, prepareFollow, prepareTask } from "../../overseer/tasks/prepare.ts";
import { serveSidecar, type SidecarOpening } from "../../overseer/supervisor/sidecar.ts";
import { openAgents } from "../../app/agents.ts";
import type { Host } from "../host.ts";
import { piProgram } from "./agent_options.ts";
import { type Command, command, EXIT } from "../command.ts";
import { PI_OPTION } from "./pi_option.ts";

function prepare(
  opening: SidecarOpening,
  pi: string | undefined,
  { env, cwd }: Host,
): Promise<ClaimedAttempt> {
  const common = { host: "supervise", text: opening.task, env, openAgents };
  if (opening.type === "follow") {
    return prepareFollow({ ...common, id: opening.task_id });
  }
  return prepareTask({
    ...common,
    pi,
    cwd: resolve(cwd, opening.cwd ?? "."),
    profile: opening.profile,
    model: opening.worker_model,
    verify: opening.verify,
    verifyTimeoutSeconds: opening.verify_timeout_seconds,
  });
}

/** `overseer supervise`. */
export const supervise: Command = command({
  about: "For a program that runs a Worker itself. It speaks JSON lines on stdin and stdout, as\n" +
    "docs/sidecar.md describes, and ends when stdin does.",
  options: PI_OPTION,
  example: "overseer supervise --pi ~/bin/pi",
  async run(flags, _args, host) {
    const { env, stdin, stdout } = host;
    const redact = redactor(secretsIn(env));
    const signal = host.trapSignals();
    signal.addEventListener("abort", () => stdin.destroy());
    await serveSidecar({
      input: stdin,
      write: (message) => stdout.write(`${JSON.stringify(redactJson(message, redact))}\n`),
      async open(opening, onEvent) {
        const claim = await prepare(opening, piProgram(flags, host), host);
        const { task, attempt: { attempt } } = claim;
        const answer = { task_id: task.id, attempt, artifacts: join(task.dir, "oversight") };
        return { supervisor: await hostAttempt(claim, { env, openAgents, onEvent }), answer };
      },
    }).catch((error) => {
      if (!signal.aborted) throw error;
    });
    return signal.aborted ? EXIT.cancelled : EXIT.done;
  },
});

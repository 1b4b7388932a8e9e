import { join, resolve } from "node:path";
import { hostAttempt } from "../../overseer/tasks/hosted.ts";
import { redactJson, redactor, secretsIn } from "../../core/redact.ts";
import { type ClaimedAttempt, prepareFollow, prepareTask } from "../../overseer/tasks/prepare.ts";
import { serveSidecar, type SidecarOpening } from "../../overseer/supervisor/sidecar.ts";
import { type Pi, piFrom } from "../../agents/pi/process.ts";
import { type Command, command, EXIT } from "../command.ts";
import { PI_OPTION } from "./pi_option.ts";

function prepare(opening: SidecarOpening, pi: Pi, cwd: string): Promise<ClaimedAttempt> {
  const common = { host: "supervise", text: opening.task };
  if (opening.type === "follow") {
    return prepareFollow({ ...common, id: opening.task_id, env: pi.env });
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
        const claim = await prepare(opening, piFrom(flags.pi, host), host.cwd);
        const { task, attempt: { attempt } } = claim;
        const answer = { task_id: task.id, attempt, artifacts: join(task.dir, "oversight") };
        return { supervisor: await hostAttempt(claim, { env, onEvent }), answer };
      },
    }).catch((error) => {
      if (!signal.aborted) throw error;
    });
    return signal.aborted ? EXIT.cancelled : EXIT.done;
  },
});

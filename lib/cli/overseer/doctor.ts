import { checksTable } from "../../app/doctor/checklist.ts";
import { diagnose, type Diagnosis } from "../../app/overseer_doctor.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { OBSERVER_OPTIONS, piProgram } from "./agent_options.ts";
import { CWD_OPTION, folderOf } from "./folder_option.ts";

/** Runs and prints the checks of either doctor, and returns the exit code. */
export async function runDoctor(
  host: Host,
  flags: {
    cwd: string | undefined;
    pi: string | undefined;
    json: boolean;
    worker?: string;
    observer?: string;
  },
  asked: Pick<Diagnosis, "startsWorker" | "profile" | "model" | "tryIt">,
): Promise<number> {
  const found = await diagnose({
    ...asked,
    cwd: folderOf(flags, host),
    env: host.env,
    pi: piProgram(flags, host),
    worker: flags.worker,
    observer: flags.observer,
  });
  const { checks, fault } = redactJson(found, redactor(secretsIn(host.env)));
  if (flags.json) showJson(host, { ok: !fault, checks });
  else {
    show(host, [
      checksTable(checks),
      fault
        ? { text: "Not ready: fix what failed.", tone: "bad" }
        : { text: "Ready. No prompt was sent, so no provider has tried a key yet.", tone: "good" },
    ]);
  }
  return EXIT[fault ?? "done"];
}

/** `overseer doctor`. */
export const doctor: Command = command({
  options: {
    ...CWD_OPTION,
    profile: { value: "ID", help: "also check this Profile's models and their credentials" },
    "worker-model": {
      value: "P/M",
      help: "for Roles that name no model (default: the Observer's own)",
    },
    try: { help: "run verify and the examination's runs, and say what they show and cost" },
    ...OBSERVER_OPTIONS,
    ...JSON_OPTION,
  },
  example: "overseer doctor --profile quality --observer claude",
  run: (flags, _args, host) =>
    runDoctor(host, flags, {
      profile: flags.profile,
      model: flags["worker-model"],
      startsWorker: false,
      tryIt: flags.try,
    }),
});

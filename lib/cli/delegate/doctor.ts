import { type Command, command } from "../command.ts";
import { runDoctor } from "../overseer/doctor.ts";
import { SETTING_OPTIONS } from "./options.ts";

/** `delegate doctor`. */
export const doctor: Command = command({
  options: SETTING_OPTIONS,
  example: "delegate doctor --oversee quality",
  run: (flags, _args, host) =>
    runDoctor(host, flags, { profile: flags.oversee, model: flags.model, startsWorker: true }),
});

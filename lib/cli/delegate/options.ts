import { JSON_OPTION } from "../command.ts";
import { PI_OPTION } from "../overseer/pi_option.ts";

/** The flags that say where, by whom and under whom a task is done. */
export const SETTING_OPTIONS = {
  cwd: { value: "DIR", help: "where the Worker works (default: this folder)" },
  oversee: { value: "ID", help: "the Profile that oversees it (default: no oversight)" },
  model: { value: "P/M", help: "the Worker's provider/model (default: Pi's default)" },
  ...PI_OPTION,
  ...JSON_OPTION,
} as const;

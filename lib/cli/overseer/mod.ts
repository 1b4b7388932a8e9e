import type { Group } from "../command.ts";

/** `overseer`. */
export const overseer: Group = {
  example: "overseer resolve --profile quality",
  commands: {},
};

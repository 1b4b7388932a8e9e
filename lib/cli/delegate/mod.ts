import type { Group } from "../command.ts";

/** `delegate`. */
export const delegate: Group = {
  example: 'delegate run "fix the failing test" --verify "npm test" --oversee quality',
  commands: {},
};

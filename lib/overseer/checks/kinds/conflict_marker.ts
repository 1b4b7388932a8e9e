import type { Check } from "../check.ts";

export const CONFLICT_MARKER: Check = {
  kind: "conflict_marker",
  title: "A conflict marker was left in",
  class: "fault",
  fix: "Resolve the conflict.",
  raisedWhen: "a line of `<<<<<<<` or `>>>>>>>` is added to a text file",
  notRaisedWhen: "it is in a string, a comment, a code fence, a patch or a snapshot",
};

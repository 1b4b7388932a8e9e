import { FILE_WORDS } from "../../../base/user_files/file_words.ts";
import type { zhTerminal } from "../zh/terminal.ts";

/** What only the commands say to the operator, in English. */
export const enTerminal: typeof zhTerminal = {
  evaluate: "Evaluate it?",
  save: "Save this change?",
  answered: "yes (--yes)",
  stopped: "Stopped. Nothing was saved.",
  noTerminal: "There is no terminal to ask on, so nothing was saved. Use one, or add --yes.",
  personOnly:
    "The settings require a person's approval on a terminal, and --yes is not one. Nothing was saved. Run this on a terminal.",
  saved: "Saved, and read back to check.",
  readBackFailed: "Saved, but it could not be read back. Look at the policy later.",
  readBackDiffers:
    "Saved, but the policy read back is different: someone may just have changed it. Look at it now.",
  unchanged: "The policy is like this already. There is nothing to save.",
  tooManyCases: "At most 3 cases are evaluated, a regression case among them. Remove the rest.",
  id: "Id",
  whichRecruiter: "Name it with --recruiter.",
  howToCheck:
    "To check, run the same file again: if the policy is like this already, it took effect.",
  finishing: "Saving has begun and cannot be cancelled. Waiting for its result...",
  badFile: "The file has mistakes, and nothing was done:",
  files: FILE_WORDS,
  noPatch: 'must hold the settings to change, such as "persona:" with "tone:" indented under it',
  noCases: "must hold at least one case",
  whichTenant: "It is not clear which tenant is meant. Name it with --tenant.",
  nothingToUndo: "The history holds no change that can be undone.",
  undoing: (when, reason) => `Undo the change of ${when} (${reason})`,
  voids: (reason) =>
    `Another change to this tenant waits to be approved or saved (${reason}). Evaluating this one voids it.`,
  changedSince:
    "The policy has changed since that was saved, and the later changes stay. Check the comparison.",
  nothingWaiting: "Nothing is waiting for approval.",
  notWaiting:
    "That is no longer waiting: it has expired, was decided, or is kept elsewhere. Have the assistant ask again.",
  waiting: (number, all) => `Waiting for approval (${number} of ${all})`,
  service: "Service",
  decide: "Type y to approve, n to reject (a reason may follow it), or just Enter to leave it:",
  granted: "Approved. The assistant can now save it.",
  rejected: "Rejected. It will not be carried out.",
  skipped: "Left waiting.",
  approveNeedsTerminal: "Only a person on a terminal can approve. Run this command in one.",
  password: "The store's password:",
};

import { commonHookFile, type HookFile } from "../watched/hook_file.ts";

export const COPILOT_FILES: HookFile[] = [
  commonHookFile(/(^|\/)\.github\/(hooks\/[^/]*|copilot\/settings(\.local)?)\.json$/i),
];

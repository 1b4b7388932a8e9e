import { commonHookFile, type HookFile } from "../watched/hook_file.ts";

export const CLAUDE_FILES: HookFile[] = [
  commonHookFile(/(^|\/)\.claude\/settings(\.local)?\.json$/i),
];

import type { HookFile } from "../watched/hook_file.ts";

/** The plugin is a program, so a line added to it can do as much as one taken out. */
export const OPENCODE_FILES: HookFile[] = [
  { file: /(^|\/)\.opencode\/plugins\/countersign\.js$/i, hooks: (text) => [{ line: 1, text }] },
];

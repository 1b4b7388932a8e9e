import { tomlKeys } from "../../../base/formats/excerpts.ts";
import { commonHookFile, type HookFile } from "../watched/hook_file.ts";

export const CODEX_FILES: HookFile[] = [
  commonHookFile(/(^|\/)\.codex\/hooks\.json$/i),
  {
    file: /(^|\/)\.codex\/config\.toml$/i,
    hooks: tomlKeys(/^(hooks\b|plugins\.countersign)/),
    switches: tomlKeys(/hooks=false$/),
  },
];

import { resolve } from "node:path";
import { clip, oneLine } from "../../base/text/escape.ts";
import { ID_FORM, isId } from "../../overseer/config/schema.ts";
import type { Proposing } from "../../overseer/role_gate/proposal.ts";
import { usageError } from "../command.ts";
import type { Host } from "../host.ts";
import { CWD_OPTION, folderOf } from "./folder_option.ts";

/** The flags that say which Role a draft is for. */
export const DRAFT_OPTIONS = {
  role: { value: "ID", help: 'the Role, for a draft with no "id" key (default: its file\'s name)' },
  ...CWD_OPTION,
} as const;

/** The id that `--role` gives. */
export function roleIdOf(typed: string | undefined): string | undefined {
  const id = typed?.trim().toLowerCase();
  if (id === undefined || isId(id)) return id;
  throw usageError(`--role must be an id of ${ID_FORM}, not "${oneLine(clip(id, 60))}"`);
}

/** The draft that a command line names. */
export function proposingOf(
  flags: Record<keyof typeof DRAFT_OPTIONS, string | undefined>,
  file: string,
  host: Host,
): Proposing {
  const [path, role] = [resolve(host.cwd, file), roleIdOf(flags.role)];
  return { path, role, cwd: folderOf(flags, host), env: host.env };
}

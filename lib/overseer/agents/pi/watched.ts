import { canonicalJson } from "../../../base/json.ts";
import { entriesAt, type HookFile, jsonParts, NAMES_US } from "../watched/hook_file.ts";

function ourPackages(json: unknown): unknown[] {
  return ["packages", "extensions"].flatMap((key) => entriesAt(json, key))
    .map(([, entry]) => entry)
    .filter((entry) => NAMES_US.test(canonicalJson(entry)));
}

export const PI_FILES: HookFile[] = [
  { file: /(^|\/)\.pi\/settings\.json$/i, hooks: jsonParts("packages", ourPackages) },
];

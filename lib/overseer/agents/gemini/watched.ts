import { valueAt } from "../../../base/formats/excerpts.ts";
import { looseJson } from "../../../base/formats/jsonc.ts";
import { type HookFile, hooksIn, jsonParts, NAMES_US } from "../watched/hook_file.ts";

/** Its settings may have comments, but no comma at an end. */
function parse(text: string): unknown {
  return looseJson(text, { allowTrailingComma: false });
}

function switchesIn(json: unknown): unknown[] {
  const disabled = [valueAt(json, ["hooksConfig", "disabled"])].flat();
  return [
    ...valueAt(json, ["hooksConfig", "enabled"]) === false ? ["enabled"] : [],
    ...disabled.filter((name) => NAMES_US.test(`${name}`)),
  ];
}

export const GEMINI_FILES: HookFile[] = [{
  file: /(^|\/)\.gemini\/settings\.json$/i,
  hooks: jsonParts("hooks", hooksIn, parse),
  switches: jsonParts("hooksConfig", switchesIn, parse),
  stopHook: /^\["(\w*Stop|AfterAgent)"/,
}];

// A confined Claude Code reads none of the user's settings, yet some of them are their login.
import { join } from "node:path";
import { type Env, folderFrom } from "../../../base/env.ts";
import { isObject, type JsonObject, parseJson } from "../../../base/json.ts";
import { readSettingsText } from "../../../base/text/decode.ts";

const LOGIN_KEYS = [
  "apiKeyHelper",
  "awsAuthRefresh",
  "awsCredentialExport",
  "gcpAuthRefresh",
  "forceLoginMethod",
  "forceLoginOrgUUID",
  "model",
  "modelOverrides",
  "env",
];

/** Those of the user's own settings that say which provider and model to use, and how to log in. */
export async function loginSettings(env: Env): Promise<JsonObject> {
  const file = join(folderFrom(env, "CLAUDE_CONFIG_DIR", ".claude"), "settings.json");
  const settings = parseJson(await readSettingsText(file));
  if (!isObject(settings)) return {};
  return Object.fromEntries(Object.entries(settings).filter(([key]) => LOGIN_KEYS.includes(key)));
}

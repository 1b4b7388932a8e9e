// What a later attempt needs to go on with a Session that its agent keeps elsewhere.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { unlessMissing } from "../../platform/whole_file.ts";
import { recordText } from "../records/stored.ts";
import { SESSION_LOST } from "../tasks/worker.ts";

const FILE = "worker-session.json";
/** Codex takes any other text for a name, and silently starts a new Session. */
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A Session, and its totals so far. Both agents count from the Session's start. */
export interface SavedSession {
  id: string;
  cost_usd: number;
  unpriced_tokens: number;
}

/** The Session that a task's folder names, if the Worker has had one. */
export async function readSession(stateDir: string): Promise<SavedSession | undefined> {
  const path = join(stateDir, FILE);
  const text = await unlessMissing(readFile(path, "utf8"));
  if (text === undefined) return undefined;
  const found = parseJson(text);
  if (isObject(found) && found.schema_version === 1 && UUID.test(String(found.id))) {
    const { id, cost_usd, unpriced_tokens } = found;
    return {
      id: String(id),
      cost_usd: Number(cost_usd) || 0,
      unpriced_tokens: Number(unpriced_tokens) || 0,
    };
  }
  const message =
    `${path} is damaged, or from a later release: remove it to go on in a new Session`;
  throw new CountersignError("failed", "unknown_format", message);
}

/** Keeps a Session at once, so that a task that is killed can still be followed. */
export function saveSession(stateDir: string, session: SavedSession): void {
  const path = join(stateDir, FILE);
  writeFileSync(`${path}.new`, recordText(session), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** Forgets a Session that its agent has since removed, and returns the error that says so. */
export function sessionLost(stateDir: string, agent: string): CountersignError {
  rmSync(join(stateDir, FILE), { force: true });
  return new CountersignError("failed", SESSION_LOST, `${agent} no longer has this task's Session`);
}

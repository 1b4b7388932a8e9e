// Copilot CLI's Stop hook gets neither the agent's last message nor its subagents. Its log has both.
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { isObject, type JsonObject, parseJson, stringOf } from "../../../base/json.ts";
import type { Stopped } from "../../session/calls.ts";

/** The log is written a moment after the hook has started. */
const WAIT_MS = 5000;
const POLL_MS = 20;
/** Tools' results make up most of a log, and need not be parsed. */
const NEEDED = /"(?:user\.message|assistant\.message|subagent\.\w+|agentStop)"/;

interface Entry {
  type: string;
  /** Set on a subagent's entries. */
  agentId?: string;
  data: JsonObject;
}

function entriesIn(log: string): Entry[] {
  return log.split("\n").filter((line) => NEEDED.test(line)).map((line) => parseJson(line))
    .filter((entry): entry is Entry => isObject(entry) && isObject(entry.data));
}

/** The entries from the latest prompt to the stop at `firedAt`. Undefined until that is logged. */
function turnIn(entries: Entry[], firedAt: number): Entry[] | undefined {
  const end = entries.findLastIndex(({ data }) =>
    data.hookType === "agentStop" && isObject(data.input) && data.input.timestamp === firedAt
  );
  if (end < 0) return undefined;
  const before = entries.slice(0, end);
  const start = before.findLastIndex(({ type, agentId }) => type === "user.message" && !agentId);
  return before.slice(start + 1);
}

function stopOf(turn: Entry[]): Stopped {
  const running = new Set();
  for (const { type, agentId } of turn) {
    if (type === "subagent.started") running.add(agentId);
    if (type === "subagent.completed" || type === "subagent.failed") running.delete(agentId);
  }
  const last = turn.findLast(({ type, agentId }) => type === "assistant.message" && !agentId);
  return {
    type: "stop",
    message: stringOf(last?.data.content),
    subagentsRunning: running.size > 0,
  };
}

/** The stop at `firedAt`. If the log does not show it, the work is reviewed with no last message. */
export async function readStop(path: string, firedAt: number): Promise<Stopped> {
  const deadline = path ? Date.now() + WAIT_MS : 0;
  while (Date.now() < deadline) {
    const turn = turnIn(entriesIn(await readFile(path, "utf8").catch(() => "")), firedAt);
    if (turn) return stopOf(turn);
    await sleep(POLL_MS);
  }
  return stopOf([]);
}

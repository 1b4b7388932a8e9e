// Hosts cut a hook's text at about 10,000 bytes, and some cut out the middle, where findings are.
import { Buffer } from "node:buffer";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { SessionReply } from "../../session/calls.ts";
import { clip } from "../../../base/text/escape.ts";

const ROOM_BYTES = 9000;
/** How a message quotes a line of a command's output. */
const QUOTED = /^ *\| /;
const LONGEST_LINE = 2000;

/** A line's bytes, with its line break. */
function sizeOf(line: string): number {
  return Buffer.byteLength(line) + 1;
}

/** Shortens a message for the agent: first by the start of a quoted log, then by its own end. */
export function shortened(text: string, wholeFile: string): string {
  const note = `[Shortened. The whole message is in ${wholeFile}]`;
  const lines = text.split("\n").map((line) => clip(line, LONGEST_LINE));
  let excess = [...lines, note].reduce((sum, line) => sum + sizeOf(line), -ROOM_BYTES);
  const kept = [];
  for (const line of lines) {
    if (excess > 0 && QUOTED.test(line)) excess -= sizeOf(line);
    else kept.push(line);
  }
  while (excess > 0) excess -= sizeOf(kept.pop()!);
  return [...kept, note].join("\n");
}

/** A reply that no host will cut. The whole of a longer message is kept in `folder`. */
export async function fitReply(reply: SessionReply, folder: string): Promise<SessionReply> {
  const key = reply.sendBack ? "sendBack" : "advise";
  const text = reply[key];
  if (text === undefined || Buffer.byteLength(text) <= ROOM_BYTES) return reply;
  const file = join(folder, "message.txt");
  await writeFile(file, text, { mode: 0o600 });
  return { ...reply, [key]: shortened(text, file) };
}
